/* The things that a game could do on one tick. Each is the text of some steps, and is carried out
 * as a scenario is, so what the explorer writes is just what it played. */
#ifndef STANCE_CLI_MOVES_H
#define STANCE_CLI_MOVES_H

#include "play/scenario.h"
#include "prove/survey.h"

enum { MOVES_MOST_COPIES = 4 /* of a block, that get inputs */ };

typedef enum {
    MOVE_EVENT,
    MOVE_TAP,
    MOVE_PRESS,
    MOVE_RELEASE,
    MOVE_SET,
    MOVE_PLACE,
    MOVE_COLLIDE,
    MOVE_SEPARATE
} move_kind;

typedef struct {
    move_kind kind;
    stance_target target; /* 0 for every target of a block that starts with none */
    const stance_chart *chart;
    const char *name;
    double value; /* that it sets, or the other target of a contact */
    uint32_t first_step, step_count;
    bool gives_target;
    bool
        is_last_resort; /* it changes what looks like a setting, so it is only tried as a way out */
} move;

/* The moves of one input: an event with its different values, say. */
typedef struct {
    uint32_t first, count;
} move_family;

/* Starts as all zero. */
typedef struct {
    move *items;
    uint32_t count, capacity;
    move_family *families;
    uint32_t family_count, family_capacity;
    cli_scenario steps;
    stn_writer assumed; /* a line for each block, that says what is tried */
    bool leaves_some_out;
} move_list;

bool moves_find(move_list *moves, const survey *found, const cli_population *population);
void moves_release(move_list *moves);

/* False when it would change nothing, or when no game would make it now. */
bool move_is_open(const move *chosen, const stance_stage *stage);
void move_make(move_list *moves, const move *chosen, const cli_population *population,
               cli_log *log);
void move_write(const move_list *moves, const move *chosen, uint64_t tick, stn_writer *out);

#endif
