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

/* The callbacks' `data`: the numbers of the kept functions, 0 where there is none. */
typedef struct {
    stn_lua_chart *record;
    int enter, update, exit, event; /* a rule's action is `enter` */
    int test;                       /* a condition, a guard or a function for expressions */
} stn_lua_hooks;

stn_lua_hooks *stn_lua_make_hooks(const stn_lua_author *author);
void stn_lua_on_enter(stance_machine *machine, void *data);
void stn_lua_on_update(stance_machine *machine, double seconds, void *data);
void stn_lua_on_exit(stance_machine *machine, void *data);
bool stn_lua_on_event(stance_machine *machine, const stance_event *event, void *data);
bool stn_lua_on_condition(const stance_machine *machine, void *data);
bool stn_lua_on_guard(const stance_machine *machine, const stance_transition *transition,
                      void *data);
double stn_lua_on_function(stance_machine *machine, const stance_argument *arguments, size_t count,
                           void *data);

/* These push tables for scripts. The machine's object is at `object`. */
void stn_lua_push_transition(lua_State *lua, int object, const stance_transition *transition);
void stn_lua_push_event(lua_State *lua, int object, const stance_event *event);

/* Each reads a field of a chart's definition. */
void stn_lua_read_states(stn_lua_author *author, int table);
void stn_lua_read_transitions(stn_lua_author *author, int table, stance_state_id scope);
void stn_lua_read_target_defaults(stn_lua_author *author, int table);

void stn_lua_read_guard(stn_lua_author *author, int table, const char *state, stance_gate gate);
/* The event that a name or a trigger at `table[key]` stands for, or NULL. */
const char *stn_lua_read_event(const stn_lua_author *author, int table, const char *key);
/* The cues among the fields of a state or a transition, in pushed memory. */
stance_statements stn_lua_read_cues(stn_lua_author *author, int table, stance_state_id scope);
/* The statements of `table[key]`, if that is text, and then the cues, which may use what those have
 * worked out. In pushed memory. */
stance_statements stn_lua_read_statements(const stn_reading *reading, int table, const char *key,
                                          stance_statements cues);
#define STN_LUA_CUES_NEED_A_STAGE                                                                  \
    "a lone machine cannot play cues; spawn this chart on a stage, from state.stage()"
#define STN_LUA_CUE_FIELDS                                                                         \
    {.name = "play"}, {.name = "gait"}, {.name = "move"}, {.name = "tween"}, {.name = "turn"},     \
        {.name = "knockback"}, {.name = "look"}, {.name = "reach"}, {.name = "feet"},              \
        {.name = "hitbox"}, {.name = "hurtbox"}, {                                                 \
        .name = "sequence"                                                                         \
    }

/* Descriptions that both definitions and methods take. They may push memory. */
void stn_lua_read_play(const stn_reading *reading, int table, stance_play *play);
void stn_lua_read_tween(const stn_reading *reading, int table, stance_tween *tween);
void stn_lua_read_motion(const stn_reading *reading, int table, stance_motion *motion);
void stn_lua_read_turn(const stn_reading *reading, int table, stance_turn *turn);
void stn_lua_read_knockback(const stn_reading *reading, int table, stance_knockback *shove);
/* A target, or an expression for one. */
void stn_lua_read_other_target(lua_State *lua, int index, stance_target *target,
                               const char **expression);
void stn_lua_read_gait(const stn_reading *reading, int table, stance_gait *gait);
void stn_lua_read_shape(const stn_reading *reading, int table, stance_shape *shape);

extern const char *const stn_lua_gates[];
extern const stn_lua_function stn_lua_chart_functions[], stn_lua_chart_methods[];
extern const stn_lua_function stn_lua_trigger_functions[];
int stn_lua_add_state(lua_State *lua);
int stn_lua_add_transition(lua_State *lua);

#endif
