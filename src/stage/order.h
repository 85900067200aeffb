/* Every call that changes a stage, as data. One form serves for what waits until the next tick or
 * the end of this one, and for recordings. It uses names, so it outlasts a save or a reload. */
#ifndef STN_ORDER_H
#define STN_ORDER_H

#include "stage/group.h"

/* Saves and recordings store these numbers. */
typedef enum {
    STN_ORDER_CALL,   /* `call` */
    STN_ORDER_CUE,    /* `cue` */
    STN_ORDER_CANCEL, /* `number` is the kind of cue, and `name` the layer or value */
    STN_ORDER_SIGNAL, /* event `name` about `other`, for the visit `number` */
    STN_ORDER_INPUT,  /* `name`, and `number` as a stn_input_kind */
    STN_ORDER_SPAWN,  /* `spawn`, `group`, and `number` as the cast */
    STN_ORDER_REMOVE,
    STN_ORDER_CONTACT,  /* `other`, and `number` for touching */
    STN_ORDER_POSITION, /* this and the next four have `values` */
    STN_ORDER_YAW,
    STN_ORDER_SPEED,
    STN_ORDER_BLEND,  /* on the layer `name` */
    STN_ORDER_WEIGHT, /* likewise */
    STN_ORDER_SHAPE,  /* `spawn.shape` */
    STN_ORDER_TAG,    /* `name` */
    STN_ORDER_DATA,   /* `spawn.data`, of `number` bytes */
    STN_ORDER_USER,   /* `spawn.user`; never recorded */
    STN_ORDER_KINDS
} stn_order_kind;

typedef enum { STN_INPUT_PRESS, STN_INPUT_RELEASE, STN_INPUT_HOLD } stn_input_kind;

typedef struct {
    stn_order_kind kind;
    stance_target target, other;
    uint32_t number;
    const char *name;
    double values[3];
    const stn_call *call;
    const stn_cue *cue;
    const stance_spawn *spawn;
    stn_group *group;
} stn_order;

/* What an order that has been read points to. */
typedef struct {
    stn_call call;
    stn_cue cue;
    stance_spawn spawn;
    stance_vec3 path[STANCE_MAX_PATH_POINTS];
} stn_order_room;

/* ---- order_bytes.c ---- */

/* Adds it whole or not at all. Only a `fleeting` list keeps user pointers. */
bool stn_order_write(const stance_stage *stage, const stn_order *order, bool fleeting,
                     stn_writer *list);
/* Reads and checks the next order, and passes over it even when it is refused. The reader fails
 * only when the list itself is broken. */
stance_result stn_order_read(stance_stage *stage, stn_reader *list, bool fleeting, stn_order *order,
                             stn_order_room *room);
/* Reads no further than the next order's kind and target, and gives the rest of it. */
stn_reader stn_order_open(stn_reader *list, stn_order *order);

/* ---- order.c ---- */

/* Records, defers or carries out an order whose arguments have been checked. */
stance_result stn_stage_submit(stance_stage *stage, const stn_order *order);
/* Carries it out now. */
stance_result stn_stage_obey(stance_stage *stage, const stn_order *order);
/* Carries out, and empties, a list that has been swapped into `taken`. */
void stn_stage_obey_list(stance_stage *stage, stn_writer *list, stn_writer *taken);
void stn_swap_lists(stn_writer *a, stn_writer *b);
/* Carries out the spawns and removals that wait. */
void stn_stage_settle(stance_stage *stage);
stance_result stn_stage_check_thawed(const stance_stage *stage);

/* ---- host.c ---- */

/* Starts the machine if it is yet to start. */
void stn_seat_start(stn_seat seat);
void stn_seat_await_start(stn_seat seat);
stance_result stn_seat_perform(stn_seat seat, const stn_call *call);
/* Keeps an event for the next tick, if the chart can hear it. */
void stn_seat_signal(stn_seat seat, const char *prefix, const char *name, uint32_t visit,
                     stance_target other);
void stn_seat_post_signal(stn_seat seat, const stn_order *signal);
/* Posts an event of the stage's own, and reports it if there is no room. */
void stn_seat_post(stn_seat seat, const stn_call *post);

/* ---- spawn.c, input.c and contact.c ---- */

/* Submits a spawn whose group and cast are known. */
stance_result stn_stage_spawn_order(stance_stage *stage, stn_order *order);
stance_result stn_stage_admit(stance_stage *stage, const stn_order *spawn);
stance_result stn_seat_remove(stn_seat seat);

stance_result stn_stage_keep_input(stance_stage *stage, const stn_order *input);
void stn_stage_apply_input(stance_stage *stage, const stn_order *input);
bool stn_seat_holds(stn_seat seat, const char *action);

stance_result stn_stage_apply_contact(stance_stage *stage, const stn_order *contact);
/* Ends the contacts of targets that have gone. */
void stn_stage_prune_contacts(stance_stage *stage);
void stn_stage_find_overlaps(stance_stage *stage);

#endif
