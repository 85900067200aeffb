/* One load of a script. The text is first cut into an outline of blocks, labels and clauses. Each
 * top-level block then becomes a chart: its declarations, its states, and last what they do, so
 * that a name may be used above the line that gives it.
 *
 * An error is noted and the load goes on. After a mistake in the grammar the loader is `lost`, and
 * takes and reports nothing more until it has found its feet, at the latest on the next clause. */
#ifndef STN_LANG_BASIC_TEXT_LOADER_H
#define STN_LANG_BASIC_TEXT_LOADER_H

#include "base/bytes.h"
#include "chart/chart.h"
#include "lang/basic/text/body.h"
#include "lang/basic/text/clauses.h"
#include "lang/basic/text/loaded.h"
#include "lang/basic/text/token.h"

typedef struct {
    stn_line line;
    int column;
    uint32_t order;
    const char *message;
} stn_script_problem;

/* Scopes in the loader's `names`. In the first two a value is an index + 1, and in the rest it
 * stands for the spelling that other mentions of the name are matched to. */
typedef enum {
    STN_SPELLING_BLOCKS,
    STN_SPELLING_FUNCTIONS,
    STN_SPELLING_EVENTS,
    STN_SPELLING_ACTIONS,
    STN_SPELLING_TAGS,
    STN_SPELLING_HITBOXES,
    STN_SPELLING_HURTBOXES,
    STN_SPELLING_LOCKS
} stn_spelling_scope;

enum { STN_MOST_EXPECTED = 64 };

typedef struct stn_loader stn_loader;

/* Follows a load, for an editor. All but `ends_load` may be NULL. */
typedef struct {
    /* What the current token could be: a keyword, or words such as "a label". */
    void (*wants)(stn_loader *loader, const char *wanted);
    void (*took_name)(stn_loader *loader, const stn_token *token, const char *wanted,
                      const char *name);
    void (*ends_block)(stn_loader *loader);
    void (*ends_load)(stn_loader *loader);
    void *data;
    /* To learn names, and not to judge: ABSTRACT blocks are built too, and fewer errors stop it. */
    bool is_lenient;
} stn_load_listener;

struct stn_loader {
    const stance_script_desc *desc;
    const stn_load_listener *listener; /* or NULL */
    const stance_allocator *allocator;
    stance_script *script;
    stn_source source;
    stn_arena arena;   /* for the whole load */
    stn_arena scratch; /* for one top-level block */

    stn_script_problem *problems;
    uint32_t problem_count, problem_capacity;
    uint32_t slips;        /* every error met, repeats included; what holds one is not built */
    uint32_t slips_before; /* the same when the statement or rule being read began */
    bool stopped, out_of_memory;

    stn_clauses shared;   /* the declarations outside any block */
    stn_section **blocks; /* the top-level ones that become charts */
    uint32_t block_count, block_capacity;
    stn_names names;
    const char **spellings; /* by a name's value - 1 */
    uint32_t spelling_count, spelling_capacity;
    size_t repeated_bytes;

    /* INCLUDE, EXTENDS and SUB all work on the outline's clauses, before those are read. */
    const stn_include *open_includes[STANCE_MAX_SCRIPT_REUSE];
    uint32_t include_depth;
    size_t included_bytes;
    stn_section **all_blocks; /* abstract ones too */
    uint32_t all_block_count, all_block_capacity;
    struct stn_sub **subs;
    uint32_t sub_count, sub_capacity;
    stn_names reused;              /* of those blocks and SUBs; a value is an index + 1 */
    struct stn_sub_call *sub_call; /* the innermost that is being read */

    struct stn_spawn_mention *spawns; /* latest first; see spawning.h */

    stance_chart *chart;
    stn_script_block *block;
    size_t block_index;
    stn_block_body body;
    stance_rig_cache *rigs;
    const stn_section *section;
    stance_moment moment;
    bool in_rule;
    bool chained;             /* a THEN came before the statement being read */
    int nesting, open_blocks; /* of IFs, and of anything that waits for its END */

    const stn_clause *clause;
    stn_line line;
    stn_tokens tokens;
    stn_token *token;
    bool lost;
    const char *expected[STN_MOST_EXPECTED]; /* the words tried in vain at this token */
    size_t expected_count;
    stn_writer phrase;
};

static inline bool stn_load_is_lenient(const stn_loader *loader) {
    return loader->listener && loader->listener->is_lenient;
}

static inline void stn_load_want(stn_loader *loader, const char *wanted) {
    if (loader->listener && loader->listener->wants && !loader->lost)
        loader->listener->wants(loader, wanted);
}

#endif
