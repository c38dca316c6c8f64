// The built-in scenes, by their pictures.
#include "app/viewer/playground.h"

#include "base/embedded.h"
#include "base/text.h"
#include "mesh/image.h"

#include <stdlib.h>
#include <string.h>

static const float CARD_WIDTH = 200, CARD_GAP = 6; // points; a card is this wide or a little more

// One with no name if the scene has no picture.
static Texture load_picture(const char *name) {
    Texture texture = {0};
    for (const Embedded *file = embedded_gallery; file->name; file++) {
        Asset asset = {"picture", name, {name, 0}, (char *)file->text, file->size};
        Image image;
        ShoalError unread;
        if (strcmp(file->name, name) == 0 && image_decode(&image, &asset, IMAGE_RGBA8, &unread)) {
            texture = texture_create((TexturePlan){GL_RGBA8, (int)image.width, (int)image.height,
                                                   .levels = LEVELS_NEAREST});
            texture_fill(&texture, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels);
            free(image.pixels);
        }
    }
    return texture;
}

// A scene's first comment says what it shows.
static void fill_gallery(Gallery *gallery) {
    for (const Embedded *file = embedded_scenes; file->name && gallery->count < MAX_GALLERY;
         file++) {
        GalleryScene *entry = &gallery->scenes[gallery->count++];
        *entry = (GalleryScene){file->name, .picture = load_picture(file->name)};
        for (const char *line = file->text; *line == ';'; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            text_append(entry->about, sizeof entry->about, "%.*s", length - 1, line + 1);
            line += length;
        }
        ShoalError unread;
        Scene *scene = scene_parse(file->name, file->text, NULL, 0, &unread);
        char count[32];
        if (scene) {
            text_append(entry->fish, sizeof entry->fish, "%s fish",
                        format_count(scene_fish_count(scene), count));
        }
        scene_free(scene);
    }
}

void gallery_destroy(Gallery *gallery) {
    for (uint32_t i = 0; i < gallery->count; i++) {
        texture_destroy(&gallery->scenes[i].picture);
    }
}

static void show_file_field(Playground *play, bool confirms) {
    char *path = play->dialog.path;
    ui_next_width(-128);
    ui_text_field("##path", "Or type a scene's path, or drop its file on the window", path,
                  PATH_SIZE);
    ui_same_line();
    if ((ui_button("Open", ICON_NONE, *path ? UI_NORMAL : UI_DISABLED) || confirms) && *path) {
        play_leave(play, LEAVE_OPEN, path);
    }
    ui_same_line_at_right(62);
    if (ui_button("Cancel", ICON_NONE, UI_QUIET)) {
        dialog_close(play);
    }
}

void show_gallery(Playground *play, bool confirms) {
    Gallery *gallery = &play->gallery;
    if (gallery->count == 0) {
        fill_gallery(gallery);
    }
    float room = ui_width_left() + CARD_GAP;
    uint32_t columns = (uint32_t)fmaxf(roundf(room / CARD_WIDTH), 1);
    float width = floorf(room / (float)columns - CARD_GAP);
    if (ui_card("New scene", "", 0, ICON_ADD, width)) {
        play_leave(play, LEAVE_NEW, NULL);
    }
    ui_help("One school in open water, to build on (Ctrl+N)");
    for (uint32_t i = 0; i < gallery->count; i++) {
        GalleryScene *entry = &gallery->scenes[i];
        if ((i + 1) % columns > 0) {
            ui_same_line();
        }
        if (ui_card(entry->name, entry->fish, entry->picture.name, ICON_FISH, width)) {
            play_leave(play, LEAVE_OPEN, entry->name);
        }
        ui_help(*entry->about ? entry->about + 1 : NULL);
    }
    ui_space(4);
    show_file_field(play, confirms);
}
