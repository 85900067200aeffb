/* Small random statecharts, and the algorithm of appendix D of the W3C SCXML recommendation for
 * running them. Nothing here uses the library. */
#ifndef TEST_SCXML_MODEL_H
#define TEST_SCXML_MODEL_H

#include "scxml/harness.h"

enum { MODEL_NODES = 40, MODEL_TRANSITIONS = 4, MODEL_EVENTS = 4, MODEL_QUEUE = 60 };

/* Nodes are numbered in document order from the root, which is 0. A set has a bit for each. */
typedef uint64_t node_set;

typedef enum { NODE_STATE, NODE_PARALLEL, NODE_FINAL, NODE_SHALLOW, NODE_DEEP } node_kind;

/* An event is 0 for none, up to MODEL_EVENTS for "eN", or MODEL_DONE + N for "done.state.sN". */
enum { MODEL_DONE = 100, MODEL_ANY_EVENT = -1 };

typedef struct {
    int print; /* the number it logs, or 0 */
    int raise;
    bool counts; /* adds one to the counter, modulo 3 */
} model_content;

typedef struct {
    int source, event;
    int needs_active, needs_count; /* its condition: a node or 0, and a count + 1 or 0 */
    node_set targets;
    bool internal;
    model_content content;
} model_transition;

typedef struct {
    node_kind kind;
    int parent;
    node_set children, histories, descendants;
    model_content on_entry, on_exit;
    model_transition initial; /* of a compound state or a history */
    model_transition transitions[MODEL_TRANSITIONS];
    int transition_count;
} model_node;

typedef struct {
    model_node nodes[MODEL_NODES];
    int count;
} model_chart;

#define NODE(index) ((node_set)1 << (index))
#define EACH_NODE(index, set)                                                                      \
    for (int(index) = node_after(set, -1); (index) < MODEL_NODES; (index) = node_after(set, index))

static inline int node_after(node_set set, int index) {
    return __builtin_ctzll((set | NODE(MODEL_NODES)) >> (index + 1) << (index + 1));
}

void model_make(model_chart *chart, uint64_t *seed);
void model_write(const model_chart *chart, text_buffer *xml);

typedef struct {
    const model_chart *chart;
    node_set configuration, history[MODEL_NODES];
    int queue[MODEL_QUEUE], queued;
    int counter;
    bool endless; /* it gave up on a step that goes on past the library's limits */
    text_buffer log;
    int conflicts, restored; /* how often these came up */
} model_run;

/* The log then has what the step did, in the form of a watched machine's. */
void model_start(model_run *run, const model_chart *chart);
void model_send(model_run *run, int event);

#endif
