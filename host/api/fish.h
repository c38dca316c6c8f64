// Fish as the library's callers see them.
#ifndef SHOAL_API_FISH_H
#define SHOAL_API_FISH_H

#include "sim/state.h"

// `unit` is the tank's, and `length` the fish's own.
ShoalFish public_fish(const Fish *fish, double unit, double length);

#endif
