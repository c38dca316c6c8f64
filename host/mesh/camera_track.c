#include "mesh/camera_track.h"

#include "mesh/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 16 };

static const double MAX_FIELD_OF_VIEW = 3.14; // radians
static const double MIN_LENS = 1e-6;
static const float MAX_NUMBER = 1e12F;

// A file's times are floats, so a frame may fall just short of the key that was meant for it.
static const double KEY_SLACK = 2e-7;

uint32_t camera_channel_width(ChannelKind kind) {
    ASSERT(kind < CHANNEL_KINDS);
    static const uint32_t WIDTHS[CHANNEL_KINDS] = {3, 4, 3, MAX_WIDTH, 1, 1};
    return WIDTHS[kind];
}

static size_t key_size(CameraChannel channel) {
    return (size_t)camera_channel_width(channel.kind) *
           (channel.interpolation == KEYS_CUBIC ? 3 : 1);
}

static const float *value_of(CameraChannel channel, const float *times, size_t key) {
    size_t tangent = channel.interpolation == KEYS_CUBIC ? camera_channel_width(channel.kind) : 0;
    return times + channel.key_count + key * key_size(channel) + tangent;
}

static const char *key_fault(CameraChannel channel, const float *times, uint32_t key) {
    const float *value = value_of(channel, times, key);
    if (key > 0 && times[key] < times[key - 1]) {
        return "the times of its keys run backward";
    }
    if (channel.kind == CHANNEL_FIELD_OF_VIEW &&
        !(*value > 0 && (double)*value <= MAX_FIELD_OF_VIEW)) {
        return "`yfov` is not an angle in radians, between 0 and pi";
    }
    return channel.kind == CHANNEL_HALF_HEIGHT && !(*value > 0) ? "`ymag` is not above 0" : NULL;
}

const char *camera_track_fault(const CameraTrack *track) {
    const CameraTrackHeader *header = &track->header;
    bool in_range = fabsf(header->near_clip) <= MAX_NUMBER && fabsf(header->aspect) <= MAX_NUMBER;
    for (uint32_t i = 0; i < header->number_count; i++) {
        in_range &= fabsf(track->numbers[i]) <= MAX_NUMBER;
    }
    const char *fault = in_range ? NULL : "a number of its camera is not finite, or is over 1e12";
    uint64_t used = 0;
    for (uint32_t i = 0; !fault && i < header->channel_count; i++) {
        CameraChannel channel = track->channels[i];
        if (channel.kind >= CHANNEL_KINDS || (channel.kind >= CHANNEL_FIELD_OF_VIEW) != (i == 0) ||
            channel.interpolation > KEYS_CUBIC || channel.key_count == 0 ||
            used + (uint64_t)channel.key_count * (1 + key_size(channel)) > header->number_count) {
            return "a channel of its camera is not valid";
        }
        for (uint32_t key = 0; !fault && key < channel.key_count; key++) {
            fault = key_fault(channel, track->numbers + used, key);
        }
        used += (uint64_t)channel.key_count * (1 + key_size(channel));
    }
    return header->channel_count > 0 ? fault : "its camera has no lens";
}

// The last key that is not after `time`, or else the first.
static uint32_t find_key(const float *times, uint32_t count, double time) {
    uint32_t low = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        low += (double)times[low + half] <= time ? half : 0;
        count -= half;
    }
    return low;
}

// The weights of two quaternions in a spherical linear interpolation along the shorter arc, without
// their common factor (Shoemake, "Animating Rotation with Quaternion Curves", 1985).
static void weigh_arc(const float *a, const float *b, double share, double weights[2]) {
    double dot = 0;
    for (int i = 0; i < 4; i++) {
        dot += (double)a[i] * (double)b[i];
    }
    double angle = acos(fmin(fabs(dot), 1));
    weights[0] = angle > 1e-6 ? sin(angle * (1 - share)) : 1 - share;
    weights[1] = copysign(angle > 1e-6 ? sin(angle * share) : share, dot);
}

