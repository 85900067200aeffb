/* Places in a text. The protocol counts from 0 and in UTF-16 units, and the library from 1 and in
 * characters. A place past the end of a line or of the text means that end. */
#ifndef STANCE_LSP_POSITION_H
#define STANCE_LSP_POSITION_H

#include <jansson.h>
#include <stance/chart.h>

typedef struct {
    const char *line, *at; /* the start of its line, and itself */
    stance_place place;
} lsp_position;

lsp_position lsp_find_position(const char *text, json_int_t line, json_int_t units);
lsp_position lsp_find_place(const char *text, stance_place place);

/* From `start` to `end`, which are in the position's line. */
json_t *lsp_range(lsp_position position, const char *start, const char *end);
/* Of the word, the text in quotes or the sign that starts at a place. */
json_t *lsp_word_range(const char *text, stance_place place);

#endif
