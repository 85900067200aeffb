/* The C callbacks that stand for a chart's Lua functions. */
#ifndef STN_LANG_LUA_DEFINE_HOOKS_H
#define STN_LANG_LUA_DEFINE_HOOKS_H

#include "lang/lua/define/chart.h"

/* The callbacks' `data`: the numbers of the kept functions, 0 where there is none. */
typedef struct {
    stn_lua_chart *record;
    int enter, update, exit, event; /* a rule's action is `enter` */
    int test;                       /* a condition, a guard or a function for expressions */
} stn_lua_hooks;

stn_lua_hooks *stn_lua_make_hooks(const stn_lua_author *author);
void stn_lua_on_enter(stance_machine *machine, void *data);
void stn_lua_on_update(stance_machine *machine, double seconds, void *data);
void stn_lua_on_exit(stance_machine *machine, void *data);
bool stn_lua_on_event(stance_machine *machine, const stance_event *event, void *data);
bool stn_lua_on_condition(const stance_machine *machine, void *data);
bool stn_lua_on_guard(const stance_machine *machine, const stance_transition *transition,
                      void *data);
double stn_lua_on_function(stance_machine *machine, const stance_argument *arguments, size_t count,
                           void *data);

/* These push tables for scripts. The machine's object is at `object`. */
void stn_lua_push_transition(lua_State *lua, int object, const stance_transition *transition);
void stn_lua_push_event(lua_State *lua, int object, const stance_event *event);

#endif
