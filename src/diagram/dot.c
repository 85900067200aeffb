#include "diagram/dot.h"

#include "diagram/outline.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

#define INK "\"#1f2937\""
#define LINE "\"#64748b\""
#define FAINT "\"#a8b3c2\""
#define ANY_INK "\"#b45309\""

/* An arrow to a box is drawn to a node in it and cut at its edge. That looks right only if the node
 * is on the near side, so every arrow is laid out downward, and this tracks what ends up lowest. */
typedef struct {
    uint32_t initial; /* the child at the top */
    uint32_t lowest;  /* the child at the bottom */
    uint32_t rank;    /* rows above it in its parent */
    uint32_t height;  /* in rows */
    bool joined;      /* arrows run between its children */
} standing;

typedef struct {
    outline plan;
    standing *standings;
    FILE *out;
} dot_writer;

static void write_escaped(const char *text, const char *end, FILE *out) {
    for (const char *start = text; text < end;) {
        bool first = text == start;
        uint32_t character = stn_diagram_next_character(&text, end);
        char bytes[4];
        if (character == ' ' && first) /* Graphviz refuses a run of nothing but spaces */
            fputs("&#160;", out);
        else if (character == '\\') /* or it would expand \N and the like */
            fputs("\\\\", out);
        else if (character < 0x80 && strchr("<>&\"[]", (int)character))
            fprintf(out, "&#%u;", (unsigned)character);
        else
            fwrite(bytes, 1, stn_utf8_encode(character, bytes), out);
    }
}

static void write_centred_line(const char *text, const char *end, bool first, FILE *out) {
    fputs(first ? "" : "<br/>", out);
    write_escaped(text, end, out);
}

static void write_note_line(const char *text, const char *end, bool first, FILE *out) {
    fputs(first ? "" : "&#160;&#160;&#160;", out);
    write_escaped(text, end, out);
    fputs("<br align=\"left\"/>", out);
}

static void write_centred(const char *text, FILE *out) {
    stn_diagram_wrap(text, text + strlen(text), write_centred_line, out);
}

static void write_note(const char *text, const char *end, bool *opened, FILE *out) {
    if (text == end)
        return;
    if (!*opened)
        fputs("<tr><td align=\"left\"><font point-size=\"10\" color=\"#475569\">", out);
    *opened = true;
    stn_diagram_wrap(text, end, write_note_line, out);
}

/* The name over its notes. `any` is for the node that stands for any child of the state. */
static void write_label(const dot_writer *dot, uint32_t number, bool any) {
    const diagram *chart = dot->plan.chart;
    const diagram_state *state = any ? NULL : &chart->states[number - 1];
    FILE *out = dot->out;
    fputs("label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td>", out);
    fputs(state ? "<b>" : "<i>", out);
    const char *name = state ? state->name : "any state";
    write_centred(*name ? name : " ", out);
    fputs(state ? "</b></td></tr>" : "</i></td></tr>", out);
    bool opened = false;
    const char *memory = "";
    if (state && state->remember)
        memory =
            state->remember == STANCE_HISTORY_DEEP ? "remembers all inside" : "remembers its child";
    write_note(memory, memory + strlen(memory), &opened, out);
    for (const char *line = state && state->notes ? state->notes : ""; *line;) {
        const char *end = line + strcspn(line, "\n");
        write_note(line, end, &opened, out);
        line = *end ? end + 1 : end;
    }
    for (uint32_t at = dot->plan.states[number].first_note; at; at = dot->plan.next_arrow[at]) {
        const diagram_arrow *arrow = &chart->arrows[at - 1];
        if (arrow->label && (arrow->kind == DIAGRAM_ANY) == any)
            write_note(arrow->label, arrow->label + strlen(arrow->label), &opened, out);
    }
    fputs(opened ? "</font></td></tr></table>>" : "</table>>", out);
}

