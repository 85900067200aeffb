/* A chart as boxes and arrows, whether it came from a script or from a trace, and the ways to draw
 * it. Names and labels may hold any text. */
#ifndef STN_DIAGRAM_DIAGRAM_H
#define STN_DIAGRAM_DIAGRAM_H

#include <stance/chart.h>
#include <stdio.h>

/* Past these, Graphviz can take minutes, so SVG is refused. */
enum { DIAGRAM_MAX_STATES = 400, DIAGRAM_MAX_ARROWS = 800 };

typedef struct {
    const char *name;
    uint32_t parent; /* the number of an earlier state, or 0 for the top level */
    bool parallel, final;
    stance_history remember, history;
    const char *notes; /* lines under the name, each ended by '\n'; or NULL */
} diagram_state;

typedef enum {
    DIAGRAM_RULE,   /* from state `from` */
    DIAGRAM_ANY,    /* from any child of `from`, which is 0 for the top level */
    DIAGRAM_INITIAL /* where entering `from` leads; it may be a history, or 0 for the chart */
} diagram_arrow_kind;

typedef struct {
    diagram_arrow_kind kind;
    uint32_t from;
    uint32_t to;       /* 0 draws no arrow: the label becomes a line in the source's box */
    const char *label; /* or NULL */
    bool disabled;
} diagram_arrow;

/* State number N is `states[N - 1]`, and arrow number N is `arrows[N - 1]`. */
typedef struct {
    const char *title; /* or NULL */
    const diagram_state *states;
    const diagram_arrow *arrows;
    uint32_t state_count, arrow_count;
} diagram;

bool diagram_write_mermaid(const diagram *chart, FILE *out);

#endif
