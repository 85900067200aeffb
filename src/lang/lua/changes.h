/* Making a lone machine, and the methods that change any machine. */
#ifndef STN_LANG_LUA_CHANGES_H
#define STN_LANG_LUA_CHANGES_H

#include "lang/lua/methods.h"

int stn_lua_make_machine(lua_State *lua);

#endif
