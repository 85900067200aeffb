/* What a definition gives its targets: a rig with clips and markers, an animator, a tag, a shape
 * and a place. */
#ifndef STN_LANG_LUA_DEFINE_BODY_H
#define STN_LANG_LUA_DEFINE_BODY_H

#include "lang/lua/define/chart.h"

void stn_lua_read_target_defaults(stn_lua_author *author, int table);
void stn_lua_read_shape(const stn_reading *reading, int table, stance_shape *shape);

#endif
