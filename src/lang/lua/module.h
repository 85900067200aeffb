/* Making the binding, its classes and the module's table. */
#ifndef STN_LANG_LUA_MODULE_H
#define STN_LANG_LUA_MODULE_H

#include "lang/lua/binding.h"

/* NULL when the module is not open. It may raise an error for lack of memory. */
stn_lua *stn_lua_find(lua_State *lua);
/* For the module's own functions. */
stn_lua *stn_lua_of(lua_State *lua);
/* Makes the binding and pushes the module, or raises an error. */
stn_lua *stn_lua_push_module(lua_State *lua, const stance_lua_desc *desc);
void stn_lua_release(stn_lua *binding);

#endif
