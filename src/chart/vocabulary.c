#include "chart/vocabulary.h"

#include "chart/looks.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "chart/texts.h"
#include "chart/values.h"

#include <string.h>

typedef struct {
    stn_vocabulary names;
    stance_chart *chart;
    const stn_parse_options *options;
} chart_vocabulary;

static const chart_vocabulary *vocabulary_of(const stn_vocabulary *names) {
    return (const chart_vocabulary *)names;
}

static void *vocabulary_allocate(const stn_vocabulary *names, size_t size) {
    return stn_chart_allocate(vocabulary_of(names)->chart, 1, size);
}

static bool vocabulary_find(const stn_vocabulary *names, const char *name, size_t size,
                            stn_node *meaning) {
    const stance_chart *chart = vocabulary_of(names)->chart;
    const stn_symbol *value =
        stn_chart_find_value(chart, vocabulary_of(names)->options->scope, name, size);
    if (value) {
        *meaning =
            (stn_node){.op = STN_OP_VALUE, .single = true, .id = value->id, .name = value->name};
        return true;
    }
    const stn_symbol *symbol = stn_chart_find_symbol(chart, name, size);
    if (!symbol)
        return false;
    *meaning = (stn_node){.op = (uint8_t)symbol->op, .id = symbol->id, .name = symbol->name};
    if (symbol->op == STN_OP_CALL)
        meaning->id = (uint32_t)(symbol - chart->symbols);
    else if (symbol->op == STN_OP_VARIABLE)
        meaning->single = !chart->variables[symbol->id - 1].integer;
    else
        meaning->number = symbol->number;
    meaning->textual = symbol->text != NULL;
    meaning->text = symbol->op == STN_OP_NUMBER ? symbol->text : symbol->source;
    return true;
}

static void vocabulary_offer(const stn_vocabulary *names, stn_speller *speller, bool called) {
    const stance_chart *chart = vocabulary_of(names)->chart;
    for (uint32_t i = 0; i < chart->symbol_count; i++)
        if ((chart->symbols[i].op == STN_OP_CALL) == called && !chart->symbols[i].source)
            stn_speller_offer(speller, chart->symbols[i].name);
}

static bool vocabulary_find_state(const stn_vocabulary *names, stn_node *node) {
    const chart_vocabulary *self = vocabulary_of(names);
    stn_state *state = NULL;
    stn_chart_resolve_near(self->chart, self->options->scope, node->text, strlen(node->text),
                           &state);
    if (!state)
        return false;
    bool has_namesake =
        state->namesake || stn_names_find(&self->chart->names, STN_SCOPE_BARE, state->name,
                                          strlen(state->name)) != state->id;
    node->id = state->id;
    node->name = has_namesake ? state->path : state->name;
    return true;
}

static uint32_t vocabulary_next_stream(const stn_vocabulary *names) {
    const chart_vocabulary *self = vocabulary_of(names);
    stn_state *scope = self->chart->states[self->options->scope];
    return (uint32_t)scope->path_hash + ++scope->random_serial;
}

static bool vocabulary_note_look(const stn_vocabulary *names, stn_node *node) {
    return stn_chart_note_look(vocabulary_of(names)->chart, node);
}

static stance_result vocabulary_note_text(const stn_vocabulary *names, stn_node *node) {
    int32_t number = 0;
    stance_result result = stn_chart_add_text(vocabulary_of(names)->chart, node->text, &number);
    node->number = number;
    return result;
}

stance_result stn_expression_parse(stance_chart *chart, const char *text,
                                   const stn_parse_options *options,
                                   const stn_expression **expression) {
    stn_parse_options given = options ? *options : (stn_parse_options){0};
    chart_vocabulary self = {{vocabulary_allocate, vocabulary_find, vocabulary_offer,
                              vocabulary_find_state, vocabulary_next_stream, vocabulary_note_look,
                              vocabulary_note_text},
                             chart,
                             &given};
    return stn_parse(&self.names, text, &given, expression);
}
