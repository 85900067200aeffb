#include "lang/lua/stage.h"

#include "lang/lua/define/body.h"
#include "lang/lua/module.h"
#include "lang/lua/observe.h"
#include "lang/lua/queries.h"
#include "lang/lua/saves.h"
#include "lang/lua/snapshot.h"

#include <stdio.h>

int stn_lua_make_stage(lua_State *lua) {
    static const stn_field fields[] = {
        {STN_FIELD(stance_stage_desc, rate, STN_FIELD_NUMBER)},
        {.name = "seed"},
        {STN_FIELD(stance_stage_desc, max_catch_up, STN_FIELD_COUNT)},
        {0}};
    stn_lua *binding = stn_lua_of(lua);
    stance_stage_desc desc = {
        .allocator = binding->desc.allocator, .on_fault = stn_lua_on_fault, .fault_data = binding};
    lua_settop(lua, 1);
    stn_read_options(lua, 1, "a stage", fields, &desc);
    if (stn_push_field(&(stn_reading){.lua = lua}, 1, "seed"))
        desc.seed = (uint64_t)stn_lua_whole(lua, 2, "the seed", 0, 0x1p53);
    stn_lua_owner *owner = stn_lua_push_owner(lua, binding, true);
    binding->authoring = true;
    stance_stage *stage = stance_stage_create(&desc);
    binding->authoring = false;
    stn_lua_settle_stage(lua, owner, stage);
    return 1;
}

static int stage_destroy(lua_State *lua) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, 1, &self) || !self.owner->is_stage || self.target)
        self = stn_lua_check_stage(lua, 1);
    return stn_lua_destroy_owner(lua, self.owner);
}

/* Stops after a tick with an error, which is then raised. */
static stance_result run_ticks(const stn_lua_call *call, stance_stage *stage, double count) {
    stance_result result = stn_ok();
    for (uint64_t tick = 0; tick < (uint64_t)count && call->faults == 0; tick++) {
        result = stance_stage_tick(stage);
        if (!result.ok && result.status != STANCE_NOT_FINITE)
            break;
    }
    return result;
}

static int stage_tick(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    double count = lua_isnoneornil(lua, 2) ? 1 : stn_lua_whole(lua, 2, "the count", 0, UINT32_MAX);
    STN_LUA_RETURN(lua, self, NULL, run_ticks(&call, self.stage, count));
}

static int stage_pace(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    double seconds = stn_lua_number(lua, 2, "the frame's seconds");
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_frame frame = stance_stage_pace(self.stage, seconds);
    stn_lua_end(&call);
    stn_lua_push_number(lua, frame.ticks);
    stn_lua_push_number(lua, frame.fraction);
    return 2;
}

static int stage_ticks(lua_State *lua) {
    return stn_lua_return_number(lua,
                                 (double)stance_stage_ticks(stn_lua_check_stage(lua, 1).stage));
}

static int stage_rate(lua_State *lua) {
    return stn_lua_return_number(lua, stance_stage_rate(stn_lua_check_stage(lua, 1).stage));
}

static int stage_hash(lua_State *lua) {
    char text[17];
    uint64_t hash = stance_stage_hash(stn_lua_check_stage(lua, 1).stage);
    snprintf(text, sizeof text, "%016llx", (unsigned long long)hash);
    return stn_lua_return_text(lua, text);
}

static stance_chart *keep_chart(lua_State *lua, const stn_lua_self *self, int index) {
    stn_lua_owner_keep(lua, self->owner, 1, index);
    return stn_lua_check_chart(lua, index)->chart;
}

static int stage_add_chart(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stance_chart *chart = keep_chart(lua, &self, 2);
    STN_LUA_RETURN(lua, self, NULL, stance_stage_add_chart(self.stage, chart));
}

static int stage_populate(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stance_chart *chart = keep_chart(lua, &self, 2);
    STN_LUA_RETURN(lua, self, NULL, stance_stage_populate(self.stage, chart, 1));
}

/* They are checked before the spawn, so that a mistake leaves no target behind. */
static void check_variables(lua_State *lua, stance_chart *chart, int vars) {
    if (!chart)
        stn_lua_raise(lua, "a target with no chart has no variables");
    for (lua_pushnil(lua); lua_next(lua, vars); lua_pop(lua, 1)) {
        if (!stance_chart_find_variable(chart, stn_lua_text(lua, -2, "a variable's name")))
            stn_lua_raise_last(lua);
        stn_lua_value_for(lua, chart, lua_tostring(lua, -2), lua_gettop(lua));
    }
}

static int stage_spawn(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_spawn, name, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_spawn, position, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_spawn, yaw, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_spawn, tag, STN_FIELD_TEXT)},
                                       {.name = "shape"},
                                       {.name = "vars"},
                                       {0}};
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const stn_reading reading = {.lua = lua};
    lua_settop(lua, 3);
    stance_chart *chart = lua_isnil(lua, 2) ? NULL : keep_chart(lua, &self, 2);
    stance_target_defaults defaults =
        chart ? stance_chart_target_defaults(chart) : (stance_target_defaults){0};
    stance_spawn spawn = {.position = defaults.position, .yaw = defaults.yaw};
    stn_read_fields(&reading, 3, "a spawn", fields, &spawn);
    spawn.placed = stn_push_field(&reading, 3, "position") || stn_push_field(&reading, 3, "yaw");
    stn_lua_read_shape(&reading, stn_push_table(&reading, 3, "shape"), &spawn.shape);
    int vars = stn_push_table(&reading, 3, "vars");
    if (vars)
        check_variables(lua, chart, vars);

    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_target target = stance_stage_spawn(self.stage, chart, &spawn);
    stn_lua_end(&call);
    if (!target)
        stn_lua_raise_last(lua);
    stn_lua_push_target(lua, self.owner, 1, target);
    int object = lua_gettop(lua);
    if (vars) {
        stn_lua_self spawned = stn_lua_check_target(lua, object);
        for (lua_pushnil(lua); lua_next(lua, vars); lua_pop(lua, 1))
            stn_lua_set_variable(lua, &spawned, object + 1, object + 2);
    }
    return 1;
}

