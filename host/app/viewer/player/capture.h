// Screenshots and videos of the picture, without the panels.
#ifndef SHOAL_APP_VIEWER_PLAYER_CAPTURE_H
#define SHOAL_APP_VIEWER_PLAYER_CAPTURE_H

#include "app/viewer/player/notice.h"
#include "gl/texture.h"
#include "io/sink.h"

typedef struct {
    bool wants_screenshot, toggles_video; // requests for the next capture_update
    Sink video;
} Capture;

static inline bool capture_is_recording(const Capture *capture) {
    return capture->video.format != NULL;
}

// Call it with each picture that is drawn. It reports in the notice.
void capture_update(Capture *capture, const Canvas *canvas, GlDevice *device, double frame_rate,
                    Notice *notice);

#endif
