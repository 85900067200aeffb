#include "prove/text.h"

#include "base/error.h"
#include "source/files.h"

#include <stdio.h>
#include <time.h>

void text_add(stn_writer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = stn_allocate(&cli_heap, size + 1, 1);
    out->failed |= !text;
    if (!text)
        return;
    va_start(arguments, format);
    (void)vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
    stn_write_bytes(out, text, size);
    stn_release(&cli_heap, text);
}

void text_add_word(stn_writer *out, const char *word) {
    bool is_plain = *word && *word != '#';
    for (const char *at = word; *at; at++)
        is_plain &= *at > ' ' && *at < 0x7f && *at != '"';
    text_add(out, "%s", is_plain ? "" : "\"");
    for (const char *at = word; *at; at++)
        text_add(out, *at == '"' ? "%c\"" : "%c", *at);
    text_add(out, "%s", is_plain ? "" : "\"");
}

char *text_keep(stn_writer *text, stn_arena *arena) {
    const char *bytes = text->size ? (const char *)text->bytes : "";
    char *kept = text->failed ? NULL : stn_arena_copy(arena, &cli_heap, bytes, text->size);
    stn_writer_release(text);
    return kept;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
