#include "lens/drawing.h"

#include "base/compiler.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Each state may have an arrow to where it starts, and those are not counted against the limit. */
enum { ARROW_ROOM = LENS_MOST_DRAWN_ARROWS + LENS_MOST_DRAWN_STATES + 1, LABEL_BYTES = 40 };

typedef struct {
    diagram_state states[LENS_MOST_DRAWN_STATES];
    diagram_arrow arrows[ARROW_ROOM];
    uint32_t rules[ARROW_ROOM];
    char labels[ARROW_ROOM][LABEL_BYTES + sizeof "…"];
    uint32_t state_count, arrow_count, starts;
    uint8_t depths[LENS_MOST_DRAWN_STATES + 1]; /* by state */
    bool too_large, damaged;
} sketch;

void stn_lens_note_change(lens_changes *changes, uint64_t from, uint64_t to) {
    for (uint32_t i = 0; i < changes->count; i++)
        if (changes->items[i].from == from && changes->items[i].to == to)
            return;
    if (changes->count == STN_COUNT(changes->items) || from > UINT32_MAX || to > UINT32_MAX)
        return;
    changes->items[changes->count].from = (uint32_t)from;
    changes->items[changes->count++].to = (uint32_t)to;
}

static void parse_changes(const char *text, lens_changes *changes) {
    for (char *end; *text; text = end + (*end == ',')) {
        unsigned long long from = strtoull(text, &end, 10);
        if (*end != '-')
            return;
        stn_lens_note_change(changes, from, strtoull(end + 1, &end, 10));
    }
}

static bool has_room(const sketch *chart) {
    return chart->arrow_count < ARROW_ROOM &&
           chart->arrow_count - chart->starts < LENS_MOST_DRAWN_ARROWS;
}

static void add_arrow(sketch *chart, diagram_arrow arrow, uint32_t rule) {
    chart->too_large |= !has_room(chart);
    if (chart->too_large)
        return;
    if (arrow.label) {
        char *label = chart->labels[chart->arrow_count];
        size_t length = stn_text_copy(label, LABEL_BYTES + 1, arrow.label);
        if (arrow.label[length])
            memcpy(label + length, "…", sizeof "…");
        arrow.label = label;
    }
    chart->starts += arrow.kind == DIAGRAM_INITIAL;
    chart->rules[chart->arrow_count] = rule;
    chart->arrows[chart->arrow_count++] = arrow;
}

static bool take_state(const stance_traced_state *state, void *data) {
    sketch *chart = data;
    chart->too_large |= state->id > LENS_MOST_DRAWN_STATES;
    if (chart->too_large)
        return false;
    chart->depths[state->id] = (uint8_t)(chart->depths[state->parent] + 1);
    chart->damaged |= chart->depths[state->id] > STANCE_MAX_DEPTH;
    chart->states[chart->state_count++] = (diagram_state){
        state->name,    state->parent, state->parallel, state->final, state->remember,
        state->history, NULL};
    return !chart->damaged;
}

static bool take_arrow(const stance_traced_arrow *traced, void *data) {
    sketch *chart = data;
    diagram_arrow arrow = {DIAGRAM_INITIAL, traced->source, .to = traced->target};
    if (!traced->initial) {
        arrow.kind = traced->any ? DIAGRAM_ANY : DIAGRAM_RULE;
        arrow.label = traced->label;
    }
    add_arrow(chart, arrow, traced->rule);
    return !chart->too_large;
}

static void read_sketch(sketch *chart, const stance_trace_record *record,
                        const lens_changes *changes) {
    stance_trace_chart_visitor visitor = {take_state, take_arrow, chart};
    if (!stance_trace_read_chart(record, &visitor).ok)
        chart->damaged = true;
    for (uint32_t i = 0; i < changes->count && has_room(chart); i++) {
        diagram_arrow arrow = {.from = changes->items[i].from, .to = changes->items[i].to};
        if (arrow.from - 1 < chart->state_count && arrow.to - 1 < chart->state_count)
            add_arrow(chart, arrow, 0);
    }
}

static void write_sketch(FILE *out, const sketch *chart, lens_diagram_fn *write) {
    char *picture = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&picture, &size);
    diagram whole = {.states = chart->states,
                     .arrows = chart->arrows,
                     .state_count = chart->state_count,
                     .arrow_count = chart->arrow_count};
    bool drawn = stream && write(&whole, stream);
    if (stream && fclose(stream) == 0 && drawn) {
        (void)fputs("arrows", out);
        for (uint32_t i = 0; i < chart->arrow_count; i++) {
            const diagram_arrow *arrow = &chart->arrows[i];
            if (arrow->kind == DIAGRAM_INITIAL)
                (void)fputs(" start", out);
            else
                (void)fprintf(out, " %u,%u,%u", chart->rules[i], arrow->from, arrow->to);
        }
        (void)fprintf(out, "\n%s", picture);
    } else {
        (void)fprintf(out, "The chart is not drawn: %s.", stance_last_error());
    }
    free(picture);
}

void stn_lens_write_drawing(FILE *out, const stance_trace_record *record,
                            const lens_changes *changes, lens_diagram_fn *write) {
    sketch *chart = calloc(1, sizeof *chart);
    if (!chart) {
        (void)fputs("The chart is not drawn: out of memory.", out);
        return;
    }
    read_sketch(chart, record, changes);
    if (chart->too_large)
        (void)fprintf(out, "A chart with more than %d states or %d arrows is shown as boxes alone.",
                      LENS_MOST_DRAWN_STATES, LENS_MOST_DRAWN_ARROWS);
    else if (chart->damaged)
        (void)fputs("The chart is not drawn: its description is damaged.", out);
    else
        write_sketch(out, chart, write);
    free(chart);
}

char *stn_lens_draw(const void *bytes, size_t size, const char *seen, lens_diagram_fn *write) {
    stance_trace_record record = stance_trace_read_record(bytes, size);
    lens_changes changes = {0};
    parse_changes(seen, &changes);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    stn_lens_write_drawing(out, &record, &changes, write);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}