static bool is_box(const dot_writer *dot, uint32_t number) {
    return dot->plan.states[number].first_child || dot->plan.states[number].has_any;
}

static void write_leaf(const dot_writer *dot, uint32_t number) {
    const diagram_state *state = &dot->plan.chart->states[number - 1];
    fprintf(dot->out, "s%u [id=s%u class=state ", number, number);
    if (state->history) {
        fprintf(dot->out, "shape=circle style=filled width=0.34 fixedsize=true label=\"%s\"];\n",
                state->history == STANCE_HISTORY_DEEP ? "H*" : "H");
        return;
    }
    if (state->final)
        fputs("peripheries=2 ", dot->out);
    if (state->parent && dot->plan.chart->states[state->parent - 1].parallel)
        fputs("style=\"rounded,filled,dashed\" ", dot->out);
    write_label(dot, number, false);
    fputs("];\n", dot->out);
}

static void write_box(const dot_writer *dot, uint32_t number);

static void write_contents(const dot_writer *dot, uint32_t number) {
    const outline_state *state = &dot->plan.states[number];
    FILE *out = dot->out;
    if (state->has_start)
        fprintf(out,
                "start%u [class=start shape=point style=filled width=0.14 color=" INK
                " fillcolor=" INK "];\n",
                number);
    if (state->has_any) {
        fprintf(out,
                "any%u [class=any style=\"rounded,filled,dashed\" height=0.3 color=" ANY_INK
                " fontcolor=" ANY_INK " fillcolor=\"#fffbeb\" ",
                number);
        write_label(dot, number, true);
        fputs("];\n", out);
    }
    if (state->has_stand_in) {
        fprintf(out, "self%u [class=self style=\"rounded,dashed\" height=0.3 label=<<i>", number);
        write_centred(dot->plan.chart->states[number - 1].name, out);
        fputs("&#160;</i>>];\n", out);
    }
    for (uint32_t child = state->first_child; child; child = dot->plan.states[child].next_sibling)
        (is_box(dot, child) ? write_box : write_leaf)(dot, child);
}

static void write_box(const dot_writer *dot, uint32_t number) {
    const diagram_state *states = dot->plan.chart->states;
    const diagram_state *state = &states[number - 1];
    bool region = state->parent && states[state->parent - 1].parallel;
    fprintf(dot->out,
            "subgraph cluster%u {\ngraph [id=s%u class=state style=\"rounded,filled%s\" color=" LINE
            " fillcolor=\"%s\" penwidth=%d margin=14 fontsize=12 ",
            number, number, region ? ",dashed" : "",
            dot->plan.states[number].depth % 2 ? "#f1f5f9" : "#fbfcfe", state->final ? 3 : 1);
    write_label(dot, number, false);
    fputs("];\n", dot->out);
    write_contents(dot, number);
    fputs("}\n", dot->out);
}

static bool leaves_from_mark(const dot_writer *dot, const diagram_arrow *arrow) {
    return arrow->kind == DIAGRAM_ANY ||
           (arrow->kind == DIAGRAM_INITIAL && dot->plan.states[arrow->from].has_start);
}

/* Whether, among the children of `scope`, the arrow leads to one that stands higher. */
static bool points_up(const dot_writer *dot, uint32_t scope, const diagram_arrow *arrow) {
    uint32_t from = stn_outline_branch(&dot->plan, scope, arrow->from);
    uint32_t to = stn_outline_branch(&dot->plan, scope, arrow->to);
    uint32_t initial = dot->standings[scope].initial;
    if (!from || !to || from == to)
        return from && !to;
    if (dot->plan.chart->states[from - 1].history || dot->plan.chart->states[to - 1].history)
        return !dot->plan.chart->states[from - 1].history;
    return to == initial || (from != initial && to < from);
}

