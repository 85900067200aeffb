#include "explain/ask.h"

#include "base/number.h"
#include "base/text.h"
#include "chart/expression/print.h"
#include "chart/expression/words.h"
#include "chart/symbols.h"
#include "machine/evaluate.h"

#include <string.h>

double stn_ask_node(stance_machine *machine, stance_state_id state, const stn_node *node) {
    stn_expression part = {.root = node, .text = "", .quiet = true};
    stn_frame spare;
    stn_frame *frame = stn_frame_join(machine, &spare);
    double value = stn_evaluate(frame, frame->store->chart->states[state], &part, node, false);
    stn_frame_leave(frame, &spare);
    return value;
}

/* The expression whose value the gauge shows. `room` holds one that no condition has. */
static const stn_node *node_of_gauge(stn_gauge_kind kind, const stn_node *node, stn_node *room) {
    static const stn_op ops[] = {[STN_GAUGE_VARIABLE] = STN_OP_VARIABLE,
                                 [STN_GAUGE_TIME] = STN_OP_TIME,
                                 [STN_GAUGE_TICKS] = STN_OP_TICKS};
    if (kind == STN_GAUGE_ASKED)
        return node;
    *room = (stn_node){.op = (uint8_t)ops[kind], .id = node->id};
    return room;
}

double stn_ask_gauge(stance_machine *machine, stance_state_id state, stn_gauge_kind kind,
                     const stn_node *node) {
    stn_node room;
    return stn_ask_node(machine, state, node_of_gauge(kind, node, &room));
}

void stn_write_gauge_label(stn_writer *out, const stance_chart *chart, stn_gauge_kind kind,
                           const stn_node *node) {
    stn_node room;
    const stn_node *shown = node_of_gauge(kind, node, &room);
    if (kind == STN_GAUGE_VARIABLE) {
        room.name = chart->variables[node->id - 1].name;
    } else if (kind != STN_GAUGE_ASKED) {
        const char *word = stn_word_of(shown)->name;
        room.name = stn_chart_find_symbol(chart, word, strlen(word)) ? word : NULL;
    }
    stn_write_node(out, shown);
}

static bool stands_for_target(const stance_chart *chart, stn_gauge_kind kind,
                              const stn_node *node) {
    if (kind == STN_GAUGE_VARIABLE)
        return chart->variables[node->id - 1].holds_target || chart->variables[node->id - 1].link;
    return kind == STN_GAUGE_ASKED &&
           (node->op == STN_OP_NEAREST || node->op == STN_OP_OTHER || node->op == STN_OP_SELF);
}

const char *stn_gauge_words(const stance_machine *machine, stn_gauge_kind kind,
                            const stn_node *node, double value, stn_shown_value *room) {
    const stn_store *store = stn_machine_store(machine);
    const stance_chart *chart = store->chart;
    if (store->host && stands_for_target(chart, kind, node) && value > 0 && value <= INT32_MAX)
        return store->host->show_target(store->host_data, (int32_t)value, room);
    bool textual = kind == STN_GAUGE_VARIABLE ? chart->variables[node->id - 1].textual
                                              : kind == STN_GAUGE_ASKED && node->textual;
    const char *text = textual ? stance_machine_text(machine, value) : NULL;
    if (!text)
        return NULL;
    room->text[0] = '"';
    size_t length = 1 + stn_text_copy(room->text + 1, sizeof room->text - 2, text);
    memcpy(room->text + length, "\"", 2);
    return room->text;
}

const char *stn_show_gauge(const stance_machine *machine, stn_gauge_kind kind, const stn_node *node,
                           double value, stn_shown_value *room) {
    const char *words = stn_gauge_words(machine, kind, node, value, room);
    if (words)
        return words;
    bool whole = value > -0x1p31 && value < 0x1p31 && value == (int32_t)value;
    stn_digits digits = whole ? stn_number_text(value) : stn_float_text((float)value);
    stn_text_copy(room->text, sizeof room->text, digits.text);
    return room->text;
}
