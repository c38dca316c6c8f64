#include "scene/files/bake.h"

#include "base/activity.h"
#include "mesh/heightmap.h"

#include <math.h>
#include <string.h>

bool species_assets_allocate(Scene *scene, ShoalError *error) {
    scene->species_assets = allocate(scene->species_count, sizeof *scene->species_assets, error);
    for (uint32_t i = 0; scene->species_assets && i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        species->assets = &scene->species_assets[i];
        const char *path = *species->skin ? species->skin : species->mesh;
        scene->species_assets[i].skin = (Asset){.kind = *species->skin ? "skin" : "picture in",
                                                .path = path,
                                                .where = section_location(&species->section, path)};
    }
    return scene->species_assets != NULL;
}

// A species that names a skin needs no textures. One that names none may still have one, from a
// checkpoint of format 1: the picture within its mesh.
static bool load_mesh(Scene *scene, uint32_t index, const BakeOptions *options, ShoalError *error) {
    const SceneSpecies *species = &scene->species[index];
    SpeciesAssets *assets = &scene->species_assets[index];
    Asset named = {.kind = "mesh",
                   .path = species->mesh,
                   .where = section_location(&species->section, species->mesh)};
    ResourceRequest request = {RESOURCE_MESH,
                               named.path,
                               named.where,
                               .may_be_partial = *species->skin != '\0',
                               .on_warning = options->on_warning,
                               .in_memory = options->in_memory};
    const Resource *file = scene_open_resource(scene, request, error);
    return file && mesh_copy(&assets->mesh, &file->mesh, error) &&
           mesh_scale(&assets->mesh, (const double[]){1, 1, 1}, &named, error) &&
           (*species->skin || !file->picture.size ||
            asset_fill(&assets->skin, file->picture.bytes, file->picture.size, error));
}

static bool load_skin(Scene *scene, Asset *skin, ShoalError *error) {
    const Resource *file = scene_open_resource(
        scene, (ResourceRequest){RESOURCE_SKIN, skin->path, .where = skin->where}, error);
    return file && asset_fill(skin, file->picture.bytes, file->picture.size, error);
}

static bool load_species_assets(Scene *scene, const BakeOptions *options, ShoalError *error) {
    bool ok = species_assets_allocate(scene, error);
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        ok = (!*species->mesh || load_mesh(scene, i, options, error)) &&
             (!*species->skin || load_skin(scene, &scene->species_assets[i].skin, error));
    }
    return ok;
}

// With no `resolution`, a field is as fine as the fish can make use of, within these bounds.
static const double SPACING_LENGTHS = 0.5;
static const double MIN_RESOLUTION = 48;
static const uint32_t USUAL_MAX_SAMPLES = 1 << 20;

static const double MIN_RELIEF = 0.02; // of the range from black to white

// While a checkpoint is being read, obstacles have no resource yet, and each file has only one
// name.
static bool same_file(const SceneObstacle *a, const SceneObstacle *b) {
    return a->resource == b->resource && (a->resource || strcmp(a->file, b->file) == 0);
}

// The baked SDF of an equal obstacle among the scene's first `count`, or NULL.
static const BakedSdf *find_twin(const Scene *scene, uint32_t count,
                                 const SceneObstacle *obstacle) {
    for (const SceneObstacle *other = scene->obstacles; other < scene->obstacles + count; other++) {
        if (other->shape == obstacle->shape && same_file(other, obstacle) &&
            vectors_are_equal(other->scale, obstacle->scale) &&
            vectors_are_equal(other->size, obstacle->size) && other->hollow == obstacle->hollow &&
            other->resolution == obstacle->resolution) {
            return other->baked_sdf;
        }
    }
    return NULL;
}

void obstacle_mesh_scale(const SceneObstacle *obstacle, double scale[3]) {
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] =
            obstacle->scale[axis] * (obstacle->shape == SHAPE_HEIGHTMAP ? obstacle->size[axis] : 1);
    }
}

