// The hash finds damage. Every count and number is checked all the same, since a hash can be
// forged.
#include "io/checkpoint.h"

#include "base/hash.h"
#include "base/os/os.h"
#include "base/output.h"
#include "io/checkpoint_stream.h"
#include "io/checkpoint_upgrade.h"
#include "io/tracks/recording.h"
#include "scene/builder.h"
#include "scene/files/bake.h"
#include "sim/emitter.h"
#include "sim/model/tank.h"

#include "glsl/model/arithmetic.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float FARTHEST = 16.0F * MESH_FARTHEST; // m, of anything in a field
static const float FINEST_SPACING = 5e-7F;

static const uint32_t CANDIDATE_FLAGS = ~0U << 18; // see LAST_SAMPLING_MODEL

static bool take_texture(Reader *reader, Asset *texture) {
    uint32_t size = 0;
    texture->bytes = take(reader, &size, sizeof size) ? take_array(reader, size, 1) : NULL;
    texture->size = size;
    return texture->bytes && ((size > 0 && size <= INT32_MAX) || reject_part(reader, "a texture"));
}

static bool take_materials(Reader *reader, TriangleMesh *mesh) {
    uint32_t counts[2];
    if (!take(reader, counts, sizeof counts)) {
        return false;
    }
    if ((counts[0] > 0 && counts[0] != mesh->vertex_count) || counts[1] > MESH_MAX_TEXTURES) {
        return reject_part(reader, "a count of materials");
    }
    mesh->materials = counts[0] ? take_array(reader, counts[0], sizeof *mesh->materials) : NULL;
    bool ok = mesh->materials || !counts[0];
    for (uint32_t i = 0; ok && i < counts[0]; i++) {
        ok = mesh->materials[i].texture <= counts[1] || reject_part(reader, "a material");
    }
    mesh->textures = ok ? allocate(counts[1], sizeof *mesh->textures, reader->error) : NULL;
    ok = mesh->textures != NULL;
    while (ok && mesh->texture_count < counts[1]) {
        ok = take_texture(reader, &mesh->textures[mesh->texture_count++]);
    }
    return ok;
}

bool take_mesh(Reader *reader, TriangleMesh *mesh, bool wanted, float farthest) {
    uint32_t counts[3];
    if (!take(reader, counts, sizeof counts)) {
        return false;
    }
    mesh->vertex_count = counts[0];
    mesh->triangle_count = counts[1];
    mesh->vertices = take_array(reader, counts[0], sizeof *mesh->vertices);
    mesh->triangles =
        mesh->vertices ? take_array(reader, counts[1], sizeof *mesh->triangles) : NULL;
    mesh->skin_places = mesh->triangles && counts[2]
                            ? take_array(reader, counts[2], sizeof *mesh->skin_places)
                            : NULL;
    if (!mesh->triangles || (counts[2] && !mesh->skin_places)) {
        return false;
    }
    bool valid = (counts[1] > 0) == wanted && (counts[2] == 0 || counts[2] == counts[0]) &&
                 all_within((const float *)mesh->vertices, 3 * (size_t)counts[0], farthest);
    for (size_t i = 0; i < 3 * (size_t)counts[1]; i++) {
        valid &= mesh->triangles[i / 3][i % 3] < counts[0];
    }
    return (valid || reject_part(reader, "a mesh")) &&
           (reader->format < 2 || take_materials(reader, mesh));
}

static bool take_assets(Reader *reader, SpeciesAssets *assets, const SceneSpecies *species) {
    uint32_t size = 0;
    if (!take_mesh(reader, &assets->mesh, *species->mesh != '\0', FARTHEST) ||
        !take(reader, &size, sizeof size)) {
        return false;
    }
    assets->skin.size = size;
    assets->skin.bytes = take_array(reader, size, 1);
    return assets->skin.bytes &&
           (((size > 0 ? *species->skin || *species->mesh : !*species->skin) &&
             size <= INT32_MAX) ||
            reject_part(reader, "a skin"));
}

