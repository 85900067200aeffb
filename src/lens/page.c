/* An import map lets the modules find each other, so nothing is bundled or rewritten. */
#include "lens/page.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

void stn_lens_write_base64(FILE *out, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *from = bytes;
    for (size_t at = 0; at < size; at += 3) {
        size_t count = size - at < 3 ? size - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)from[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            (void)putc_unlocked(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

static bool has_ending(const lens_file *file, const char *ending) {
    const char *dot = strrchr(file->name, '.');
    return dot && strcmp(dot, ending) == 0;
}

static void write_files(FILE *out, const char *ending) {
    for (const lens_file *file = stn_lens_page_files; file->name; file++)
        if (has_ending(file, ending))
            (void)fputs(file->text, out);
}

static void write_title(FILE *out, const char *path) {
    const char *slash = strrchr(path, '/');
    (void)fputs("<title>", out);
    for (const char *letter = slash ? slash + 1 : path; *letter; letter++) {
        if (*letter == '<' || *letter == '&')
            (void)fprintf(out, "&#%d;", *letter);
        else
            (void)fputc(*letter, out);
    }
    (void)fputs(" · Stance Lens</title>\n", out);
}

void stn_lens_begin_page(FILE *out, const char *title) {
    (void)fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; "
                "connect-src 'self'; base-uri 'none'\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n",
                out);
    write_title(out, title);
    (void)fputs("<style>\n", out);
    write_files(out, ".css");
    (void)fputs("</style>\n<body>\n", out);
    write_files(out, ".html");
}

void stn_lens_end_page(FILE *out) {
    const char *separator = "";
    (void)fputs("<script type=\"importmap\">{\"imports\": {", out);
    for (const lens_file *file = stn_lens_page_files; file->name; file++) {
        if (!has_ending(file, ".js"))
            continue;
        (void)fprintf(out, "%s\n\"#page/%s\": \"data:text/javascript;name=%s;base64,", separator,
                      file->name, file->name);
        stn_lens_write_base64(out, file->text, strlen(file->text));
        (void)fputc('"', out);
        separator = ",";
    }
    (void)fputs("\n}}</script>\n<script type=\"module\">import \"#page/main.js\";</script>\n", out);
}
