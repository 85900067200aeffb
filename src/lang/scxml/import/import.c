/* A document to a chart: first the states, then the ECMAScript and the data, and then what refers
 * to them. */
#include "lang/scxml/import/import.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"
#include "lang/scxml/attributes.h"
#include "lang/scxml/import/actions.h"
#include "lang/scxml/import/data.h"
#include "lang/scxml/import/names.h"
#include "lang/scxml/import/rules.h"
#include "lang/scxml/session/events.h"
#include "lang/scxml/vocabulary.h"

#include <stdio.h>
#include <string.h>

typedef void element_visitor(stn_import *importer, stn_element *element);

void stn_import_check(stn_import *importer, const stn_element *element, stance_result result) {
    if (!result.ok)
        stn_document_fail(importer->document, element->place, "%s", stance_last_error());
}

void *stn_import_keep(stn_import *importer, const void *bytes, size_t size) {
    stn_model *model = importer->model;
    void *copy = stn_arena_copy(&model->arena, &model->allocator, bytes, size);
    if (!copy)
        stn_document_fail(importer->document, (stance_place){0}, "out of memory");
    return copy;
}

const char *stn_import_keep_text(stn_import *importer, const char *text) {
    return text ? stn_import_keep(importer, text, strlen(text)) : NULL;
}

stance_state_id stn_import_look_up_state(const stn_import *importer, const char *id) {
    stance_state_id state = stn_names_find(&importer->model->ids, 0, id, strlen(id));
    if (state)
        return state;
    stn_speller speller = stn_speller_start(id, strlen(id));
    for (uint32_t i = 0; i < importer->model->ids.capacity; i++)
        if (importer->model->ids.entries[i].value)
            stn_speller_offer(&speller, importer->model->ids.entries[i].name);
    stn_set_error("no state has the id \"%s\"", id);
    stn_speller_suggest(&speller);
    return 0;
}

stance_state_id stn_import_find_state(stn_import *importer, const stn_element *element,
                                      const char *id) {
    stance_state_id state = importer->document->failed ? 0 : stn_import_look_up_state(importer, id);
    if (!state)
        stn_document_fail(importer->document, element->place, "%s", stance_last_error());
    return state;
}

const char *stn_import_value_at(const stn_import *importer, const char *text, size_t *size) {
    size_t start = strlen(STN_SCXML_VALUE_START), end = strlen(STN_SCXML_VALUE_END);
    if (!importer->values || strncmp(text, STN_SCXML_VALUE_START, start) != 0)
        return NULL;
    *size = start + 1 + end;
    for (int i = 0; i < STANCE_MAX_VALUES && importer->values[i]; i++)
        if (text[start] == '0' + i && strncmp(text + start + 1, STN_SCXML_VALUE_END, end) == 0)
            return importer->values[i];
    return NULL;
}

static bool is_state(const stn_element *element) {
    return element->tag >= STN_TAG_STATE && element->tag <= STN_TAG_HISTORY;
}

/* In document order. */
static void visit_elements(stn_import *importer, stn_element *element, element_visitor *visit) {
    if (importer->document->failed)
        return;
    bool is_transition = element->tag == STN_TAG_TRANSITION;
    if (is_transition)
        importer->values = stn_element_list(importer->document, element, "stance:values", false);
    visit(importer, element);
    for (stn_element *child = element->first; child; child = child->next)
        visit_elements(importer, child, visit);
    if (is_transition)
        importer->values = NULL;
}

const char *stn_import_id(stn_import *importer, const stn_element *element) {
    const char **words = stn_element_list(importer->document, element, "id", false);
    if (words && words[1])
        stn_document_fail(importer->document, element->place,
                          "the id \"%s\" has a space in it; use '_' there",
                          stn_element_text(element, "id"));
    return words ? words[0] : NULL;
}

