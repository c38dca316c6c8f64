// The ways in which the gpu backend can search for neighbors. All give the same bits.
#ifndef SHOAL_GLSL_SEARCH_KINDS_H
#define SHOAL_GLSL_SEARCH_KINDS_H

// Where a fish's hits wait between the sift and the loop that visits them. See hits.glsl.
#define LOOP_FLAT 0
#define LOOP_QUEUE 1
#define LOOP_KINDS 2

// How the sorted fish are read.
#define FETCH_TEXTURE 0
#define FETCH_STORAGE 1
#define FETCH_KINDS 2

#endif
