/* Rectangles and text. */
#include "inside.h"

#include <stb_easy_font.h>

enum { MAX_TEXT = 512, MAX_QUADS = 8 * MAX_TEXT };

kit_color kit_mix(kit_color from, kit_color to, double fraction) {
    double share = fmin(fmax(fraction, 0), 1);
    kit_color mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |=
            (kit_color)lround((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share)
            << shift;
    return mixed;
}

void kit_rect(double x, double y, double width, double height, kit_color color) {
    static const int across[] = {0, 1, 0, 0, 1, 1}, down[] = {0, 0, 1, 1, 0, 1};
    kit_corner *corners = kit_append(&kit_frame.corners, 6, sizeof *corners);
    for (int i = 0; i < 6; i++)
        corners[i] = (kit_corner){(float)(x + across[i] * width),
                                  (float)(y + down[i] * height),
                                  {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                                   (uint8_t)(255 - (color >> 24))}};
}

/* The font has only ASCII, and reads outside its tables for anything else. */
static char *printable(const char *text, char *copy) {
    char *end = copy;
    for (; *text && end < copy + MAX_TEXT - 1; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '\n' || (byte >= ' ' && byte <= '~'))
            *end++ = *text;
        else if ((byte & 0xc0) != 0x80)
            *end++ = byte < ' ' ? ' ' : '?';
    }
    *end = '\0';
    return copy;
}

double kit_text_width(double size, const char *text) {
    char copy[MAX_TEXT];
    return size * stb_easy_font_width(printable(text, copy));
}

double kit_text(double x, double y, double size, kit_color color, const char *text) {
    static float quads[MAX_QUADS][4][4];
    char copy[MAX_TEXT];
    int count = stb_easy_font_print(0, 0, printable(text, copy), NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const float *low = quads[i][0], *high = quads[i][2];
        kit_rect(x + low[0] * size, y + low[1] * size, (high[0] - low[0]) * size,
                 (high[1] - low[1]) * size, color);
    }
    return kit_text_width(size, text);
}

void kit_title(double y, double size, kit_color color, const char *format, ...) {
    char text[MAX_TEXT];
    KIT_FORMAT(text, format);
    double x = round(0.43 * KIT_WIDTH - kit_text_width(size, text) / 2), drop = ceil(size / 2);
    kit_text(x + drop, y + drop, size, KIT_PANEL, text);
    kit_text(x, y, size, color, text);
}
