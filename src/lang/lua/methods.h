/* The lists of functions that module.c gathers into classes. */
#ifndef STN_LANG_LUA_METHODS_H
#define STN_LANG_LUA_METHODS_H

#include "lang/lua/define/chart.h"
#include "lang/lua/payload.h"

extern const stn_lua_function stn_lua_change_methods[], stn_lua_query_methods[];
extern const stn_lua_function stn_lua_target_methods[], stn_lua_stage_methods[];
extern const stn_lua_function stn_lua_strike_methods[];
extern const stn_lua_function stn_lua_debugging_methods[], stn_lua_recording_methods[];
extern const stn_lua_function stn_lua_vars_metamethods[];

int stn_lua_make_machine(lua_State *lua);
int stn_lua_make_stage(lua_State *lua);

/* Each serves machines and stages alike. */
int stn_lua_observe(lua_State *lua);
int stn_lua_snapshot(lua_State *lua);
int stn_lua_restore(lua_State *lua);
int stn_lua_save(lua_State *lua);
int stn_lua_load(lua_State *lua);

int stn_lua_set_traced(lua_State *lua);
int stn_lua_find_attachment(lua_State *lua);
/* With none, these do nothing. A recording's stage must have stopped it. */
stance_result stn_lua_close_trace(stn_lua_owner *owner);
void stn_lua_discard_recording(stn_lua_recording *recording);

/* The arguments of the method `play`. */
stance_play stn_lua_play_argument(lua_State *lua);

/* Adds what a strike's report says to the table on top of the stack. */
void stn_lua_put_strike(lua_State *lua, const stance_report *report);

/* Pushes `m.vars` for the machine at index 1. */
void stn_lua_push_vars(lua_State *lua, const stn_lua *binding);
/* Sets the variable named at `key`, which may be of a target that has no machine yet. */
void stn_lua_set_variable(lua_State *lua, const stn_lua_self *self, int key, int value);
/* The number that the chart's variable takes for a Lua value, which for text is a string. */
double stn_lua_value_for(lua_State *lua, stance_chart *chart, const char *name, int value);
/* The full path of the state named at `index`, and for nil of the current one. */
const char *stn_lua_state_argument(lua_State *lua, const stn_lua_self *self, int index);

/* The body of a method that makes one call and answers for it. The call's arguments must have been
 * read already, since nothing in it may raise an error. */
#define STN_LUA_RETURN(lua, self, payload, request)                                                \
    do {                                                                                           \
        stn_lua_call call;                                                                         \
        stn_lua_begin_on(&call, lua, &(self), payload);                                            \
        return stn_lua_answer_on(&call, &(self), payload, request);                                \
    } while (0)

#endif
