/* The two crossings: a script calls Stance, and Stance calls a script back. No Lua error passes
 * through the library's frames, so one that a callback raises waits until the call has returned. */
#ifndef STN_LANG_LUA_CALLBACK_H
#define STN_LANG_LUA_CALLBACK_H

#include "lang/lua/binding.h"

struct stn_lua_call {
    lua_State *lua;
    stn_lua *binding;
    stn_lua_call *outer;
    stance_status status; /* of the first fault */
    int faults;
    int raised; /* the stack index of the first fault's value, if a callback raised one but text */
    char message[STN_ERROR_SIZE];
};

/* Nothing between these two may raise an error. Ending raises the first fault that was met. */
void stn_lua_begin(stn_lua_call *call, lua_State *lua, stn_lua *binding);
void stn_lua_end(stn_lua_call *call);
/* Ends, and pushes `true, status`, or `false, status, detail` for a refusal that is part of play.
 * A mistake, such as an unknown name, is raised. */
int stn_lua_answer(stn_lua_call *call, stance_result result);

/* The handler of all that scripts make. `data` is the binding. */
void stn_lua_on_fault(stance_status status, const char *message, void *data);

struct stn_lua_job {
    stn_lua *binding;
    stance_machine *machine; /* which hears of an error, or NULL */
    /* Pushes a function and its arguments, and returns how many values that is, or 0 to call
     * nothing. It may raise errors, and leave other values beneath. */
    int (*push)(lua_State *lua, const stn_lua_job *job);
    const void *subject, *argument;
    int function;
    bool wants_number;
    /* What the function returned; false and 0 after an error. */
    bool holds;
    double number;
};

void stn_lua_run(stn_lua_job *job);

/* The functions for STN_LUA_RUNNER, whose upvalue is the binding, and for STN_LUA_TRACER, the
 * message handler that adds a traceback. */
int stn_lua_runner(lua_State *lua);
int stn_lua_tracer(lua_State *lua);
/* For STN_LUA_KEEPING_TRACER, which leaves an error that is not text as it is. */
int stn_lua_keeping_tracer(lua_State *lua);
void stn_lua_make_thread(lua_State *lua, stn_lua *binding, int depth);

/* Runs `function` for the game, and turns an error into a refusal. */
stance_result stn_lua_try(lua_State *lua, lua_CFunction function, void *data);

#endif
