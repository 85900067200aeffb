/* A definition's rig. While a script first runs, its charts with the same files share one. */
#ifndef STN_LANG_LUA_DEFINE_RIG_FILES_H
#define STN_LANG_LUA_DEFINE_RIG_FILES_H

#include "lang/lua/define/chart.h"

/* Gives the chart's record a rig, if the definition has a model or clips. */
void stn_lua_read_rig(const stn_lua_author *author, int table);
/* Once nothing more is to be added to it. */
void stn_lua_settle_rig(stn_lua_chart *record);
void stn_lua_forget_rigs(stn_lua *binding);

#endif
