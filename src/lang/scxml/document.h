/* An SCXML document as a tree that holds only the elements and attributes that are known, each
 * where it is allowed. A failure sticks, so values are read freely and checked once before they are
 * used. */
#ifndef STN_LANG_SCXML_DOCUMENT_H
#define STN_LANG_SCXML_DOCUMENT_H

#include "base/compiler.h"
#include "base/error.h"
#include "base/memory.h"

#include <stance/scxml.h>

#define STN_SCXML_NAMESPACE "http://www.w3.org/2005/07/scxml"
#define STN_SCXML_OWN_NAMESPACE "urn:stance:scxml:1"
#define STN_SCXML_PROCESSOR "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"
/* An export writes an event's value as these two with its index between them, which any engine can
 * evaluate. In a transition that has `stance:values`, an import takes that for the value again. */
#define STN_SCXML_VALUE_START "((_event.data || [])["
#define STN_SCXML_VALUE_END "] || 0)"
/* The chart's words that ECMAScript sees as booleans. */
#define STN_SCXML_TRUTH_WORDS "after coming during exists false going held in touching true"
#define STN_SCXML_SPACES " \t\r\n"

typedef enum {
    STN_TAG_SCXML,
    STN_TAG_STATE,
    STN_TAG_PARALLEL,
    STN_TAG_FINAL,
    STN_TAG_HISTORY,
    STN_TAG_INITIAL,
    STN_TAG_TRANSITION,
    STN_TAG_ONENTRY,
    STN_TAG_ONUPDATE,
    STN_TAG_ONEXIT,
    STN_TAG_DATAMODEL,
    STN_TAG_DATA,
    STN_TAG_GUARD,
    STN_TAG_INVOKE,
    STN_TAG_DONEDATA,
    STN_TAG_PARAM,
    STN_TAG_CONTENT,
    STN_TAG_ELSEIF,
    STN_TAG_ELSE,
    /* Statements. */
    STN_TAG_IF,
    STN_TAG_RAISE,
    STN_TAG_SEND,
    STN_TAG_LOG,
    STN_TAG_ASSIGN,
    STN_TAG_SCRIPT,
    STN_TAG_CANCEL,
    STN_TAG_FOREACH,
    STN_TAG_SET,   /* an <assign> that other engines could not evaluate */
    STN_TAG_PRINT, /* and such a <log> */
    STN_TAG_EVALUATE,
    /* Statements that only a chart can run. */
    STN_TAG_TELL,
    STN_TAG_CHANGE,
    STN_TAG_PUSH,
    STN_TAG_POP,
    STN_TAG_STOP,
    STN_TAG_QUEUE,
    STN_TAG_LOCK,
    STN_TAG_UNLOCK,
    STN_TAG_COUNT
} stn_tag;

typedef struct stn_attribute {
    struct stn_attribute *next;
    const char *name; /* ours start with "stance:", whatever prefix the document gave them */
    const char *value;
} stn_attribute;

typedef struct stn_element {
    struct stn_element *parent, *first, *last, *next;
    stn_attribute *attributes;
    const char *text; /* inside it, or NULL */
    bool holds_xml;   /* as its value; that is not kept */
    stance_place place;
    stn_tag tag;
    stance_state_id state;     /* once it has been added to the chart */
    struct stn_action *action; /* of one that has ECMAScript or is executable, once that is read */
    bool has_done_data;        /* one of its final states has */
} stn_element;

typedef struct {
    const stance_scxml_import_desc *desc;
    const stance_allocator *allocator;
    const char *file; /* or NULL */
    stn_arena arena;
    stn_element *root;
    bool failed;
} stn_document;

/* Fills in `root`, or fails the document. */
void stn_document_parse(stn_document *document, const void *bytes, size_t size);

/* Only the first failure is reported. An argument may be the last error. */
void stn_document_fail(stn_document *document, stance_place place, const char *format, ...)
    STN_PRINTF(3, 4);
void stn_document_warn(stn_document *document, stance_place place, const char *format, ...)
    STN_PRINTF(3, 4);
/* For what may be valid but cannot run: a failure, or in a partial import a warning. */
void stn_document_cannot_run(stn_document *document, stance_place place, const char *format, ...)
    STN_PRINTF(3, 4);
/* These last as long as the document. They fail it and give NULL when out of memory. */
void *stn_document_allocate(stn_document *document, size_t count, size_t size);
char *stn_document_copy(stn_document *document, const void *text, size_t size);

/* ---- The vocabulary ---- */

/* ---- Attributes. One that is absent gives NULL, zero or the default. ---- */

#endif
