/* One load of a script. The text is first cut into an outline of blocks, labels and clauses. Each
 * top-level block then becomes a chart: its declarations, its states, and last what they do, so
 * that a name may be used above the line that gives it.
 *
 * An error is noted and the load goes on. After a mistake in the grammar the loader is `lost`, and
 * takes and reports nothing more until it has found its feet, at the latest on the next clause. */
#ifndef STN_LANG_BASIC_LOADER_H
#define STN_LANG_BASIC_LOADER_H

#include "base/bytes.h"
#include "chart/chart.h"
#include "lang/basic/rig_files.h"
#include "lang/basic/script.h"
#include "lang/basic/token.h"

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

typedef struct {
    stn_line line;
    int column;
    uint32_t order;
    const char *message;
} stn_script_problem;

/* Scopes in a body's `names`. The markers that the model brought are in the last plus their clip.
 */
enum { STN_BODY_STAND_INS, STN_BODY_BLENDS, STN_BODY_MARKERS, STN_BODY_OWN_MARKERS };

/* What the block being built says about its targets. */
typedef struct {
    stance_rig *rig;
    stn_rig_files files;
    bool has_model, has_root, has_flawed_window;
    bool model_failed; /* so no clip, marker or joint can be checked */
    stance_target_defaults defaults;
    stance_layer_desc layers[STANCE_MAX_LAYERS];
    struct stn_blend_draft *blends;
    size_t blend_count;
    stn_names names;
    uint32_t declared; /* a bit for each declaration that may come only once */
} stn_block_body;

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

    /* See reuse.h. */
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

/* stance_script_load, with a listener. */
stance_script *stn_script_load(const void *text, size_t size, const stance_script_desc *desc,
                               const stn_load_listener *listener);

static inline bool stn_load_is_lenient(const stn_loader *loader) {
    return loader->listener && loader->listener->is_lenient;
}

static inline void stn_load_want(stn_loader *loader, const char *wanted) {
    if (loader->listener && loader->listener->wants && !loader->lost)
        loader->listener->wants(loader, wanted);
}

/* ---- Errors (problems.c) ---- */

/* Each notes an error. The first two take the last error as its message. */
void stn_load_report_at(stn_loader *loader, stn_line line, int column);
void stn_load_report(stn_loader *loader, const stn_token *token);
void stn_load_error(stn_loader *loader, const stn_token *token, const char *format, ...)
    STN_PRINTF(3, 4);
/* The same, and the loader is lost. */
void stn_load_fail(stn_loader *loader, const stn_token *token, const char *format, ...)
    STN_PRINTF(3, 4);
/* Fails at the current token, with the likeliest cause. `wanted` is such as "a label". */
void stn_load_expected(stn_loader *loader, const char *wanted);
/* Reports a refusal by the library, and returns whether there was none. */
bool stn_load_check(stn_loader *loader, stn_line line, int column, stance_result result);
void stn_load_run_out(stn_loader *loader);
/* Counts text that is built more than once, and stops the load past the limit. */
bool stn_load_repeat(stn_loader *loader, stn_line line, int column, size_t bytes);
/* Hands the errors over, and leaves them in the last error. */
void stn_load_publish(stn_loader *loader);

/* ---- Taking tokens (cursor.c) ---- */

void stn_load_open(stn_loader *loader, const stn_clause *clause);
void stn_load_advance(stn_loader *loader, size_t count);
bool stn_load_take(stn_loader *loader, const char *spelling);
bool stn_load_need(stn_loader *loader, const char *spelling);
/* Takes one of up to 32 words and gives its index, or -1. One that is in `*seen` is an error. */
int stn_load_option(stn_loader *loader, const char *const *words, uint32_t *seen);
void stn_load_need_end(stn_loader *loader);
/* If lost, goes on from the next of these words in the clause, if there is one. */
void stn_load_recover(stn_loader *loader, const char *const *words);
stance_place stn_load_place(const stn_loader *loader, const stn_token *token);

/* In the scratch arena. When memory runs out the load stops, and the texts are empty. */
void *stn_load_allocate(stn_loader *loader, size_t count, size_t size);
const char *stn_load_format(stn_loader *loader, const char *format, ...) STN_PRINTF(2, 3);
/* Makes room for one more item in an array in the scratch arena, and gives it, or NULL. */
void *stn_load_append(stn_loader *loader, void *pointer, size_t *count, size_t size);
/* The name or text at `token`, and in `*count` the tokens that it takes up. */
const char *stn_load_spell(stn_loader *loader, const stn_token *token, size_t *count);
/* Takes a name, in quotes or not. */
const char *stn_load_name(stn_loader *loader, const char *wanted);