static double extent_along(const TriangleMesh *mesh, int axis) {
    float low = HUGE_VALF; // in doubles, this loop crashes GCC 12 for Arm
    float high = -HUGE_VALF;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        low = fminf(low, mesh->vertices[i][axis]);
        high = fmaxf(high, mesh->vertices[i][axis]);
    }
    return (double)high - (double)low;
}

// A picture of elevations comes out nearly flat if its levels were not stretched.
static void warn_if_flat(const TriangleMesh *unscaled, Location where, WarningHandler on_warning) {
    double relief = extent_along(unscaled, 1);
    if (relief < MIN_RELIEF) {
        warn_at(on_warning, where,
                "the heightmap spans only %.2g%% of the range from black to white, so the ground "
                "is nearly flat; stretch its levels",
                100 * relief);
    }
}

static bool generate_seabed(TriangleMesh *mesh, uint32_t seed, const double size[3],
                            ShoalError *error) {
    Heightmap map;
    bool ok = heightmap_generate(&map, seed, error) && heightmap_mesh(mesh, &map, size, error);
    heightmap_free(&map);
    return ok;
}

static bool make_mesh(TriangleMesh *mesh, const Scene *scene, const SceneObstacle *obstacle,
                      WarningHandler on_warning, ShoalError *error) {
    double scale[3];
    obstacle_mesh_scale(obstacle, scale);
    const Resource *file = obstacle->resource;
    if (!file) {
        return generate_seabed(mesh, scene->world.seed, scale, error);
    }
    Asset named = {.kind = "mesh",
                   .path = obstacle->file,
                   .where = section_location(&obstacle->section, obstacle->file)};
    if (file->kind == RESOURCE_HEIGHTMAP && scale[1] > 0) {
        warn_if_flat(&file->mesh, named.where, on_warning);
    }
    if (file->is_animated) {
        warn_at(on_warning, named.where,
                "the mesh's own animation is ignored; move it with center@SECONDS and "
                "rotation@SECONDS");
    }
    return (file->kind == RESOURCE_MESH || heightmap_check_size(scale, error)) &&
           mesh_copy(mesh, &file->mesh, error) && mesh_scale(mesh, scale, &named, error);
}

static double longest_side(const TriangleMesh *mesh) {
    return fmax(fmax(extent_along(mesh, 0), extent_along(mesh, 1)), extent_along(mesh, 2));
}

typedef struct {
    const BakeOptions *options;
    const SceneObstacle *obstacle;
} BakeProgress;

static void report(void *user, double share) {
    const BakeProgress *baking = user;
    activity_report((Activity){"Baking", baking->obstacle->section.name, .share = share});
    if (baking->options->progress) {
        baking->options->progress(baking->options->user, baking->obstacle, share);
    }
}

// A mesh's file may be in centimeters, inches or any other unit.
static void warn_of_size(const Scene *scene, const SceneObstacle *obstacle, double side,
                         const BakeOptions *options) {
    const double *size = scene->world.size;
    double tank = fmax(size[0], fmax(size[1], size[2]));
    bool huge = scene->world.walls != WALLS_OPEN && side > 2 * tank;
    if (obstacle->shape == SHAPE_MESH && (huge || side < scene_shortest_length(scene) / 2)) {
        warn_at(options->on_warning, section_location(&obstacle->section, obstacle->file),
                "the mesh is %.3g m long, in a tank of %.3g m; if it is not in meters, set `scale`",
                side, tank);
    }
}

static BakePlan plan_for(const TriangleMesh *mesh, const Scene *scene,
                         const SceneObstacle *obstacle) {
    double side = longest_side(mesh);
    double length = scene_shortest_length(scene);
    BakePlan plan = {
        .fill = obstacle->hollow ? FILL_HOLLOW : FILL_SOLID,
        .spacing = fmax(fmin(SPACING_LENGTHS * length, side / MIN_RESOLUTION), length / 1024),
        .max_samples = USUAL_MAX_SAMPLES,
    };
    if (obstacle->shape == SHAPE_HEIGHTMAP) {
        plan.fill = FILL_BELOW;
    }
    if (obstacle->resolution) {
        plan.spacing = fmax(side / obstacle->resolution, length / 1024);
        plan.max_samples = MAX_FIELD_SAMPLES / 2;
    }
    return plan;
}

