#include "app/viewer/player/projection.h"

#include "sim/model/exact.h"

Projection projection_of(const View *view, UiRect picture) {
    return (Projection){point_of_float3(view->place),
                        point_of_float3(view->right),
                        point_of_float3(view->up),
                        point_of_float3(view->forward),
                        (double)view->half_width,
                        (double)view->half_height,
                        (double)view->near,
                        view->is_flat != 0,
                        picture};
}

static double depth_of(const Projection *projection, Point point) {
    return point_dot(point_sub(point, projection->eye), projection->forward);
}

static UiPoint place_of(const Projection *projection, Point point) {
    Point offset = point_sub(point, projection->eye);
    double spread = projection->is_flat ? 1 : fmax(depth_of(projection, point), projection->near);
    double x = point_dot(offset, projection->right) / (projection->half_width * spread);
    double y = point_dot(offset, projection->up) / (projection->half_height * spread);
    UiRect picture = projection->picture;
    return (UiPoint){picture.x + picture.width * (float)(1 + x) / 2,
                     picture.y + picture.height * (float)(1 - y) / 2};
}

bool project(const Projection *projection, Point point, UiPoint *place) {
    *place = place_of(projection, point);
    return projection->is_flat || depth_of(projection, point) >= projection->near;
}

bool project_line(const Projection *projection, Point from, Point to, UiPoint places[2]) {
    double a = projection->is_flat ? 0 : depth_of(projection, from) - projection->near;
    double b = projection->is_flat ? 0 : depth_of(projection, to) - projection->near;
    if (a < 0 && b < 0) {
        return false;
    }
    places[0] = place_of(projection, a < 0 ? point_mix(from, to, a / (a - b)) : from);
    places[1] = place_of(projection, b < 0 ? point_mix(from, to, a / (a - b)) : to);
    return true;
}

Ray ray_through(const Projection *projection, UiPoint place) {
    UiRect picture = projection->picture;
    double x = (double)(2 * (place.x - picture.x) / picture.width - 1) * projection->half_width;
    double y = (double)(1 - 2 * (place.y - picture.y) / picture.height) * projection->half_height;
    Point across = point_along(point_scale(projection->right, x), projection->up, y);
    if (projection->is_flat) {
        return (Ray){point_add(projection->eye, across), projection->forward};
    }
    Point direction = point_add(projection->forward, across);
    return (Ray){projection->eye, point_scale(direction, 1 / point_length(direction))};
}

bool ray_meets_plane(Ray ray, Point on_plane, Point normal, Point *point) {
    double slant = point_dot(ray.direction, normal);
    if (fabs(slant) < 1e-6) {
        return false;
    }
    double distance = point_dot(point_sub(on_plane, ray.origin), normal) / slant;
    *point = point_along(ray.origin, ray.direction, distance);
    return true;
}

double meters_per_point(const Projection *projection, Point point) {
    double spread = projection->is_flat ? 1 : fmax(depth_of(projection, point), projection->near);
    return 2 * projection->half_height * spread / (double)projection->picture.height;
}

double distance_to_line(UiPoint place, UiPoint from, UiPoint to) {
    float x = to.x - from.x;
    float y = to.y - from.y;
    float share = ((place.x - from.x) * x + (place.y - from.y) * y) / fmaxf(x * x + y * y, 1e-9F);
    share = fminf(fmaxf(share, 0), 1);
    return distance_in_picture(place, (UiPoint){from.x + share * x, from.y + share * y});
}

Point point_turned(Point point, Point axis, double degrees) {
    double angle = degrees * RADIANS_PER_DEGREE;
    Point along = point_scale(axis, point_dot(point, axis));
    return point_along(point_along(along, point_sub(point, along), cos(angle)),
                       point_cross(axis, point), sin(angle));
}
