/* Every call that changes a stage, as data. One form serves for what waits until the next tick or
 * the end of this one, and for recordings. It uses names, so it outlasts a save or a reload. */
#ifndef STN_STAGE_TICK_COMMAND_H
#define STN_STAGE_TICK_COMMAND_H

#include "stage/world/group.h"

/* Saves and recordings store these numbers. */
typedef enum {
    STN_COMMAND_CALL,   /* `call` */
    STN_COMMAND_CUE,    /* `cue` */
    STN_COMMAND_CANCEL, /* `number` is the kind of cue, and `name` the layer or value */
    STN_COMMAND_SIGNAL, /* event `name` about `other`, for the visit `number` */
    STN_COMMAND_INPUT,  /* `name`, and `number` as a stn_input_kind */
    STN_COMMAND_SPAWN,  /* `spawn`, `group`, and `number` as the rig binding */
    STN_COMMAND_REMOVE,
    STN_COMMAND_CONTACT,  /* `other`, and `number` for touching */
    STN_COMMAND_POSITION, /* this and the next four have `values` */
    STN_COMMAND_YAW,
    STN_COMMAND_SPEED,
    STN_COMMAND_BLEND,  /* on the layer `name` */
    STN_COMMAND_WEIGHT, /* likewise */
    STN_COMMAND_SHAPE,  /* `spawn.shape` */
    STN_COMMAND_TAG,    /* `name` */
    STN_COMMAND_DATA,   /* `spawn.data`, of `number` bytes */
    STN_COMMAND_USER,   /* `spawn.user`; never recorded */
    STN_COMMAND_KINDS
} stn_command_kind;

typedef enum { STN_INPUT_PRESS, STN_INPUT_RELEASE, STN_INPUT_HOLD } stn_input_kind;

typedef struct stn_command {
    stn_command_kind kind;
    stance_target target, other;
    uint32_t number;
    const char *name;
    double values[3];
    const stn_call *call;
    const stn_cue *cue;
    const stance_spawn *spawn;
    stn_group *group;
} stn_command;

/* What a command that has been read points to. */
typedef struct {
    stn_call call;
    stn_cue cue;
    stance_spawn spawn;
    stance_vec3 path[STANCE_MAX_PATH_POINTS];
} stn_command_room;

/* Records, defers or carries out a command whose arguments have been checked. */
stance_result stn_stage_submit(stance_stage *stage, const stn_command *command);
/* Carries it out now. */
stance_result stn_stage_execute(stance_stage *stage, const stn_command *command);
/* Carries out, and empties, a list that has been swapped into `taken`. */
void stn_stage_execute_list(stance_stage *stage, stn_writer *list, stn_writer *taken);
void stn_swap_lists(stn_writer *a, stn_writer *b);
/* Carries out the spawns and removals that wait. */
void stn_stage_settle(stance_stage *stage);
stance_result stn_stage_check_not_frozen(const stance_stage *stage);

#endif
