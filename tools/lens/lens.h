/* The Lens shows a trace in a browser. The page reads the trace itself; this side hands it over,
 * and has Graphviz lay out its charts. Calls that give false or NULL set the last error. */
#ifndef STANCE_LENS_H
#define STANCE_LENS_H

#include <stance/trace.h>
#include <stdio.h>

enum {
    LENS_MOST_BYTES = 1 << 30, /* of a trace that are shown */
    LENS_MOST_DRAWN_STATES = 300,
    LENS_MOST_DRAWN_ARROWS = 400
};

/* Serves on loopback until a signal ends it. Port 0 is any free one. */
bool lens_serve(const char *trace_path, uint16_t port);
/* Writes one page that holds the trace too. */
bool lens_export(const char *trace_path, const char *page_path);

/* Opens an ordinary file and gives its size, up to LENS_MOST_BYTES. -1 when it cannot. */
int lens_open_file(const char *path, size_t *size);
bool lens_check_header(int file, const char *path);
/* Free the result. `size` becomes how much there was. */
uint8_t *lens_read(int file, size_t offset, size_t *size);

/* Changes of state that were seen, and that no rule's arrow shows. */
typedef struct {
    uint32_t count;
    struct {
        uint32_t from, to;
    } items[LENS_MOST_DRAWN_ARROWS];
} lens_changes;

void lens_note_change(lens_changes *changes, uint64_t from, uint64_t to);
/* Writes "arrows" with each one's rule, source and target, and on the next lines the SVG. For a
 * chart that is not drawn it writes a sentence that says why. */
void lens_write_drawing(FILE *out, const stance_trace_record *record, const lens_changes *changes);

typedef struct {
    const char *name, *text;
} lens_file;

/* Ends with a null name. */
extern const lens_file lens_page_files[];

/* Blocks for the page to unpack may be written between these two. */
void lens_begin_page(FILE *out, const char *trace_path);
void lens_end_page(FILE *out);
void lens_write_base64(FILE *out, const void *bytes, size_t size);

#endif
