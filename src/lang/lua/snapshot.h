/* Snapshots. Restoring trusts their bytes, so scripts get them as values that cannot be forged. */
#ifndef STN_LANG_LUA_SNAPSHOT_H
#define STN_LANG_LUA_SNAPSHOT_H

#include "lang/lua/methods.h"

int stn_lua_snapshot(lua_State *lua);
int stn_lua_restore(lua_State *lua);

#endif