static bool take_baked_sdf(BakedSdf *baked_sdf, Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error) {
    (void)scene, (void)obstacle, (void)error;
    Reader *reader = user;
    DistanceField *field = &baked_sdf->field;
    if (!take_mesh(reader, &baked_sdf->mesh, true, FARTHEST) ||
        !take(reader, field->size, sizeof field->size) ||
        !take(reader, field->origin, sizeof field->origin) ||
        !take(reader, &field->spacing, sizeof field->spacing)) {
        return false;
    }
    const uint32_t *size = field->size;
    if (size[0] < 2 || size[1] < 2 || size[2] < 2 ||
        (double)size[0] * size[1] * size[2] > MAX_FIELD_SAMPLES ||
        !all_within(field->origin, 3, FARTHEST) || !(field->spacing >= FINEST_SPACING) ||
        !((double)field->spacing * fmax(size[0], fmax(size[1], size[2])) <= (double)FARTHEST)) {
        return reject_part(reader, "a distance field's shape");
    }
    field->distances = take_array(reader, field_sample_count(field), sizeof(float));
    return field->distances && (all_within(field->distances, field_sample_count(field), FARTHEST) ||
                                reject_part(reader, "a distance field"));
}

static bool take_camera_track(Reader *reader, CameraTrack *track) {
    if (!take(reader, &track->header, sizeof track->header)) {
        return false;
    }
    track->channels = take_array(reader, track->header.channel_count, sizeof *track->channels);
    track->numbers = track->channels
                         ? take_array(reader, track->header.number_count, sizeof *track->numbers)
                         : NULL;
    return track->numbers &&
           (!camera_track_fault(track) || reject_part(reader, "its camera's file"));
}

static bool take_scene(Reader *reader, Checkpoint *checkpoint, char **text) {
    uint32_t size = 0;
    *text = take(reader, &size, sizeof size) ? take_array(reader, size, 1) : NULL;
    if (*text && (size == 0 || strlen(*text) != size)) {
        return reject_part(reader, "its scene");
    }
    if (!*text ||
        !checkpoint_upgrade_text(text, reader->where.file, reader->model, reader->error)) {
        return false;
    }
    Scene *scene = checkpoint->scene =
        scene_parse(reader->where.file, *text, NULL, 0, reader->error);
    if (scene) {
        scene_drop_lines(scene);
    }
    bool ok = scene && species_assets_allocate(scene, reader->error);
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        ok = take_assets(reader, &scene->species_assets[i], &scene->species[i]);
    }
    return ok && scene_fill_baked_sdfs(scene, take_baked_sdf, reader, reader->error) &&
           (!*scene->camera.file || take_camera_track(reader, &scene->camera.track)) &&
           take_resources(reader, scene);
}

// No number in it is an index or a count, so a wrong one can only spoil the framing.
static bool take_camera(Reader *reader, CameraState *camera) {
    uint32_t size = 0;
    return take(reader, &size, sizeof size) &&
           (size == 0 || size == sizeof *camera || reject_part(reader, "its camera")) &&
           take(reader, camera, size) &&
           (fabs(camera->drift[0]) + fabs(camera->drift[1]) + fabs(camera->drift[2]) <= 1e13 ||
            reject_part(reader, "its camera"));
}

static bool is_given_force(float x) {
    return x == 0 || (fabsf(x) >= TINY && fabsf(x) <= MAX_FORCE);
}

static bool take_forces(Reader *reader, Forces *forces) {
    uint32_t count = 0;
    forces->of =
        take(reader, &count, sizeof count) ? take_array(reader, count, sizeof *forces->of) : NULL;
    forces->count = forces->of ? count : 0;
    bool valid = true;
    for (const OutsideForce *each = forces->of; each && each < forces->of + count; each++) {
        valid &= (each == forces->of || each[-1].id < each->id) && is_given_force(each->force.x) &&
                 is_given_force(each->force.y) && is_given_force(each->force.z);
    }
    return forces->of && (valid || reject_part(reader, "a force"));
}

static bool take_state(Reader *reader, Checkpoint *checkpoint) {
    State *state = &checkpoint->state;
    uint32_t count = 0;
    if (!take(reader, &checkpoint->scene->time_offset, sizeof(double)) ||
        !take(reader, &checkpoint->next_id, sizeof(uint64_t)) ||
        !take(reader, &state->step, sizeof state->step) || !take(reader, &count, sizeof count)) {
        return false;
    }
    if (!(fabs(checkpoint->scene->time_offset) <= 1e13) ||
        checkpoint->next_id > (uint64_t)UINT32_MAX + 1 || count > MAX_FISH ||
        count * sizeof(Fish) != reader->left) {
        return reject_part(reader, "its time or its count of fish");
    }
    state->fish = take_array(reader, count, sizeof(Fish));
    state->count = state->fish ? count : 0;
    Tank tank = tank_of(checkpoint->scene);
    for (Fish *fish = state->fish; fish && fish < state->fish + count; fish++) {
        if (reader->model <= LAST_SAMPLING_MODEL) {
            fish->motion.flags &= ~CANDIDATE_FLAGS;
        }
        bool known = fish->species < checkpoint->scene->species_count &&
                     fish->motion.id < checkpoint->next_id &&
                     (fish == state->fish || fish[-1].motion.id < fish->motion.id);
        const char *fault = known ? fish_fault(tank, fish) : "its id or species is not valid";
        if (fault) {
            return REJECT(reader->error, reader->where, "the checkpoint is damaged, at fish %u: %s",
                          fish->motion.id, fault);
        }
    }
    if (state->fish && reader->model <= LAST_STEP_COUNTING_MODEL) {
        emitter_convert_step_counts(checkpoint->scene, state);
    }
    return state->fish != NULL;
}

