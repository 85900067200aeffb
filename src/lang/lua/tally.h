/* Counts the native memory of what scripts make. The collector sees only a small object for a whole
 * stage, and untold it would let gigabytes of dead ones wait. */
#ifndef STN_LANG_LUA_TALLY_H
#define STN_LANG_LUA_TALLY_H

#include "lang/lua/runtime.h"

#include <stance/base.h>

typedef struct stn_lua_tally stn_lua_tally;

/* Fills in an allocator that counts and then uses `inner`. NULL when out of memory. */
stn_lua_tally *stn_lua_open_tally(const stance_allocator *inner, stance_allocator *counting);
/* It lives on until its last block has been released. */
void stn_lua_close_tally(stn_lua_tally *tally);

/* Tells the collector what has been allocated since it was last told. Finalizers may run. */
void stn_lua_report_tally(lua_State *lua, stn_lua_tally *tally);

#endif
