/* Making a stage, and its methods. */
#ifndef STN_LANG_LUA_STAGE_H
#define STN_LANG_LUA_STAGE_H

#include "lang/lua/methods.h"

int stn_lua_make_stage(lua_State *lua);

#endif
