#include "io/usd/camera.h"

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

static void write_value(FILE *file, Attribute attribute, const UsdMoment *moment) {
    const View *view = &moment->view;
    double height = view->is_flat ? 2 * (double)view->half_height : SENSOR_HEIGHT;
    double focal_length = SENSOR_HEIGHT / 2 / (view->is_flat ? 1 : (double)view->half_height);
    const double numbers[ATTRIBUTES] = {
        [FOCAL_LENGTH] = TENTHS * focal_length,
        [WIDTH] = TENTHS * height * (double)view->half_width / (double)view->half_height,
        [HEIGHT] = TENTHS * height,
        [FOCUS] = (double)view->focus_distance,
        [F_STOP] =
            moment->aperture > 0 && !view->is_flat ? focal_length / (double)moment->aperture : 0};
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

// Each attribute also has its first value as a default, for readers that take no samples.
void usd_write_camera(FILE *file, FILE *moments, double shutter) {
    fprintf(file,
            "    def Camera \"Camera\"\n    {\n"
            "        uniform token[] xformOpOrder = [\"xformOp:transform\"]\n"
            "        double shutter:open = %.8g\n        double shutter:close = %.8g\n",
            -shutter / 2, shutter / 2);
    for (Attribute attribute = TRANSFORM; attribute < ATTRIBUTES; attribute++) {
        bool is_first = true;
        UsdMoment moment;
        FOR_EACH_MOMENT(moment, moments) {
            if (is_first) {
                fprintf(file, "        %s = ", DECLARATIONS[attribute]);
                write_value(file, attribute, &moment);
                fprintf(file, "\n        %s.timeSamples = {\n", DECLARATIONS[attribute]);
            }
            is_first = false;
            fprintf(file, "            %u: ", moment.time_code);
            write_value(file, attribute, &moment);
            fputs(",\n", file);
        }
        fputs("        }\n", file);
    }
    fputs("    }\n", file);
}
