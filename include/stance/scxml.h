/* W3C SCXML to and from a chart. Link the library stance_scxml, which needs Expat. */
#ifndef STANCE_SCXML_H
#define STANCE_SCXML_H

#include <stance/chart.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_SCXML_SIZE = 64 << 20,  /* bytes in a document */
    STANCE_MAX_SCXML_SOURCE = 1 << 20, /* bytes in a file that a `src` names */
    STANCE_MAX_SCXML_DEPTH = 512       /* of elements inside elements */
};

/* Hears a problem, without its place in the text, which is good during the call. */
typedef void stance_scxml_problem_fn(stance_place place, const char *message, void *data);

typedef struct {
    /* A zero here is filled in from the document. With no name in either, the chart is named after
     * the stem of its file. */
    stance_chart_desc chart;
    /* Runs on the empty chart, to add the functions and constants that expressions may use. */
    stance_result (*prepare)(stance_chart *chart, void *data);
    stance_scxml_problem_fn *on_problem;
    void *data; /* for all the callbacks */
    /* Hears what loads, but may not do what its author meant. */
    stance_scxml_problem_fn *on_warning;
    /* For drawing: what cannot run is a warning instead of a refusal, and a fault if it is run. */
    bool partial;
    bool any_function; /* a function that nothing defines is taken for the game's, and gives 0 */
    /* Where a `src` may be, with "" for the current folder. stance_scxml_import_file makes it the
     * document's own. With NULL, a `src` is refused. */
    const char *folder;
} stance_scxml_import_desc;

/* The caller owns the chart. NULL when refused: the first problem ends the import, and goes to
 * `on_problem` and, as "file:line:column: message", to the last error. */
STANCE_API stance_chart *stance_scxml_import(const void *bytes, size_t size,
                                             const stance_scxml_import_desc *desc);
STANCE_API stance_chart *stance_scxml_import_file(const char *path,
                                                  const stance_scxml_import_desc *desc);

typedef struct {
    /* Leaves out what cannot be written, such as a C callback or a clip, instead of refusing. A
     * rule whose condition is left out is written as disabled. */
    bool partial;
    stance_scxml_problem_fn *on_problem; /* hears each such thing, with `partial` or without */
    void *data;
} stance_scxml_export_desc;

/* Writes UTF-8 that imports back to the same behaviour. A chart that is not all data is
 * STANCE_UNSUPPORTED. Nothing reaches the sink unless the whole document is ready. */
STANCE_API stance_result stance_scxml_export(const stance_chart *chart, stance_sink sink,
                                             const stance_scxml_export_desc *desc);
/* A failure leaves the old file. */
STANCE_API stance_result stance_scxml_export_file(const stance_chart *chart, const char *path,
                                                  const stance_scxml_export_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
