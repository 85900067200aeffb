/* The outline of a script: its blocks and labels, and the clauses under each. */
#ifndef STN_LANG_BASIC_TEXT_CLAUSES_H
#define STN_LANG_BASIC_TEXT_CLAUSES_H

#include "base/source.h"
#include "chart/chart.h"

/* A declaration, a rule or a statement, with those that it governs on the same line. */
typedef struct stn_clause {
    struct stn_clause *next;
    stn_line line;
    uint32_t start, end; /* bytes in the line */
    int column;
    const struct stn_declaration *declaration; /* NULL if it is none */
    struct stn_clause *next_declaration;
    bool is_under_label;
    bool lacks_keyword; /* it is one name of a VAR or CONST line */
} stn_clause;

typedef struct {
    stn_clause *first, *last;
} stn_clauses;

/* A block, whose children are its labels, or a label, whose children are its blocks. */
typedef struct stn_section {
    struct stn_section *parent, *first_child, *last_child, *next;
    bool is_label, final;
    stance_history remember;
    const char *name;
    const char *const *values; /* the names in a label's brackets, ended by NULL; or NULL */
    stn_line line;
    int column;
    stn_clauses clauses;      /* for a block, those before its first label */
    stn_clauses declarations; /* for a top-level block, all that are in it */
    const stn_state *state;   /* for a block, the one that its labels are in */
    /* The rest are for a top-level block. */
    bool abstract;
    const char *base_name; /* after EXTENDS */
    int base_column;
    const struct stn_section *base;
    uint32_t number; /* among all the blocks, from 1 */
} stn_section;

#endif