static void rank_children(dot_writer *dot, uint32_t scope) {
    enum { PASSES = 8 }; /* one is enough when arrows come in the order of their states */
    const outline *plan = &dot->plan;
    standing *standings = dot->standings;
    standings[scope].initial = standings[scope].lowest = plan->states[scope].first_child;
    for (int pass = 0; pass <= PASSES; pass++) {
        for (uint32_t at = plan->states[scope].first_arrow; at; at = plan->next_arrow[at]) {
            const diagram_arrow *arrow = &plan->chart->arrows[at - 1];
            uint32_t from = stn_outline_branch(plan, scope, arrow->from);
            uint32_t to = stn_outline_branch(plan, scope, arrow->to);
            if (arrow->kind == DIAGRAM_INITIAL && arrow->from == scope && to)
                standings[scope].initial = to;
            if (pass == 0 || !from || !to || from == to)
                continue;
            bool up = points_up(dot, scope, arrow);
            const standing *upper = &standings[up ? to : from];
            uint32_t rank = upper->rank + upper->height;
            if (plan->chart->states[from - 1].history && !plan->states[scope].has_start)
                standings[scope].initial = from;
            standings[scope].joined |=
                !plan->chart->states[from - 1].history && !plan->chart->states[to - 1].history;
            standing *lower = &standings[up ? from : to];
            lower->rank = rank > lower->rank ? rank : lower->rank;
        }
    }
    uint32_t bottom = 1;
    for (uint32_t at = plan->states[scope].first_child; at; at = plan->states[at].next_sibling) {
        if (standings[at].rank + standings[at].height >= bottom) {
            bottom = standings[at].rank + standings[at].height;
            standings[scope].lowest = at;
        }
    }
    standings[scope].height = bottom + plan->states[scope].has_start;
}

/* The node at the bottom or the top of a state. */
static void write_edge_node(const dot_writer *dot, uint32_t state, bool bottom) {
    while (dot->plan.states[state].first_child && (bottom || !dot->plan.states[state].has_start))
        state = bottom ? dot->standings[state].lowest : dot->standings[state].initial;
    const char *kind = "start";
    if (!dot->plan.states[state].has_start)
        kind = is_box(dot, state) ? "any" : "s";
    fprintf(dot->out, "%s%u", kind, state);
}

/* Regions start level with each other, so that an arrow to one's top is above them all. */
static void align_regions(const dot_writer *dot, uint32_t scope) {
    const outline *plan = &dot->plan;
    if (!plan->chart->states[scope - 1].parallel || dot->standings[scope].joined)
        return;
    fputs("{rank=same", dot->out);
    for (uint32_t at = plan->states[scope].first_child; at; at = plan->states[at].next_sibling) {
        if (plan->chart->states[at - 1].history)
            continue;
        fputs("; ", dot->out);
        write_edge_node(dot, at, false);
    }
    fputs("}\n", dot->out);
}

/* Writes the node at one end, and returns the box at whose edge the arrow is cut, or 0. */
static uint32_t write_end(const dot_writer *dot, const diagram_arrow *arrow, bool head,
                          bool upper) {
    uint32_t state = head ? arrow->to : arrow->from;
    if (!head && leaves_from_mark(dot, arrow)) {
        fprintf(dot->out, "%s%u", arrow->kind == DIAGRAM_ANY ? "any" : "start", state);
        return 0;
    }
    if (stn_outline_uses_stand_in(&dot->plan, arrow, head)) {
        fprintf(dot->out, "self%u", state);
        return 0;
    }
    write_edge_node(dot, state, upper);
    return is_box(dot, state) ? state : 0;
}

