/* Finds mistakes in a chart without running it, in time that grows in step with its size.
 *
 * It reports only what it can show. Any event may be sent, and any variable may be set to anything,
 * NaN too. A callback may do whatever the API allows, so what one could prevent is not reported. */
#ifndef STANCE_CHECK_H
#define STANCE_CHECK_H

#include <stance/chart.h>
#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    STANCE_FINDING_UNREACHABLE,    /* nothing leads to the state */
    STANCE_FINDING_DEAD_END,       /* nothing leads out of it, and it is not final */
    STANCE_FINDING_HIDDEN_RULE,    /* an earlier rule always fires instead */
    STANCE_FINDING_NEVER_HOLDS,    /* a condition or trigger that cannot come true */
    STANCE_FINDING_STUCK_LOCK,     /* nothing releases it */
    STANCE_FINDING_ENDLESS_LOOP,   /* changes that go round with no time passing */
    STANCE_FINDING_MISSING_CLIP,   /* the rig lacks it, or a joint or layer */
    STANCE_FINDING_MISSING_MARKER, /* or window: the rig lacks it, or the state's own clips do */
    STANCE_FINDING_SLOW_PATH,      /* only from stance_chart_check_speed */
    /* The rest are warnings. */
    STANCE_FINDING_UNHEARD_EVENT, /* its sender and its listener do not meet */
    STANCE_FINDING_UNKNOWN_TAG,   /* or another's name; or what can never be touched */
    STANCE_FINDING_MISPLACED,     /* a declaration stands under a label */
    STANCE_FINDING_TOO_LATE,      /* a timer, marker or window that no state is there for */
    STANCE_FINDING_RIVAL_CUES     /* a cue that is ended as it starts, or never starts */
} stance_finding_kind;

/* Its texts are good during the callback. */
typedef struct {
    stance_finding_kind kind;
    stance_place place;
    stance_state_id state;     /* 0 for the chart as a whole */
    stance_rule_id rule;       /* or 0 */
    const char *message;       /* what is wrong */
    const char *advice;        /* a way to mend it */
    const stance_chart *chart; /* for a warning */
} stance_finding;

typedef struct {
    void (*on_finding)(const stance_finding *finding, void *data);
    void *data;
    /* States that the game changes to by itself, ending with NULL. Those that were registered under
     * a number count as such already. */
    const char *const *entries;
    /* The game may change to any state, and lock and unlock, so only rules are judged. */
    bool driven;
    /* Promises that callbacks and the game's functions leave states, locks, events and variables
     * alone, so that a chart which has some is checked in full. */
    bool passive_callbacks;
    const stance_rig *rig; /* by default the chart's own; with neither, clips are not checked */
} stance_check_desc;

typedef struct {
    uint32_t findings;
    /* Set when a callback that may change state can run, so that no state counted as unreachable.
     */
    bool met_callback;
} stance_check_summary;

/* Findings are not refusals: it answers STANCE_OK once it has run. `summary` may be NULL. */
STANCE_API stance_result stance_chart_check(const stance_chart *chart,
                                            const stance_check_desc *desc,
                                            stance_check_summary *summary);

/* Lists what makes a crowd of this chart run each target by itself on every tick, where it could
 * pass over them or run many at once. None of it is a mistake. Each finding is a
 * STANCE_FINDING_SLOW_PATH, and `desc` gives only the callback. */
STANCE_API stance_result stance_chart_check_speed(const stance_chart *chart,
                                                  const stance_check_desc *desc);

typedef struct {
    void (*on_warning)(const stance_finding *warning, void *data);
    void *data;
    /* The tags that the game gives, and the events that it sends or listens for. Each ends with
     * NULL. */
    const char *const *tags, *const *events;
} stance_warning_desc;

/* Looks at charts that share a stage for what is probably a mistake, though the game's own code
 * could make it right. */
STANCE_API stance_result stance_charts_find_warnings(const stance_chart *const *charts,
                                                     size_t count, const stance_warning_desc *desc);

/* In lower case without its prefix, such as "dead_end". */
STANCE_API const char *stance_finding_name(stance_finding_kind kind);

#ifdef __cplusplus
}
#endif

#endif
