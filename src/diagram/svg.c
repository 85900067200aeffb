#include "diagram/svg.h"

#include "diagram/outline.h"

#include "base/error.h"
#include "diagram/dot.h"

#ifdef STANCE_HAS_GRAPHVIZ

#include <gvc.h>
#include <stdlib.h>

static char *dot_text(const diagram *chart) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && stn_diagram_write_dot(chart, stream);
    if (stream && fclose(stream) == 0 && written)
        return text;
    free(text);
    stn_out_of_memory();
    return NULL;
}

/* Graphviz loads its plugins and fonts once, and does not free them all, so one context is kept. */
static GVC_t *graphviz(void) {
    static GVC_t *context;
    if (!context) {
        agseterr(AGMAX);
        context = gvContext();
    }
    return context;
}

bool stn_diagram_write_svg(const diagram *chart, FILE *out) {
    if (chart->state_count > DIAGRAM_MAX_STATES || chart->arrow_count > DIAGRAM_MAX_ARROWS) {
        stn_set_error("a picture has at most %d states and %d arrows, and this has %u and %u",
                      DIAGRAM_MAX_STATES, DIAGRAM_MAX_ARROWS, chart->state_count,
                      chart->arrow_count);
        return false;
    }
    char *text = dot_text(chart);
    if (!text)
        return false;
    GVC_t *context = graphviz();
    Agraph_t *graph = agmemread(text);
    free(text);
    bool laid_out = graph && gvLayout(context, graph, "dot") == 0;
    bool drawn = laid_out && gvRender(context, graph, "svg", out) == 0;
    if (laid_out)
        gvFreeLayout(context, graph);
    if (graph)
        agclose(graph);
    if (!drawn)
        stn_set_error("Graphviz could not lay out the chart");
    return drawn && stn_diagram_was_written(out);
}

#else

bool stn_diagram_write_svg(const diagram *chart, FILE *out) {
    (void)chart, (void)out;
    stn_set_error("this was built without Graphviz, so it cannot draw SVG");
    return false;
}

#endif
