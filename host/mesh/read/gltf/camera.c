// Reads a glTF's first camera, with the animation of its lens, its node and all nodes above that.
#include "mesh/camera_track.h"

#include "mesh/read/gltf/gltf.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CHANNELS = 1 + 3 * GLTF_DEEPEST_NODE };

typedef struct {
    Gltf gltf;
    CameraTrack *track;
    double first_time; // of all keys
} CameraReader;

// What an animation's channel may name: a node's path, or the same by KHR_animation_pointer.
typedef struct {
    const GltfItem *node; // NULL for the lens
    const char *path;
    char pointer[64];
} AnimationTarget;

// Returns where to put the channel's numbers, or NULL after a failure.
static float *add_channel(CameraReader *reader, CameraChannel channel, uint64_t number_count) {
    Gltf *gltf = &reader->gltf;
    CameraTrack *track = reader->track;
    uint32_t used = track->header.number_count;
    if (!gltf->failed && used + number_count > CAMERA_MAX_NUMBERS) {
        gltf_note(gltf,
                  REJECT_MESH(gltf->builder, "has over %d numbers in its keys; export fewer frames",
                              CAMERA_MAX_NUMBERS));
    }
    float *numbers =
        gltf_spend(gltf, used + number_count)
            ? allocate((size_t)(used + number_count), sizeof *numbers, gltf->builder->error)
            : NULL;
    if (!numbers) {
        gltf_note(gltf, false);
        return NULL;
    }
    if (track->numbers) {
        memcpy(numbers, track->numbers, used * sizeof *numbers);
    }
    free(track->numbers);
    track->numbers = numbers;
    track->header.number_count += (uint32_t)number_count;
    track->channels[track->header.channel_count++] = channel;
    return numbers + used;
}

static float as_number(double number) {
    return fabs(number) < 1e30 ? (float)number : HUGE_VALF;
}

static void add_still(CameraReader *reader, ChannelKind kind, const double *value) {
    uint32_t width = camera_channel_width(kind);
    float *numbers = add_channel(reader, (CameraChannel){kind, KEYS_STEP, 1}, 1 + width);
    for (uint32_t i = 0; numbers && i < width; i++) {
        numbers[1 + i] = as_number(value[i]);
    }
}

static void copy_accessor(const Accessor *accessor, uint32_t width, float *numbers) {
    for (uint32_t i = 0; i < accessor->count; i++) {
        double value[4];
        accessor_read(accessor, i, width, value);
        for (uint32_t part = 0; part < width; part++) {
            *numbers++ = as_number(value[part]);
        }
    }
}

