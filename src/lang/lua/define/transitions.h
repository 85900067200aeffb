/* A definition's transitions, and the triggers that they wait for. A trigger is a plain table. */
#ifndef STN_LANG_LUA_DEFINE_TRANSITIONS_H
#define STN_LANG_LUA_DEFINE_TRANSITIONS_H

#include "lang/lua/define/chart.h"

void stn_lua_read_transitions(stn_lua_author *author, int table, stance_state_id scope);

/* The event that a name or a trigger at `table[key]` stands for, or NULL. */
const char *stn_lua_read_event(const stn_lua_author *author, int table, const char *key);
int stn_lua_add_transition(lua_State *lua);

#endif
