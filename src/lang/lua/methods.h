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

/* The body of a method that makes one call and answers for it. The call's arguments must have been
 * read already, since nothing in it may raise an error. */
#define STN_LUA_RETURN(lua, self, payload, request)                                                \
    do {                                                                                           \
        stn_lua_call call;                                                                         \
        stn_lua_begin_on(&call, lua, &(self), payload);                                            \
        return stn_lua_answer_on(&call, &(self), payload, request);                                \
    } while (0)

#endif
