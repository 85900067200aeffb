/* The table of commands. A row says all that the stage knows of one kind: how it is run, written
 * and read, and when it has to wait. */
#ifndef STN_STAGE_TICK_COMMAND_TABLE_H
#define STN_STAGE_TICK_COMMAND_TABLE_H

#include "stage/cues/cue.h"
#include "stage/world/command_data.h"

/* What a command that has been read points to. */
typedef struct {
    stn_call call;
    stn_cue cue;
    stance_spawn spawn;
    stance_vec3 path[STANCE_MAX_PATH_POINTS];
} stn_command_room;

typedef enum {
    STN_FOR_ONE,       /* a target that is there */
    STN_FOR_AWAITED,   /* one that may have no row; `run` sees to that */
    STN_FOR_ANY_OR_ALL /* the same, or STANCE_EVERY_TARGET */
} stn_addressee;

/* When a command from a callback is carried out. From outside, every command runs at once. */
typedef enum {
    STN_WAITS_FOR_SPAWN, /* at once, unless its target's spawn has yet to take effect */
    STN_WAITS_FOR_END,   /* when the tick or the outer call ends */
    STN_WAITS_FOR_TICK,  /* during a tick, on the next, unless it is for the running target */
    STN_STARTS_OR_WAITS, /* the same, but it starts an awaited target as soon as that is there */
    STN_NEVER_WAITS
} stn_command_timing;

/* What a plain body may hold. See stn_command_write_plain. */
typedef struct {
    uint32_t values;
    uint32_t most_number;
    uint32_t longest_name; /* 0 for any length */
    bool needs_name;
} stn_plain_body;

/* `ref` has no group where the addressee allows that. */
typedef stance_result stn_command_fn(stance_stage *stage, stn_target_ref ref,
                                     const stn_command *command);

typedef struct {
    stn_addressee addressee;
    stn_command_timing timing;
    bool is_inert;     /* it reads no variable and runs none of the game's code */
    bool carries_user; /* `spawn->user` is kept while it waits within a tick */
    stn_plain_body plain;
    stn_command_fn *run;
    /* Runs one that has waited for this tick. NULL for a kind that never does. */
    stn_command_fn *resume;

    /* The rest are optional. Without the first two, the body is plain. */
    void (*write)(const stn_group *group, const stn_command *command, stn_writer *list);
    /* `group` is the target's, and NULL for a spawn. */
    stance_result (*read)(stance_stage *stage, const stn_group *group, stn_reader *body,
                          stn_command *command, stn_command_room *room);
    /* In place of `timing`, for a kind whose commands differ. */
    stn_command_timing (*timing_of)(const stn_command *command);
} stn_command_type;

extern const stn_command_type *const stn_command_types[STN_COMMAND_KINDS];

static inline const stn_command_type *stn_command_type_of(const stn_command *command) {
    STN_ASSERT(command->kind < STN_COMMAND_KINDS);
    return stn_command_types[command->kind];
}

static inline bool stn_command_is_for_all(const stn_command *command) {
    return command->target == STANCE_EVERY_TARGET &&
           stn_command_type_of(command)->addressee == STN_FOR_ANY_OR_ALL;
}

/* Adds it whole or not at all. Only a `fleeting` list keeps user pointers. */
bool stn_command_write(const stance_stage *stage, const stn_command *command, bool fleeting,
                       stn_writer *list);
/* Reads and checks the next command, and passes over it even when it is refused. The reader fails
 * only when the list itself is broken. */
stance_result stn_command_read(stance_stage *stage, stn_reader *list, bool fleeting,
                               stn_command *command, stn_command_room *room);

#endif
