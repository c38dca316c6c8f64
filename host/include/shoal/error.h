// Errors are values: a function that can fail returns false or NULL and fills a ShoalError.
#ifndef SHOAL_ERROR_H
#define SHOAL_ERROR_H

// The values are the command line's exit statuses.
typedef enum {
    SHOAL_OK = 0,
    SHOAL_FAILURE = 1,   // the machine or the driver let us down
    SHOAL_BAD_INPUT = 2, // a scene, a state file or an option is wrong
} ShoalStatus;

typedef struct {
    ShoalStatus status;
    char message[4096]; // for bad input, "FILE:LINE: what is wrong"
} ShoalError;

#endif
