/* Charts that scripts define, and the reading of their definitions. */
#ifndef STN_LANG_LUA_DEFINE_CHART_H
#define STN_LANG_LUA_DEFINE_CHART_H

#include "lang/lua/define/fields.h"
#include "lang/lua/owner.h"

/* The default room for a payload, which is also the least that a script may ask for. */
enum { STN_LUA_LEAST_PAYLOAD = 64 };

/* It lives in its chart's arena. The chart is destroyed when the last reference goes: that of its
 * object, and one for each owner that uses it. */
struct stn_lua_chart {
    stn_lua *binding;
    stance_chart *chart;
    stance_rig *rig;
    size_t references;
    int kept;
    uint32_t serial; /* among the charts of its name */
    bool has_clips, has_other_cues, has_lone_machines;
};

/* A chart that is being added to. */
typedef struct {
    stn_reading reading;
    stn_lua_chart *record;
    stance_chart *chart;
    int object;
} stn_lua_author;

/* Reads the definition at `table`, which may be nil, and pushes the chart. */
stn_lua_chart *stn_lua_define(lua_State *lua, const char *function, int table);
void stn_lua_release_chart(void *record);
stn_lua_chart *stn_lua_to_chart(lua_State *lua, int index);
stn_lua_chart *stn_lua_check_chart(lua_State *lua, int index);
/* False, pushing nothing, for a chart that no script made. */
bool stn_lua_push_chart(lua_State *lua, const stn_lua *binding, const stance_chart *chart);
/* The methods' first argument is a chart, or a machine of one. Pushes the chart. */
void stn_lua_start_author(stn_lua_author *author, lua_State *lua, const char *function, int table);

/* Makes a call that adds to the chart, and rejects `table[key]` when that is refused or faults. */
#define STN_LUA_AUTHOR(author, table, key, addition)                                               \
    do {                                                                                           \
        (author)->record->binding->authoring = true;                                               \
        stance_result outcome = (addition);                                                        \
        (author)->record->binding->authoring = false;                                              \
        stn_reading_require(&(author)->reading, table, key, outcome);                              \
    } while (0)

/* Has the chart keep the value at `index`, and gives its number. 0 for index 0. */
int stn_lua_author_keep(const stn_lua_author *author, int index);

#define STN_LUA_CUES_NEED_A_STAGE                                                                  \
    "a lone machine cannot play cues; spawn this chart on a stage, from state.stage()"
#define STN_LUA_CUE_FIELDS                                                                         \
    {.name = "play"}, {.name = "gait"}, {.name = "move"}, {.name = "tween"}, {.name = "turn"},     \
        {.name = "knockback"}, {.name = "look"}, {.name = "reach"}, {.name = "feet"},              \
        {.name = "hitbox"}, {.name = "hurtbox"}, {                                                 \
        .name = "sequence"                                                                         \
    }

extern const char *const stn_lua_gates[];
extern const stn_lua_function stn_lua_chart_functions[], stn_lua_chart_methods[];
extern const stn_lua_function stn_lua_trigger_functions[];

#endif
