// A world's open queries, and the catches that none has given yet.
#ifndef SHOAL_API_QUERY_H
#define SHOAL_API_QUERY_H

#include "api/handle.h"

// Takes the catches from a backend that is about to be replaced.
bool queries_keep_catches(ShoalWorld *handle, ShoalError *error);

void queries_destroy(struct Queries *queries); // may be NULL

#endif