static int stage_remove(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stn_lua_self target = stn_lua_check_target(lua, 2);
    if (target.stage != self.stage)
        stn_lua_raise(lua, "that target is on another stage");
    STN_LUA_RETURN(lua, self, NULL, stance_stage_remove(self.stage, target.target));
}

static int stage_target(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stance_target target = (stance_target)stn_lua_whole(lua, 2, "the id", INT32_MIN, INT32_MAX);
    stn_lua_push_target(lua, self.owner, 1, stn_lua_target_lives(self.stage, target) ? target : 0);
    return 1;
}

static int stage_find(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stance_target target = stance_stage_find(self.stage, stn_lua_text(lua, 2, "the name"));
    stn_lua_push_target(lua, self.owner, 1, target);
    return 1;
}

static int stage_targets(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const stance_chart *chart = lua_isnoneornil(lua, 2) ? NULL : stn_lua_check_chart(lua, 2)->chart;
    size_t count = stance_stage_targets(self.stage, chart, NULL, 0);
    stance_target *targets = stn_push_scratch(lua, count, sizeof *targets);
    stance_stage_targets(self.stage, chart, targets, count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        stn_lua_push_target(lua, self.owner, 1, targets[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

static int stage_press(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *action = stn_lua_text(lua, 2, "the action");
    STN_LUA_RETURN(lua, self, NULL, stance_target_press(self.stage, STANCE_EVERY_TARGET, action));
}

static int stage_release(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *action = stn_lua_text(lua, 2, "the action");
    STN_LUA_RETURN(lua, self, NULL, stance_target_release(self.stage, STANCE_EVERY_TARGET, action));
}

static int stage_broadcast(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_audience, tag, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_audience, centre, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_audience, radius, STN_FIELD_NUMBER)},
                                       {.name = "values"},
                                       {.name = "other"},
                                       {0}};
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *event = stn_lua_text(lua, 2, "the event");
    stance_audience audience = {0};
    stance_message message = {0};
    lua_settop(lua, 3);
    stn_read_options(lua, 3, "a broadcast", fields, &audience);
    stn_lua_read_values(lua, 3, message.values);
    int other = stn_push_field(&(stn_reading){.lua = lua}, 3, "other");
    message.other = other ? stn_lua_check_target(lua, other).target : 0;
    STN_LUA_RETURN(lua, self, NULL, stance_stage_broadcast(self.stage, event, &message, &audience));
}

static int stage_reload(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const stn_lua_chart *old = stn_lua_check_chart(lua, 2);
    stance_chart *chart = old->chart;
    stance_chart *replacement = keep_chart(lua, &self, 3);
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_result result = stance_stage_reload(self.stage, chart, replacement);
    int count = stn_lua_answer(&call, result);
    if (result.ok && chart != replacement) {
        stn_lua_check_chart(lua, 3)->serial = old->serial;
        stance_chart_set_serial(replacement, old->serial);
        stn_lua_owner_drop(lua, self.owner, 1, 2);
    }
    return count;
}

static int stage_get_shared(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *name = stn_lua_text(lua, 2, "a variable's name");
    stn_clear_error();
    double value = stance_stage_get_shared(self.stage, name);
    if (*stance_last_error())
        stn_lua_raise_last(lua);
    return stn_lua_return_number(lua, value);
}

static int stage_set_shared(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *name = stn_lua_text(lua, 2, "a variable's name");
    double value = stn_lua_to_variable(lua, 3, "a shared variable");
    STN_LUA_RETURN(lua, self, NULL, stance_stage_set_shared(self.stage, name, value));
}

const stn_lua_function stn_lua_stage_methods[] = {{"get_shared", stage_get_shared},
                                                  {"set_shared", stage_set_shared},
                                                  {"broadcast", stage_broadcast},
                                                  {"tick", stage_tick},
                                                  {"pace", stage_pace},
                                                  {"ticks", stage_ticks},
                                                  {"rate", stage_rate},
                                                  {"destroy", stage_destroy},
                                                  {"spawn", stage_spawn},
                                                  {"populate", stage_populate},
                                                  {"remove", stage_remove},
                                                  {"target", stage_target},
                                                  {"find", stage_find},
                                                  {"targets", stage_targets},
                                                  {"press", stage_press},
                                                  {"release", stage_release},
                                                  {"observe", stn_lua_observe},
                                                  {"hash", stage_hash},
                                                  {"snapshot", stn_lua_snapshot},
                                                  {"restore", stn_lua_restore},
                                                  {"add_chart", stage_add_chart},
                                                  {"save", stn_lua_save},
                                                  {"load", stn_lua_load},
                                                  {"reload", stage_reload},
                                                  {0}};
