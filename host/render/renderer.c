#include "render/renderer.h"

#include "gl/pass.h"
#include "render/skin.h"
#include "sim/gpu.h"

#include <math.h>
#include <stdlib.h>

enum { SKIN_UNIT = 2 }; // see glsl/render/fish.frag

static const double LEAST_FOCUS_LENGTHS = 1;
static const double WATER_PERIOD = 3600; // s: the water's clock starts over before a float coarsens

struct Renderer {
    World *world;
    GlDevice *device;
    Program roster, focus, fish, water;
    Buffer species, view, focus_state, ids, slots, vertices, indices;
    GLuint fish_array, empty_array;
    GLuint skins[MAX_SPECIES];
    GLsizei index_count;
};

// clang-format off
static void roster(Renderer *renderer, GpuFish fish) {
    const Model *model = &renderer->world->model;
    Pass pass = PASS_BEGIN(renderer->device, &renderer->roster,
        {"Motions", fish.motions,     ACCESS_READ},
        {"Ids",     &renderer->ids,   ACCESS_READ},
        {"Roster",  &renderer->slots, ACCESS_WRITE});
    for (const Slots *slots = model->slots; slots < model->slots + model->species_count; slots++) {
        glUniform2ui(1, slots->first, slots->first + slots->count);
        pass_dispatch(pass, slots->first, slots->count);
    }
    pass_end(pass);
}

static void focus(Renderer *renderer, GpuFish fish, float follow) {
    const Model *model = &renderer->world->model;
    float longest = 0;
    for (uint32_t i = 0; i < model->species_count; i++) {
        longest = fmaxf(longest, model->slots[i].count ? model->species[i].build.fish_length : 0);
    }
    Pass pass = PASS_BEGIN(renderer->device, &renderer->focus,
        {"Motions",    fish.motions,           ACCESS_READ},
        {"Roster",     &renderer->slots,       ACCESS_READ},
        {"FocusBlock", &renderer->focus_state, ACCESS_WRITE});
    glUniform1ui(1, model->fish_count);
    glUniform1f(2, follow);
    glUniform1f(3, model->species[0].tank.unit);
    glUniform1f(4, (float)LEAST_FOCUS_LENGTHS * longest);
    glDispatchCompute(1, 1, 1);
    pass_end(pass);
}

static void draw_fish(Renderer *renderer, GpuFish fish) {
    const Model *model = &renderer->world->model;
    Pass pass = PASS_BEGIN(renderer->device, &renderer->fish,
        {"SpeciesBlock", &renderer->species,     ACCESS_UNIFORM},
        {"ViewBlock",    &renderer->view,        ACCESS_UNIFORM},
        {"FocusBlock",   &renderer->focus_state, ACCESS_UNIFORM},
        {"motions",      fish.motions,           ACCESS_TEXELS},
        {"bodies",       fish.bodies,            ACCESS_TEXELS},
        {NULL,           &renderer->slots,       ACCESS_VERTICES},
        {NULL,           &renderer->vertices,    ACCESS_VERTICES},
        {NULL,           &renderer->indices,     ACCESS_INDICES});
    glBindVertexArray(renderer->fish_array);
    glActiveTexture(GL_TEXTURE0 + SKIN_UNIT);
    for (uint32_t i = 0; i < model->species_count; i++) {
        pass_select_record(pass, "SpeciesBlock", &renderer->species, i);
        glBindTexture(GL_TEXTURE_2D, renderer->skins[i]);
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, renderer->index_count, GL_UNSIGNED_SHORT,
            NULL, (GLsizei)model->slots[i].count, model->slots[i].first);
    }
    pass_end(pass);
}
// clang-format on

