#include "io/checkpoint.h"

#include "io/checkpoint_stream.h"
#include "scene/files/bake.h"
#include "scene/save.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored as they lie in memory");
_Static_assert(sizeof(Fish) == 100 && sizeof(CheckpointHeader) == 24 && sizeof(Material) == 8 &&
                   sizeof(CameraState) == 4224 && sizeof(OutsideForce) == 16 &&
                   sizeof(CameraTrackHeader) == 20 && sizeof(CameraChannel) == 12,
               "a change here is a new format");

void put_mesh(Writer *writer, const TriangleMesh *mesh) {
    size_t places = mesh->skin_places ? mesh->vertex_count : 0;
    put_count(writer, mesh->vertex_count);
    put_count(writer, mesh->triangle_count);
    put_count(writer, places);
    put(writer, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    put(writer, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    put(writer, mesh->skin_places, places * sizeof *mesh->skin_places);
    size_t materials = mesh->materials ? mesh->vertex_count : 0;
    put_count(writer, materials);
    put_count(writer, mesh->texture_count);
    put(writer, mesh->materials, materials * sizeof *mesh->materials);
    for (uint32_t i = 0; i < mesh->texture_count; i++) {
        put_count(writer, mesh->textures[i].size);
        put(writer, mesh->textures[i].bytes, mesh->textures[i].size);
    }
}

static void put_all(Writer *writer, const Checkpoint *checkpoint, const char *text,
                    const Writer *files, uint64_t size) {
    const Scene *scene = checkpoint->scene;
    const State *state = &checkpoint->state;
    CheckpointHeader header = {
        .format = CHECKPOINT_FORMAT, .model = SHOAL_MODEL_VERSION, .size = size};
    memcpy(header.magic, CHECKPOINT_MAGIC, sizeof header.magic);
    put(writer, &header, sizeof header);
    put_count(writer, strlen(text));
    put(writer, text, strlen(text));
    for (const SpeciesAssets *assets = scene->species_assets;
         assets < scene->species_assets + scene->species_count; assets++) {
        put_mesh(writer, &assets->mesh);
        put_count(writer, assets->skin.size);
        put(writer, assets->skin.bytes, assets->skin.size);
    }
    for (const BakedSdf *baked_sdf = scene->baked_sdfs;
         baked_sdf < scene->baked_sdfs + scene->baked_sdf_count; baked_sdf++) {
        put_mesh(writer, &baked_sdf->mesh);
        put(writer, baked_sdf->field.size, sizeof baked_sdf->field.size);
        put(writer, baked_sdf->field.origin, sizeof baked_sdf->field.origin);
        put(writer, &baked_sdf->field.spacing, sizeof baked_sdf->field.spacing);
        put(writer, baked_sdf->field.distances,
            field_sample_count(&baked_sdf->field) * sizeof(float));
    }
    if (*scene->camera.file) {
        const CameraTrack *track = &scene->camera.track;
        put(writer, &track->header, sizeof track->header);
        put(writer, track->channels, track->header.channel_count * sizeof *track->channels);
        put(writer, track->numbers, track->header.number_count * sizeof *track->numbers);
    }
    put(writer, files->bytes, files->size);
    size_t camera_size = checkpoint->camera.sample ? sizeof checkpoint->camera : 0;
    put_count(writer, camera_size);
    put(writer, &checkpoint->camera, camera_size);
    put_count(writer, scene->forces.count);
    put(writer, scene->forces.of, scene->forces.count * sizeof *scene->forces.of);
    put(writer, &scene->time_offset, sizeof scene->time_offset);
    put(writer, &checkpoint->next_id, sizeof checkpoint->next_id);
    put_count(writer, state->step);
    put_count(writer, state->count);
    put(writer, state->fish, state->count * sizeof *state->fish);
    put(writer, &(uint64_t){writer->hash}, sizeof(uint64_t));
}

bool checkpoint_write(FILE *file, const char *path, const Checkpoint *checkpoint,
                      ShoalError *error) {
    char *text = scene_text(checkpoint->scene, error);
    if (!text) {
        return false;
    }
    // This part depends on what is on disk, which could change between measuring and writing.
    Writer files = {.keeps = true};
    put_resources(&files, checkpoint->scene, path);
    if (files.keeps) {
        Writer measure = {0};
        put_all(&measure, checkpoint, text, &files, 0);
        put_all(&(Writer){.file = file, .hash = HASH_START}, checkpoint, text, &files,
                measure.size);
    }
    free(files.bytes);
    free(text);
    return files.keeps || FAIL(error, "out of memory");
}
