/* What every way of drawing a diagram works out first. */
#ifndef STN_DIAGRAM_OUTLINE_H
#define STN_DIAGRAM_OUTLINE_H

#include "diagram/diagram.h"

/* Lists hold the numbers of states or arrows, and end with 0. */
typedef struct {
    uint32_t parent, depth;
    uint32_t first_child, next_sibling;
    uint32_t first_note;  /* of its arrows that lead nowhere */
    uint32_t first_arrow; /* of those drawn inside it and inside none of its children */
    bool has_start, has_any;
    /* An arrow between a box and its own inside has no edge to leave from, so the box gets a small
     * stand-in for itself. */
    bool has_stand_in;
} outline_state;

typedef struct {
    const diagram *chart;
    outline_state *states; /* by number; 0 is the top level */
    uint32_t *next_arrow;  /* by number, in either kind of list */
} outline;

/* False, with the last error set, when out of memory. */
bool stn_outline_make(outline *plan, const diagram *chart);
void stn_outline_release(outline *plan);

/* The child of `scope` that holds `state` or is it. 0 when there is none. */
uint32_t stn_outline_branch(const outline *plan, uint32_t scope, uint32_t state);
/* Whether this end of the arrow is at a stand-in. */
bool stn_outline_uses_stand_in(const outline *plan, const diagram_arrow *arrow, bool head);

/* Takes one character of a text that ends at `end`. What cannot be shown gives a sign for it. */
uint32_t stn_diagram_next_character(const char **text, const char *end);

typedef void diagram_line_fn(const char *text, const char *end, bool first, FILE *out);
/* Breaks a long text at spaces into lines that suit a label. */
void stn_diagram_wrap(const char *text, const char *end, diagram_line_fn *write_line, FILE *out);

/* Sets the last error when the stream has failed. */
bool stn_diagram_was_written(FILE *out);

#endif
