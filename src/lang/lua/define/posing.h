/* Looks, reaches and planted feet, as a definition or a method describes them. */
#ifndef STN_LANG_LUA_DEFINE_POSING_H
#define STN_LANG_LUA_DEFINE_POSING_H

#include "lang/lua/define/chart.h"

#include <stance/posing.h>

/* A description, and what it points to. */
typedef struct {
    stance_ik ik;
    stance_look look;
    stance_reach reach;
    stance_feet feet;
} stn_lua_ik;

/* `key` is "look", "reach" or "feet". */
void stn_lua_read_ik(const stn_reading *reading, int table, const char *key, stn_lua_ik *read);
/* The same for a method's second argument, which may be nil. */
void stn_lua_ik_argument(lua_State *lua, const char *key, stn_lua_ik *read);

/* `rest`, after the statement for a transition's `fade` and `inertial` if it has either. */
stance_statements stn_lua_read_fade(const stn_lua_author *author, int table,
                                    stance_statements rest);

#endif
