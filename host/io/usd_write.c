// Fish as a time-sampled PointInstancer. The text keeps all samples of one attribute together, so
// each is spooled to a file of its own, and those are joined at the end.
#include "io/sink.h"

#include "io/usd_prototype.h"
#include "sim/model/tank.h"

#include "glsl/model/arithmetic.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    POSITIONS,
    ORIENTATIONS,
    VELOCITIES,
    SPINS,
    PHASES,
    ALARMS,
    HIDDEN,
    EXTENT,
    SAMPLED_KINDS
} Sampled;

static const char *const DECLARATIONS[SAMPLED_KINDS] = {
    "point3f[] positions",          "quath[] orientations",   "vector3f[] velocities",
    "vector3f[] angularVelocities", "float[] primvars:phase", "float[] primvars:alarm",
    "int64[] invisibleIds",         "float3[] extent"};

// Between two frames, a fish that jumps is hidden from this far past the first.
static const double JUST_AFTER = 0.001;

typedef struct {
    FILE *spools[SAMPLED_KINDS];
    FILE *fixed; // what is the same at all times
    uint32_t first, last;
} Usd;

static bool begin(Sink *sink, ShoalError *error) {
    Usd *usd = sink->own = allocate(1, sizeof *usd, error);
    for (size_t i = 0; usd && i <= SAMPLED_KINDS; i++) {
        FILE **file = i < SAMPLED_KINDS ? &usd->spools[i] : &usd->fixed;
        *file = output_scratch(&sink->output);
        if (!*file) {
            return output_fail(&sink->output, error);
        }
    }
    const Scene *scene = sink->frame_format.scene;
    bool ok = usd != NULL;
    if (ok) {
        fputs("        def Scope \"Prototypes\"\n        {\n", usd->fixed);
    }
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        ok = usd_write_prototype(usd->fixed, scene, i, error);
    }
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        char name[USD_NAME_SIZE];
        usd_prototype_name(scene, i, name);
        fprintf(usd->fixed, "%s<" USD_PROTOTYPES "/%s>",
                i ? ", " : "        }\n        rel prototypes = [", name);
    }
    return ok;
}

static void release(Sink *sink) {
    Usd *usd = sink->own;
    for (size_t i = 0; usd && i <= SAMPLED_KINDS; i++) {
        FILE *file = i < SAMPLED_KINDS ? usd->spools[i] : usd->fixed;
        if (file) {
            fclose(file);
        }
    }
    free(usd);
}

static void write_fixed(FILE *file, const Scene *scene, const State *state) {
    static const char *const HEADS[] = {"int64[] ids", "int[] protoIndices", "float3[] scales"};
    for (size_t part = 0; part < COUNT_OF(HEADS); part++) {
        fprintf(file, "]\n        %s = [", HEADS[part]);
        for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
            double length = fish_length(scene, fish);
            fputs(fish > state->fish ? ", " : "", file);
            if (part < 2) {
                fprintf(file, "%u", part ? fish->species : fish->motion.id);
            } else {
                fprintf(file, "(%.6g, %.6g, %.6g)", length, length, length);
            }
        }
    }
    fputs("]\n", file);
}

static void write_vector(FILE *file, float3 v, int digits) {
    fprintf(file, "(%.*g, %.*g, %.*g)", digits, (double)v.x, digits, (double)v.y, digits,
            (double)v.z);
}

// USD puts a quaternion's real part first, and wants a velocity over the ground.
static void write_value(FILE *file, Sampled what, const Fish *fish, float unit, float3 drift) {
    float4 q = fish->body.orientation;
    switch (what) {
    case POSITIONS:
        write_vector(file, scale3(to_float3(fish->motion.position), unit), 8);
        break;
    case ORIENTATIONS:
        fprintf(file, "(%.5f, %.5f, %.5f, %.5f)", (double)q.w, (double)q.x, (double)q.y,
                (double)q.z);
        break;
    case VELOCITIES:
        write_vector(file, add3(fish->motion.velocity, drift), 5);
        break;
    case SPINS:
        write_vector(file, fish->body.spin, 4);
        break;
    default:
        fprintf(file, "%.4g", (double)(what == PHASES ? fish->body.phase : fish->behavior.alarm));
    }
}

static void write_sample(const Sink *sink, const Snapshot *snapshot, Sampled what) {
    FILE *file = ((const Usd *)sink->own)->spools[what];
    const Scene *scene = sink->frame_format.scene;
    float unit = tank_of(scene).unit;
    fprintf(file, "            %u: [", snapshot->number);
    for (const Fish *fish = snapshot->state->fish;
         fish < snapshot->state->fish + snapshot->state->count; fish++) {
        fputs(fish > snapshot->state->fish ? ", " : "", file);
        write_value(file, what, fish, unit,
                    scene->species[fish->species].model == STEERS_DRIVEN ? zero3()
                                                                         : snapshot->current);
    }
    fputs("],\n", file);
}

