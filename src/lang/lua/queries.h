/* The questions that any machine answers, and its variables. */
#ifndef STN_LANG_LUA_QUERIES_H
#define STN_LANG_LUA_QUERIES_H

#include "lang/lua/methods.h"

/* Pushes `m.vars` for the machine at index 1. */
void stn_lua_push_vars(lua_State *lua, const stn_lua *binding);
/* Sets the variable named at `key`, which may be of a target that has no machine yet. */
void stn_lua_set_variable(lua_State *lua, const stn_lua_self *self, int key, int value);
/* The number that the chart's variable takes for a Lua value, which for text is a string. */
double stn_lua_value_for(lua_State *lua, stance_chart *chart, const char *name, int value);
/* The full path of the state named at `index`, and for nil of the current one. */
const char *stn_lua_state_argument(lua_State *lua, const stn_lua_self *self, int index);

#endif
