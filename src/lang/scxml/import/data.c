#include "lang/scxml/import/data.h"

#include "base/text.h"
#include "lang/scxml/attributes.h"
#include "lang/scxml/import/facts.h"
#include "lang/scxml/import/notation.h"

/* Each round may make one more variable dynamic. A longer chain than this makes them all so. */
enum { MOST_ROUNDS = 32 };

stn_datum *stn_import_declare(stn_import *importer, const char *name, stance_place place) {
    stn_model *model = importer->model;
    stn_datum *known = importer->document->failed ? NULL : stn_import_find_datum(importer, name);
    if (known || importer->document->failed)
        return known;
    if (model->datum_count == STANCE_MAX_VARIABLES) {
        stn_document_fail(importer->document, place, "a chart has at most %d variables",
                          STANCE_MAX_VARIABLES);
        return NULL;
    }
    name = stn_import_keep_text(importer, name);
    if (!name ||
        !stn_reserve(&model->allocator, &model->data, &model->datum_capacity,
                     (size_t)model->datum_count + 1, sizeof *model->data) ||
        !stn_names_add(&model->names, &model->allocator, 0, name, model->datum_count + 1)) {
        stn_document_fail(importer->document, place, "out of memory");
        return NULL;
    }
    model->data[model->datum_count] =
        (stn_datum){.name = name, .first = NAN, .dynamic = true, .place = place};
    return &model->data[model->datum_count++];
}

void stn_import_game_variables(stn_import *importer) {
    for (stance_variable_id id = 1; id <= stance_chart_variable_count(importer->chart); id++) {
        stance_symbol_info variable = stance_chart_variable(importer->chart, id);
        stn_datum *datum = stn_import_declare(importer, variable.name, (stance_place){0});
        if (datum)
            *datum = (stn_datum){datum->name,
                                 id,
                                 variable.text ? STN_ES_STRING : STN_ES_NUMBER,
                                 variable.value,
                                 variable.text,
                                 .declared = true,
                                 .integer = variable.integer && !variable.text,
                                 .fixed = true};
    }
}

void stn_import_declare_data(stn_import *importer, stn_element *element) {
    stn_document *document = importer->document;
    if (element->tag != STN_TAG_DATA || !stn_element_require(document, element, "id"))
        return;
    const char *name = stn_import_id(importer, element);
    if (name && (stn_import_find_datum(importer, name) ||
                 stance_chart_find_symbol(importer->chart, name).name))
        stn_document_cannot_run(document, element->place, "\"%s\" is already declared", name);
    stn_datum *datum = name ? stn_import_declare(importer, name, element->place) : NULL;
    if (!datum || datum->declared)
        return;
    datum->declared = true;
    datum->integer = stn_element_flag(document, element, "stance:integer", false);
    datum->shared = stn_element_flag(document, element, "stance:shared", false);
    datum->alias = stn_element_name(document, element, "stance:name");
    datum->fixed = datum->integer || datum->shared;
}

static bool is_number_literal(const stn_es_node *node) {
    return node->kind == STN_ES_LITERAL &&
           (node->value.type == STN_ES_NUMBER || node->value.type == STN_ES_BOOLEAN);
}

/* False unless it is a number or a boolean that can be worked out now. */
static bool constant_number(stn_import *importer, const stn_action *bind, stn_facts facts,
                            double *number) {
    const stn_es_node *value = bind->value;
    bool negates = value->kind == STN_ES_UNARY && value->op == STN_ES_NEGATE;
    if (is_number_literal(negates ? value->first : value)) {
        *number = negates ? -value->first->value.number : value->value.number;
        return true;
    }
    if (!facts.sayable || facts.type == STN_ES_STRING)
        return false;
    const char *text = stn_notation_of_constant(importer, bind->place, value);
    stance_result result =
        text ? stance_chart_evaluate_constant(importer->chart, text, number) : stn_out_of_memory();
    if (result.status == STANCE_OUT_OF_MEMORY)
        stn_import_check(importer, importer->document->root, result);
    return result.ok;
}

/* The chart's notation takes fewer names than ECMAScript does. */
static bool chart_takes_name(const stn_import *importer, const char *name) {
    size_t size = strlen(name);
    static const char *const operators[] = {"and", "or", "not", "mod"};
    for (size_t i = 0; i < STN_COUNT(operators); i++)
        if (stn_text_equal_folded(name, size, operators[i], strlen(operators[i])))
            return false;
    return stn_name_length(name) == size && !stance_chart_find_symbol(importer->chart, name).name;
}

