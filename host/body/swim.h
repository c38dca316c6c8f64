// A fish's swimming, for programs that do not run glsl/render/fish/fish.vert.
#ifndef SHOAL_BODY_SWIM_H
#define SHOAL_BODY_SWIM_H

#include "body/anatomy.h"
#include "body/draw_mesh.h"

// A vertex of a fish at rest, as it lies at a phase of the beat when the fish cruises straight on.
Vertex swim_bend(const Anatomy *anatomy, Vertex rest, float phase);

// The fastest that a tail is drawn to beat, a second, among so many frames a second.
double swim_max_beat(double frame_rate);

#endif
