/* A definition's windows, hitboxes and hurtboxes. */
#ifndef STN_LANG_LUA_DEFINE_BOXES_H
#define STN_LANG_LUA_DEFINE_BOXES_H

#include "lang/lua/define/chart.h"

#include <stance/strike.h>

/* The value at `index` is a table, or "off". It may push memory. */
void stn_lua_read_box(const stn_lua_author *author, int index, stance_box *box);
/* Each reads a field of a chart's definition. */
void stn_lua_read_windows(const stn_lua_author *author, int table);
void stn_lua_read_lifelong_boxes(const stn_lua_author *author, int table);

#endif
