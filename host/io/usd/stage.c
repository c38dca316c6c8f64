// A run as a USD stage: its fish, its camera, its obstacles and their materials.
#include "io/usd/usd.h"

#include "base/text.h"
#include "camera/shot.h"
#include "scene/timeline.h"

#include <stdlib.h>
#include <string.h>

// ---- The small parts of USD's text ----

// A name that is already an identifier is kept. Any other is made one, and gets "__" and its
// number.
void usd_name(const Section *section, uint32_t number, char name[USD_NAME_SIZE]) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *given = section->name;
    bool starts_well = strspn(given, "0123456789") == 0;
    snprintf(name, USD_NAME_SIZE, "%s%s", starts_well ? "" : "_", given);
    for (char *at = name; *(at += strspn(at, PLAIN));) {
        *at = '_';
    }
    if (strcmp(name, given) != 0 || strstr(name, "__")) {
        text_append(name, USD_NAME_SIZE, "__%u", number);
    }
}

void usd_write_string(FILE *file, const char *text) {
    fputc('"', file);
    while (*text) {
        const char *start = text;
        uint32_t code = text_next_character(&text);
        if (code > 0x7F && text == start + 1) {
            fprintf(file, "%c%c", 0xC0 | code >> 6, 0x80 | (code & 0x3F));
        } else if (code < ' ' || code == '"' || code == '\\') {
            fprintf(file, "\\%03o", code);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
    fputc('"', file);
}

void usd_write_vector(FILE *file, float3 v, int digits) {
    fprintf(file, "(%.*g, %.*g, %.*g)", digits, (double)v.x, digits, (double)v.y, digits,
            (double)v.z);
}

bool usd_append_spool(FILE **spool, FILE *file) {
    char piece[1 << 16];
    bool ok = fflush(*spool) == 0 && !ferror(*spool) && fseek(*spool, 0, SEEK_SET) == 0;
    for (size_t size = 0; ok && (size = fread(piece, 1, sizeof piece, *spool)) > 0;) {
        ok = fwrite(piece, 1, size, file) == size;
    }
    if (ok && !ferror(*spool)) {
        fclose(*spool);
        *spool = NULL;
    }
    return !*spool;
}

// ---- The camera ----

// USD measures a lens in tenths of the stage's unit.
static const double TENTHS = 10;
static const double SENSOR_HEIGHT = 0.024; // m
static const double FARTHEST = 1e5;        // m

typedef enum {
    TRANSFORM,
    PROJECTION,
    FOCAL_LENGTH,
    WIDTH,
    HEIGHT,
    CLIPPING,
    FOCUS,
    F_STOP,
    ATTRIBUTES
} Attribute;

static const char *const DECLARATIONS[ATTRIBUTES] = {
    "matrix4d xformOp:transform", "token projection",
    "float focalLength",          "float horizontalAperture",
    "float verticalAperture",     "float2 clippingRange",
    "float focusDistance",        "float fStop"};

static void write_row(FILE *file, float3 v, double sign, const char *end) {
    fprintf(file, "(%.8g, %.8g, %.8g, %s", sign * (double)v.x, sign * (double)v.y,
            sign * (double)v.z, end);
}

static void write_value(FILE *file, Attribute attribute, const UsdSample *sample) {
    const View *view = &sample->view;
    double height = view->is_flat ? 2 * (double)view->half_height : SENSOR_HEIGHT;
    double focal_length = SENSOR_HEIGHT / 2 / (view->is_flat ? 1 : (double)view->half_height);
    const double numbers[ATTRIBUTES] = {
        [FOCAL_LENGTH] = TENTHS * focal_length,
        [WIDTH] = TENTHS * height * (double)view->half_width / (double)view->half_height,
        [HEIGHT] = TENTHS * height,
        [FOCUS] = (double)view->focus_distance,
        [F_STOP] =
            sample->aperture > 0 && !view->is_flat ? focal_length / (double)sample->aperture : 0};
    if (attribute == TRANSFORM) {
        fputc('(', file);
        write_row(file, view->right, 1, "0), ");
        write_row(file, view->up, 1, "0), ");
        write_row(file, view->forward, -1, "0), ");
        write_row(file, view->place, 1, "1))");
    } else if (attribute == PROJECTION) {
        fputs(view->is_flat ? "\"orthographic\"" : "\"perspective\"", file);
    } else if (attribute == CLIPPING) {
        fprintf(file, "(%.6g, %.6g)", (double)view->near, (double)view->near + FARTHEST);
    } else {
        fprintf(file, "%.8g", numbers[attribute]);
    }
}

// The prim /Shoal/Camera. `shutter` is in time codes.
// Each attribute also has its first value as a default, for readers that take no samples.
static void write_camera(FILE *file, FILE *samples, double shutter) {
    fprintf(file,
            "    def Camera \"Camera\"\n    {\n"
            "        uniform token[] xformOpOrder = [\"xformOp:transform\"]\n"
            "        double shutter:open = %.8g\n        double shutter:close = %.8g\n",
            -shutter / 2, shutter / 2);
    for (Attribute attribute = TRANSFORM; attribute < ATTRIBUTES; attribute++) {
        bool is_first = true;
        UsdSample sample;
        FOR_EACH_SAMPLE(sample, samples) {
            if (is_first) {
                fprintf(file, "        %s = ", DECLARATIONS[attribute]);
                write_value(file, attribute, &sample);
                fprintf(file, "\n        %s.timeSamples = {\n", DECLARATIONS[attribute]);
            }
            is_first = false;
            fprintf(file, "            %u: ", sample.time_code);
            write_value(file, attribute, &sample);
            fputs(",\n", file);
        }
        fputs("        }\n", file);
    }
    fputs("    }\n", file);
}

// ---- The stage ----

typedef struct UsdStage {
    Instancer *instancer;
    UsdMaterials materials;
    FILE *samples;
    Tracking tracking; // where no renderer follows the school
    uint32_t first_time_code;
    UsdSample latest;
    Scene shown;
} UsdStage;

static bool begin(Sink *sink, ShoalError *error) {
    UsdStage *stage = sink->stage = allocate(1, sizeof *stage, error);
    if (!stage) {
        return false;
    }
    stage->materials =
        (UsdMaterials){output_scratch(&sink->output), sink->output.path, sink->frame_format.scene};
    stage->samples = stage->materials.file ? output_scratch(&sink->output) : NULL;
    if (!stage->samples) {
        return output_fail(&sink->output, error);
    }
    stage->instancer = instancer_create(sink, &stage->materials, error);
    return stage->instancer != NULL;
}

static void release(Sink *sink) {
    UsdStage *stage = sink->stage;
    if (!stage) {
        return;
    }
    instancer_destroy(stage->instancer);
    if (stage->materials.file) {
        fclose(stage->materials.file);
    }
    if (stage->samples) {
        fclose(stage->samples);
    }
    free(stage);
}

// With no picture to fit, a camera from a file keeps its own aspect ratio.
static View estimate_view(UsdStage *stage, const FrameFormat *format, const Snapshot *snapshot) {
    double aspect = (double)stage->shown.camera.track.header.aspect;
    Shot shot = shot_of(&stage->shown, snapshot->time, snapshot->time,
                        aspect > 0 ? aspect : (double)format->width / format->height);
    return shot_estimate_view(&stage->tracking, shot, &stage->shown, snapshot->state,
                              snapshot->time - stage->latest.time);
}

static bool add(Sink *sink, const Snapshot *snapshot, ShoalError *error) {
    UsdStage *stage = sink->stage;
    scene_assign(&stage->shown, sink->frame_format.scene);
    scene_seek(&stage->shown, snapshot->time);
    View view =
        snapshot->view ? *snapshot->view : estimate_view(stage, &sink->frame_format, snapshot);
    stage->latest =
        (UsdSample){snapshot->number, (float)stage->shown.camera.aperture, snapshot->time, view};
    stage->first_time_code = sink->snapshots ? stage->first_time_code : snapshot->number;
    return ((fwrite(&stage->latest, sizeof stage->latest, 1, stage->samples) == 1 &&
             fflush(stage->samples) == 0) ||
            output_fail(&sink->output, error)) &&
           instancer_add(stage->instancer, &stage->shown, snapshot, error);
}

static bool end(Sink *sink, ShoalError *error) {
    UsdStage *stage = sink->stage;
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
    write_camera(file, stage->samples, scene->render.shutter * rate / scene->world.frame_rate);
    if (!usd_write_obstacles(file, &stage->materials, scene, stage->samples, error)) {
        return false;
    }
    fputs("    def Scope \"Materials\"\n    {\n", file);
    return (!ferror(stage->samples) && usd_append_spool(&stage->materials.file, file) &&
            fputs("    }\n}\n", file) >= 0) ||
           output_fail(&sink->output, error);
}

const Format USD_FORMAT = {".usda", HOLDS_MANY, NEEDS_STATE | NEEDS_JUMPS | NEEDS_VIEW, begin, add,
                           end,     release};