static void sample(CameraChannel channel, const float *times, double time, double *value) {
    size_t width = camera_channel_width(channel.kind);
    uint32_t key = find_key(times, channel.key_count, time);
    const float *a = value_of(channel, times, key);
    if (channel.interpolation == KEYS_STEP || key + 1 == channel.key_count ||
        time <= (double)times[key]) {
        for (size_t i = 0; i < width; i++) {
            value[i] = (double)a[i];
        }
        return;
    }
    const float *b = value_of(channel, times, key + 1);
    double span = (double)times[key + 1] - (double)times[key];
    double t = (time - (double)times[key]) / span;
    double weights[2] = {1 - t, t};
    if (channel.interpolation == KEYS_CUBIC) {
        weights[1] = t * t * (3 - 2 * t);
        weights[0] = 1 - weights[1];
    } else if (channel.kind == CHANNEL_ROTATION) {
        weigh_arc(a, b, t, weights);
    }
    for (size_t i = 0; i < width; i++) {
        value[i] = weights[0] * (double)a[i] + weights[1] * (double)b[i];
        if (channel.interpolation == KEYS_CUBIC) {
            value[i] += span * t * (1 - t) *
                        ((1 - t) * (double)(a + width)[i] - t * (double)(b - width)[i]);
        }
    }
}

static Transform transform_of(ChannelKind kind, const double *v) {
    switch (kind) {
    case CHANNEL_TRANSLATION:
        return (Transform){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{v[0], v[1], v[2]}}};
    case CHANNEL_ROTATION:
        return transform_rotation(v, v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]);
    case CHANNEL_SCALE:
        return transform_scaling(v[0], v[1], v[2]);
    default:
        return transform_of_matrix(v);
    }
}

// Removes the scale. A camera that is scaled to nothing gets the world's axes.
static CameraPose pose_of(const Transform *transform) {
    CameraPose pose = {transform->origin, {{1, 0, 0}}, {{0, 1, 0}}, .forward = {{0, 0, -1}}};
    Point right = point_cross(transform->axes[1], transform->axes[2]);
    if (isnormal(point_length(right))) {
        pose.right = point_scale(right, 1 / point_length(right));
        pose.forward = point_scale(transform->axes[2], -1 / point_length(transform->axes[2]));
        pose.up = point_cross(pose.right, pose.forward);
    }
    return pose;
}

CameraPose camera_track_pose(const CameraTrack *track, double time, double cut_time) {
    Transform transform = transform_scaling(1, 1, 1);
    double lens = 0;
    const float *times = track->numbers;
    for (uint32_t i = 0; i < track->header.channel_count; i++) {
        CameraChannel channel = track->channels[i];
        double value[MAX_WIDTH] = {0};
        sample(channel, times,
               channel.interpolation == KEYS_STEP ? cut_time + fabs(cut_time) * KEY_SLACK : time,
               value);
        times += channel.key_count * (1 + key_size(channel));
        if (i == 0) {
            lens = fmax(*value, MIN_LENS);
        } else {
            Transform outer = transform_of(channel.kind, value);
            transform = transform_compose(&outer, &transform);
        }
    }
    CameraPose pose = pose_of(&transform);
    pose.is_flat = track->channels->kind == CHANNEL_HALF_HEIGHT;
    pose.half_height = pose.is_flat ? lens : tan(fmin(lens, MAX_FIELD_OF_VIEW) / 2);
    return pose;
}

bool camera_track_copy(CameraTrack *track, const CameraTrack *from, ShoalError *error) {
    const CameraTrackHeader *header = &from->header;
    *track = (CameraTrack){*header, allocate(header->channel_count, sizeof *track->channels, error),
                           allocate(header->number_count, sizeof *track->numbers, error)};
    if (!track->channels || !track->numbers) {
        return false;
    }
    memcpy(track->channels, from->channels, header->channel_count * sizeof *track->channels);
    memcpy(track->numbers, from->numbers, header->number_count * sizeof *track->numbers);
    return true;
}

void camera_track_free(CameraTrack *track) {
    free(track->channels);
    free(track->numbers);
    *track = (CameraTrack){0};
}
