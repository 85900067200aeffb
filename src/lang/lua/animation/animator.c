#include "lang/lua/animation/animator.h"

#include "lang/lua/animation/questions.h"
#include "lang/lua/define/cues.h"
#include "lang/lua/define/posing.h"
#include "lang/lua/finalizers.h"
#include "lang/lua/methods.h"
#include "lang/lua/module.h"
#include "lang/lua/target.h"

#include <stance/strike.h>

typedef struct {
    stn_lua_spared spared;
    stn_lua_chart *chart; /* which has its rig */
    stance_animator *animator;
} lone_animator;

/* The body of a method that makes one call, whose arguments have been read. */
#define ANIMATOR_RETURN(lua, request)                                                              \
    do {                                                                                           \
        stn_lua_call call;                                                                         \
        stn_lua_begin(&call, lua, stn_lua_of(lua));                                                \
        return stn_lua_answer(&call, request);                                                     \
    } while (0)

static void release_animator(void *record) {
    lone_animator *lone = record;
    stn_lua_chart *chart = lone->chart;
    if (stn_lua_spare(chart->binding, &lone->spared, release_animator))
        return;
    stance_animator_destroy(lone->animator);
    stn_release(&chart->binding->desc.allocator, lone);
    stn_lua_release_chart(chart);
}

stance_animator *stn_lua_to_animator(lua_State *lua, int index) {
    const lone_animator *lone = stn_lua_to_record(lua, index, release_animator);
    return lone ? lone->animator : NULL;
}

static const lone_animator *check_lone_animator(lua_State *lua) {
    const lone_animator *lone = stn_lua_to_record(lua, 1, release_animator);
    if (!lone)
        stn_lua_raise(lua, "expected an animator, not %s; call its methods with ':'",
                      stn_lua_type_name(lua, 1));
    return lone;
}

/* As on a stage, it has gaits only where they are named. Events that nobody takes are dropped. */
static stance_animator_desc describe_animator(stn_lua *binding, stance_target_defaults defaults) {
    stance_animator_desc desc = defaults.animator;
    desc.no_gaits = !desc.gaits.idle && !desc.gaits.walk && !desc.gaits.run;
    if (desc.fade == 0 && !desc.no_fade) {
        desc.fade = defaults.fade;
        desc.no_fade = defaults.no_fade;
    }
    desc.drop_oldest = true;
    desc.allocator = binding->desc.allocator;
    desc.on_fault = stn_lua_on_fault;
    desc.fault_data = binding;
    return desc;
}

int stn_lua_make_animator(lua_State *lua) {
    lua_settop(lua, 1);
    if (!stn_lua_to_chart(lua, 1)) {
        stn_lua_define(lua, "animator", 1);
        lua_replace(lua, 1);
    }
    stn_lua *binding = stn_lua_of(lua);
    stn_lua_box *box = stn_lua_push_object(lua, binding, STN_LUA_ANIMATOR_CLASS, release_animator);
    stn_lua_chart *chart = stn_lua_check_chart(lua, 1);
    if (!chart->rig)
        stn_lua_raise(lua, "an animator needs a \"model\" or \"clips\"");
    lone_animator *lone = stn_allocate(&binding->desc.allocator, 1, sizeof *lone);
    if (!lone)
        stn_lua_raise_last(lua);
    lone->chart = chart;
    chart->references++;
    box->pointer = lone;
    stance_animator_desc desc =
        describe_animator(binding, stance_chart_target_defaults(chart->chart));
    binding->authoring = true;
    lone->animator = stance_animator_create(chart->rig, &desc);
    binding->authoring = false;
    if (!lone->animator)
        stn_lua_raise_last(lua);
    return 1;
}

static int animator_update(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_warp, goal, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_warp, distance, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_warp, marker, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_warp, keep_heading, STN_FIELD_FLAG)},
                                       {0}};
    stance_animator *animator = check_lone_animator(lua)->animator;
    double seconds = stn_lua_number(lua, 2, "the step in seconds");
    double speed = lua_isnoneornil(lua, 3) ? 0 : stn_lua_number(lua, 3, "the speed");
    if (lua_isnoneornil(lua, 4))
        ANIMATOR_RETURN(lua, stance_animator_update(animator, speed, seconds));
    stance_warp warp = {0};
    stn_read_options(lua, 4, "a warp", fields, &warp);
    ANIMATOR_RETURN(lua, stance_animator_update_warped(animator, speed, seconds, &warp));
}

