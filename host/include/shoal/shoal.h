// libshoal: schools of fish, stepped on the GPU or the CPU to the same bits.
//
// Units are meters, seconds and degrees, right-handed with y up. A fish's body axes are +z nose,
// +y back fin and +x its left, and its quaternion turns those into the world's.
//
// A function that can fail returns false or NULL and fills `error`, unless that is NULL. After bad
// input the world is as it was. Nothing here prints or exits, or depends on the locale.
//
// Worlds are independent. Use each from one thread at a time.
#ifndef SHOAL_H
#define SHOAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_VERSION "0.1.0"
#define SHOAL_MODEL_VERSION 5 // rises whenever a scene's checksum changes

// On Windows the DLL lists its exports, so one header serves it and the static library.
#ifdef _WIN32
#define SHOAL_API
#else
#define SHOAL_API __attribute__((visibility("default")))
#endif

// SHOAL_VERSION, of the library that is running.
SHOAL_API const char *shoal_version(void);

// ---- Errors ----

// The values are the command line's exit statuses.
typedef enum {
    SHOAL_OK = 0,
    SHOAL_FAILURE = 1,   // the machine or the driver let us down
    SHOAL_BAD_INPUT = 2, // a scene, a file or an argument is wrong
} ShoalStatus;

typedef struct {
    ShoalStatus status;
    char message[4096]; // for bad input, "FILE:LINE: what is wrong", or the function's name first
} ShoalError;

// ---- A world ----

typedef struct ShoalWorld ShoalWorld;

typedef enum {
    SHOAL_BACKEND_AUTO, // the gpu, or the cpu where there is no OpenGL 4.3
    SHOAL_BACKEND_GPU,
    SHOAL_BACKEND_CPU,
    SHOAL_BACKEND_REFERENCE, // all pairs in doubles: slow, and not the same bits
} ShoalBackend;

// As glfwGetProcAddress and eglGetProcAddress are.
typedef void (*ShoalGlFunction)(void);
typedef ShoalGlFunction (*ShoalGlLoader)(const char *name);

// Start from shoal_default_world_def. Nothing in it is used once shoal_create returns.
typedef struct {
    size_t size; // of this struct, which lets later versions add to it

    // A scene's file, the name of a built-in scene, or a checkpoint.
    const char *scene;
    // If set, the scene itself. `scene` then only names it in messages and anchors its relative
    // paths.
    const char *scene_text;
    // A state CSV, a track file or a checkpoint, to start from instead of spawning.
    const char *from;
    // Each is NAME.KEY=VALUE, as `--set` takes. `shoal keys` lists the keys.
    const char *const *settings;
    size_t setting_count;

    ShoalBackend backend;
    // The most that any call uses; 0 for all. With 1, the cpu backend starts none, so the process
    // can fork. An OpenGL driver has threads of its own.
    int threads;

    // If set, the gpu backend runs in the caller's OpenGL 4.3 context, which must be current in
    // every call on this world. If not, the world makes a context of its own, through EGL or WGL,
    // on `device`: a number or part of a name, or NULL for the best.
    ShoalGlLoader gl_loader;
    const char *device;

    // If set, is told of input that is valid but will not do what was meant.
    void (*warn)(void *user, const char *message);
    void *user;

    // The gpu's neighbor search, as `shoal devices` lists them. None changes a result. NULL or
    // "auto" finds the quickest: see shoal_tune.
    const char *search;
    // If set, a folder in which compiled shaders and the quickest search are kept for later runs.
    // It is created if need be. Without one, no file is written.
    const char *cache_folder;

    // What the headers of a table in `from` do not say, as `--columns` and `--scale` take it.
    const char *columns;
    double scale;
} ShoalWorldDef;

static inline ShoalWorldDef shoal_default_world_def(void) {
    ShoalWorldDef def = {sizeof def, NULL, NULL, NULL, NULL, 0, SHOAL_BACKEND_AUTO, 0, NULL, NULL,
                         NULL,       NULL, NULL, NULL, NULL, 0};
    return def;
}

SHOAL_API ShoalWorld *shoal_create(const ShoalWorldDef *def, ShoalError *error);
SHOAL_API void shoal_destroy(ShoalWorld *world); // may be NULL

// Takes steps of the scene's time_step. On the gpu it returns before they are done, and reads no
// fish back.
SHOAL_API bool shoal_step(ShoalWorld *world, uint32_t steps, ShoalError *error);

// Waits for the steps, and reports what went wrong in them. All that reads fish does this first.
SHOAL_API bool shoal_finish(ShoalWorld *world, ShoalError *error);

// Finds the quickest search for this device and scene, unless it is known or was named. That takes
// up to a few seconds, so call it behind a loading screen. Without it, shoal_step does the same bit
// by bit, and about ten steps wait while a shader compiles.
SHOAL_API bool shoal_tune(ShoalWorld *world, ShoalError *error);

// These answer at once.
SHOAL_API const char *shoal_search(const ShoalWorld *world); // that is running; NULL off the gpu
SHOAL_API ShoalBackend shoal_backend(const ShoalWorld *world);
SHOAL_API uint32_t shoal_step_number(const ShoalWorld *world);
SHOAL_API double shoal_time(const ShoalWorld *world);
SHOAL_API double shoal_time_step(const ShoalWorld *world);

