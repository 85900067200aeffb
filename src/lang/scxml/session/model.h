/* What a chart keeps of a document, to run the parts that its own expressions cannot say. */
#ifndef STN_LANG_SCXML_SESSION_MODEL_H
#define STN_LANG_SCXML_SESSION_MODEL_H

#include "base/names.h"
#include "lang/scxml/document.h"
#include "lang/scxml/ecma/syntax.h"

#include <stance/binding.h>
#include <stance/inspect.h>

typedef enum {
    STN_SYSTEM_EVENT,
    STN_SYSTEM_SESSION,
    STN_SYSTEM_NAME,
    STN_SYSTEM_PROCESSORS
} stn_system_variable;

/* One that always holds the same simple type is the chart's variable `id`. Any other is `dynamic`:
 * it lives in the machine's memory, and the chart's variable only shows it to the game. */
typedef struct {
    const char *name;
    stance_variable_id id; /* 0 for none */
    stn_es_type type;      /* that it starts with, where that is known */
    double first;          /* what the chart's variable starts as */
    const char *first_text;
    uint32_t cell; /* among the dynamic ones */
    bool dynamic;
    bool declared; /* by <data>, so it exists before it is set */
    bool integer;
    /* The rest is for the import. */
    bool fixed;   /* the game or `stance:integer` chose its type */
    bool inexact; /* it may hold such as 0.1, which a float has only roughly */
    bool shared;
    const char *alias; /* its name in the chart, where that is not its id */
    bool hidden;       /* it starts as an object, which no variable of a chart could show */
    stance_place place;
} stn_datum;

typedef enum {
    STN_ACTION_SCRIPT,  /* `value` */
    STN_ACTION_ASSIGN,  /* `value` to `location` */
    STN_ACTION_BIND,    /* the same for a <data>, but only once */
    STN_ACTION_LOG,     /* `label` and `value` */
    STN_ACTION_IF,      /* `value`, `then` and `otherwise` */
    STN_ACTION_FOREACH, /* the array `value`, the item's `location`, `index` and `then` */
    STN_ACTION_RAISE,   /* `event` */
    STN_ACTION_SEND,    /* `location` is for a new id; its data is `value`, or else the params */
    STN_ACTION_CANCEL,  /* `id` */
    STN_ACTION_FINISH,  /* keeps the data of the `event` that a final state is about to raise */
    STN_ACTION_PARAM,   /* `label` and `value`, in the `then` of a send or a finish */
    STN_ACTION_INVOKE,  /* for drawing: `label`, and a `value` that cannot run */
    STN_ACTION_START    /* forgets the events of an earlier run */
} stn_action_kind;

/* Executable content. An expression that is absent is NULL. */
typedef struct stn_action {
    struct stn_action *next, *then, *otherwise;
    stn_action_kind kind;
    stance_place place;
    const char *label;
    stn_es_node *value, *location, *index, *event, *target, *type, *id, *delay;
    double seconds;
    uint32_t updates;
    bool foreseen; /* the import has warned that it fails */
} stn_action;

typedef struct {
    stance_allocator allocator;
    stn_arena arena;
    const char *file, *name;
    stn_datum *data;
    uint32_t datum_count, datum_capacity, cell_count;
    stn_names names; /* to a place in `data` + 1 */
    stn_names ids;   /* to state numbers */
    bool reads_event, reads_processors, cancels, makes_ids;
    bool handles_errors; /* a transition names an error event */
} stn_model;

/* The data of one of the chart's functions: a condition, or else actions. */
typedef struct {
    const stn_model *model;
    const stn_es_node *condition;
    const stn_action *actions;
    stance_place place;
} stn_program;

/* Whether it has to hear each event. */
static inline bool stn_model_follows_events(const stn_model *model) {
    return model->reads_event || model->cancels;
}

static inline bool stn_model_keeps_memory(const stn_model *model) {
    return model->cell_count > 0 || stn_model_follows_events(model) || model->reads_processors ||
           model->makes_ids;
}

#endif
