/* Finds what the game has written through pointers to variables and bytes, by comparing each
 * target with a copy of it, its shadow. Only groups that have lent such pointers have shadows. */
#ifndef STN_PERSIST_SHADOW_H
#define STN_PERSIST_SHADOW_H

#include "stage/world/command_data.h"

typedef struct {
    uint8_t *rows; /* for each: whether it is in use, its variables, and its bytes */
    uint32_t capacity;
} stn_group_shadow;

/* Starts as all zero but for the first three. */
typedef struct {
    stance_stage *stage;
    /* Hears each write that is found, as the command that would make it. */
    void (*found)(void *data, const stn_command *command);
    void *data;
    stn_group_shadow *groups; /* by a group's index */
    uint32_t group_capacity;
    stn_writer in_use;  /* the handles that the running command has used */
    bool all_in_use;    /* or it may use any */
    size_t spent;       /* the bytes compared in whole comparisons since the last tick */
    bool out_of_memory; /* it sticks, and nothing more is found */
} stn_shadows;

void stn_shadows_release(stn_shadows *shadows);

/* Takes the present values as the known ones. */
void stn_shadows_take_group(stn_shadows *shadows, stn_group *group);
void stn_shadows_take(stn_shadows *shadows);
/* The same for a target that has just been spawned. */
void stn_shadows_admit(stn_shadows *shadows, stn_target_ref ref);
/* Finds the writes to every target that is not in use. */
void stn_shadows_compare(stn_shadows *shadows);

/* These go around a command from outside. What changes in between is the command's own doing, so a
 * target is compared before its first use, and its shadow is taken again afterwards. */
void stn_shadows_use(stn_shadows *shadows, stance_target target);
void stn_shadows_use_all(stn_shadows *shadows);
void stn_shadows_end_use(stn_shadows *shadows);

#endif
