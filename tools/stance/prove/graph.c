#include "prove/graph.h"

#include "prove/situation.h"

enum { GRAPH_MOST_NODES = 2000000, GRAPH_MOST_EDGES = 16000000, GRAPH_MOST_KEPT = 256 << 20 };

static uint64_t open_targets(const explorer *self) {
    uint64_t open = 0;
    target_view view;
    for (uint32_t i = 0; i < self->targets.count; i++) {
        view_target(self, self->targets.items[i], &view);
        open |= view_could_be_stuck(&view) ? explorer_bit(self, view.target) : 0;
    }
    return open;
}

/* The node of the present moment, which is added if it is new. */
static uint32_t find_node(graph *search, explorer *self, graph_step step) {
    uint64_t key = situation_key(self), number = stn_map_get(&search->known, key);
    if (number)
        return (uint32_t)number - 1;
    search->is_too_large |= search->count == GRAPH_MOST_NODES ||
                            search->kept_bytes > GRAPH_MOST_KEPT ||
                            !stn_map_reserve(&search->known, &cli_heap, 1) ||
                            !stn_reserve(&cli_heap, &search->nodes, &search->capacity,
                                         search->count + 1, sizeof *search->nodes);
    if (search->is_too_large)
        return 0;
    graph_node node = {step, explorer_tick(self), open_targets(self), 0, explorer_keep(self)};
    search->kept_bytes += node.kept.size;
    search->nodes[search->count++] = node;
    stn_map_put(&search->known, key, search->count);
    return search->count - 1;
}

void graph_open(graph *search, explorer *self) {
    search->next = (graph_step){0, {NO_MOVE, NO_MOVE}};
    find_node(search, self, search->next);
}

void graph_release(graph *search) {
    for (uint32_t i = search->next.node; i < search->count; i++)
        moment_release(&search->nodes[i].kept);
    stn_release(&cli_heap, search->nodes);
    stn_release(&cli_heap, search->edges);
    stn_map_release(&search->known, &cli_heap);
    *search = (graph){0};
}

static void add_edge(graph *search, graph_edge edge) {
    const graph_edge *last = search->edge_count ? &search->edges[search->edge_count - 1] : NULL;
    if (edge.from == edge.to || (last && last->from == edge.from && last->to == edge.to))
        return;
    search->is_too_large |= search->edge_count == GRAPH_MOST_EDGES ||
                            !stn_reserve(&cli_heap, &search->edges, &search->edge_capacity,
                                         search->edge_count + 1, sizeof edge);
    if (!search->is_too_large)
        search->edges[search->edge_count++] = edge;
}

/* Counting on from NO_MOVE starts at 0, and ends at NO_MOVE. The explorer is at the node. A move
 * that is not open yet may follow `first` if it is for the same input, as a release follows a
 * press. */
static uint32_t next_open_move(const explorer *self, uint32_t after, uint32_t first) {
    const move *moves = self->moves.items;
    for (uint32_t chosen = after + 1; chosen < self->moves.count; chosen++)
        if ((!moves[chosen].is_last_resort && explorer_may_make(self, chosen)) ||
            (first != NO_MOVE && moves[first].name == moves[chosen].name &&
             moves[first].target == moves[chosen].target))
            return chosen;
    return NO_MOVE;
}

graph_step graph_advance(graph *search, explorer *self) {
    graph_step step = search->next, *next = &search->next;
    moment *kept = &search->nodes[step.node].kept;
    explorer_return(self, *kept);
    if (search->has_pairs && step.moves[0] != NO_MOVE)
        next->moves[1] = next_open_move(self, step.moves[1], step.moves[0]);
    if (next->moves[1] == NO_MOVE)
        next->moves[0] = next_open_move(self, step.moves[0], NO_MOVE);
    if (next->moves[0] == NO_MOVE) {
        search->kept_bytes -= kept->size;
        moment_release(kept);
        next->node++;
    }
    explorer_make(self, step.moves[0]);
    explorer_step(self, step.moves[1]);
    search->nodes[step.node].movable |= self->fault.id ? UINT64_MAX : self->moved;
    if (!self->fault.id)
        add_edge(search, (graph_edge){step.node, find_node(search, self, step)});
    return step;
}

void graph_settle(graph *search) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = search->edge_count; i-- > 0;) {
            uint64_t *from = &search->nodes[search->edges[i].from].movable;
            uint64_t more = search->nodes[search->edges[i].to].movable & ~*from;
            changed |= more != 0;
            *from |= more;
        }
    }
}

void graph_trace(const graph *search, graph_step step, explorer *self) {
    trail *inputs = &self->trail;
    inputs->count = 0;
    for (bool at_start = false; !at_start;) {
        const graph_node *node = &search->nodes[step.node];
        for (size_t i = STN_COUNT(step.moves); i-- > 0;)
            if (step.moves[i] != NO_MOVE && !trail_add(inputs, (input){node->tick, step.moves[i]}))
                explorer_give_up(self);
        at_start = step.node == 0;
        step = node->arrival;
    }
    for (uint32_t i = 0; i < inputs->count / 2; i++) {
        input early = inputs->items[inputs->count - 1 - i];
        inputs->items[inputs->count - 1 - i] = inputs->items[i];
        inputs->items[i] = early;
    }
}
