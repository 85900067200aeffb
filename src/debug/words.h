/* Words as commands and scenarios have them: parted by spaces, or in quotes, where two quotes in a
 * row stand for one. */
#ifndef STN_DEBUG_WORDS_H
#define STN_DEBUG_WORDS_H

#include "base/bytes.h"

#include <stance/debugger.h>

enum { STN_MOST_DEBUG_WORDS = 8 };

typedef struct {
    char text[STANCE_MAX_DEBUG_COMMAND + 1];
    const char *items[STN_MOST_DEBUG_WORDS + 1]; /* NULL after the last */
    uint32_t count;
} stn_debug_words;

stance_result stn_debug_split(const char *line, stn_debug_words *words);
/* A finite number that fills the word. */
stance_result stn_debug_number(const char *word, double *number);
stance_result stn_debug_whole(const char *word, uint64_t most, uint64_t *whole);

/* These write no zero byte. A word has a space before it, and quotes if it needs them. */
void stn_debug_write(stn_writer *out, const char *text);
void stn_debug_write_word(stn_writer *out, const char *word);
void stn_debug_write_number(stn_writer *out, const char *before, double number);

#endif