/* ---- Names (lookup.c). Each gives the spelling that the chart is to get. ---- */

void stn_load_add_spelling(stn_loader *loader, stn_spelling_scope scope, const char *name);
const char *stn_load_spelled_name(stn_loader *loader, stn_spelling_scope scope, const char *wanted);
/* A name, for which a text constant may stand. */
const char *stn_load_name_or_constant(stn_loader *loader, const char *wanted);
const char *stn_load_tag(stn_loader *loader);
const stn_state *stn_load_label(stn_loader *loader);
/* The same as a path from the top. */
const char *stn_load_label_path(stn_loader *loader);
const stn_symbol *stn_load_symbol(const stn_loader *loader, const stn_token *token);
/* Takes the name of a variable. With `coordinates`, x, y, z and yaw will do. */
const char *stn_load_variable(stn_loader *loader, bool coordinates);
/* Gives the chart what a word in an expression stands for, and false if that is nothing. */
bool stn_load_bind_function(stn_loader *loader, const stn_token *token);
bool stn_load_bind_value(stn_loader *loader, const stn_token *token);

/* ---- Expressions (phrase.c) and what is made of them (amounts.c) ---- */

typedef enum {
    STN_PHRASE_WHOLE,
    STN_PHRASE_CONDITION, /* stops before an AND that is followed by a trigger */
    STN_PHRASE_SUM        /* stops before a comparison, AND or OR */
} stn_phrase_extent;

typedef struct {
    const char *text;     /* "0" after an error */
    const stn_node *root; /* NULL after an error */
    const stn_token *start;
    bool has_or; /* outside any brackets */
    bool random;
} stn_phrase;

stn_phrase stn_load_phrase(stn_loader *loader, stn_phrase_extent extent);
/* The text as an expression would have it. */
const char *stn_load_quote(stn_loader *loader, const char *text);
/* Whether an expression, and not an option or the end, starts at the current token. */
bool stn_load_at_value(const stn_loader *loader);

typedef enum { STN_ANY_SIGN, STN_NOT_NEGATIVE, STN_ABOVE_ZERO } stn_sign_rule;

/* A number, or if it is not known at load, an expression. */
typedef struct {
    double number;
    const char *expression;
    bool in_ticks, random;
    const stn_token *start;
} stn_amount;

/* `what` is such as "the speed". */
stn_amount stn_load_amount(stn_loader *loader, const char *what, stn_sign_rule sign);
double stn_load_constant(stn_loader *loader, const char *what, stn_sign_rule sign);
/* Checks a number that was read at `token`. */
double stn_load_whole(stn_loader *loader, const stn_token *token, const char *what, double number,
                      double least);
stn_amount stn_load_time(stn_loader *loader, stn_sign_rule sign);
stn_duration stn_load_fixed_time(stn_loader *loader, const char *keyword, stn_amount time);
/* Takes a time, which may be an expression, and gives it to the statement. */
void stn_load_statement_time(stn_loader *loader, stance_statement *statement, stn_sign_rule sign);
/* A time for a cue, which knows seconds alone. */
stn_amount stn_load_seconds(stn_loader *loader);
double stn_load_fixed_seconds(stn_loader *loader);
void stn_load_point(stn_loader *loader, stn_amount point[3], stn_sign_rule sign);
/* Whether three values with commas between them come next, and not one. */
bool stn_load_at_point(const stn_loader *loader);
/* A part that is not constant is left zero, with its text in `expressions`. */
stance_vec3 stn_load_varying_point(stn_loader *loader, const char *expressions[3]);
/* What follows SPEED, or else AT. */
stn_amount stn_load_speed(stn_loader *loader, bool follows_at);
stance_vec3 stn_load_fixed_point(stn_loader *loader, stn_sign_rule sign);
const char *stn_load_amount_text(stn_loader *loader, stn_amount amount);
void stn_amount_store(stn_amount amount, double *number, const char **expression);
/* A built-in value such as "dt", written so that no variable of that name hides it. */
const char *stn_load_built_in(stn_loader *loader, const char *name);

/* ---- Declarations (declare.c, model.c, mixing.c) ---- */

typedef struct stn_declaration {
    const char *keyword;
    int pass; /* lower ones are read first */
    bool once;
    void (*read)(stn_loader *loader);
} stn_declaration;

