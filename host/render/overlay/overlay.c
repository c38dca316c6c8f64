#include "render/overlay/overlay.h"

#include "sim/model/exact.h"
#include "sim/model/tank.h"

#include "glsl/model/swimmer.h"

static const double TRAIL_SPACING = 0.05; // s between points, or a step if that is longer
static const float LONGEST_LEAP = 3; // times what top speed covers: more is a seam or a respawn

static uint32_t steps_between_points(const Scene *scene) {
    return (uint32_t)fmax(round(TRAIL_SPACING / scene->world.time_step), 1);
}

void overlay_follow(Overlay *overlay, Studio *studio, Camera *camera) {
    if (!studio->world->model.moment->next.render.trails) {
        overlay->trail_length = 0;
    } else if (studio->world->step % steps_between_points(studio->world->scene) == 0) {
        TrailPoint sample[MOST_FOCUS_SAMPLES];
        uint32_t count = camera->sample_count;
        buffer_download(studio->device, &camera->samples, 0, count * sizeof *sample, sample);
        TrailPoint *points = overlay->trails[overlay->trail_length++ % TRAIL_POINTS];
        for (uint32_t i = 0; i < min_uint(count, TRAIL_COUNT); i++) {
            points[i] = sample[i * count / min_uint(count, TRAIL_COUNT)];
        }
    }
}

static void mark_trails(Overlay *overlay, const Studio *studio) {
    const Model *model = &studio->world->model;
    Tank tank = model->species[0].tank;
    float fastest = 0;
    for (const Species *species = model->species; species < model->species + model->species_count;
         species++) {
        fastest =
            fmaxf(fastest, fmaxf(species->build.max_speed, polar(species->path.velocity).size));
    }
    float longest = LONGEST_LEAP * (fastest + polar(tank.current).size) * tank.time_step *
                    (float)steps_between_points(studio->shown);
    tank.wraps = 0;
    for (uint32_t age = 1; age < min_uint(overlay->trail_length, TRAIL_POINTS); age++) {
        const TrailPoint *newer = overlay->trails[(overlay->trail_length - age) % TRAIL_POINTS];
        const TrailPoint *older = overlay->trails[(overlay->trail_length - age - 1) % TRAIL_POINTS];
        for (uint32_t i = 0; i < TRAIL_COUNT; i++) {
            float3 way = offset_between(tank, newer[i].position, older[i].position);
            if (newer[i].present && polar(way).size <= longest) {
                Pen pen = {&overlay->marks,
                           newer[i].position,
                           zero3(),
                           0xfff2b0,
                           0.8F * (1 - (float)age / TRAIL_POINTS),
                           1};
                mark_line(pen, zero3(), way);
            }
        }
    }
}

static void mark_lures(Overlay *overlay, const Studio *studio) {
    const Model *model = &studio->world->model;
    const Scene *scene = studio->shown;
    Tank tank = model->species[0].tank;
    Pen pen = {.marks = &overlay->marks, .color = 0xffd24d, .opacity = 0.4F, .width = 1};
    for (const SceneGoal *goal = scene->goals; goal < scene->goals + scene->goal_count; goal++) {
        pen.anchor = tank_position(tank, goal->center);
        mark_box(pen, scale3(narrow3(goal->size), 0.5F));
        mark_text(pen, scale3(overlay->marks.view.up, 0.12F * overlay->marks.view.radius),
                  goal->section.name);
    }
    pen = (Pen){.marks = &overlay->marks, .color = 0xffd24d, .opacity = 1, .width = 2};
    for (uint32_t i = 0; i < tank.lure_count; i++) {
        pen.anchor = model->scenery->lures[i].center;
        if (model->scenery->lures[i].kind == LURE_GOAL) {
            mark_sphere(pen, 0.05F * overlay->marks.view.radius);
        }
    }
    pen.color = 0x8cff9e;
    for (const SceneHome *home = scene->homes; home < scene->homes + scene->home_count; home++) {
        pen.anchor = tank_position(tank, home->center);
        mark_sphere(pen, (float)home->radius);
        mark_text(pen, scale3(overlay->marks.view.up, (float)home->radius), home->section.name);
    }
}

static void mark_pointer(Overlay *overlay, Lure pointer) {
    bool scares = pointer.kind == LURE_SCARE;
    Pen pen = {&overlay->marks, pointer.center, zero3(), scares ? 0xff6b5e : 0xffd24d, 0.9F, 2};
    mark_sphere(pen, scares ? pointer.radius : 0.05F * overlay->marks.view.radius);
}

static void mark_fish(Overlay *overlay, const Studio *studio, uint32_t subject) {
    const Insights *insights = &overlay->insights;
    if (insights->count == 1 && (studio->shown->render.zones || studio->shown->render.forces) &&
        !overlay->marks.view.hidden) {
        mark_veil(
            (Pen){&overlay->marks, insights->of[0].motion.position, zero3(), 0x02101e, 0.4F, 0});
    }
    for (const Insight *insight = insights->of; insight < insights->of + insights->count;
         insight++) {
        if (studio->shown->render.zones) {
            mark_zones(overlay, studio, insight);
        }
        if (studio->shown->render.forces && insight->motion.id == subject) {
            mark_forces(overlay, studio, insight);
        }
    }
}

bool overlay_draw(Overlay *overlay, Studio *studio, uint32_t subject, ShoalError *error) {
    const SceneRender *on = &studio->shown->render;
    const Model *model = &studio->world->model;
    bool explains = on->zones || on->forces || on->cells;
    overlay->insights.count = 0;
    if (!explains && !on->tank && !on->goals && !on->trails && on->slice == SLICE_OFF &&
        model->pointer.weight == 0) {
        return true;
    }
    if ((!overlay->marks.marks && !marks_create(&overlay->marks, studio, error)) ||
        (explains && !gpu_explain(studio->world, subject, &overlay->insights, error)) ||
        (on->cells && !mark_cells(overlay, studio, error))) {
        return false;
    }
    buffer_download(studio->device, &studio->view_block, 0, sizeof overlay->marks.view,
                    &overlay->marks.view);
    if (on->tank && studio->shown->world.walls != WALLS_OPEN) {
        mark_box((Pen){.marks = &overlay->marks, .color = 0xffffff, .opacity = 0.7F, .width = 1},
                 scale3(narrow3(studio->shown->world.size), 0.5F));
    }
    if (on->slice != SLICE_OFF) {
        mark_field(overlay, studio);
    }
    if (on->trails) {
        mark_trails(overlay, studio);
    }
    if (on->goals) {
        mark_lures(overlay, studio);
    }
    if (model->pointer.weight > 0) {
        mark_pointer(overlay, model->pointer);
    }
    mark_fish(overlay, studio, subject);
    marks_draw(&overlay->marks, studio);
    return true;
}

void overlay_destroy(Overlay *overlay) {
    marks_destroy(&overlay->marks);
    state_free(&overlay->state);
}
