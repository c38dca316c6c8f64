// The ways in which the gpu backend can search for neighbors. All give the same bits.
#ifndef SHOAL_GLSL_SEARCH_KINDS_H
#define SHOAL_GLSL_SEARCH_KINDS_H

// What is done with a span of candidates. See direct.glsl, sift.glsl and queue.glsl.
#define LOOP_MASKED 0
#define LOOP_BRANCH 1
#define LOOP_SIFT 2
#define LOOP_QUEUE 3
#define LOOP_KINDS 4

// How the sorted fish are read.
#define FETCH_TEXTURE 0
#define FETCH_STORAGE 1
#define FETCH_KINDS 2

#endif
