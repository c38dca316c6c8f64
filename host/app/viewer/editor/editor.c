// The section that is selected, and the fish that is inspected. A section is known by its name,
// since each edit brings a new scene.
#include "app/viewer/playground.h"

#include "base/text.h"

#include <string.h>

static const double LEAST_FRAMED_LENGTHS = 10; // of the shortest fish

void play_select(Playground *play, const char *name) {
    memmove(play->selection, name, strlen(name) + 1);
    play->selected_point = WHOLE_THING;
    play->reveals_selection = true;
    *play->search = '\0';
    if (scene_find_species(play_scene(play), play->selection) >= 0) {
        memcpy(play->school, play->selection, NAME_SIZE);
    }
}

const Section *play_selection(const Playground *play) {
    const Section *section = NULL;
    for (uint32_t i = 0; *play->selection && (section = scene_section(play_scene(play), i)) &&
                         !text_same(section->name, play->selection);
         i++) {
    }
    return section;
}

const SceneSpecies *play_school(const Playground *play) {
    const Scene *scene = play_scene(play);
    int chosen = scene_find_species(scene, play->school);
    return &scene->species[chosen > 0 ? chosen : 0];
}

void play_inspect(Playground *play, uint32_t id) {
    play->is_inspecting = world_species_of(play_world(play), id) >= 0;
    play->inspected = id;
    if (play->is_inspecting) {
        renderer_select(handle_renderer(play->session.world), id);
    }
}

void play_let_go(Playground *play) {
    if (play->is_inspecting && play->rig.mode == CAMERA_CHASE) {
        play->rig = (CameraRig){0};
    }
    play->is_inspecting = false;
}

void play_frame_selection(Playground *play) {
    Thing thing;
    if (play->has_view && tools_selected_thing(play, &thing)) {
        Bounds bounds = thing_bounds(&thing);
        double radius = point_length(point_sub(bounds.high, bounds.low)) / 3;
        rig_frame(&play->rig, &play->view, point_mix(bounds.low, bounds.high, 0.5),
                  fmax(radius, LEAST_FRAMED_LENGTHS * scene_shortest_length(play_scene(play))));
    }
}

void play_take_over(Playground *play) {
    const Scene *scene = play_scene(play);
    const Section *selection = play_selection(play);
    if (!selection || selection->kind != SECTION_PATH ||
        play->selected_point >= (int)((const ScenePath *)selection)->points.count) {
        play->selected_point = WHOLE_THING;
    }
    if (play->generation == handle_generation(play->session.world)) {
        return;
    }
    play->generation = handle_generation(play->session.world);
    play->pacer = (Pacer){.time_step = scene->world.time_step};
    play->monitor.next_step = 0;
    play->monitor.crowded_before = play_world(play)->totals.crowded;
    play->monitor.species =
        play->monitor.species < scene->species_count ? play->monitor.species : 0;
    governor_skip(&play->governor);
    if (play->is_inspecting) {
        play_inspect(play, play->inspected);
    }
}