// Chooses the field's grid, but computes no distances.
static bool plan_field(BakedSdf *baked_sdf, const Scene *scene, const SceneObstacle *obstacle,
                       ShoalError *error) {
    BakePlan plan = plan_for(&baked_sdf->mesh, scene, obstacle);
    double wanted = 0;
    return field_plan(&baked_sdf->field, &baked_sdf->mesh, plan, &wanted, error) &&
           (!obstacle->resolution || wanted <= MAX_FIELD_SAMPLES ||
            REJECT(error, section_location(&obstacle->section, &obstacle->resolution),
                   "a resolution of %u gives %s a distance field of %.3g samples, and a scene "
                   "holds at most %d; lower `resolution`",
                   obstacle->resolution, obstacle->section.name, wanted, MAX_FIELD_SAMPLES));
}

static void find_top(BakedSdf *baked_sdf) {
    const DistanceField *field = &baked_sdf->field;
    baked_sdf->top = -HUGE_VAL;
    for (uint32_t row = 0; field->distances && row < field->size[1] * field->size[2]; row++) {
        const float *samples = field->distances + (size_t)row * field->size[0];
        float least = samples[0];
        for (uint32_t i = 1; i < field->size[0]; i++) {
            least = samples[i] < least ? samples[i] : least;
        }
        double height = (double)field->origin[1] + (row % field->size[1]) * (double)field->spacing;
        baked_sdf->top = fmax(baked_sdf->top, height - (double)least);
    }
}

static bool bake(BakedSdf *baked_sdf, const Scene *scene, const SceneObstacle *obstacle,
                 const BakeOptions *options, ShoalError *error) {
    BakeProgress baking = {options, obstacle};
    BakePlan plan = plan_for(&baked_sdf->mesh, scene, obstacle);
    plan.progress = report;
    plan.user = &baking;
    plan.cache_folder = options->cache_folder;
    uint32_t samples = field_sample_count(&baked_sdf->field);
    ShoalError cause;
    activity_report((Activity){"Baking", .subject = obstacle->section.name});
    if (!field_bake(&baked_sdf->field, &baked_sdf->mesh, plan, &cause)) {
        return FAIL(error,
                    "the distance field of %s, with %u samples, cannot be baked: %s. Lower its "
                    "`resolution`",
                    obstacle->section.name, samples, cause.message);
    }
    find_top(baked_sdf);
    return true;
}

static bool copy_baked_sdf(BakedSdf *baked_sdf, const BakedSdf *twin, ShoalError *error) {
    size_t samples = field_sample_count(&twin->field);
    baked_sdf->field = twin->field;
    baked_sdf->field.distances = allocate(samples, sizeof(float), error);
    return baked_sdf->field.distances &&
           memcpy(baked_sdf->field.distances, twin->field.distances, samples * sizeof(float)) &&
           mesh_copy(&baked_sdf->mesh, &twin->mesh, error);
}

static bool make_baked_sdf(BakedSdf *baked_sdf, Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error) {
    const BakeOptions *options = user;
    const Scene *earlier = options->earlier;
    bool alike = earlier && scene_shortest_length(earlier) == scene_shortest_length(scene) &&
                 (*obstacle->file || earlier->world.seed == scene->world.seed);
    const BakedSdf *twin = alike ? find_twin(earlier, earlier->obstacle_count, obstacle) : NULL;
    if (twin) {
        return copy_baked_sdf(baked_sdf, twin, error);
    }
    if (!make_mesh(&baked_sdf->mesh, scene, obstacle, options->on_warning, error)) {
        return false;
    }
    warn_of_size(scene, obstacle, longest_side(&baked_sdf->mesh), options);
    return plan_field(baked_sdf, scene, obstacle, error);
}