void stn_import_first_value(stn_import *importer, stn_element *element) {
    const stn_action *bind = element->tag == STN_TAG_DATA ? element->action : NULL;
    stn_datum *datum = bind ? &importer->model->data[bind->location->index] : NULL;
    if (!datum || datum->id)
        return;
    stn_facts facts = bind->value ? stn_facts_of(importer, bind->value) : (stn_facts){0};
    bool waits = importer->late && element->parent->parent->state && !datum->fixed;
    bool known = bind->value && !waits && chart_takes_name(importer, datum->name);
    datum->type = facts.type;
    datum->hidden =
        bind->value && (bind->value->kind == STN_ES_JSON || bind->value->kind == STN_ES_ARRAY ||
                        bind->value->kind == STN_ES_RECORD);
    if (facts.type == STN_ES_STRING) {
        known &= bind->value->kind == STN_ES_LITERAL && facts.precision == STN_EXACT;
        datum->first_text = known ? bind->value->value.text : "";
        datum->first = stance_text_id(datum->first_text);
    } else if (known && constant_number(importer, bind, facts, &datum->first)) {
        known =
            datum->fixed || importer->numbers == STN_NUMBERS_FLOAT || stn_fits_float(datum->first);
        datum->inexact = !datum->integer && !stn_is_exact_in_float(datum->first);
    } else {
        known = false;
        datum->first = NAN;
    }
    datum->dynamic = !known;
    if (datum->fixed && !bind->value) {
        datum->type = STN_ES_NUMBER;
        datum->first = 0;
        datum->dynamic = false;
    } else if (datum->fixed && !known) {
        stn_document_fail(importer->document, element->place,
                          "<data> must start as a constant when it is an integer or shared");
    }
}

static bool is_literal_or_negated(const stn_es_node *node) {
    return node->kind == STN_ES_LITERAL ||
           (node->kind == STN_ES_UNARY && node->first->kind == STN_ES_LITERAL);
}

/* True if that changed what is known of the variable. */
static bool follow_store(stn_import *importer, const stn_noted *store) {
    bool is_element = store->node->kind == STN_ES_VARIABLE;
    const stn_es_node *place = is_element ? store->node : store->node->first;
    stn_datum *datum = &importer->model->data[place->index];
    if (datum->dynamic || datum->fixed)
        return false;
    const stn_es_node *value = is_element ? store->action->value : store->node;
    stn_facts facts = {0};
    if (value && (!is_element || store->action->kind == STN_ACTION_ASSIGN))
        facts = stn_facts_of(importer, value);
    facts.type = facts.untyped && datum->type == STN_ES_STRING ? STN_ES_STRING : facts.type;
    bool rounds = facts.type == STN_ES_NUMBER && is_element && value &&
                  stn_chart_can_assign(importer, store->action) && !is_literal_or_negated(value) &&
                  facts.size < 0x1p24;
    datum->dynamic = facts.type != datum->type || (facts.precision == STN_ROUNDED && !rounds);
    bool blurs = facts.precision != STN_EXACT && !datum->inexact;
    datum->inexact |= blurs;
    return datum->dynamic || blurs;
}

static void settle_types(stn_import *importer) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool changed = false;
        for (const stn_noted *store = importer->stores; store; store = store->next)
            changed |= follow_store(importer, store);
        if (!changed)
            return;
    }
    for (uint32_t i = 0; i < importer->model->datum_count; i++)
        importer->model->data[i].dynamic |= !importer->model->data[i].fixed;
}

static void add_variable(stn_import *importer, stn_datum *datum) {
    if (datum->dynamic) {
        datum->cell = importer->model->cell_count++;
        datum->first = datum->first_text ? datum->first : (double)(float)datum->first;
    }
    if (datum->id || datum->hidden || !chart_takes_name(importer, datum->name))
        return;
    stance_variable_desc variable = {datum->alias ? datum->alias : datum->name,
                                     datum->first,
                                     datum->integer,
                                     .place = datum->place,
                                     .text = datum->first_text,
                                     .shared = datum->shared};
    if (!stance_chart_add_variable(importer->chart, &variable).ok)
        stn_document_fail(importer->document, datum->place, "%s", stance_last_error());
    datum->id = stance_chart_variable_count(importer->chart);
}

void stn_import_add_variables(stn_import *importer) {
    if (!importer->document->failed)
        settle_types(importer);
    for (uint32_t i = 0; i < importer->model->datum_count && !importer->document->failed; i++)
        add_variable(importer, &importer->model->data[i]);
}
