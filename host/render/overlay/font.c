#include "render/overlay/font.h"

#include <stb_easy_font.h>

#include <stdint.h>

static const float FONT_PIXELS_HIGH = 360; // in a picture

int font_lay_out(const char *text, float x, float y, float align, Box boxes[MAX_TEXT_BOXES]) {
    char plain[MAX_LETTERS + 1] = "";
    for (size_t length = 0; *text && length < MAX_LETTERS; text++) {
        if ((*text & 0xc0) != 0x80) {
            plain[length++] = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
        }
    }
    struct {
        float x, y, z;
        uint8_t color[4];
    } quads[MAX_TEXT_BOXES][4];
    x -= roundf(align * (float)stb_easy_font_width(plain));
    int count = stb_easy_font_print(x, y, plain, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        boxes[i] = (Box){quads[i][0].x, quads[i][0].y, quads[i][2].x, quads[i][2].y};
    }
    return count;
}

float font_pixel(float picture_height) {
    return fmaxf(roundf(picture_height / FONT_PIXELS_HIGH), 1);
}