// Species are numbered from 0, in the scene's order. An unknown one gives NULL or -1. A name lasts
// until the next call that changes the world.
SHOAL_API uint32_t shoal_species_count(const ShoalWorld *world);
SHOAL_API const char *shoal_species_name(const ShoalWorld *world, uint32_t species);
SHOAL_API int shoal_find_species(const ShoalWorld *world, const char *name);

// Writes a checkpoint, whole or not at all. A world that is created from it goes on to the same
// bits. It is refused while shoal_move has an obstacle or a fish on its way: save after the step.
SHOAL_API bool shoal_save(ShoalWorld *world, const char *path, ShoalError *error);

// ---- Changing the scene ----

// NAME.KEY=VALUE sets a key from now on, in place of any timed values, and NAME.KEY@SECONDS=VALUE
// adds one. Any key can be set but `count`. This takes milliseconds, so for each frame use
// shoal_move.
SHOAL_API bool shoal_set(ShoalWorld *world, const char *setting, ShoalError *error);

// Adds sections, written as in a scene's file. A new species spawns its `count` of fish.
SHOAL_API bool shoal_add_section(ShoalWorld *world, const char *text, ShoalError *error);

// Removes a species with its fish, an obstacle, a goal, a home or a path. Later species move up
// one number.
SHOAL_API bool shoal_remove_section(ShoalWorld *world, const char *name, ShoalError *error);

// Moves a goal, a home, a path, an obstacle or a driven species, in place of any timed `center`. An
// obstacle or a driven species travels there during the next step, so the one sweeps fish aside and
// the other swims. `rotation` is for an obstacle, within 20 degrees of its last on each axis, or
// else NULL.
SHOAL_API bool shoal_move(ShoalWorld *world, const char *name, const double center[3],
                          const double *rotation, ShoalError *error);

// ---- Fish ----

typedef struct {
    // These are what can be given. A zero orientation stands for upright, along the velocity.
    uint32_t id;
    uint32_t species; // which shoal_set_fish leaves as it is
    double position[3];
    float velocity[3];    // through the water
    float orientation[4]; // x, y, z, w

    float spin[3]; // about the world's axes, in degrees a second
    float length;
    float phase;           // of the tail's beat, from 0 to 1
    float alarm;           // from 0 to 1
    uint32_t neighbors;    // schoolmates that it saw in the last step
    uint32_t catches;      // that it has made ...
    uint32_t times_caught; // ... and suffered, so a rise tells who caught and who was caught
    bool present;          // false once it has been caught and has vanished
    uint32_t reserved[6];
} ShoalFish;

// All fish in id order. The array is the world's, and lasts until the next call that changes it.
SHOAL_API const ShoalFish *shoal_read(ShoalWorld *world, size_t *count, ShoalError *error);

typedef struct {
    uint64_t checksum;   // of the whole state, as `shoal run` prints it
    uint64_t catches;    // the sum over the fish that the world has now
    uint64_t crowded;    // fish-steps whose search was capped, since the world was created
    uint64_t hard_stops; // fish-steps that a wall or an obstacle stopped, likewise
    uint32_t fish, present;
    uint64_t reserved[4];
} ShoalSummary;

SHOAL_API bool shoal_summarize(ShoalWorld *world, ShoalSummary *summary, ShoalError *error);

// Gives the fish of that id a position, a velocity and an orientation, and makes it present. It
// reads nothing back, so a player's fish can be set in every frame. If it is the only fish of a
// driven species with no timed path, the next shoal_move starts from there.
SHOAL_API bool shoal_set_fish(ShoalWorld *world, const ShoalFish *fish, ShoalError *error);

// These two rebuild the world's buffers, so give many fish at once. A fish that is added gets an id
// that none has had, which is written to its `id`.
SHOAL_API bool shoal_add_fish(ShoalWorld *world, ShoalFish *fish, size_t count, ShoalError *error);
SHOAL_API bool shoal_remove_fish(ShoalWorld *world, const uint32_t *ids, size_t count,
                                 ShoalError *error);

// ---- Drawing in the caller's context ----
//
// A call on a world in the caller's context may change, and does not restore:
// - the current program;
// - GL_SHADER_STORAGE_BUFFER and its indices 0 to 7, and GL_UNIFORM_BUFFER and its indices 0 and 1;
// - GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER and GL_DISPATCH_INDIRECT_BUFFER;
// - the active texture unit, and GL_TEXTURE_BUFFER on the unit that was active and on units 0 to 4.
// It may also take an error from glGetError, and report it as its own. A world with a context of
// its own leaves the caller's EGL or WGL context current, and untouched.

// Each buffer has 32 bytes a fish. Their layout suits std430 and vertex attributes alike.
typedef struct {
    int32_t position[3]; // times ShoalGlBuffers.unit gives meters
    uint32_t id;
    float velocity[3];
    uint32_t flags;
} ShoalGlMotion;

#define SHOAL_GL_ABSENT 0x4000u // in `flags`: do not draw this fish

typedef struct {
    float orientation[4];
    float spin[3];
    float phase;
} ShoalGlBody;

typedef struct {
    unsigned motions, bodies; // names of buffer objects, to be read and never written
    uint32_t first, count;    // where the species' fish lie in both, in no fixed order
    float unit;
    float length; // of the species; each fish's differs by its `variation`
} ShoalGlBuffers;

// Where the latest state of a species is, with the barriers issued for reading it as vertex
// attributes, storage blocks or buffer textures. Ask again after each call that changes the world.
SHOAL_API bool shoal_gl_buffers(ShoalWorld *world, uint32_t species, ShoalGlBuffers *buffers,
                                ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
