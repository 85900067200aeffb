/* A definition's states. They are all added first, so that their rules, guards and cues may name
 * any of them. */
#ifndef STN_LANG_LUA_DEFINE_STATES_H
#define STN_LANG_LUA_DEFINE_STATES_H

#include "lang/lua/define/chart.h"

void stn_lua_read_states(stn_lua_author *author, int table);

void stn_lua_read_guard(stn_lua_author *author, int table, const char *state, stance_gate gate);
int stn_lua_add_state(lua_State *lua);

#endif