/* A state needs no id. One without is named after its place, as no valid id can be. */
static const char *name_after_place(stn_import *importer, const stn_element *element) {
    char name[64];
    int size = snprintf(name, sizeof name, "%s@%d:%d", stn_tag_name(element->tag),
                        element->place.line, element->place.column);
    return stn_document_copy(importer->document, name, (size_t)size);
}

static bool copy_description(int key, stance_state_desc *state, void *context) {
    (void)key;
    *state = *(const stance_state_desc *)context;
    return true;
}

static stance_state_desc describe_state(stn_import *importer, const stn_element *element,
                                        const char *id) {
    stn_document *document = importer->document;
    stance_state_desc state = {.name = stn_element_name(document, element, "stance:name"),
                               .parent = stn_import_path(importer, element->parent->state),
                               .parallel = element->tag == STN_TAG_PARALLEL,
                               .place = element->place};
    if (!state.name)
        state.name = id ? id : name_after_place(importer, element);
    state.initial = stn_element_flag(document, element, "stance:initial", false);
    state.final =
        stn_element_flag(document, element, "stance:final", element->tag == STN_TAG_FINAL);
    state.remember =
        (stance_history)stn_element_choice(document, element, "stance:remember", "shallow", "deep");
    if (element->tag == STN_TAG_HISTORY)
        state.history = stn_element_choice(document, element, "type", "shallow", "deep") == 2
                            ? STANCE_HISTORY_DEEP
                            : STANCE_HISTORY_SHALLOW;
    return state;
}

/* SCXML has no transitions or histories at the top, so an export wraps such a chart in a state
 * that stands for the chart itself. */
static void check_wrapper(stn_import *importer, const stn_element *element) {
    bool alone = element->parent->tag == STN_TAG_SCXML;
    for (const stn_element *other = element->parent->first; other; other = other->next)
        alone = alone && (other == element || other->tag == STN_TAG_DATAMODEL);
    if (!alone)
        stn_document_fail(importer->document, element->place,
                          "the state with stance:root must be the only one directly in <scxml>");
}

static void add_state(stn_import *importer, stn_element *element) {
    stn_document *document = importer->document;
    if (!is_state(element))
        return;
    if (stn_element_flag(document, element, "stance:root", false)) {
        check_wrapper(importer, element);
        return;
    }
    const char *id = stn_import_keep_text(importer, stn_import_id(importer, element));
    stance_state_id twin = id ? stn_names_find(&importer->model->ids, 0, id, strlen(id)) : 0;
    if (twin)
        stn_document_fail(document, element->place, "the id \"%s\" is already used on line %d", id,
                          stance_chart_state(importer->chart, twin).place.line);
    stance_state_desc state = describe_state(importer, element, id);
    int key = stn_element_integer(document, element, "stance:key");
    if (document->failed)
        return;
    stn_import_check(
        importer, element,
        stn_element_text(element, "stance:key")
            ? stance_chart_register_state(importer->chart, key, copy_description, &state)
            : stance_chart_add_state(importer->chart, &state));
    element->state = stance_chart_state_count(importer->chart);
    if (id && !document->failed &&
        !stn_names_add(&importer->model->ids, document->allocator, 0, id, element->state))
        stn_import_check(importer, element, stn_out_of_memory());
}

static void add_behaviour(stn_import *importer, stn_element *element) {
    if (is_state(element) || element->tag == STN_TAG_SCXML)
        stn_import_behaviour(importer, element);
}

static const char *chart_name(stn_document *document) {
    const char *name = stn_element_name(document, document->root, "stance:name");
    if (!name)
        name = stn_element_text(document->root, "name");
    if (name || !document->file)
        return name;
    const char *stem = document->file;
    for (const char *at = stem; *at; at++)
        if (*at == '/' || *at == '\\')
            stem = at + 1;
    const char *dot = strrchr(stem, '.');
    size_t size = dot && dot > stem ? (size_t)(dot - stem) : strlen(stem);
    return stn_utf8_valid(stem, size) ? stn_document_copy(document, stem, size) : NULL;
}

