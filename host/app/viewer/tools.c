// What the pointer does in the picture.
#include "app/viewer/playground.h"

#include "scene/builder.h"
#include "sim/model/exact.h"
#include "sim/model/tank.h"

static const float LURE_WEIGHT = 3;
static const float SCARE_RADII = 0.7F; // of the school

// The point under the pointer that lies `depth` ahead of the camera.
static float3 point_under(const View *view, const float pointer[2], float depth) {
    float spread = view->is_flat ? 1 : depth;
    float3 point = add_scaled3(view->place, view->forward, depth);
    point = add_scaled3(point, view->right, pointer[0] * view->half_width * spread);
    return add_scaled3(point, view->up, pointer[1] * view->half_height * spread);
}

// With no view, it lets go.
static void point_at_fish(Playground *play, const View *view, const float pointer[2]) {
    Attractor attractor = {.species_low = UINT32_MAX, .species_high = UINT32_MAX};
    if (view) {
        float3 at =
            point_under(view, pointer, fmaxf(dot3(view->focus, view->forward), view->radius));
        attractor.center =
            tank_position(play_world(play)->model.species[0].tank,
                          (const double[]){(double)at.x, (double)at.y, (double)at.z});
        attractor.kind = play->tool == TOOL_SCARE ? ATTRACTOR_SCARE : ATTRACTOR_GOAL;
        attractor.weight = play->tool == TOOL_SCARE ? 1 : LURE_WEIGHT;
        attractor.radius = SCARE_RADII * view->radius;
    }
    ShoalError error;
    if (!world_point(play_world(play), attractor, &error)) {
        play_check(play, false, &error);
    }
}

// Of a section that can be dragged, or else NULL. The ground cannot.
static const double *center_of(const Section *section) {
    const SceneObstacle *obstacle = (const SceneObstacle *)section;
    if (section->kind == SECTION_OBSTACLE && obstacle->shape != SHAPE_HEIGHTMAP) {
        return obstacle->center;
    }
    if (section->kind == SECTION_GOAL) {
        return ((const SceneGoal *)section)->center;
    }
    if (section->kind == SECTION_PATH) {
        return ((const ScenePath *)section)->center;
    }
    return section->kind == SECTION_HOME ? ((const SceneHome *)section)->center : NULL;
}

// Takes hold of whatever has its center nearest to the pointer in the picture.
static void take_hold(Playground *play, const View *view, const float pointer[2]) {
    Scene *now = &play_world(play)->model.moment->now;
    float least = HUGE_VALF;
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(now, i)); i++) {
        float3 center = center_of(section) ? narrow3(center_of(section)) : view->place;
        float depth = dot3(subtract3(center, view->place), view->forward);
        float3 grip = subtract3(center, point_under(view, pointer, depth));
        float miss = polar(grip).size / (view->is_flat ? 1 : depth);
        if (depth > view->near && miss < least) {
            least = miss;
            play->moved = i;
            play->grip = grip;
            play->grip_depth = depth;
        }
    }
    play->is_moving = least < HUGE_VALF;
    if (!play->is_moving) {
        play_notify(play, "There is no goal, home or obstacle in view to move");
    }
}

static void move_scenery(Playground *play, const View *view, const Input *input,
                         const float pointer[2]) {
    if (!play->is_moving) {
        take_hold(play, view, pointer);
    }
    const Section *section = play->is_moving ? scene_section(play_scene(play), play->moved) : NULL;
    if (section && center_of(section) && (input->orbit[0] != 0 || input->orbit[1] != 0)) {
        float3 center = add3(point_under(view, pointer, play->grip_depth), play->grip);
        char value[96];
        snprintf(value, sizeof value, "%.5g %.5g %.5g", (double)center.x, (double)center.y,
                 (double)center.z);
        play_ask(play, section, center_of(section), value);
    }
}

static void inspect(Playground *play, Hit hit) {
    if (hit.found) {
        play_select(play, hit.id);
        play->rig = rig_following();
    } else {
        play_let_go(play);
    }
}

void tools_use(Playground *play, Input *input, const float clip_pointer[2]) {
    Renderer *renderer = play->session.renderer;
    // Asked for before the button goes down, so that it is there by then.
    const View *view = play->tool != TOOL_LOOK ? renderer_poll_view(renderer) : NULL;
    view = input->held ? view : NULL;
    point_at_fish(play, play->tool == TOOL_MOVE ? NULL : view, clip_pointer);
    play->is_moving &= input->held;
    if (play->tool == TOOL_MOVE && view) {
        move_scenery(play, view, input, clip_pointer);
    }
    Hit hit;
    if (renderer_collect_hit(renderer, &hit)) {
        inspect(play, hit);
    }
    if (play->tool != TOOL_LOOK) {
        input->orbit[0] = input->orbit[1] = 0;
    } else if (input->clicked) {
        renderer_pick(renderer, clip_pointer);
    }
}
