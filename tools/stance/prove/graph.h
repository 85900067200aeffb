/* A search of every situation that can follow from one, breadth first: on each tick, no move, any
 * one move, or any two if it `has_pairs`. If it runs out of situations, it knows all that can ever
 * happen. */
#ifndef STANCE_CLI_PROVE_GRAPH_H
#define STANCE_CLI_PROVE_GRAPH_H

#include "base/map.h"
#include "prove/explorer.h"

/* The moves that are made from a node, in order. Either may be NO_MOVE. */
typedef struct {
    uint32_t node, moves[2];
} graph_step;

typedef struct {
    graph_step arrival;
    uint32_t tick;
    uint64_t open;    /* the targets that could be stuck here */
    uint64_t movable; /* those that are known to move from here, sooner or later */
    moment kept;      /* until it has been expanded */
} graph_node;

typedef struct {
    uint32_t from, to;
} graph_edge;

/* Starts as all zero. */
typedef struct {
    graph_node *nodes;
    uint32_t count, capacity;
    graph_step next; /* what to try next */
    graph_edge *edges;
    uint32_t edge_count, edge_capacity;
    stn_map known; /* a node's index + 1, by its key */
    size_t kept_bytes;
    bool has_pairs, is_too_large;
} graph;

/* From the explorer's present moment. */
void graph_open(graph *search, explorer *self);
void graph_release(graph *search);

static inline bool graph_is_exhausted(const graph *search) {
    return search->count > 0 && search->next.node == search->count && !search->is_too_large;
}

static inline bool graph_can_go_on(const graph *search) {
    return search->next.node < search->count && !search->is_too_large;
}

/* Tries one move, and leaves the explorer just after it. Gives where it was tried from. A step with
 * a fault leads nowhere, and counts as moving every target. */
graph_step graph_advance(graph *search, explorer *self);
/* Works out `movable` for an exhausted search. */
void graph_settle(graph *search);
/* Makes the explorer's trail that of the step, for a search from the start. */
void graph_trace(const graph *search, graph_step step, explorer *self);

#endif
