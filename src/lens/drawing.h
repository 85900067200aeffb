/* Turns a chart's description in a trace into a drawing for the page. */
#ifndef STN_LENS_DRAWING_H
#define STN_LENS_DRAWING_H

#include "diagram/diagram.h"

#include <stance/trace.h>

enum { LENS_MOST_DRAWN_STATES = 300, LENS_MOST_DRAWN_ARROWS = 400 };

/* Changes of state that were seen, and that no rule's arrow shows. */
typedef struct {
    uint32_t count;
    struct {
        uint32_t from, to;
    } items[LENS_MOST_DRAWN_ARROWS];
} lens_changes;

void stn_lens_note_change(lens_changes *changes, uint64_t from, uint64_t to);

typedef bool lens_diagram_fn(const diagram *chart, FILE *out);

/* Writes "arrows" with each one's rule, source and target, and on the next lines what `write`
 * gives: SVG, or DOT for a page that lays it out itself. For a chart that is not drawn it writes a
 * sentence that says why. */
void stn_lens_write_drawing(FILE *out, const stance_trace_record *record,
                            const lens_changes *changes, lens_diagram_fn *write);

/* The same as a text to free, for the record at the start of `bytes` and changes as the page lists
 * them: "1-2,2-5". NULL when out of memory. With src/diagram, it builds for WebAssembly. */
char *stn_lens_draw(const void *bytes, size_t size, const char *seen, lens_diagram_fn *write);

#endif