/* `expressions` is a cue's, and so nothing but pointers to text. */
static void refuse_stage_fields(lua_State *lua, const void *expressions, size_t size, bool more) {
    const char *const *texts = expressions;
    for (size_t i = 0; i < size / sizeof *texts; i++)
        more |= texts[i] != NULL;
    if (more)
        stn_lua_raise(lua, "a lone animator has no chart to run, so it takes no expression, no "
                           "target, and neither \"chained\" nor \"detached\"");
}

static void take_default_fade(const lone_animator *lone, double *fade, bool *no_fade) {
    stance_target_defaults defaults = stance_chart_target_defaults(lone->chart->chart);
    if (*fade != 0 || *no_fade)
        return;
    *fade = defaults.fade;
    *no_fade = defaults.no_fade;
}

static int animator_play(lua_State *lua) {
    const lone_animator *lone = check_lone_animator(lua);
    stance_play play = stn_lua_play_argument(lua);
    refuse_stage_fields(lua, &play.expressions, sizeof play.expressions,
                        play.chained || play.detached || play.rate_each_tick);
    take_default_fade(lone, &play.fade, &play.no_fade);
    stance_action action = {
        .priority = play.priority,
        .uninterruptible = play.uninterruptible,
        .fade = play.fade,
        .no_fade = play.no_fade,
        .mode = play.mode,
        .layer = play.layer ? stance_animator_find_layer(lone->animator, play.layer) : 0,
        .rate = play.rate,
        .start = play.start,
        .end = play.end,
        .paused = play.paused,
        .yoyo = play.yoyo,
        .fade_out = play.fade_out,
        .no_fade_out = play.no_fade_out,
        .inertial = play.inertial,
        .whole_travel = play.whole_travel};
    if (action.layer < 0)
        stn_lua_raise_last(lua);
    ANIMATOR_RETURN(lua, stance_animator_play(lone->animator, play.clip, &action));
}

static int animator_cancel_play(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_cancel, fade, STN_FIELD_ZEROABLE),
                                        .second = offsetof(stance_cancel, no_fade)},
                                       {STN_FIELD(stance_cancel, inertial, STN_FIELD_FLAG)},
                                       {0}};
    const lone_animator *lone = check_lone_animator(lua);
    stance_cancel cancel = {.layer = stn_lua_layer_argument(lua, lone->animator, 2)};
    stn_read_options(lua, 3, "a cancel", fields, &cancel);
    take_default_fade(lone, &cancel.fade, &cancel.no_fade);
    ANIMATOR_RETURN(lua, stance_animator_cancel(lone->animator, &cancel));
}

typedef stance_result layer_setter_fn(stance_animator *, int, double);

static int set_on_layer(lua_State *lua, layer_setter_fn *set, const char *what, int value_index,
                        int layer_index) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    double value = stn_lua_number(lua, value_index, what);
    int layer = stn_lua_layer_argument(lua, animator, layer_index);
    ANIMATOR_RETURN(lua, set(animator, layer, value));
}

static int animator_set_rate(lua_State *lua) {
    return set_on_layer(lua, stance_animator_set_rate, "the rate", 2, 3);
}

static int animator_seek(lua_State *lua) {
    return set_on_layer(lua, stance_animator_seek, "the time", 2, 3);
}

static int animator_set_layer_weight(lua_State *lua) {
    return set_on_layer(lua, stance_animator_set_layer_weight, "the weight", 3, 2);
}

static int animator_set_blend(lua_State *lua) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    double x = stn_lua_number(lua, 2, "x");
    double y = lua_isnoneornil(lua, 3) ? 0 : stn_lua_number(lua, 3, "y");
    int layer = stn_lua_layer_argument(lua, animator, 4);
    ANIMATOR_RETURN(lua, stance_animator_set_blend(animator, layer, x, y));
}

static int animator_set_gait(lua_State *lua) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    stance_gait gait = {0};
    stn_lua_read_gait(&(stn_reading){.lua = lua}, 2, &gait);
    refuse_stage_fields(lua, (const void *)&gait.speed, sizeof gait.speed, false);
    ANIMATOR_RETURN(lua, stance_animator_set_gaits(animator, &gait.clips));
}

