// Text as small boxes, from stb_easy_font. It has ASCII only.
#ifndef SHOAL_RENDER_OVERLAY_FONT_H
#define SHOAL_RENDER_OVERLAY_FONT_H

// In the font's pixels, of which a letter is about 7 high, with y down.
typedef struct {
    float left, top, right, bottom;
} Box;

enum { MAX_LETTERS = 20, MAX_TEXT_BOXES = 16 * MAX_LETTERS };

// Returns how many boxes there are. `align` is the share of the text that lies left of x.
int font_lay_out(const char *text, float x, float y, float align, Box boxes[MAX_TEXT_BOXES]);

// The side of one of the font's pixels, in those of a picture this high.
float font_pixel(float picture_height);

#endif