// At the far plane and after the fish, so that it is shaded only where it shows.
static void draw_water(Renderer *renderer) {
    Pass pass = PASS_BEGIN(renderer->device, &renderer->water,
                           {"ViewBlock", &renderer->view, ACCESS_UNIFORM});
    glBindVertexArray(renderer->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    pass_end(pass);
}

static void begin_frame(Renderer *renderer, const Frame *frame) {
    const World *world = renderer->world;
    View view = camera_view(&frame->camera, (float)frame->width / (float)frame->height);
    view.time = (float)fmod((world->step - (double)frame->lag) * world->scene->world.time_step,
                            WATER_PERIOD);
    view.lag = frame->lag;
    view.unit = world->model.species[0].tank.unit;
    buffer_upload(renderer->device, &renderer->view, 0, sizeof view, &view);

    glViewport(0, 0, frame->width, frame->height);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void renderer_draw(Renderer *renderer, const Frame *frame) {
    begin_frame(renderer, frame);
    if (renderer->world->model.fish_count > 0) {
        GpuFish fish = gpu_fish(renderer->world->backend);
        roster(renderer, fish);
        focus(renderer, fish, frame->follow);
        draw_fish(renderer, fish);
    }
    draw_water(renderer);
}

Detail renderer_detail_within(const World *world, double triangles) {
    Mesh mesh;
    for (Detail detail = DETAIL_HIGH; detail > DETAIL_LOW; detail--) {
        fish_mesh_build(&mesh, detail);
        if (mesh.index_count / 3.0 * world->model.fish_count <= triangles) {
            return detail;
        }
    }
    return DETAIL_LOW;
}

static void add_attribute(GLuint location, GLint size, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribFormat(location, size, GL_FLOAT, GL_FALSE, (GLuint)offset);
    glVertexAttribBinding(location, 0);
}

static void create_geometry(Renderer *renderer, Detail detail) {
    Mesh mesh;
    fish_mesh_build(&mesh, detail);
    renderer->index_count = mesh.index_count;
    renderer->vertices = buffer_create(renderer->device, "fish vertices",
                                       mesh.vertex_count * sizeof(MeshVertex), mesh.vertices);
    renderer->indices = buffer_create(renderer->device, "fish indices",
                                      mesh.index_count * sizeof(uint16_t), mesh.indices);

    glGenVertexArrays(1, &renderer->empty_array);
    glGenVertexArrays(1, &renderer->fish_array);
    glBindVertexArray(renderer->fish_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, renderer->indices.name);
    glBindVertexBuffer(0, renderer->vertices.name, 0, sizeof(MeshVertex));
    add_attribute(0, 3, offsetof(MeshVertex, position));
    add_attribute(1, 3, offsetof(MeshVertex, normal));
    add_attribute(2, 2, offsetof(MeshVertex, skin_place));

    glBindVertexBuffer(1, renderer->slots.name, 0, sizeof(uint32_t));
    glVertexBindingDivisor(1, 1);
    glEnableVertexAttribArray(3);
    glVertexAttribIFormat(3, 1, GL_UNSIGNED_INT, 0);
    glVertexAttribBinding(3, 1);
}

static bool create_buffers(Renderer *renderer, const State *start, ShoalError *error) {
    GlDevice *device = renderer->device;
    const Model *model = &renderer->world->model;
    uint32_t *ids = allocate(start->count, sizeof *ids, error);
    if (!ids) {
        return false;
    }
    uint32_t filled[MAX_SPECIES] = {0};
    for (const Fish *fish = start->fish; fish < start->fish + start->count; fish++) {
        ids[model->slots[fish->species].first + filled[fish->species]++] = fish->motion.id;
    }
    renderer->ids = buffer_create(device, "ids", start->count * sizeof *ids, ids);
    free(ids);
    renderer->slots = buffer_create(device, "roster", start->count * sizeof(uint32_t), NULL);
    renderer->species = buffer_create_records(device, "species", model->species_count,
                                              sizeof(Species), model->species);
    renderer->view = buffer_create(device, "view", sizeof(View), NULL);
    renderer->focus_state = buffer_create(device, "focus", sizeof(Focus), &(Focus){.radius = 1});
    return true;
}

static bool create_skins(Renderer *renderer, ShoalError *error) {
    const Scene *scene = renderer->world->scene;
    bool sound = true;
    for (uint32_t i = 0; sound && i < scene->species_count; i++) {
        renderer->skins[i] = skin_create(renderer->device, &scene->species[i], error);
        sound = renderer->skins[i] != 0;
    }
    return sound;
}

Renderer *renderer_create(World *world, const State *start, GlDevice *device, Detail detail,
                          ShoalError *error) {
    Renderer *renderer = allocate(1, sizeof *renderer, error);
    if (!renderer) {
        return NULL;
    }
    renderer->world = world;
    renderer->device = device;
    if (create_skins(renderer, error) && create_buffers(renderer, start, error) &&
        program_load_compute(&renderer->roster, "render/roster.comp", "", error) &&
        program_load_compute(&renderer->focus, "render/focus.comp", "", error) &&
        program_load_graphics(&renderer->fish, "render/fish.vert", "render/fish.frag", error) &&
        program_load_graphics(&renderer->water, "render/water.vert", "render/water.frag", error)) {
        create_geometry(renderer, detail);
        if (gl_device_check(device, error)) {
            return renderer;
        }
    }
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    Program *programs[] = {&renderer->roster, &renderer->focus, &renderer->fish, &renderer->water};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        program_destroy(programs[i]);
    }
    Buffer *buffers[] = {&renderer->species, &renderer->view,  &renderer->focus_state,
                         &renderer->ids,     &renderer->slots, &renderer->vertices,
                         &renderer->indices};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_destroy(buffers[i]);
    }
    glDeleteVertexArrays(1, &renderer->fish_array);
    glDeleteVertexArrays(1, &renderer->empty_array);
    glDeleteTextures(MAX_SPECIES, renderer->skins);
    free(renderer);
}
