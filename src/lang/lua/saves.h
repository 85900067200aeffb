/* Saves and recordings, which scripts get and give as strings. */
#ifndef STN_LANG_LUA_SAVES_H
#define STN_LANG_LUA_SAVES_H

#include "lang/lua/methods.h"

int stn_lua_save(lua_State *lua);
int stn_lua_load(lua_State *lua);

int stn_lua_find_attachment(lua_State *lua);
/* With none, it does nothing. Its stage must have stopped it. */
void stn_lua_discard_recording(stn_lua_recording *recording);

#endif
