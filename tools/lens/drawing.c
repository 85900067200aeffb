/* Turns a chart's description in a trace into a diagram. */
#include "lens.h"

#include "base/compiler.h"
#include "base/text.h"
#include "diagram.h"
#include "trace/format.h"

#include <stdlib.h>
#include <string.h>

/* Each state may have an arrow to where it starts, and those are not counted against the limit. */
enum { ARROW_ROOM = LENS_MOST_DRAWN_ARROWS + LENS_MOST_DRAWN_STATES + 1, LABEL_BYTES = 40 };

typedef struct {
    stn_reader reader;
    diagram_state states[LENS_MOST_DRAWN_STATES];
    diagram_arrow arrows[ARROW_ROOM];
    uint32_t rules[ARROW_ROOM];
    char labels[ARROW_ROOM][LABEL_BYTES + sizeof "…"];
    uint32_t state_count, arrow_count, starts;
    bool too_large;
} sketch;

void lens_note_change(lens_changes *changes, uint64_t from, uint64_t to) {
    for (uint32_t i = 0; i < changes->count; i++)
        if (changes->items[i].from == from && changes->items[i].to == to)
            return;
    if (changes->count == STN_COUNT(changes->items) || from > UINT32_MAX || to > UINT32_MAX)
        return;
    changes->items[changes->count].from = (uint32_t)from;
    changes->items[changes->count++].to = (uint32_t)to;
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

static void skip_text(stn_reader *reader) {
    size_t size;
    stn_read_block(reader, &size);
}

static void skip_numbers(stn_reader *reader) {
    for (uint32_t left = stn_read_count(reader); left > 0; left--)
        stn_read_uint(reader);
}

static void read_states(sketch *chart) {
    stn_reader *reader = &chart->reader;
    uint8_t depths[LENS_MOST_DRAWN_STATES + 1] = {0};
    uint32_t count = stn_read_count(reader);
    reader->failed |= count == 0;
    chart->too_large = count > LENS_MOST_DRAWN_STATES + 1;
    chart->state_count = count - 1;
    for (uint32_t id = 0; id < count && !chart->too_large; id++) {
        diagram_state state = {.name = stn_read_text(reader)};
        state.parent = stn_read_up_to(reader, id ? id - 1 : 0);
        uint64_t flags = stn_read_uint(reader);
        state.parallel = flags & STN_TRACE_PARALLEL;
        state.final = flags & STN_TRACE_FINAL;
        state.remember = (stance_history)stn_read_up_to(reader, STANCE_HISTORY_DEEP);
        state.history = (stance_history)stn_read_up_to(reader, STANCE_HISTORY_DEEP);
        for (uint32_t left = stn_read_count(reader); left > 0; left--) {
            uint32_t start = stn_read_up_to(reader, chart->state_count);
            add_arrow(chart, (diagram_arrow){.kind = DIAGRAM_INITIAL, .from = id, .to = start}, 0);
        }
        stn_read_uint(reader); /* its slot */
        stn_read_uint(reader); /* its line */
        if (id == 0)
            continue;
        depths[id] = (uint8_t)(depths[state.parent] + 1);
        reader->failed |= depths[id] > STANCE_MAX_DEPTH;
        chart->states[id - 1] = state;
    }
}

static void read_rule(sketch *chart, uint32_t id) {
    stn_reader *reader = &chart->reader;
    bool any = stn_read_uint(reader) & STN_TRACE_ANY;
    diagram_arrow arrow = {.kind = any ? DIAGRAM_ANY : DIAGRAM_RULE,
                           .label = stn_read_text(reader)};
    stn_reader sources = *reader;
    skip_numbers(reader);
    for (uint32_t targets = stn_read_count(reader); targets > 0 && !chart->too_large; targets--) {
        arrow.to = stn_read_up_to(reader, chart->state_count);
        stn_reader each = sources;
        for (uint32_t left = stn_read_count(&each); left > 0; left--) {
            arrow.from = stn_read_up_to(&each, chart->state_count);
            reader->failed |= each.failed || !arrow.to || (!any && !arrow.from);
            add_arrow(chart, arrow, id);
        }
    }
    stn_read_uint(reader);   /* its line */
    stn_read_uint(reader);   /* its trigger */
    stn_read_int(reader);    /* its priority */
    stn_read_double(reader); /* its seconds */
    stn_read_uint(reader);   /* its updates */
    for (uint32_t events = stn_read_count(reader); events > 0; events--)
        skip_text(reader);
    for (uint32_t clauses = stn_read_count(reader); clauses > 0; clauses--) {
        skip_text(reader);
        skip_numbers(reader);
    }
}

static void read_sketch(sketch *chart, const lens_changes *changes) {
    stn_reader *reader = &chart->reader;
    skip_text(reader); /* its name */
    skip_text(reader); /* its file */
    skip_text(reader); /* its script */
    read_states(chart);
    if (chart->too_large)
        return;
    for (uint32_t gauges = stn_read_count(reader); gauges > 0; gauges--) {
        skip_text(reader);
        stn_read_uint(reader);
    }
    uint32_t rules = stn_read_count(reader);
    for (uint32_t id = 1; id <= rules && !chart->too_large && !reader->failed; id++)
        read_rule(chart, id);
    for (uint32_t i = 0; i < changes->count && has_room(chart); i++) {
        diagram_arrow arrow = {.from = changes->items[i].from, .to = changes->items[i].to};
        if (arrow.from - 1 < chart->state_count && arrow.to - 1 < chart->state_count)
            add_arrow(chart, arrow, 0);
    }
}

static void write_sketch(FILE *out, const sketch *chart) {
    char *svg = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&svg, &size);
    diagram whole = {.states = chart->states,
                     .arrows = chart->arrows,
                     .state_count = chart->state_count,
                     .arrow_count = chart->arrow_count};
    bool drawn = stream && diagram_write_svg(&whole, stream);
    if (stream && fclose(stream) == 0 && drawn) {
        (void)fputs("arrows", out);
        for (uint32_t i = 0; i < chart->arrow_count; i++) {
            const diagram_arrow *arrow = &chart->arrows[i];
            if (arrow->kind == DIAGRAM_INITIAL)
                (void)fputs(" start", out);
            else
                (void)fprintf(out, " %u,%u,%u", chart->rules[i], arrow->from, arrow->to);
        }
        (void)fprintf(out, "\n%s", svg);
    } else {
        (void)fprintf(out, "The chart is not drawn: %s.", stance_last_error());
    }
    free(svg);
}

void lens_write_drawing(FILE *out, stn_reader description, const lens_changes *changes) {
    sketch *chart = calloc(1, sizeof *chart);
    if (!chart) {
        (void)fputs("The chart is not drawn: out of memory.", out);
        return;
    }
    chart->reader = description;
    read_sketch(chart, changes);
    if (chart->too_large)
        (void)fprintf(out, "A chart with more than %d states or %d arrows is shown as boxes alone.",
                      LENS_MOST_DRAWN_STATES, LENS_MOST_DRAWN_ARROWS);
    else if (chart->reader.failed)
        (void)fputs("The chart is not drawn: its description is damaged.", out);
    else
        write_sketch(out, chart);
    free(chart);
}
