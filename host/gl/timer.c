#include "gl/timer.h"

#include "base/os/os.h"
#include "gl/opengl.h"

#include <math.h>

uint32_t timer_start(void) {
    GLuint timer = 0;
    glGenQueries(1, &timer);
    glBeginQuery(GL_TIME_ELAPSED, timer);
    return timer;
}

double timer_stop(uint32_t timer) {
    GLint bits = 0;
    GLuint64 nanoseconds = 0;
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryiv(GL_TIME_ELAPSED, GL_QUERY_COUNTER_BITS, &bits);
    glGetQueryObjectui64v(timer, GL_QUERY_RESULT, &nanoseconds);
    glDeleteQueries(1, &timer);
    return bits > 0 ? 1e-9 * (double)nanoseconds : 0;
}

void stopwatch_start(Stopwatch *stopwatch) {
    if (!stopwatch->stamps[0]) {
        glGenQueries(2, stopwatch->stamps);
    }
    glQueryCounter(stopwatch->stamps[0], GL_TIMESTAMP);
    stopwatch->host_seconds = -os_seconds();
}

void stopwatch_stop(Stopwatch *stopwatch) {
    stopwatch->host_seconds += os_seconds();
    glQueryCounter(stopwatch->stamps[1], GL_TIMESTAMP);
}

bool stopwatch_read(const Stopwatch *stopwatch, const GlDevice *device, double *seconds) {
    GLuint64 nanoseconds[2] = {0};
    for (int i = 0; i < 2; i++) {
        GLint available = 0;
        glGetQueryObjectiv(stopwatch->stamps[i], GL_QUERY_RESULT_AVAILABLE, &available);
        if (!available) {
            return false;
        }
        glGetQueryObjectui64v(stopwatch->stamps[i], GL_QUERY_RESULT, &nanoseconds[i]);
    }
    // A software driver may do the work within the call, where its own clock does not see it.
    *seconds = fmax(1e-9 * (double)(nanoseconds[1] - nanoseconds[0]),
                    device->kind == DEVICE_SOFTWARE ? stopwatch->host_seconds : 0);
    return true;
}

void stopwatch_destroy(Stopwatch *stopwatch) {
    glDeleteQueries(2, stopwatch->stamps);
    *stopwatch = (Stopwatch){0};
}
