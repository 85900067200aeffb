/* The commands that act on one target. Each is the public call that a game would make, so it goes
 * into a recording. */
#ifndef STN_DEBUG_STEER_H
#define STN_DEBUG_STEER_H

#include "debug/debugger.h"
#include "debug/words.h"

/* `words` are the verb, the target's handle and the verb's own, whose count has been checked. */
typedef struct {
    stance_debugger *debugger;
    const stn_debug_words *words;
    stn_writer *reply;
} stn_debug_call;

stance_result stn_steer_change(const stn_debug_call *call);
stance_result stn_steer_send(const stn_debug_call *call);
stance_result stn_steer_input(const stn_debug_call *call);
stance_result stn_steer_set(const stn_debug_call *call);
stance_result stn_steer_unlock(const stn_debug_call *call);

#endif
