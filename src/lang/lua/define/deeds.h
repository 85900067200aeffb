/* The fields of a state or a transition that are statements but no cues: `cooldown`, `freeze`,
 * `retag`, `send`, `spawn`, `remove` and `choose`. They run in that order, after the cues. */
#ifndef STN_LANG_LUA_DEFINE_DEEDS_H
#define STN_LANG_LUA_DEFINE_DEEDS_H

#include "lang/lua/define/chart.h"

// clang-format off
#define STN_LUA_DEED_FIELDS \
    {.name = "cooldown"}, {.name = "freeze"}, {.name = "retag"}, \
    {.name = "send"}, {.name = "spawn"}, {.name = "remove"}, {.name = "choose"}
// clang-format on

/* `before` and then those statements, in pushed memory. */
stance_statements stn_lua_read_deeds(const stn_lua_author *author, int table, stance_state_id scope,
                                     stance_statements before);

/* Seconds or state.ticks(n), where the number may be an expression. Nil is all zero. */
typedef struct {
    double seconds;
    uint32_t updates;
    const char *text;
    bool in_updates;
} stn_lua_formula_time;

stn_lua_formula_time stn_lua_read_formula_time(const stn_reading *reading, int table,
                                               const char *key);

#endif
