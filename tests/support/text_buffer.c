#include "support/text_buffer.h"

void text_add(text_buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 256;
        char *grown = realloc(text->bytes, text->capacity);
        if (!grown)
            abort();
        text->bytes = grown;
    }
    va_start(arguments, format);
    vsnprintf(text->bytes + text->size, size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

const char *text_of(const text_buffer *text) {
    return text->size > 0 ? text->bytes : "";
}

static bool write_to_text(const void *bytes, size_t size, void *data) {
    text_add(data, "%.*s", (int)size, (const char *)bytes);
    return true;
}

stance_sink text_sink(text_buffer *text) {
    return (stance_sink){write_to_text, text};
}

void text_free(text_buffer *text) {
    free(text->bytes);
    *text = (text_buffer){0};
}
