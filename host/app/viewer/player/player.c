// Drawing the scene: as finely as the frame rate allows, and not at all while nothing changes.
#include "app/viewer/playground.h"

#include "base/hash.h"

#include <string.h>

static const double DISPLAY_RATE = 60; // frames a second, at which tails must not strobe
static const double REST = 0.3;        // s without a change, after which it is drawn in full

static void adjust_scene(void *user, Scene *shown) {
    Playground *play = user;
    rig_adjust(&play->rig, shown);
    shown->render.forces |= play->is_inspecting;
}

// A quality that the scene names is kept, and so is the size of what is captured.
static bool adapts(const Playground *play) {
    return play_scene(play)->render.quality == QUALITY_AUTO && !play->video.format &&
           !play->wants_video && !play->wants_screenshot;
}

void picture_govern(Playground *play, double seconds) {
    if (!adapts(play) || play->monitor.waits || play->is_still) {
        governor_skip(&play->governor);
    } else if (governor_update(&play->governor, seconds)) {
        Quality quality = governor_detail(&play->governor).quality;
        ShoalError error;
        if (quality != play->session.quality &&
            !session_set_quality(&play->session, quality, &error)) {
            play_check(play, false, &error);
        }
        play_take_over(play);
    }
}

// Of all that a paused picture depends on, but for its size.
static uint64_t signature_of(const Playground *play) {
    const CameraRig *rig = &play->rig;
    const double parts[] = {handle_generation(play->session.world),
                            play_world(play)->step,
                            play->session.is_exact,
                            play->is_inspecting,
                            play->inspected,
                            rig->has_mode,
                            rig->mode,
                            rig->azimuth,
                            rig->elevation,
                            rig->zoom_notches,
                            (double)rig->pan[0],
                            (double)rig->pan[1],
                            rig->position.at[0],
                            rig->position.at[1],
                            rig->position.at[2],
                            rig->shown.zoom > 0};
    const char *text = session_document(&play->session)->text;
    unsigned char bytes[sizeof parts];
    memcpy(bytes, parts, sizeof parts);
    return hash_bytes(hash_bytes(HASH_START, bytes, sizeof bytes), text, strlen(text));
}

static bool create_canvas(Playground *play, Canvas *canvas, int width, int height,
                          ShoalError *error) {
    return canvas_create(canvas, play->session.options.gpu.device,
                         (CanvasPlan){width, height, .color_format = GL_RGBA8}, error);
}

// A crowd that is too dense to step can take minutes to draw, which would hold up the question.
static bool keep_picture(Playground *play, int width, int height, ShoalError *error) {
    play->is_still = true;
    play->drawn_signature = 0;
    if (play->canvas.width > 0) {
        return true;
    }
    bool ok = create_canvas(play, &play->canvas, width, height, error);
    if (ok) {
        canvas_bind(&play->canvas);
        glClearBufferfv(GL_COLOR, 0, EMPTY_WATER);
    }
    return ok;
}

static bool draw(Playground *play, int width, int height, ShoalError *error) {
    Frame frame = {.lag = play->paused ? 0 : play->pacer.lead,
                   .pan = {play->rig.pan[0], play->rig.pan[1]},
                   .rate = DISPLAY_RATE,
                   .adjust = adjust_scene,
                   .user = play};
    if (play->canvas.width == width && play->canvas.height == height) {
        return renderer_draw(handle_renderer(play->session.world), &play->canvas, frame, error);
    }
    // The old picture stays until the new one is drawn, since a wait for the driver shows it.
    Canvas resized;
    bool ok = create_canvas(play, &resized, width, height, error) &&
              renderer_draw(handle_renderer(play->session.world), &resized, frame, error);
    canvas_destroy(&play->canvas);
    play->canvas = resized;
    return ok;
}

bool picture_update(Playground *play, int width, int height, ShoalError *error) {
    if (*play->refusal) {
        return keep_picture(play, width, height, error);
    }
    uint64_t signature = play->paused && !play->monitor.wants_profile ? signature_of(play) : 0;
    play->is_still = signature != 0 && signature == play->drawn_signature;
    play->drawn_signature = signature;
    play->changed_at = play->is_still ? play->changed_at : os_seconds();
    if (adapts(play) && os_seconds() - play->changed_at < REST) {
        double share = governor_detail(&play->governor).resolution;
        width = (int)ceil(share * width);
        height = (int)ceil(share * height);
    }
    play->is_still &= play->canvas.width == width && play->canvas.height == height;
    play->monitor.frames++;
    if (!play->is_still && !draw(play, width, height, error)) {
        return false;
    }
    const View *view = renderer_poll_view(handle_renderer(play->session.world));
    play->view = view ? *view : play->view;
    play->has_view |= view != NULL;
    return true;
}