/* Ends with a null keyword. */
const stn_declaration *stn_script_declarations(void);
const stn_declaration *stn_find_declaration(const stn_token *first);
void stn_load_declarations(stn_loader *loader, const stn_section *block);

void stn_load_model_line(stn_loader *loader);
void stn_load_clips_line(stn_loader *loader);
void stn_load_bone_line(stn_loader *loader);
void stn_load_clip_line(stn_loader *loader);
void stn_load_marker_line(stn_loader *loader);
void stn_load_blend_line(stn_loader *loader);
void stn_load_layer_line(stn_loader *loader);
void stn_load_root_line(stn_loader *loader);
void stn_load_gaits_line(stn_loader *loader);
/* After the block's files have been named, and after the last thing has been added to its rig. */
void stn_load_open_rig(stn_loader *loader, stn_line line, int column);
void stn_load_settle_rig(stn_loader *loader);
void stn_load_finish_blends(stn_loader *loader);
/* NULL after an error. */
const char *stn_load_clip(stn_loader *loader);
/* The same, in exporters' spellings too. */
const char *stn_load_gait_clip(stn_loader *loader);
const char *stn_load_marker(stn_loader *loader);
/* Seconds, or FRAME and FPS. */
void stn_load_marker_time(stn_loader *loader, stance_marker_desc *marker);
/* NULL when there is none, or no model to look in. */
const char *stn_load_joint(stn_loader *loader);
const char *stn_load_layer(stn_loader *loader);

/* ---- Statements (statements.c, branches.c, playing.c, moving.c, commands.c) ---- */

typedef struct {
    stance_statement *items;
    size_t count;
} stn_draft;

static inline stance_statements stn_draft_statements(stn_draft draft) {
    return (stance_statements){draft.items, draft.count};
}

/* These start after their keyword. */
typedef void stn_statement_reader(stn_loader *loader, stn_draft *draft, const stn_token *keyword);
stn_statement_reader stn_load_if, stn_load_play, stn_load_gait, stn_load_tween, stn_load_move,
    stn_load_turn, stn_load_knockback, stn_load_slide, stn_load_lock, stn_load_place_line,
    stn_load_face, stn_load_remove, stn_load_retag, stn_load_cancel;

/* With a null `keyword` the statement keeps its own place. */
void stn_load_add(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                  stance_statement statement);
void stn_load_add_cue(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                      stance_cue_desc desc);
void stn_load_statement(stn_loader *loader, stn_draft *draft);
/* Statements with colons between them. */
void stn_load_statement_row(stn_loader *loader, stn_draft *draft);
/* A row, or if the line ends here, the lines up to END `keyword`. */
void stn_load_statement_body(stn_loader *loader, stn_draft *draft, const char *keyword);
/* Fails, and returns true, if the clause starts with an END or an ELSE. */
bool stn_load_refuse_stray_end(stn_loader *loader);
/* WHEN, UPDATE, EXIT or ENTER, none of which can be inside a statement. */
bool stn_starts_governing(const stn_token *first);
bool stn_is_assignment(const stn_token *first);
/* Reports, unless the statement at `keyword` will have a state to belong to. */
void stn_load_need_state(stn_loader *loader, const stn_token *keyword);

/* ---- Triggers and rules (triggers.c, rules.c) ---- */

typedef struct {
    stn_trigger kind;
    const stn_token *start;
    const char **events; /* ends with NULL */
    stn_amount time;
    const char *when;
    const char *const *values; /* the names that its events give their values, or NULL */
    bool overall;
} stn_trigger_draft;

bool stn_load_is_trigger(const stn_loader *loader, const stn_token *token);
stn_trigger_draft stn_load_trigger(stn_loader *loader);
/* Makes a random time hold still for each visit of the state. */
stn_amount stn_load_settle_time(stn_loader *loader, stn_amount time);
/* A condition that holds once the state has lasted this time, which is not known at load. With
 * `once`, it holds on one tick alone. */
const char *stn_load_time_condition(stn_loader *loader, stn_amount time, bool once);
/* Both conditions; either may be NULL. */
const char *stn_load_both(stn_loader *loader, const char *first, const char *second);
/* The `from` of a rule in the section being read. */
const char *stn_load_rule_source(stn_loader *loader);
void stn_load_rule(stn_loader *loader, const stn_token *keyword);

/* ---- The whole (outline.c, build.c) ---- */

void stn_load_outline(stn_loader *loader);
void stn_load_block(stn_loader *loader, size_t index, stn_script_block *built);

#endif
