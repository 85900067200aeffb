/* Every call that changes a stage, as data. One form serves for what waits until the next tick or
 * the end of this one, and for recordings. It uses names, so it outlasts a save or a reload.
 *
 * As bytes, a command is its size, its kind, its target, and then a body. */
#ifndef STN_STAGE_WORLD_COMMAND_DATA_H
#define STN_STAGE_WORLD_COMMAND_DATA_H

#include "stage/world/fields.h"
#include "stage/world/stage.h"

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
    STN_COMMAND_BLEND,     /* on the layer `name` */
    STN_COMMAND_WEIGHT,    /* likewise */
    STN_COMMAND_SHAPE,     /* `spawn.shape` */
    STN_COMMAND_TAG,       /* `name` */
    STN_COMMAND_DATA,      /* `spawn.data`, of `number` bytes */
    STN_COMMAND_USER,      /* `spawn.user`; never recorded */
    STN_COMMAND_SLIDE,     /* `values` */
    STN_COMMAND_BROADCAST, /* `call` with `number` as the radius, `name` as the tag, `values` as the
                              centre */
    STN_COMMAND_SHARED,    /* the variable `name`, and one of the `values` */
    STN_COMMAND_STEER,     /* `number` is a stn_steering, `name` the layer, and one of `values` */
    STN_COMMAND_KINDS
} stn_command_kind;

typedef struct stn_command {
    stn_command_kind kind;
    stance_target target, other;
    uint32_t number;
    const char *name;
    double values[3];
    const stn_call *call;
    const struct stn_cue *cue;
    const stance_spawn *spawn;
    stn_group *group;
} stn_command;

/* These two go around the writing of a body. The command is added whole or not at all. */
size_t stn_command_begin(stn_writer *list, const stn_command *command);
bool stn_command_end(stn_writer *list, size_t start);
/* The body that most kinds have: `other`, `number`, `name`, and this many of the `values`. */
void stn_command_write_plain(stn_writer *list, const stn_command *command, uint32_t values);

/* Reads no further than the next command's kind and target, and gives its body. */
stn_reader stn_command_open(stn_reader *list, stn_command *command);
/* Passes over the next command of a list, and gives its target. */
stance_target stn_command_pass_over(stn_reader *list);

#endif
