#include "scxml/model.h"

typedef struct {
    const model_transition *items[MODEL_NODES];
    int count;
} transition_list;

typedef struct {
    node_set states, by_default;
    const model_content *history_content[MODEL_NODES];
} entry_set;

static const model_node *node_at(const model_run *run, int index) {
    return &run->chart->nodes[index];
}

static bool is_compound(const model_run *run, int index) {
    return node_at(run, index)->kind == NODE_STATE && node_at(run, index)->children;
}

static void enqueue(model_run *run, int event) {
    if (run->queued == MODEL_QUEUE)
        run->endless = true;
    else
        run->queue[run->queued++] = event;
}

static void execute(model_run *run, const model_content *content) {
    if (content->print)
        text_add(&run->log, "%d ", content->print);
    if (content->raise)
        enqueue(run, content->raise);
    run->counter = (run->counter + content->counts) % 3;
}

static node_set effective_targets(const model_run *run, node_set targets) {
    node_set found = 0;
    EACH_NODE(target, targets) {
        if (node_at(run, target)->kind < NODE_SHALLOW)
            found |= NODE(target);
        else if (run->history[target])
            found |= run->history[target];
        else
            found |= effective_targets(run, node_at(run, target)->initial.targets);
    }
    return found;
}

/* The recommendation looks through a history here. From inside the history's parent, that can give
 * a domain so small that active states are entered again, so the history itself counts instead. */
static int domain_of(const model_run *run, const model_transition *transition) {
    int domain = transition->source;
    if (domain == 0 || (transition->internal && is_compound(run, domain) &&
                        !(transition->targets & ~node_at(run, domain)->descendants)))
        return domain;
    do
        domain = node_at(run, domain)->parent;
    while (!is_compound(run, domain) || (transition->targets & ~node_at(run, domain)->descendants));
    return domain;
}

static node_set exit_set(const model_run *run, const model_transition *transition) {
    if (!transition->targets)
        return 0;
    return run->configuration & node_at(run, domain_of(run, transition))->descendants;
}

static const model_transition *first_enabled(const model_run *run, int atomic, int event) {
    for (int state = atomic; state != 0; state = node_at(run, state)->parent) {
        for (int i = 0; i < node_at(run, state)->transition_count; i++) {
            const model_transition *it = &node_at(run, state)->transitions[i];
            if ((it->event == event || (event && it->event == MODEL_ANY_EVENT)) &&
                (!it->needs_active || (run->configuration & NODE(it->needs_active))) &&
                (!it->needs_count || run->counter == it->needs_count - 1))
                return it;
        }
    }
    return NULL;
}

static transition_list without_conflicts(model_run *run, const transition_list *enabled) {
    transition_list filtered = {0};
    for (int i = 0; i < enabled->count; i++) {
        const model_transition *later = enabled->items[i];
        transition_list kept = {0};
        bool preempted = false;
        for (int j = 0; j < filtered.count; j++) {
            const model_transition *earlier = filtered.items[j];
            if (!(exit_set(run, later) & exit_set(run, earlier)))
                kept.items[kept.count++] = earlier;
            else if (!(node_at(run, earlier->source)->descendants & NODE(later->source)))
                preempted = true;
        }
        run->conflicts += kept.count < filtered.count;
        kept.items[kept.count++] = later;
        if (!preempted)
            filtered = kept;
    }
    return filtered;
}

static transition_list select_transitions(model_run *run, int event) {
    transition_list enabled = {0};
    EACH_NODE(state, run->configuration) {
        const model_transition *found =
            node_at(run, state)->children ? NULL : first_enabled(run, state, event);
        for (int i = 0; i < enabled.count; i++)
            found = enabled.items[i] == found ? NULL : found;
        if (found)
            enabled.items[enabled.count++] = found;
    }
    return without_conflicts(run, &enabled);
}

static void exit_states(model_run *run, const transition_list *taken) {
    node_set leaving = 0;
    for (int i = 0; i < taken->count; i++)
        leaving |= exit_set(run, taken->items[i]);
    EACH_NODE(state, leaving) {
        const model_node *node = node_at(run, state);
        node_set atomic = 0;
        EACH_NODE(inner, node->descendants)
        atomic |= node_at(run, inner)->children ? 0 : NODE(inner);
        EACH_NODE(history, node->histories)
        run->history[history] =
            run->configuration &
            (node_at(run, history)->kind == NODE_DEEP ? atomic : node->children);
    }
    for (int state = MODEL_NODES - 1; state > 0; state--) {
        if (!(leaving & NODE(state)))
            continue;
        text_add(&run->log, "-s%d ", state);
        execute(run, &node_at(run, state)->on_exit);
        run->configuration &= ~NODE(state);
    }
}

