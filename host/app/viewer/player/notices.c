// What the window says of how things went.
#include "app/viewer/playground.h"

#include <stdarg.h>
#include <string.h>

static const double NOTICE_SECONDS = 4;

void play_notify(Playground *play, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(play->notice, sizeof play->notice, format, arguments);
    va_end(arguments);
    play->notice_is_error = false;
    play->notice_seconds = NOTICE_SECONDS;
}

bool play_check(Playground *play, bool succeeded, const ShoalError *error) {
    if (succeeded) {
        play->notice_is_error = false;
        return true;
    }
    if (!play->notice_is_error ||
        strncmp(play->notice, error->message, sizeof play->notice - 1) != 0) {
        fprintf(stderr, "%s\n", error->message);
    }
    play_notify(play, "%s", error->message);
    play->notice_is_error = true;
    play->notice_seconds = 0;
    return false;
}

void show_notices(const Playground *play) {
    bool noticed = play->notice_is_error || play->notice_seconds > 0;
    const Session *session = &play->session;
    bool slow = play->pacer.behind && !play->paused;
    if (!noticed && !slow && !session->is_seeking && !play->monitor.crowded &&
        !play->video.format) {
        return;
    }
    UiRect above_rates = play->picture;
    above_rates.height -= UI_ROW + 10;
    ui_begin_box("notices", above_rates, (UiPoint){0, 1}, false);
    if (noticed) {
        ui_text(play->notice_is_error ? UI_ERROR : UI_PLAIN, "%s", play->notice);
    }
    if (session->is_seeking) {
        ui_text(UI_PLAIN, "Running to %.2f s. Esc stops.", session_time(session));
    }
    if (play->monitor.crowded) {
        ui_text(
            UI_WARNING,
            "Crowded: some fish see only a sample of their neighbors, whose count is an estimate");
    }
    if (play->video.format) {
        ui_text(UI_ERROR, "Recording %s with %s. F9 stops.", play->video.output.path,
                sink_video(&play->video)->encoder);
    } else if (slow) {
        ui_text(UI_WARNING,
                play->monitor.waits ? "Waiting while you use the panel" : "Slower than real time");
    }
    ui_end();
}