static void ignore_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

static stance_chart_desc describe_chart(stn_document *document) {
    const stn_element *root = document->root;
    stance_chart_desc chart = document->desc->chart;
    if (!chart.name)
        chart.name = chart_name(document);
    if (!chart.payload_size)
        chart.payload_size = stn_element_count(document, root, "stance:payload-size");
    if (!chart.event_capacity)
        chart.event_capacity = stn_element_count(document, root, "stance:event-capacity");
    if (!chart.stack_depth)
        chart.stack_depth = stn_element_count(document, root, "stance:stack-depth");
    if (!chart.recent_states)
        chart.recent_states = stn_element_count(document, root, "stance:recent-states");
    if (!chart.ignore_case)
        chart.ignore_case = stn_element_flag(document, root, "stance:ignore-case", false);
    chart.file = document->file;
    /* What the chart takes for a caller's mistake is, until the import ends, a bad file. */
    chart.on_fault = ignore_fault;
    return chart;
}

/* It can be done twice. */
static void release_model(void *data) {
    stn_model *model = data;
    stn_names_release(&model->names, &model->allocator);
    stn_names_release(&model->ids, &model->allocator);
    stn_release(&model->allocator, model->data);
    stn_arena_release(&model->arena, &model->allocator);
    *model = (stn_model){.allocator = model->allocator};
}

static bool start_model(stn_import *importer) {
    stn_document *document = importer->document;
    const stn_element *root = document->root;
    stn_model *model = importer->model = stance_chart_allocate(importer->chart, 1, sizeof *model);
    stn_import_check(importer, root,
                     model ? stance_chart_add_cleanup(importer->chart, release_model, model)
                           : stn_out_of_memory());
    if (!model || document->failed)
        return false;
    model->allocator = *document->allocator;
    model->file = stn_import_keep_text(importer, document->file ? document->file : "SCXML");
    model->name = stn_import_keep_text(importer, stn_element_text(root, "name"));
    importer->numbers =
        (stn_numbers)stn_element_choice(document, root, "stance:numbers", "float", "double");
    importer->late = stn_element_choice(document, root, "binding", "early", "late") == 2;
    const char *language = stn_element_text(root, "datamodel");
    importer->foreign =
        language && strcmp(language, "ecmascript") != 0 && strcmp(language, "null") != 0;
    if (importer->foreign)
        stn_document_warn(
            document, root->place,
            "datamodel=\"%s\" is not supported, so its expressions are read as ECMAScript",
            language);
    return !document->failed;
}

static void finish_model(stn_import *importer) {
    const stn_element *root = importer->document->root;
    if (!stn_model_follows_events(importer->model)) {
        if (importer->program_count == 0)
            release_model(importer->model);
        return;
    }
    if (stance_chart_description(importer->chart).payload_size < STN_TICKET_SIZE)
        stn_document_fail(importer->document, root->place,
                          "_event and <cancel> need a payload_size of at least %d",
                          STN_TICKET_SIZE);
    stn_import_check(importer, root,
                     stance_chart_set_event_hook(importer->chart, stn_model_hear, importer->model));
}

static void fill_chart(stn_import *importer) {
    stn_document *document = importer->document;
    visit_elements(importer, document->root, add_state);
    if (!stance_chart_state(importer->chart, 0).first_child)
        stn_document_fail(document, document->root->place, "<scxml> has no state");
    stn_import_game_variables(importer);
    visit_elements(importer, document->root, stn_import_declare_data);
    visit_elements(importer, document->root, stn_import_read_declarations);
    visit_elements(importer, document->root, stn_import_read_action);
    visit_elements(importer, document->root, stn_import_first_value);
    stn_import_add_variables(importer);
    stn_import_check_words(importer);
    visit_elements(importer, document->root, add_behaviour);
    stn_import_add_opening(importer);
    if (!document->failed)
        finish_model(importer);
    stn_names_release(&importer->functions, document->allocator);
    stn_release(document->allocator, (void *)importer->function_nodes);
}

