/* What a script can ask of a target's windows and boxes. */
#ifndef STN_LANG_LUA_STRIKES_H
#define STN_LANG_LUA_STRIKES_H

#include "lang/lua/methods.h"

/* Adds what a strike's report says to the table on top of the stack. */
void stn_lua_put_strike(lua_State *lua, const stance_report *report);

#endif