static void write_arrow(const dot_writer *dot, uint32_t scope, uint32_t number) {
    const diagram_arrow *arrow = &dot->plan.chart->arrows[number - 1];
    FILE *out = dot->out;
    bool up = points_up(dot, scope, arrow);
    uint32_t upper_box = write_end(dot, arrow, up, true);
    fputs(" -> ", out);
    uint32_t lower_box = write_end(dot, arrow, !up, false);
    fprintf(out, " [id=a%u class=arrow%s", number, up ? " dir=back" : "");
    if (upper_box)
        fprintf(out, " ltail=cluster%u", upper_box);
    if (lower_box)
        fprintf(out, " lhead=cluster%u", lower_box);
    if (arrow->disabled)
        fputs(" style=dotted color=" FAINT " fontcolor=" FAINT, out);
    else if (arrow->kind == DIAGRAM_ANY)
        fputs(" color=" ANY_INK " fontcolor=" ANY_INK, out);
    else if (arrow->kind == DIAGRAM_INITIAL)
        fputs(leaves_from_mark(dot, arrow) ? " weight=4 color=" INK : " style=dashed", out);
    if (arrow->label && *arrow->label) {
        fputs(" label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"4\"><tr><td>", out);
        write_centred(arrow->label, out);
        fputs("</td></tr></table>>", out);
    }
    fputs("];\n", out);
}

/* Curving arrows that pass many rows takes Graphviz minutes, so a tangled chart gets straight ones.
 */
static bool is_tangled(const dot_writer *dot) {
    enum { MOST_ROWS_PASSED = 2000 };
    const outline *plan = &dot->plan;
    uint64_t passed = 0;
    for (uint32_t scope = 0; scope <= plan->chart->state_count; scope++) {
        for (uint32_t at = plan->states[scope].first_arrow; at; at = plan->next_arrow[at]) {
            const diagram_arrow *arrow = &plan->chart->arrows[at - 1];
            uint32_t from = dot->standings[stn_outline_branch(plan, scope, arrow->from)].rank;
            uint32_t to = dot->standings[stn_outline_branch(plan, scope, arrow->to)].rank;
            passed += from > to ? from - to : to - from;
        }
    }
    return passed > MOST_ROWS_PASSED;
}

static void write_graph(dot_writer *dot) {
    const outline *plan = &dot->plan;
    FILE *out = dot->out;
    fputs("digraph chart {\n"
          "graph [compound=true newrank=true nodesep=0.3 ranksep=0.3 pad=0.25 labelloc=t"
          " fontname=Helvetica fontsize=16 fontcolor=" INK "];\n"
          "node [shape=box style=\"rounded,filled\" margin=\"0.14,0.06\" height=0.42"
          " fontname=Helvetica fontsize=12 fontcolor=" INK " color=\"#3b6fb6\""
          " fillcolor=\"#e8f1fd\"];\n"
          "edge [arrowsize=0.7 fontname=Helvetica fontsize=10 fontcolor=" INK " color=" LINE "];\n",
          out);
    if (plan->chart->title && *plan->chart->title) {
        fputs("label=<<b>", out);
        write_centred(plan->chart->title, out);
        fputs("</b>>;\n", out);
    }
    write_contents(dot, 0);
    for (uint32_t scope = plan->chart->state_count + 1; scope-- > 0;)
        rank_children(dot, scope);
    for (uint32_t scope = 1; scope <= plan->chart->state_count; scope++)
        align_regions(dot, scope);
    if (is_tangled(dot))
        fputs("graph [splines=line nslimit=2 mclimit=0.1];\n", out);
    for (uint32_t scope = 0; scope <= plan->chart->state_count; scope++)
        for (uint32_t at = plan->states[scope].first_arrow; at; at = plan->next_arrow[at])
            write_arrow(dot, scope, at);
    fputs("}\n", out);
}

bool stn_diagram_write_dot(const diagram *chart, FILE *out) {
    dot_writer dot = {.out = out};
    if (!stn_outline_make(&dot.plan, chart))
        return false;
    dot.standings = stn_allocate(NULL, (size_t)chart->state_count + 1, sizeof *dot.standings);
    if (dot.standings)
        write_graph(&dot);
    bool written = dot.standings && stn_diagram_was_written(out);
    stn_release(NULL, dot.standings);
    stn_outline_release(&dot.plan);
    return written;
}