static stance_result start_goal(stance_animator *animator, const stance_ik *ik) {
    if (ik->look)
        return stance_animator_look_at(animator, ik->look);
    return ik->reach ? stance_animator_reach(animator, ik->reach)
                     : stance_animator_plant_feet(animator, ik->feet);
}

static int ask_for_goal(lua_State *lua, const char *key) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    stn_lua_ik read;
    stn_lua_ik_argument(lua, key, &read);
    refuse_stage_fields(lua, &read.ik.expressions, sizeof read.ik.expressions,
                        read.ik.toward || read.ik.detached);
    ANIMATOR_RETURN(lua, start_goal(animator, &read.ik));
}

static int animator_look(lua_State *lua) {
    return ask_for_goal(lua, "look");
}

static int animator_reach(lua_State *lua) {
    return ask_for_goal(lua, "reach");
}

static int animator_plant_feet(lua_State *lua) {
    return ask_for_goal(lua, "feet");
}

enum { GOAL_LOOK, GOAL_REACH, GOAL_FEET, EVERY_GOAL };

static stance_result stop_goals(stance_animator *animator, int kind, const char *joint) {
    if (kind == GOAL_LOOK || kind == EVERY_GOAL)
        STN_TRY(stance_animator_stop_looking(animator, joint));
    if (kind == GOAL_REACH || kind == EVERY_GOAL)
        STN_TRY(stance_animator_stop_reaching(animator, joint));
    return kind >= GOAL_FEET ? stance_animator_stop_planting(animator) : stn_ok();
}

static int animator_cancel_ik(lua_State *lua) {
    static const char *const kinds[] = {"look", "reach", "feet", NULL};
    stance_animator *animator = check_lone_animator(lua)->animator;
    int kind = lua_isnoneornil(lua, 2) ? EVERY_GOAL : stn_lua_choice(lua, 2, "the kind", kinds);
    const char *joint = stn_lua_optional_text(lua, 3, "the joint");
    ANIMATOR_RETURN(lua, stop_goals(animator, kind, joint));
}

static int animator_during(lua_State *lua) {
    const stance_animator *animator = check_lone_animator(lua)->animator;
    const char *window = stn_lua_text(lua, 2, "the window");
    return stn_lua_return_flag(lua, stance_animator_during(animator, window));
}

static int animator_root_motion(lua_State *lua) {
    stance_root_motion motion = stance_animator_root_motion(check_lone_animator(lua)->animator);
    return stn_lua_return_vector(lua, motion.translation) + stn_lua_return_number(lua, motion.yaw);
}

static int animator_events(lua_State *lua) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    const stance_rig *rig = stance_animator_rig(animator);
    stance_anim_event event;
    lua_newtable(lua);
    for (int number = 1; stance_animator_poll(animator, &event); number++) {
        lua_newtable(lua);
        stn_lua_put_animation(lua, &event, stance_rig_clip(rig, event.clip).name);
        lua_rawseti(lua, -2, number);
    }
    return 1;
}

/* Its snapshot is checked as it is restored, so it can be a string. */
static int animator_snapshot(lua_State *lua) {
    const stance_animator *animator = check_lone_animator(lua)->animator;
    size_t size = stance_animator_snapshot_size(animator);
    char *bytes = stn_push_scratch(lua, size, 1);
    stn_lua_require(lua, stance_animator_snapshot(animator, bytes, size));
    lua_pushlstring(lua, bytes, size);
    return 1;
}

static int animator_restore(lua_State *lua) {
    stance_animator *animator = check_lone_animator(lua)->animator;
    size_t size;
    const char *bytes = stn_lua_bytes(lua, 2, "the snapshot", &size);
    ANIMATOR_RETURN(lua, stance_animator_restore(animator, bytes, size));
}

const stn_lua_function stn_lua_animator_methods[] = {
    {"update", animator_update},
    {"play", animator_play},
    {"cancel_play", animator_cancel_play},
    {"set_rate", animator_set_rate},
    {"seek", animator_seek},
    {"set_layer_weight", animator_set_layer_weight},
    {"set_blend", animator_set_blend},
    {"set_gait", animator_set_gait},
    {"look", animator_look},
    {"reach", animator_reach},
    {"plant_feet", animator_plant_feet},
    {"cancel_ik", animator_cancel_ik},
    {"during", animator_during},
    {"root_motion", animator_root_motion},
    {"events", animator_events},
    {"snapshot", animator_snapshot},
    {"restore", animator_restore},
    {0}};
