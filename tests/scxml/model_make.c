#include "scxml/model.h"

typedef struct {
    model_chart *chart;
    uint64_t *seed;
    int prints;
} maker;

static int below(maker *make, int bound) {
    return (int)test_random_below(make->seed, (uint32_t)bound);
}

static int pick(maker *make, node_set set) {
    int skipped = set ? below(make, __builtin_popcountll(set)) : 0;
    EACH_NODE(node, set)
    if (skipped-- == 0)
        return node;
    return 0;
}

static void add_node(maker *make, int parent, node_kind kind, int depth) {
    model_chart *chart = make->chart;
    int index = chart->count++;
    chart->nodes[index] = (model_node){.kind = kind, .parent = parent};
    for (int outer = index; outer != 0;) {
        outer = chart->nodes[outer].parent;
        chart->nodes[outer].descendants |= NODE(index);
    }
    if (index != 0)
        *(kind >= NODE_SHALLOW ? &chart->nodes[parent].histories
                               : &chart->nodes[parent].children) |= NODE(index);
    bool nests = kind == NODE_PARALLEL || (kind == NODE_STATE && below(make, 4) >= depth - 1);
    int children = nests ? 2 + below(make, 2) : 0;
    for (int i = 0; i < children && chart->count < MODEL_NODES - 1; i++) {
        int roll = below(make, 10);
        node_kind child = NODE_STATE;
        if (roll < 3 && depth < 3)
            child = NODE_PARALLEL;
        else if (roll > 7 && i > 0 && kind != NODE_PARALLEL)
            child = NODE_FINAL;
        add_node(make, index, depth == 0 && child == NODE_FINAL ? NODE_STATE : child, depth + 1);
    }
    while (index != 0 && chart->nodes[index].children && chart->count < MODEL_NODES &&
           below(make, 3) == 0)
        add_node(make, index, below(make, 2) ? NODE_DEEP : NODE_SHALLOW, depth + 1);
}

static bool in_different_regions(const model_chart *chart, int a, int b) {
    const model_node *nodes = chart->nodes;
    a = nodes[a].kind >= NODE_SHALLOW ? nodes[a].parent : a;
    b = nodes[b].kind >= NODE_SHALLOW ? nodes[b].parent : b;
    if (a == b || (nodes[a].descendants & NODE(b)) || (nodes[b].descendants & NODE(a)))
        return false;
    while (!(nodes[a].descendants & NODE(b)))
        a = nodes[a].parent;
    return nodes[a].kind == NODE_PARALLEL;
}

static node_set make_targets(maker *make, node_set allowed) {
    node_set targets = 0;
    do {
        int target = pick(make, allowed);
        targets |= NODE(target);
        EACH_NODE(other, allowed)
        if (!in_different_regions(make->chart, target, other))
            allowed &= ~NODE(other);
    } while (allowed && below(make, 3) == 0);
    return targets;
}

static model_content make_content(maker *make, int chance) {
    model_content content = {.print = ++make->prints};
    content.raise = below(make, chance) == 0 ? 1 + below(make, MODEL_EVENTS) : 0;
    content.counts = below(make, 5) == 0;
    return content;
}

static model_transition make_transition(maker *make, int source) {
    const model_node *nodes = make->chart->nodes;
    model_transition made = {.source = source, .internal = below(make, 3) == 0};
    made.content = make_content(make, 6);
    int roll = below(make, 30);
    if (roll >= 6)
        made.event = 1 + below(make, MODEL_EVENTS);
    else if (roll > 0)
        made.event = roll == 1 ? MODEL_ANY_EVENT : MODEL_DONE + source;
    made.needs_active = below(make, 6) == 0 ? pick(make, nodes[0].descendants) : 0;
    made.needs_count = made.event == 0 || below(make, 6) == 0 ? 1 + below(make, 3) : 0;
    made.content.counts |= made.event == 0;
    /* Events that raise only later ones seldom go round for ever. */
    if (made.event < 0 || made.content.raise <= made.event)
        made.content.raise = 0;
    int scope = below(make, 3) == 0 && nodes[source].children ? source : nodes[source].parent;
    while (scope != 0 && below(make, 3) == 0)
        scope = nodes[scope].parent;
    if (below(make, 7) != 0)
        made.targets = make_targets(make, nodes[scope].descendants);
    return made;
}