static bool check_hash(Reader *reader, uint64_t size) {
    unsigned char piece[1 << 16];
    uint64_t hash = HASH_START;
    uint64_t stored = 0;
    bool ok = fseek(reader->file, 0, SEEK_SET) == 0 ||
              REJECT(reader->error, reader->where, "cannot be read twice");
    for (reader->left = size; ok && reader->left > sizeof stored;) {
        size_t count = (size_t)fmin(sizeof piece, (double)(reader->left - sizeof stored));
        ok = take(reader, piece, count);
        hash = hash_bytes(hash, piece, ok ? count : 0);
    }
    ok = ok && take(reader, &stored, sizeof stored) &&
         (stored == hash ||
          REJECT(reader->error, reader->where,
                 "the checkpoint is damaged: its checksum does not match; copy it again"));
    reader->left = size - sizeof(CheckpointHeader) - sizeof stored;
    return ok && fseek(reader->file, sizeof(CheckpointHeader), SEEK_SET) == 0;
}

static bool check_header(Reader *reader, uint64_t size, uint32_t *model) {
    CheckpointHeader header = {0};
    size_t got = fread(&header, 1, sizeof header, reader->file);
    if (got > 0 && memcmp(header.magic, CHECKPOINT_MAGIC,
                          got < sizeof header.magic ? got : sizeof header.magic) != 0) {
        return REJECT(reader->error, reader->where,
                      "this is not a checkpoint; `shoal run --out NAME.shoal` writes one");
    }
    if (header.format > CHECKPOINT_FORMAT) {
        return REJECT(reader->error, reader->where,
                      "the checkpoint is in format %u, from a newer Shoal; this one reads up to %d",
                      header.format, CHECKPOINT_FORMAT);
    }
    if (got < sizeof header || size < header.size) {
        return REJECT(reader->error, reader->where,
                      "the checkpoint is cut short, at %" PRIu64 " bytes; copy it again", size);
    }
    *model = reader->model = header.model;
    reader->format = header.format;
    return header.format > 0 && header.size == size && size >= sizeof header + sizeof(uint64_t)
               ? check_hash(reader, size)
               : reject_part(reader, "its format or its length");
}

bool checkpoint_read(const char *path, Checkpoint *checkpoint, char **text, uint32_t *model,
                     ShoalError *error) {
    *checkpoint = (Checkpoint){0};
    *text = NULL;
    Reader reader = {.where = {path, 0}, .error = error};
    FileInfo info = os_file_info(path);
    bool found = info.kind != FILE_ABSENT;
    if (found && info.kind != FILE_REGULAR) {
        return REJECT(error, reader.where, "a checkpoint must be a file, not a folder or a pipe");
    }
    reader.file = found ? os_open(path, "rb") : NULL;
    if (!reader.file) {
        return REJECT(error, reader.where, "cannot be opened: %s", os_error_message());
    }
    bool ok = check_header(&reader, info.size, model) && take_scene(&reader, checkpoint, text) &&
              (reader.format < 2 || (take_camera(&reader, &checkpoint->camera) &&
                                     take_forces(&reader, &checkpoint->scene->forces))) &&
              take_state(&reader, checkpoint);
    fclose(reader.file);
    return ok;
}

void checkpoint_free(Checkpoint *checkpoint) {
    state_free(&checkpoint->state);
    scene_free(checkpoint->scene);
    recording_free(checkpoint->recording);
    *checkpoint = (Checkpoint){0};
}

bool is_checkpoint(const char *path) {
    char magic[sizeof((CheckpointHeader *)0)->magic] = "";
    FILE *file = os_file_info(path).kind == FILE_REGULAR ? os_open(path, "rb") : NULL;
    bool marked = file && fread(magic, sizeof magic, 1, file) == 1 &&
                  memcmp(magic, CHECKPOINT_MAGIC, sizeof magic) == 0;
    if (file) {
        fclose(file);
    }
    return marked || path_has_extension(path, ".shoal");
}
