// A run as a USD stage: its fish, its camera, its obstacles and their materials.
#include "camera/shot.h"
#include "io/usd/camera.h"
#include "io/usd/instancer.h"
#include "io/usd/obstacles.h"
#include "io/usd/text.h"
#include "scene/timeline.h"

#include <stdlib.h>

typedef struct {
    Instancer *instancer;
    UsdMaterials materials;
    FILE *moments;
    Tracking tracking; // where no renderer follows the school
    uint32_t first_time_code;
    UsdMoment latest;
    Scene shown;
} Stage;

static bool begin(Sink *sink, ShoalError *error) {
    Stage *stage = sink->own = allocate(1, sizeof *stage, error);
    if (!stage) {
        return false;
    }
    stage->materials =
        (UsdMaterials){output_scratch(&sink->output), sink->output.path, sink->frame_format.scene};
    stage->moments = stage->materials.file ? output_scratch(&sink->output) : NULL;
    if (!stage->moments) {
        return output_fail(&sink->output, error);
    }
    stage->instancer = instancer_create(sink, &stage->materials, error);
    return stage->instancer != NULL;
}

static void release(Sink *sink) {
    Stage *stage = sink->own;
    if (!stage) {
        return;
    }
    instancer_destroy(stage->instancer);
    if (stage->materials.file) {
        fclose(stage->materials.file);
    }
    if (stage->moments) {
        fclose(stage->moments);
    }
    free(stage);
}

// With no picture to fit, a camera from a file keeps its own shape.
static View estimate_view(Stage *stage, const FrameFormat *format, const Snapshot *snapshot) {
    double aspect = (double)stage->shown.camera.track.header.aspect;
    Shot shot = shot_of(&stage->shown, snapshot->time, snapshot->time,
                        aspect > 0 ? aspect : (double)format->width / format->height);
    return shot_estimate_view(&stage->tracking, shot, &stage->shown, snapshot->state,
                              snapshot->time - stage->latest.time);
}

static bool add(Sink *sink, const Snapshot *snapshot, ShoalError *error) {
    Stage *stage = sink->own;
    scene_assign(&stage->shown, sink->frame_format.scene);
    scene_seek(&stage->shown, snapshot->time);
    View view =
        snapshot->view ? *snapshot->view : estimate_view(stage, &sink->frame_format, snapshot);
    stage->latest =
        (UsdMoment){snapshot->number, (float)stage->shown.camera.aperture, snapshot->time, view};
    stage->first_time_code = sink->snapshots ? stage->first_time_code : snapshot->number;
    return ((fwrite(&stage->latest, sizeof stage->latest, 1, stage->moments) == 1 &&
             fflush(stage->moments) == 0) ||
            output_fail(&sink->output, error)) &&
           instancer_add(stage->instancer, &stage->shown, snapshot, error);
}

static bool end(Sink *sink, ShoalError *error) {
    Stage *stage = sink->own;
    FILE *file = sink->output.file;
    const Scene *scene = sink->frame_format.scene;
    double rate = sink->frame_format.rate;
    fprintf(file,
            "#usda 1.0\n(\n    defaultPrim = \"Shoal\"\n    upAxis = \"Y\"\n    metersPerUnit = 1\n"
            "    startTimeCode = %u\n    endTimeCode = %u\n    timeCodesPerSecond = %.12g\n"
            "    framesPerSecond = %.12g\n)\n\ndef Xform \"Shoal\" (kind = \"component\")\n{\n",
            stage->first_time_code, stage->latest.time_code, rate, rate);
    if (!instancer_write(stage->instancer, file)) {
        return output_fail(&sink->output, error);
    }
    usd_write_camera(file, stage->moments, scene->render.shutter * rate / scene->world.frame_rate);
    if (!usd_write_obstacles(file, &stage->materials, scene, stage->moments, error)) {
        return false;
    }
    fputs("    def Scope \"Materials\"\n    {\n", file);
    return (!ferror(stage->moments) && usd_pour(&stage->materials.file, file) &&
            fputs("    }\n}\n", file) >= 0) ||
           output_fail(&sink->output, error);
}

const Format USD_FORMAT = {".usda", HOLDS_MANY, NEEDS_STATE | NEEDS_JUMPS | NEEDS_VIEW, begin, add,
                           end,     release};