static void add_descendants(model_run *run, int state, entry_set *entry);

static void add_missing_regions(model_run *run, int state, entry_set *entry) {
    if (node_at(run, state)->kind != NODE_PARALLEL)
        return;
    EACH_NODE(region, node_at(run, state)->children)
    if (!(entry->states & node_at(run, region)->descendants))
        add_descendants(run, region, entry);
}

static void add_ancestors(model_run *run, node_set states, int limit, entry_set *entry) {
    EACH_NODE(state, states) {
        for (int outer = node_at(run, state)->parent; outer != limit;
             outer = node_at(run, outer)->parent) {
            entry->states |= NODE(outer);
            add_missing_regions(run, outer, entry);
        }
    }
}

static void add_descendants(model_run *run, int state, entry_set *entry) {
    const model_node *node = node_at(run, state);
    bool is_history = node->kind >= NODE_SHALLOW;
    node_set inner = node->initial.targets;
    if (is_history && run->history[state]) {
        inner = run->history[state];
        run->restored++;
    } else if (is_history) {
        entry->history_content[node->parent] = &node->initial.content;
    } else {
        entry->states |= NODE(state);
        entry->by_default |= is_compound(run, state) ? NODE(state) : 0;
    }
    EACH_NODE(target, inner)
    add_descendants(run, target, entry);
    add_ancestors(run, inner, is_history ? node->parent : state, entry);
    add_missing_regions(run, state, entry);
}

static bool is_in_final_state(const model_run *run, int state) {
    bool some = false;
    bool every = node_at(run, state)->kind == NODE_PARALLEL;
    EACH_NODE(child, node_at(run, state)->children) {
        some |= node_at(run, child)->kind == NODE_FINAL && (run->configuration & NODE(child));
        every = every && is_in_final_state(run, child);
    }
    return some || every;
}

static void enter_states(model_run *run, const transition_list *taken) {
    entry_set entry = {0};
    for (int i = 0; i < taken->count; i++) {
        const model_transition *transition = taken->items[i];
        EACH_NODE(target, transition->targets)
        add_descendants(run, target, &entry);
        add_ancestors(run, effective_targets(run, transition->targets), domain_of(run, transition),
                      &entry);
    }
    EACH_NODE(state, entry.states) {
        const model_node *node = node_at(run, state);
        run->configuration |= NODE(state);
        text_add(&run->log, "+s%d ", state);
        execute(run, &node->on_entry);
        if (entry.by_default & NODE(state))
            execute(run, &node->initial.content);
        if (entry.history_content[state])
            execute(run, entry.history_content[state]);
        if (node->kind != NODE_FINAL)
            continue;
        int grandparent = node_at(run, node->parent)->parent;
        enqueue(run, MODEL_DONE + node->parent);
        if (node_at(run, grandparent)->kind == NODE_PARALLEL && is_in_final_state(run, grandparent))
            enqueue(run, MODEL_DONE + grandparent);
    }
}

static void microstep(model_run *run, const transition_list *taken) {
    exit_states(run, taken);
    for (int i = 0; i < taken->count; i++)
        execute(run, &taken->items[i]->content);
    enter_states(run, taken);
}

static void finish_macrostep(model_run *run) {
    for (int next = 0, steps = 0; !run->endless;) {
        transition_list enabled = select_transitions(run, 0);
        if (enabled.count == 0 && next == run->queued)
            break;
        if (enabled.count == 0)
            enabled = select_transitions(run, run->queue[next++]);
        microstep(run, &enabled);
        run->endless |= enabled.count > 0 && ++steps == STANCE_MAX_CHANGES;
    }
    run->queued = 0;
    if (run->log.size > 0)
        run->log.bytes[--run->log.size] = '\0';
}

void model_start(model_run *run, const model_chart *chart) {
    *run = (model_run){.chart = chart};
    enter_states(run, &(transition_list){{&chart->nodes[0].initial}, 1});
    finish_macrostep(run);
}

void model_send(model_run *run, int event) {
    run->log.size = 0;
    transition_list enabled = select_transitions(run, event);
    microstep(run, &enabled);
    finish_macrostep(run);
}
