/* Text that grows. */
#ifndef TEST_TEXT_BUFFER_H
#define TEST_TEXT_BUFFER_H

#include "support/support.h"

/* Starts as all zero. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} text_buffer;

void text_add(text_buffer *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *text_of(const text_buffer *text);
stance_sink text_sink(text_buffer *text);
void text_free(text_buffer *text);

#endif
