// The window's one-line message to the user.
#ifndef SHOAL_APP_VIEWER_PLAYER_NOTICE_H
#define SHOAL_APP_VIEWER_PLAYER_NOTICE_H

#include "base/error.h"

typedef struct {
    char text[1024];
    bool is_error;  // an error stays until something succeeds
    double seconds; // that any other text has left on the screen
} Notice;

PRINTF_LIKE(2, 3) void notice_post(Notice *notice, const char *format, ...);

// Also writes the error to stderr, unless it is the one that is already shown.
void notice_fail(Notice *notice, const ShoalError *error);

// Shows the error after a failure, and clears the last one after a success. Returns `succeeded`.
bool notice_check(Notice *notice, bool succeeded, const ShoalError *error);

#endif
