/* ECMAScript as a tree. The parser makes the first kinds of node, and the import then replaces each
 * name and call by what it means in the document. */
#ifndef STN_LANG_SCXML_ECMA_SYNTAX_H
#define STN_LANG_SCXML_ECMA_SYNTAX_H

#include "lang/scxml/ecma/operators.h"

enum { STN_ES_MAX_HEIGHT = 1000 /* of a tree, and so the most operators in a row */ };

typedef enum {
    STN_ES_LITERAL, /* `value` */
    STN_ES_JSON,    /* `name` is its text */
    STN_ES_NAME,    /* `name`; one that stays so is not declared */
    STN_ES_ARRAY,
    STN_ES_RECORD,      /* each operand has its `key` */
    STN_ES_MEMBER,      /* the owner and the key */
    STN_ES_CALL,        /* what is called, and the arguments */
    STN_ES_UNARY,       /* `op` */
    STN_ES_BINARY,      /* `op` */
    STN_ES_CHOICE,      /* `?:`, and `if`, which may lack its third */
    STN_ES_ASSIGNMENT,  /* the place and the value; `op` for such as `+=` */
    STN_ES_STEP,        /* `++` or `--` of a place, as `op`; `postfix` */
    STN_ES_SEQUENCE,    /* a comma, and a block */
    STN_ES_DECLARATION, /* a name, and perhaps its value */
    STN_ES_LOOP,        /* the test, the step and the body */
    STN_ES_BREAK,
    STN_ES_CONTINUE,
    STN_ES_RETURN,
    STN_ES_FUNCTION,    /* `name`; the body and then the parameters; `index` counts its locals */
    STN_ES_INVALID,     /* no ECMAScript, so it throws; `name` says why */
    STN_ES_UNSUPPORTED, /* `name` says what */

    STN_ES_LOCAL,    /* `index` in its function */
    STN_ES_VARIABLE, /* `index` in the data model */
    STN_ES_SYSTEM,   /* `index` is a stn_system_variable */
    STN_ES_WORD,     /* the chart works it out, and passes it as argument `index` */
    STN_ES_RANDOM,
    STN_ES_IN_STATE,  /* the id */
    STN_ES_BUILTIN,   /* `meaning` is a stn_es_builtin; a method's first operand is its owner */
    STN_ES_GAME_CALL, /* `meaning` is a stance_symbol_info */
    STN_ES_OWN_CALL   /* `meaning` is the STN_ES_FUNCTION */
} stn_es_kind;

typedef struct stn_es_node {
    stn_es_kind kind;
    stn_es_operator op;
    bool bracketed, postfix;
    bool unusual;  /* a chart would misread how it is spelled */
    bool borrowed; /* `and` or `or` of the chart's notation, which give a boolean */
    bool untyped;  /* a word that is an event's value */
    uint16_t height;
    uint32_t index;
    stn_es_value value;
    const char *name, *key;
    const char *start, *end; /* in the source, brackets included */
    const void *meaning;
    struct stn_es_node *first, *next;
} stn_es_node;

typedef struct {
    stn_es_node *root;    /* NULL when out of memory */
    const char *borrowed; /* what it has that only the chart's notation allows, or NULL */
    bool unusual;         /* a chart would misread some part of it */
} stn_es_parsed;

/* Whether it can name a variable. */
bool stn_es_is_identifier(const char *name);

static inline uint32_t stn_es_operand_count(const stn_es_node *node) {
    uint32_t count = 0;
    for (const stn_es_node *operand = node->first; operand; operand = operand->next)
        count++;
    return count;
}

#endif
