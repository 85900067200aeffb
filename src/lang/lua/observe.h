/* A script's observer of a machine or a stage, which gets each happening as a table. */
#ifndef STN_LANG_LUA_OBSERVE_H
#define STN_LANG_LUA_OBSERVE_H

#include "lang/lua/methods.h"

int stn_lua_observe(lua_State *lua);

#endif
