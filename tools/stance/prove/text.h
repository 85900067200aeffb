/* Builds text, and tells the time, for `test` and `explore`. */
#ifndef STANCE_CLI_PROVE_TEXT_H
#define STANCE_CLI_PROVE_TEXT_H

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/memory.h"

void text_add(stn_writer *out, const char *format, ...) STN_PRINTF(2, 3);
/* As one word of a scenario, in quotes if it needs them. */
void text_add_word(stn_writer *out, const char *word);
/* Moves the text to the arena, and releases the writer. NULL when out of memory. */
char *text_keep(stn_writer *text, stn_arena *arena);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Seconds, from some moment in the past. */
double clock_seconds(void);

#endif
