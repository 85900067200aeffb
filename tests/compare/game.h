/* One random game, which is the same for a seed in every version of Stance. These files use only
 * what the first release has, so that they build against any. A game keeps clear of the corrections
 * in docs/upgrading.md, and each place where it does so says "Corrected". */
#ifndef TEST_COMPARE_GAME_H
#define TEST_COMPARE_GAME_H

#include <stance/basic.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ONE_OF(game, ...)                                                                          \
    ((const char *const[]){__VA_ARGS__})[roll(game, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* A game uses about half of these, so that plain charts reach the fast paths too. */
typedef enum {
    USES_NESTING,
    USES_GATES,
    USES_EVENTS,
    USES_UPDATES,
    USES_RANDOM,
    USES_CALLBACKS,
    USES_CLIPS,
    USES_GAITS,
    USES_BLEND_SPACES,
    USES_ROOT_MOTION,
    USES_TWEENS,
    USES_MOTIONS,
    USES_SHAPES,
    USES_INPUT,
    USES_PAUSES,
    USES_SPAWNS,
    USES_ROLLBACK,
    USES_RELEASES, /* of input */
    USES_TIME_SCALES,
    USES_FROZEN_TIME, /* a time scale of zero */
    USES_REPEATS,     /* and delays, of tweens of a position or a heading */
    USES_FRACTIONS,   /* it draws between ticks */
    USES_BUFFERS,
    USES_OTHER,
    USES_DELAYS, /* of events, in seconds */
    FEATURE_COUNT
} feature;

typedef struct {
    uint64_t random;
    uint32_t features;
    uint64_t log_hash;
    FILE *log;       /* NULL keeps only the hash */
    bool overflowed; /* a machine has had no room for an event */
} game;

static inline bool uses(const game *played, feature wanted) {
    return played->features >> wanted & 1;
}

static inline bool uses_models(const game *played) {
    return uses(played, USES_CLIPS) || uses(played, USES_GAITS);
}

/* From 0 up to `bound`. */
uint32_t roll(game *played, size_t bound);

static inline bool one_in(game *played, uint32_t odds) {
    return roll(played, odds) == 0;
}

void log_line(game *played, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The name of a status that goes into the log. */
const char *note_status(game *played, stance_status status);
void log_fault(stance_status status, const char *message, void *data);
void log_notice(const stance_machine *machine, const stance_notice *notice, void *data);
void log_report(stance_stage *stage, const stance_report *report, void *data);

/* Every chart has the states S0 to S3, the floats a and b, and the integers n and foe. */
enum { GAME_STATES = 4, GAME_BLOCKS = 2 };

/* These write AntBASIC, whose expressions are those of C too. */
void write_condition(game *played, FILE *out, int depth);
void write_number(game *played, FILE *out, int depth);
void write_script(game *played, FILE *out);

/* A chart built in C, with callbacks. */
stance_chart *make_chart(game *played);
void call_machine(game *played, stance_machine *machine);
void call_target(game *played, stance_stage *stage, stance_target target, stance_target other);

#endif
