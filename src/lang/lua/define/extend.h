/* Lets a definition extend another. */
#ifndef STN_LANG_LUA_DEFINE_EXTEND_H
#define STN_LANG_LUA_DEFINE_EXTEND_H

#include "lang/lua/define/chart.h"

/* The index of the definition with all that it inherits, which is `table` if it extends nothing. */
int stn_lua_push_extended(const stn_reading *reading, int table);
/* So that the chart can be extended in its turn. */
void stn_lua_keep_definition(const stn_lua_author *author, int table);

#endif
