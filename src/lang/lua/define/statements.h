/* Text in place of a callback, such as "hp -= 1; spark(hp)", which the chart keeps as data. */
#ifndef STN_LANG_LUA_DEFINE_STATEMENTS_H
#define STN_LANG_LUA_DEFINE_STATEMENTS_H

#include "lang/lua/define/chart.h"

/* The statements of `table[key]`, if that is text, and then the cues, which may use what those have
 * worked out. In pushed memory. */
stance_statements stn_lua_read_statements(const stn_reading *reading, int table, const char *key,
                                          stance_statements cues);

#endif