bool scene_fill_baked_sdfs(Scene *scene, BakedSdfMaker *make, void *user, ShoalError *error) {
    scene->baked_sdfs = allocate(scene->obstacle_count, sizeof *scene->baked_sdfs, error);
    if (!scene->baked_sdfs) {
        return false;
    }
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        SceneObstacle *obstacle = &scene->obstacles[i];
        obstacle->baked_sdf = find_twin(scene, i, obstacle);
        if (obstacle->shape < SHAPE_MESH || obstacle->baked_sdf) {
            continue;
        }
        BakedSdf *baked_sdf = &scene->baked_sdfs[scene->baked_sdf_count];
        baked_sdf->first_sample = scene_sample_count(scene);
        scene->baked_sdf_count++;
        obstacle->baked_sdf = baked_sdf;
        if (!make(baked_sdf, scene, obstacle, user, error)) {
            return false;
        }
        find_top(baked_sdf);
        if (scene_sample_count(scene) > MAX_FIELD_SAMPLES) {
            return REJECT(error, obstacle->section.where,
                          "the scene's distance fields hold over %d samples; lower `resolution`",
                          MAX_FIELD_SAMPLES);
        }
    }
    return true;
}

static bool load_camera(Scene *scene, ShoalError *error) {
    SceneCamera *camera = &scene->camera;
    if (!*camera->file) {
        return true;
    }
    ResourceRequest request = {RESOURCE_CAMERA, camera->file,
                               .where = section_location(&camera->section, camera->file)};
    const Resource *file = scene_open_resource(scene, request, error);
    return file && camera_track_copy(&camera->track, &file->camera, error);
}

static bool open_obstacles(Scene *scene, const BakeOptions *options, ShoalError *error) {
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        SceneObstacle *obstacle = &scene->obstacles[i];
        if (obstacle->shape < SHAPE_MESH || !*obstacle->file) {
            continue;
        }
        ResourceRequest request = {obstacle_resource_kind(obstacle),
                                   obstacle->file,
                                   section_location(&obstacle->section, obstacle->file),
                                   .may_be_partial =
                                       obstacle->shape == SHAPE_HEIGHTMAP && obstacle->size[1] == 0,
                                   .on_warning = options->on_warning,
                                   .in_memory = options->in_memory};
        activity_report((Activity){"Reading", .subject = os_file_name(obstacle->file)});
        obstacle->resource = scene_open_resource(scene, request, error);
        if (!obstacle->resource) {
            return false;
        }
    }
    return true;
}

// All fields are planned before any is baked, so that too many are refused at once.
bool scene_bake(Scene *scene, BakeOptions options, ShoalError *error) {
    ASSERT(!scene->species_assets && !scene->baked_sdfs);
    bool ok = load_camera(scene, error) && load_species_assets(scene, &options, error) &&
              open_obstacles(scene, &options, error) &&
              scene_report_changes(scene, options.on_warning, error) &&
              scene_fill_baked_sdfs(scene, make_baked_sdf, &options, error);
    for (uint32_t i = 0; ok && i < scene->obstacle_count; i++) {
        const BakedSdf *planned = scene->obstacles[i].baked_sdf;
        ok = !planned || planned->field.distances ||
             bake(&scene->baked_sdfs[planned - scene->baked_sdfs], scene, &scene->obstacles[i],
                  &options, error);
    }
    return ok;
}

const Section *scene_find_mesh(const Scene *scene, const char *path) {
    for (uint32_t i = 0; i < scene->species_count; i++) {
        if (strcmp(scene->species[i].mesh, path) == 0) {
            return &scene->species[i].section;
        }
    }
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (strcmp(scene->obstacles[i].file, path) == 0) {
            return &scene->obstacles[i].section;
        }
    }
    return NULL;
}

uint32_t scene_sample_count(const Scene *scene) {
    if (scene->baked_sdf_count == 0) {
        return 0;
    }
    const BakedSdf *last = &scene->baked_sdfs[scene->baked_sdf_count - 1];
    return last->first_sample + field_sample_count(&last->field);
}
