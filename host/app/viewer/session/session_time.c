// Moving through a run: forward by steps, and back by way of a snapshot.
#include "app/viewer/session/session.h"

#include <stdlib.h>

bool session_take_snapshot(Session *session, ShoalError *error) {
    World *world = session_world(session);
    if (!session->is_exact ||
        !snapshots_want(&session->snapshots, world->step, world->model.fish_count)) {
        return true;
    }
    RunSnapshot *snapshot = allocate(1, sizeof *snapshot, error);
    if (!snapshot) {
        return false;
    }
    if (!shoal_finish(session->world, error) || !world_read(world, &snapshot->state, error)) {
        state_free(&snapshot->state);
        free(snapshot);
        return false;
    }
    if (handle_renderer(session->world)) {
        renderer_save(handle_renderer(session->world), &snapshot->camera);
    }
    snapshots_add(&session->snapshots, snapshot);
    return true;
}

bool session_step(Session *session, uint32_t steps, ShoalError *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < steps; i++) {
        session->is_exact &= session_world(session)->model.pointer.weight == 0;
        ok = shoal_step(session->world, 1, error) &&
             (!session->keeps_snapshots || session_take_snapshot(session, error));
    }
    return ok;
}

void session_forget_run(Session *session) {
    snapshots_clear(&session->snapshots);
    session->is_exact = session->has_given_start = session->is_seeking = false;
}

static uint32_t step_at(const Session *session, double time) {
    const Scene *scene = session_scene(session);
    double step = round((time - scene->time_offset) / scene->world.time_step);
    double first = session->has_given_start ? session->snapshots.kept[0]->state.step : 0;
    return (uint32_t)fmin(fmax(step, first), UINT32_MAX);
}

bool session_seek(Session *session, double time, ShoalError *error) {
    // A refusal that is yet to be reported would later take the world back to its step.
    if (!shoal_finish(session->world, error) && !handle_was_refused(session->world)) {
        return false;
    }
    uint32_t now = session_world(session)->step;
    uint32_t target = step_at(session, time);
    const RunSnapshot *snapshot = snapshots_find(&session->snapshots, target);
    bool can_go_on = session->is_exact && now <= target;
    if (snapshot && (!can_go_on || snapshot->state.step > now)) {
        session->is_exact = true;
        if (!handle_restore(session->world, &snapshot->state, &snapshot->camera, error)) {
            return false;
        }
    } else if (!can_go_on && !session_restart(session, error)) {
        return false;
    }
    session->keeps_snapshots = true;
    session->target = step_at(session, time); // a restart may have changed when step 0 is
    session->is_seeking = session_world(session)->step < session->target;
    return session_take_snapshot(session, error);
}

bool session_catch_up(Session *session, uint32_t steps, ShoalError *error) {
    uint32_t left = session->is_seeking ? session->target - session_world(session)->step : 0;
    bool ok =
        session_step(session, min_uint(steps, left), error) && shoal_finish(session->world, error);
    session->is_seeking = ok && steps < left;
    return ok;
}

double session_time(const Session *session) {
    return scene_time(session_scene(session),
                      session->is_seeking ? session->target : session_world(session)->step);
}