static stance_chart *build_chart(stn_document *document) {
    const stance_scxml_import_desc *desc = document->desc;
    stance_chart_desc chart = describe_chart(document);
    if (document->failed)
        return NULL;
    stn_import importer = {.document = document, .chart = stance_chart_create(&chart)};
    if (!importer.chart) {
        stn_document_fail(document, document->root->place, "%s", stance_last_error());
        return NULL;
    }
    if (desc->prepare)
        stn_import_check(&importer, document->root, desc->prepare(importer.chart, desc->data));
    if (start_model(&importer))
        fill_chart(&importer);
    if (document->failed) {
        stance_chart_destroy(importer.chart);
        return NULL;
    }
    stance_chart_set_fault_handler(importer.chart, desc->chart.on_fault, desc->chart.fault_data);
    stn_clear_error();
    return importer.chart;
}

/* For traces, which show each rule's line. NULL unless the document is UTF-8 or UTF-16. */
static const char *source_text(stn_document *document, const void *bytes, size_t size) {
    if (document->failed)
        return NULL;
    stn_source source;
    stance_result decoded = stn_source_decode(document->allocator, "", bytes, size, &source);
    if (decoded.status == STANCE_OUT_OF_MEMORY)
        stn_document_fail(document, (stance_place){0}, "%s", stance_last_error());
    const char *text = decoded.ok ? stn_document_copy(document, source.text, source.size) : NULL;
    stn_source_release(&source, document->allocator);
    return text;
}

static stance_chart *refuse_null(const stance_scxml_import_desc *desc, const char *what) {
    stn_faults faults = {desc->chart.on_fault, desc->chart.fault_data};
    (void)stn_fault(&faults, STANCE_BAD_ARGUMENT, "the SCXML's %s is null", what);
    return NULL;
}

stance_chart *stance_scxml_import(const void *bytes, size_t size,
                                  const stance_scxml_import_desc *desc) {
    stance_scxml_import_desc options = desc ? *desc : (stance_scxml_import_desc){0};
    if (!bytes)
        return refuse_null(&options, "text");
    stn_document document = {
        .desc = &options, .allocator = &options.chart.allocator, .file = options.chart.file};
    if (size > STANCE_MAX_SCXML_SIZE)
        stn_document_fail(&document, (stance_place){0}, "the document is larger than %d MiB",
                          STANCE_MAX_SCXML_SIZE >> 20);
    else
        stn_document_parse(&document, bytes, size);
    if (!options.chart.source)
        options.chart.source = source_text(&document, bytes, size);
    stance_chart *chart = document.failed ? NULL : build_chart(&document);
    stn_arena_release(&document.arena, document.allocator);
    return chart;
}

stance_chart *stance_scxml_import_file(const char *path, const stance_scxml_import_desc *desc) {
    stance_scxml_import_desc options = desc ? *desc : (stance_scxml_import_desc){0};
    if (!path)
        return refuse_null(&options, "path");
    if (!options.chart.file)
        options.chart.file = path;
    char *bytes = NULL;
    size_t size = 0;
    if (!stn_file_read(&options.chart.allocator, path, STANCE_MAX_SCXML_SIZE, &bytes, &size).ok) {
        if (options.on_problem)
            options.on_problem((stance_place){0}, stance_last_error(), options.data);
        return NULL;
    }
    stn_arena arena = {0};
    if (!options.folder) {
        size_t length = strlen(path);
        while (length > 0 && !strchr(STN_PATH_SEPARATORS, path[length - 1]))
            length--;
        options.folder = stn_arena_copy(&arena, &options.chart.allocator, path, length);
    }
    stance_chart *chart = options.folder ? stance_scxml_import(bytes, size, &options) : NULL;
    stn_arena_release(&arena, &options.chart.allocator);
    stn_release(&options.chart.allocator, bytes);
    return chart;
}