// Those that are absent, and with `jumped`, those that jump too.
static void write_hidden(FILE *file, double time_code, const State *state, const bool *jumped) {
    const char *separator = "";
    fprintf(file, "            %.14g: [", time_code);
    for (uint32_t i = 0; i < state->count; i++) {
        if (!fish_is_present(&state->fish[i]) || (jumped && jumped[i])) {
            fprintf(file, "%s%u", separator, state->fish[i].motion.id);
            separator = ", ";
        }
    }
    fputs("],\n", file);
}

static void write_extent(FILE *file, const Scene *scene, const Snapshot *snapshot) {
    double unit = (double)tank_of(scene).unit;
    double low[3] = {0};
    double high[3] = {0};
    for (const Fish *fish = snapshot->state->fish;
         fish < snapshot->state->fish + snapshot->state->count; fish++) {
        const int at[3] = {fish->motion.position.x, fish->motion.position.y,
                           fish->motion.position.z};
        double reach = fish_length(scene, fish);
        for (int axis = 0; axis < 3; axis++) {
            bool first = fish == snapshot->state->fish;
            low[axis] = fmin(first ? HUGE_VAL : low[axis], at[axis] * unit - reach);
            high[axis] = fmax(first ? -HUGE_VAL : high[axis], at[axis] * unit + reach);
        }
    }
    fprintf(file, "            %u: [(%.8g, %.8g, %.8g), (%.8g, %.8g, %.8g)],\n", snapshot->number,
            low[0], low[1], low[2], high[0], high[1], high[2]);
}

static bool add(Sink *sink, const Snapshot *snapshot, ShoalError *error) {
    Usd *usd = sink->own;
    if (sink->snapshots == 0) {
        usd->first = snapshot->number;
        write_fixed(usd->fixed, sink->frame_format.scene, snapshot->state);
    } else {
        write_hidden(usd->spools[HIDDEN], usd->last + JUST_AFTER, snapshot->state,
                     snapshot->jumped);
    }
    usd->last = snapshot->number;
#pragma omp parallel for schedule(dynamic)
    for (int what = POSITIONS; what < HIDDEN; what++) {
        write_sample(sink, snapshot, (Sampled)what);
    }
    write_hidden(usd->spools[HIDDEN], snapshot->number, snapshot->state, NULL);
    write_extent(usd->spools[EXTENT], sink->frame_format.scene, snapshot);
    for (size_t i = 0; i < SAMPLED_KINDS; i++) {
        if (fflush(usd->spools[i]) != 0 || ferror(usd->spools[i])) {
            return output_fail(&sink->output, error);
        }
    }
    return true;
}

// Closes the spool, which gives its room back.
static bool pour(FILE **spool, FILE *file) {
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

static const char MATERIAL[] =
    "    def Material \"Skin\"\n    {\n"
    "        token outputs:surface.connect = </Shoal/Skin/Surface.outputs:surface>\n"
    "        def Shader \"Surface\"\n        {\n"
    "            uniform token info:id = \"UsdPreviewSurface\"\n"
    "            color3f inputs:diffuseColor.connect = </Shoal/Skin/Color.outputs:result>\n"
    "            float inputs:metallic = 0.4\n"
    "            float inputs:roughness = 0.35\n"
    "            token outputs:surface\n        }\n"
    "        def Shader \"Color\"\n        {\n"
    "            uniform token info:id = \"UsdPrimvarReader_float3\"\n"
    "            string inputs:varname = \"displayColor\"\n"
    "            float3 outputs:result\n        }\n    }\n";

static bool end(Sink *sink, ShoalError *error) {
    Usd *usd = sink->own;
    FILE *file = sink->output.file;
    fprintf(
        file,
        "#usda 1.0\n(\n    defaultPrim = \"Shoal\"\n    upAxis = \"Y\"\n    metersPerUnit = 1\n"
        "    startTimeCode = %u\n    endTimeCode = %u\n    timeCodesPerSecond = %.12g\n    "
        "framesPerSecond = %.12g\n)\n\n"
        "def Xform \"Shoal\" (kind = \"component\")\n{\n%s    def PointInstancer \"Fish\"\n    {\n",
        usd->first, usd->last, sink->frame_format.rate, sink->frame_format.rate, MATERIAL);
    bool ok = pour(&usd->fixed, file);
    for (Sampled what = POSITIONS; ok && what < SAMPLED_KINDS; what++) {
        if (what == PHASES || what == ALARMS) {
            fprintf(file, "        %s (interpolation = \"vertex\")\n", DECLARATIONS[what]);
        }
        fprintf(file, "        %s.timeSamples = {\n", DECLARATIONS[what]);
        ok = pour(&usd->spools[what], file) && fputs("        }\n", file) >= 0;
    }
    return (ok && fputs("    }\n}\n", file) >= 0) || output_fail(&sink->output, error);
}

const Format USD_FORMAT = {".usda", HOLDS_MANY, NEEDS_STATE | NEEDS_JUMPS, begin, add,
                           end,     release};