static void add_keys(CameraReader *reader, ChannelKind kind, const cJSON *sampler) {
    static const char *const NAMES[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    Gltf *gltf = &reader->gltf;
    const char *name = gltf_string(gltf, sampler, "interpolation", NAMES[KEYS_LINEAR]);
    uint32_t width = camera_channel_width(kind);
    Accessor times = gltf_accessor(gltf, sampler, "input", 1);
    Accessor values = gltf_accessor(gltf, sampler, "output", width);
    CameraChannel channel = {kind, KEYS_STEP, times.count};
    while (channel.interpolation <= KEYS_CUBIC && strcmp(name, NAMES[channel.interpolation]) != 0) {
        channel.interpolation++;
    }
    if (channel.interpolation > KEYS_CUBIC) {
        gltf_reject(gltf, "an `interpolation` is not STEP, LINEAR or CUBICSPLINE");
    } else if (times.count == 0 ||
               values.count !=
                   (uint64_t)times.count * (channel.interpolation == KEYS_CUBIC ? 3 : 1)) {
        gltf_reject(gltf, "an animation has %u times and %u values", times.count, values.count);
    }
    float *numbers = add_channel(reader, channel, times.count + (uint64_t)values.count * width);
    if (numbers) {
        copy_accessor(&times, 1, numbers);
        copy_accessor(&values, width, numbers + times.count);
        reader->first_time = fmin(reader->first_time, (double)*numbers);
    }
}

// An element of an array that is not one of the document's tables.
static const cJSON *element(Gltf *gltf, const cJSON *object, const char *key, uint32_t index) {
    const cJSON *item = gltf_first(gltf, object, key);
    for (; item && index > 0 && gltf_spend(gltf, 1); index--) {
        item = item->next;
    }
    if (!item) {
        gltf_reject(gltf, "it names one of its `%s` that is not there", key);
    }
    return item;
}

static bool is_target(Gltf *gltf, const cJSON *named, const AnimationTarget *target) {
    const cJSON *extension = gltf_extension(gltf, named, "KHR_animation_pointer");
    return strcmp(gltf_string(gltf, extension, "pointer", ""), target->pointer) == 0 ||
           (target->node && gltf_item(gltf, named, "node", GLTF_NODES) == target->node &&
            strcmp(gltf_string(gltf, named, "path", ""), target->path) == 0);
}

// Programs write one animation for each object, so all animations play at once. If several have the
// same target, the first is used.
static bool add_animated(CameraReader *reader, ChannelKind kind, const AnimationTarget *target) {
    Gltf *gltf = &reader->gltf;
    for (const cJSON *animation = gltf_first(gltf, gltf->root, "animations"); animation;
         animation = animation->next) {
        for (const cJSON *channel = gltf_first(gltf, animation, "channels"); channel;
             channel = channel->next) {
            if (is_target(gltf, gltf_object(gltf, channel, "target"), target)) {
                add_keys(reader, kind,
                         element(gltf, animation, "samplers",
                                 gltf_integer(gltf, channel, "sampler", 0)));
                return true;
            }
        }
    }
    return false;
}

static void add_lens(CameraReader *reader, uint32_t index) {
    Gltf *gltf = &reader->gltf;
    const cJSON *camera = element(gltf, gltf->root, "cameras", index);
    bool is_flat = strcmp(gltf_string(gltf, camera, "type", ""), "orthographic") == 0;
    const char *type = is_flat ? "orthographic" : "perspective";
    const char *key = is_flat ? "ymag" : "yfov";
    const cJSON *lens = gltf_object(gltf, camera, type);
    double value = gltf_number(gltf, lens, key, 0);
    double aspect = is_flat && value > 0 ? gltf_number(gltf, lens, "xmag", 0) / value
                                         : gltf_number(gltf, lens, "aspectRatio", 0);
    reader->track->header.near_clip = as_number(gltf_number(gltf, lens, "znear", 0));
    reader->track->header.aspect = as_number(aspect);

    AnimationTarget target = {0};
    snprintf(target.pointer, sizeof target.pointer, "/cameras/%u/%s/%s", index, type, key);
    ChannelKind kind = is_flat ? CHANNEL_HALF_HEIGHT : CHANNEL_FIELD_OF_VIEW;
    if (!add_animated(reader, kind, &target)) {
        add_still(reader, kind, &value);
    }
}

static void add_node(CameraReader *reader, const GltfItem *node) {
    static const char *const PATHS[] = {"translation", "rotation", "scale"};
    Gltf *gltf = &reader->gltf;
    double value[16] = {0};
    if (gltf_numbers(gltf, node->json, "matrix", 16, value)) {
        add_still(reader, CHANNEL_MATRIX, value);
        return;
    }
    for (int kind = CHANNEL_SCALE; kind >= CHANNEL_TRANSLATION; kind--) {
        AnimationTarget target = {node, .path = PATHS[kind]};
        snprintf(target.pointer, sizeof target.pointer, "/nodes/%u/%s",
                 (uint32_t)(node - gltf->items[GLTF_NODES]), target.path);
        if (!add_animated(reader, (ChannelKind)kind, &target) &&
            gltf_numbers(gltf, node->json, target.path,
                         (int)camera_channel_width((ChannelKind)kind), value)) {
            add_still(reader, (ChannelKind)kind, value);
        }
    }
}

// Gives all nodes their parents, and returns the one with the first camera, or NULL.
static const GltfItem *find_camera(Gltf *gltf, uint32_t *index) {
    const GltfItem *found = NULL;
    *index = UINT32_MAX;
    for (uint32_t i = 0; i < gltf->counts[GLTF_NODES]; i++) {
        GltfItem *node = &gltf->items[GLTF_NODES][i];
        uint32_t camera = gltf_integer(gltf, node->json, "camera", UINT32_MAX);
        if (camera < *index) {
            *index = camera;
            found = node;
        }
        for (const cJSON *name = gltf_first(gltf, node->json, "children"); name;
             name = name->next) {
            GltfItem *child = gltf_resolve(gltf, name, GLTF_NODES);
            if (child) {
                child->parent = node;
            }
        }
    }
    return found;
}

static bool read_camera(CameraReader *reader) {
    Gltf *gltf = &reader->gltf;
    uint32_t index = 0;
    const GltfItem *node = find_camera(gltf, &index);
    if (!node) {
        return !gltf->failed &&
               REJECT_MESH(gltf->builder,
                           "has no camera; in Blender, export with Include > Cameras");
    }
    add_lens(reader, index);
    for (int depth = 0; node && !gltf->failed; node = node->parent) {
        if (++depth > GLTF_DEEPEST_NODE) {
            gltf_reject(gltf, "its camera lies within itself, or over %d deep", GLTF_DEEPEST_NODE);
        }
        add_node(reader, node);
    }
    // Blender writes frame f at f / rate seconds, unless it was asked to start at 0.
    const char *generator =
        gltf_string(gltf, gltf_object(gltf, gltf->root, "asset"), "generator", "");
    reader->track->header.starts_at_frame_0 =
        strstr(generator, "Blender") && reader->first_time != 0;
    const char *fault = gltf->failed ? NULL : camera_track_fault(reader->track);
    return fault ? gltf_reject(gltf, "%s", fault) : !gltf->failed;
}

bool camera_track_load(CameraTrack *track, const char *path, Location where, NamedFiles *named,
                       ShoalError *error) {
    *track = (CameraTrack){0};
    if (!path_has_extension(path, ".gltf") && !path_has_extension(path, ".glb")) {
        return REJECT(error, where,
                      "the camera file %s is not .gltf or .glb; export it as glTF 2.0", path);
    }
    MeshSource source = {.path = path, .where = where, .is_camera = true, .named = named};
    track->channels = allocate(MAX_CHANNELS, sizeof *track->channels, error);
    MeshBuilder *builder = track->channels ? mesh_builder_create(&source, error) : NULL;
    if (!builder) {
        return false;
    }
    CameraReader reader = {.track = track, .first_time = HUGE_VAL};
    bool ok = gltf_open(&reader.gltf, builder) && read_camera(&reader);
    gltf_close(&reader.gltf);
    mesh_builder_destroy(builder);
    return ok;
}
