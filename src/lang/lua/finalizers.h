/* Keeps methods safe from a script's finalizers, which Lua may run at any allocation.
 *
 * A method holds its machine or stage while it has pointers into it. A call that would change one
 * that is held is put off until the method ends, and answers `true, "deferred"`. Luau has no
 * finalizers, so its methods need none of this. */
#ifndef STN_LANG_LUA_FINALIZERS_H
#define STN_LANG_LUA_FINALIZERS_H

#include "lang/lua/owner.h"

/* Replace the function on top of the stack, or each one in the table there, by its guarded form. */
void stn_lua_guard_method(lua_State *lua, stn_lua *binding);
void stn_lua_guard_methods(lua_State *lua, stn_lua *binding);

/* These stand around a call into Stance, which guards itself. The first does not return if the
 * running method must be put off. */
void stn_lua_let_go(lua_State *lua, stn_lua *binding);
void stn_lua_take_hold(stn_lua *binding);

/* The first member of a record that has no owner. */
typedef struct stn_lua_spared {
    struct stn_lua_spared *next;
    void (*release)(void *record);
} stn_lua_spared;

/* A finalizer can hand a script an object that is itself about to be collected. If a method may be
 * using the record, this answers true, and calls `release` again once that method has ended. */
bool stn_lua_spare(stn_lua *binding, stn_lua_spared *record, void (*release)(void *record));

#endif
