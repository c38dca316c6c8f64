#include "io/state_csv.h"

#include "base/csv.h"
#include "sim/analysis/stats.h"
#include "sim/model/tank.h"

#include <math.h>

const char *const COLUMN_NAMES[COLUMN_KINDS] = {
    "step", "time", "id", "species", "x",         "y",  "z",  "vx", "vy",    "vz",    "qx",
    "qy",   "qz",   "qw", "length",  "neighbors", "wx", "wy", "wz", "phase", "alarm",
};

void state_csv_write_header(FILE *file) {
    for (int column = 0; column < COLUMN_KINDS; column++) {
        fprintf(file, "%s%c", COLUMN_NAMES[column], column + 1 < COLUMN_KINDS ? ',' : '\n');
    }
}

// A time since 1970 needs more digits to tell its steps apart.
static void write_moment(FILE *file, uint32_t step, double time) {
    fprintf(file, "%u,%.*g,", step, fabs(time) < 1e7 ? 12 : 16, time);
}

// Nine digits bring back any float, and eleven any 32-bit position.
static void write_floats(FILE *file, float3 v) {
    fprintf(file, ",%.9g,%.9g,%.9g", (double)v.x, (double)v.y, (double)v.z);
}

void state_csv_write(FILE *file, const Scene *scene, const State *state, double time) {
    double unit = (double)tank_of(scene).unit;
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (!fish_is_present(fish)) {
            continue;
        }
        int3 p = fish->motion.position;
        float4 q = fish->body.orientation;
        write_moment(file, state->step, time);
        fprintf(file, "%u,", fish->motion.id);
        csv_write_text(file, scene->species[fish->species].section.name);
        fprintf(file, ",%.11g,%.11g,%.11g", p.x * unit, p.y * unit, p.z * unit);
        write_floats(file, fish->motion.velocity);
        write_floats(file, make3(q.x, q.y, q.z));
        fprintf(file, ",%.9g,%.9g,%u", (double)q.w, fish_length(scene, fish), fish_neighbors(fish));
        write_floats(file, fish->body.spin);
        fprintf(file, ",%.9g,%.9g\n", (double)fish->body.phase, (double)fish->behavior.alarm);
    }
}

void stats_csv_write_header(FILE *file) {
    fputs("step,time,species,count,polarization,milling,mean_speed,nearest_distance,catches,caught,"
          "mean_alarm,groups,largest_group\n",
          file);
}

bool stats_csv_write(FILE *file, const Scene *scene, const State *state, double time,
                     ShoalError *error) {
    for (uint32_t species = 0; species < scene->species_count; species++) {
        ShoalStatistics stats;
        if (!school_measure(scene, state, species, &stats, error)) {
            return false;
        }
        write_moment(file, state->step, time);
        csv_write_text(file, scene->species[species].section.name);
        fprintf(file, ",%u,%.9g,%.9g,%.9g,%.9g,%llu,%llu,%.9g,%u,%.9g\n", stats.count,
                stats.polarization, stats.milling, stats.mean_speed, stats.nearest_distance,
                (unsigned long long)stats.catches, (unsigned long long)stats.caught,
                stats.mean_alarm, stats.groups, stats.largest_group);
    }
    return true;
}