static void fill_node(maker *make, int index) {
    model_node *node = &make->chart->nodes[index];
    const model_node *parent = &make->chart->nodes[node->parent];
    node->initial.source = index;
    if (node->kind >= NODE_SHALLOW) {
        node_set allowed = node->kind == NODE_DEEP ? parent->descendants : parent->children;
        node->initial.targets = make_targets(make, allowed & ~parent->histories);
        node->initial.content = make_content(make, 20);
        return;
    }
    if (node->kind == NODE_STATE && node->children) {
        node->initial.targets = below(make, 2) ? make_targets(make, node->descendants)
                                               : node->children & ~(node->children - 1);
        if (index != 0 && below(make, 3) == 0)
            node->initial.content = make_content(make, 20);
    }
    if (index == 0)
        return;
    if (below(make, 3) == 0)
        node->on_entry = make_content(make, 20);
    if (below(make, 3) == 0)
        node->on_exit = make_content(make, 20);
    node->transition_count = node->kind == NODE_FINAL ? 0 : below(make, MODEL_TRANSITIONS + 1);
    for (int i = 0; i < node->transition_count; i++)
        node->transitions[i] = make_transition(make, index);
}

void model_make(model_chart *chart, uint64_t *seed) {
    maker make = {chart, seed, 0};
    chart->count = 0;
    add_node(&make, 0, NODE_STATE, 0);
    for (int index = 0; index < chart->count; index++)
        fill_node(&make, index);
}

static void write_ids(text_buffer *xml, const char *attribute, node_set set) {
    text_add(xml, " %s='", attribute);
    EACH_NODE(node, set)
    text_add(xml, "s%d ", node);
    text_add(xml, "'");
}

static void write_content(text_buffer *xml, model_content content) {
    if (content.print)
        text_add(xml, "<log expr='%d'/>", content.print);
    if (content.raise)
        text_add(xml, "<raise event='e%d'/>", content.raise);
    if (content.counts)
        text_add(xml, "<assign location='n' expr='(n + 1) %% 3'/>");
}

static void write_transition(text_buffer *xml, const model_transition *transition) {
    text_add(xml, "<transition%s", transition->internal ? " type='internal'" : "");
    if (transition->event >= MODEL_DONE)
        text_add(xml, " event='done.state.s%d'", transition->event - MODEL_DONE);
    else if (transition->event)
        text_add(xml, transition->event > 0 ? " event='e%d'" : " event='*'", transition->event);
    if (transition->needs_active || transition->needs_count) {
        text_add(xml, " cond=\"true");
        if (transition->needs_active)
            text_add(xml, " &amp;&amp; In('s%d')", transition->needs_active);
        if (transition->needs_count)
            text_add(xml, " &amp;&amp; n === %d", transition->needs_count - 1);
        text_add(xml, "\"");
    }
    if (transition->targets)
        write_ids(xml, "target", transition->targets);
    text_add(xml, ">");
    write_content(xml, transition->content);
    text_add(xml, "</transition>\n");
}

static void write_node(const model_chart *chart, int index, text_buffer *xml) {
    static const char *const tags[] = {"state", "parallel", "final", "history", "history"};
    const model_node *node = &chart->nodes[index];
    const model_transition *initial = &node->initial;
    if (index == 0)
        text_add(xml, SCXML_OPEN);
    else
        text_add(xml, "<%s id='s%d'%s", tags[node->kind], index,
                 node->kind == NODE_DEEP ? " type='deep'" : "");
    if (initial->targets && !initial->content.print && initial->targets != NODE(index + 1))
        write_ids(xml, "initial", initial->targets);
    text_add(xml, ">%s\n", index == 0 ? "<datamodel><data id='n' expr='0'/></datamodel>" : "");
    if (initial->content.print) {
        text_add(xml, "%s", node->kind == NODE_STATE ? "<initial>" : "");
        write_transition(xml, initial);
        text_add(xml, "%s", node->kind == NODE_STATE ? "</initial>" : "");
    }
    for (int leaving = 0; leaving < 2; leaving++) {
        model_content content = leaving ? node->on_exit : node->on_entry;
        if (!content.print)
            continue;
        text_add(xml, leaving ? "<onexit>" : "<onentry>");
        write_content(xml, content);
        text_add(xml, leaving ? "</onexit>\n" : "</onentry>\n");
    }
    for (int i = 0; i < node->transition_count; i++)
        write_transition(xml, &node->transitions[i]);
    EACH_NODE(child, node->children | node->histories)
    write_node(chart, child, xml);
    text_add(xml, "</%s>\n", index == 0 ? "scxml" : tags[node->kind]);
}

void model_write(const model_chart *chart, text_buffer *xml) {
    write_node(chart, 0, xml);
}
