#include "app/viewer/player/notice.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double NOTICE_SECONDS = 4;

void notice_post(Notice *notice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    notice->is_error = false;
    notice->seconds = NOTICE_SECONDS;
}

void notice_fail(Notice *notice, const ShoalError *error) {
    if (!notice->is_error || strncmp(notice->text, error->message, sizeof notice->text - 1) != 0) {
        fprintf(stderr, "%s\n", error->message);
    }
    notice_post(notice, "%s", error->message);
    notice->is_error = true;
    notice->seconds = 0;
}

bool notice_check(Notice *notice, bool succeeded, const ShoalError *error) {
    if (!succeeded) {
        notice_fail(notice, error);
    }
    notice->is_error = !succeeded;
    return succeeded;
}
