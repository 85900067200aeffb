/* What the steps of an import share. After a failure, every step does nothing. */
#ifndef STN_LANG_SCXML_IMPORT_IMPORT_H
#define STN_LANG_SCXML_IMPORT_IMPORT_H

#include "lang/scxml/session/model.h"

/* What `stance:numbers` asks for. */
typedef enum {
    STN_NUMBERS_UNSAID, /* ECMAScript's answers, but a warning where <assign> rounds to a float */
    STN_NUMBERS_FLOAT,  /* the chart's own arithmetic */
    STN_NUMBERS_DOUBLE  /* ECMAScript's answers */
} stn_numbers;

/* A node that is to be looked at again once all the names are known. */
typedef struct stn_noted {
    struct stn_noted *next;
    stn_es_node *node;
    const stn_action *action; /* that it is in */
} stn_noted;

typedef struct {
    stn_document *document;
    stance_chart *chart;
    stn_model *model;
    stn_numbers numbers;
    bool late;           /* binding */
    bool foreign;        /* the data model is not ECMAScript */
    stn_names functions; /* to a place in `function_nodes` + 1 */
    stn_es_node **function_nodes;
    uint32_t function_count, function_capacity;
    stn_noted *stores; /* each assignment in a script, and the location of each <assign> */
    stn_noted *words;
    uint32_t program_count;
    const char *const *values; /* the `stance:values` of the transition at hand, or NULL */
} stn_import;

/* Turns a refusal by the chart into the document's failure. */
void stn_import_check(stn_import *importer, const stn_element *element, stance_result result);

/* Copies that last as long as the model. NULL stays that, and is also for no memory. */
void *stn_import_keep(stn_import *importer, const void *bytes, size_t size);
const char *stn_import_keep_text(stn_import *importer, const char *text);

/* NULL when it has none. */
const char *stn_import_id(stn_import *importer, const stn_element *element);
/* 0 when no state has this id, with a close spelling in the last error. */
stance_state_id stn_import_look_up_state(const stn_import *importer, const char *id);
/* The same, but it fails the document. */
stance_state_id stn_import_find_state(stn_import *importer, const stn_element *element,
                                      const char *id);

/* The path from the top, which no other state's name can shadow. NULL for the root. */
static inline const char *stn_import_path(const stn_import *importer, stance_state_id state) {
    return state ? stance_chart_state(importer->chart, state).full_path : NULL;
}

/* The name of the event's value that `text` starts with, and the size of that start; or NULL. */
const char *stn_import_value_at(const stn_import *importer, const char *text, size_t *size);

/* NULL when there is none. It moves as others are added. */
static inline stn_datum *stn_import_find_datum(const stn_import *importer, const char *name) {
    bool folds = stance_chart_description(importer->chart).ignore_case;
    uint32_t number = (folds ? stn_names_find_folded : stn_names_find)(&importer->model->names, 0,
                                                                       name, strlen(name));
    return number ? &importer->model->data[number - 1] : NULL;
}

static inline bool stn_element_is_branch(const stn_element *element) {
    return element->tag == STN_TAG_ELSEIF || element->tag == STN_TAG_ELSE;
}

#endif
