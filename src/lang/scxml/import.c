/* A document to a chart: first the states, then the data, and then what refers to them. */
#include "lang/scxml/import.h"

#include "base/file.h"
#include "base/source.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

typedef void element_visitor(stn_import *importer, stn_element *element);

void stn_import_check(stn_import *importer, const stn_element *element, stance_result result) {
    if (!result.ok)
        stn_document_fail(importer->document, element->place, "%s", stance_last_error());
}

stance_state_id stn_import_find_state(stn_import *importer, const stn_element *element,
                                      const char *id) {
    if (importer->document->failed)
        return 0;
    stance_state_id state = stn_names_find(&importer->ids, 0, id, strlen(id));
    if (state)
        return state;
    stn_speller speller = stn_speller_start(id, strlen(id));
    for (uint32_t i = 0; i < importer->ids.capacity; i++)
        if (importer->ids.entries[i].value)
            stn_speller_offer(&speller, importer->ids.entries[i].name);
    stn_set_error("no state has the id \"%s\"", id);
    stn_speller_suggest(&speller);
    stn_document_fail(importer->document, element->place, "%s", stance_last_error());
    return 0;
}

static bool is_state(const stn_element *element) {
    return element->tag >= STN_TAG_STATE && element->tag <= STN_TAG_HISTORY;
}

/* In document order, and not into transitions or handlers. */
static void visit_elements(stn_import *importer, stn_element *element, element_visitor *visit) {
    if (importer->document->failed)
        return;
    visit(importer, element);
    if (is_state(element) || element->tag == STN_TAG_SCXML || element->tag == STN_TAG_DATAMODEL)
        for (stn_element *child = element->first; child; child = child->next)
            visit_elements(importer, child, visit);
}

static const char *read_id(stn_import *importer, const stn_element *element) {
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
    const char *id = read_id(importer, element);
    stance_state_id twin = id ? stn_names_find(&importer->ids, 0, id, strlen(id)) : 0;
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
        !stn_names_add(&importer->ids, document->allocator, 0, id, element->state))
        stn_import_check(importer, element, stn_out_of_memory());
}

static void add_variable(stn_import *importer, stn_element *element) {
    stn_document *document = importer->document;
    if (element->tag != STN_TAG_DATA)
        return;
    bool late = stn_element_choice(document, document->root, "binding", "early", "late") == 2;
    if (late && element->parent->parent->state)
        stn_document_fail(document, element->place,
                          "binding=\"late\" is not supported for <data> inside a state");
    stn_element_require(document, element, "id");
    stance_variable_desc variable = {.name = read_id(importer, element), .place = element->place};
    variable.integer = stn_element_flag(document, element, "stance:integer", false);
    variable.value = stn_import_initial_value(importer, element);
    if (!document->failed)
        stn_import_check(importer, element, stance_chart_add_variable(importer->chart, &variable));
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
    visit_elements(&importer, document->root, add_state);
    if (!stance_chart_state(importer.chart, 0).first_child)
        stn_document_fail(document, document->root->place, "<scxml> has no state");
    visit_elements(&importer, document->root, add_variable);
    visit_elements(&importer, document->root, add_behaviour);
    stn_names_release(&importer.ids, document->allocator);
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
    stance_chart *chart = stance_scxml_import(bytes, size, &options);
    stn_release(&options.chart.allocator, bytes);
    return chart;
}
