/* What the explorer learns by reading the charts: what a game could do to them, what tells one
 * moment from another, and what each state waits for. */
#ifndef STANCE_CLI_SURVEY_H
#define STANCE_CLI_SURVEY_H

#include "play/population.h"

#include <stance/prove.h>

enum { SURVEY_MOST_NUMBERS = 32 };

#define SURVEY_ENDLESS UINT32_MAX

/* What something is compared with, in rising order. */
typedef struct {
    double items[SURVEY_MOST_NUMBERS];
    uint32_t count;
    bool is_cut;   /* there were more */
    bool is_truth; /* it also stands as a condition by itself */
    bool is_free;  /* some comparison reads nothing that the script itself changes */
} number_set;

/* What a value or a way out depends on. */
enum {
    ON_ITSELF = 1, /* its own target and the inputs, as every way out does */
    ON_OTHERS = 2,
    ON_PLACES = 4,  /* where targets are, one from another */
    ON_DRAWS = 8,   /* the random numbers that statements draw, which follow from a situation */
    ON_CHANCE = 16, /* those that conditions get, which follow from the tick */
    ON_GAME = 32
};

enum { SURVEY_COORDINATES = 4 };
extern const char *const survey_coordinates[SURVEY_COORDINATES];

typedef struct {
    bool is_assigned, is_read, holds_target;
    bool is_assigned_by_callback;
    bool is_checked; /* by an invariant */
    unsigned depends;
    number_set compared;
} variable_facts;

/* In ticks. After `horizon`, the time in a state matters only within each `period`. */
typedef struct {
    uint32_t horizon, period;
    uint32_t longest; /* of the times that are known at load */
} clock_facts;

typedef struct {
    clock_facts clock;
    unsigned exit_depends;
    bool meets_chance; /* in anything that it asks or does */
    const char *path;
    bool ends_chart;   /* it is final, at the top level */
    bool is_open_leaf; /* it has no children, and is no end */
    bool is_reached;
} state_facts;

typedef enum { INPUT_EVENT, INPUT_ACTION, INPUT_CONTACT } input_kind;

typedef struct {
    const char *name; /* for a contact, the other's tag, or "" for any */
    input_kind kind;
    bool is_held;         /* an action whose holding or release matters */
    uint32_t value_count; /* of an event */
    number_set compared[STANCE_MAX_VALUES];
} input_facts;

typedef struct {
    stance_chart *chart;
    uint32_t state_count, variable_count, rule_count;
    variable_facts *variables; /* by id */
    state_facts *states;       /* by id */
    uint64_t *firings;         /* by a rule's id - 1 */
    clock_facts any_clock;     /* for every state */
    input_facts *inputs;
    uint32_t input_count, input_capacity;
    number_set coordinates[SURVEY_COORDINATES];
    number_set label_values; /* what any of them is compared with */
    unsigned cue_depends; /* what decides on the cues and the moves of rules that change no state */
    size_t target_count;  /* at the start */
    bool is_scenery;      /* it has nowhere to go, so it cannot be stuck */
    bool moves_itself, turns_itself, has_actions;
    bool tells_others; /* it sends an event to a target */
} chart_facts;

/* Starts as all zero. */
typedef struct {
    chart_facts *charts; /* as the population's blocks */
    uint32_t chart_count;
    double rate;
    stn_names sent, played; /* events and clips, by survey_scope */
    unsigned depends;       /* all that any chart depends on */
    number_set distances;
    bool knows_script; /* all that it assigns, sends and plays */
    bool has_callbacks, has_rigs, gaits_matter, out_of_memory;
    bool poses_matter; /* so do fades, which the key of a situation leaves out */
    bool
        game_places; /* no input moves a target, so the game moves those that the script does not */
    stn_arena arena;
} survey;

bool survey_charts(survey *found, const cli_population *population);
void survey_release(survey *found);
/* NULL for a chart that a script made while it ran. */
chart_facts *survey_of(const survey *found, const stance_chart *chart);

/* ---- Between its parts ---- */

/* From 1. Scope 0 is for the events that are sent to other targets. */
static inline uint32_t survey_scope(const survey *found, const chart_facts *facts) {
    return (uint32_t)(facts - found->charts) + 1;
}

/* Where an expression stands. */
typedef struct {
    survey *found;
    chart_facts *facts;
    clock_facts *clock; /* whose time it reads */
    number_set *values; /* one for each of its event's values; may be NULL */
    bool is_condition;
    bool is_invariant; /* what it compares with gives no inputs */
} survey_site;

#endif
