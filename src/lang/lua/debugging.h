/* Traces and the live Lens, for stages and lone machines alike. */
#ifndef STN_LANG_LUA_DEBUGGING_H
#define STN_LANG_LUA_DEBUGGING_H

#include "lang/lua/methods.h"

int stn_lua_set_traced(lua_State *lua);
/* With none, it does nothing. */
stance_result stn_lua_close_trace(stn_lua_owner *owner);

#endif
