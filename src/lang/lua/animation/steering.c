/* The methods of a target that steer its clips and change its pose. */
#include "lang/lua/animation/animation.h"
#include "lang/lua/define/posing.h"
#include "lang/lua/methods.h"

static int start_ik_cue(lua_State *lua, const char *key) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stn_lua_ik read;
    stn_lua_ik_argument(lua, key, &read);
    STN_LUA_RETURN(lua, self, NULL, stance_target_ik(self.stage, self.target, &read.ik));
}

static int target_look(lua_State *lua) {
    return start_ik_cue(lua, "look");
}

static int target_reach(lua_State *lua) {
    return start_ik_cue(lua, "reach");
}

static int target_plant_feet(lua_State *lua) {
    return start_ik_cue(lua, "feet");
}

static int target_cancel_ik(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *kind = stn_lua_optional_text(lua, 2, "the kind");
    STN_LUA_RETURN(lua, self, NULL, stance_target_cancel_ik(self.stage, self.target, kind));
}

typedef stance_result steering_fn(stance_stage *, stance_target, const char *, double);

static int steer_layer(lua_State *lua, steering_fn *steer, const char *what) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    double value = stn_lua_number(lua, 2, what);
    const char *layer = stn_lua_optional_text(lua, 3, "the layer");
    STN_LUA_RETURN(lua, self, NULL, steer(self.stage, self.target, layer, value));
}

static int target_set_rate(lua_State *lua) {
    return steer_layer(lua, stance_target_set_rate, "the rate");
}

static int target_seek(lua_State *lua) {
    return steer_layer(lua, stance_target_seek, "the time");
}

static int target_set_fade(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    double seconds = stn_lua_number(lua, 2, "the fade");
    bool inertial = !lua_isnoneornil(lua, 3) && stn_lua_flag(lua, 3, "whether it is inertial");
    STN_LUA_RETURN(lua, self, NULL,
                   stance_target_set_fade(self.stage, self.target, seconds, inertial));
}

const stn_lua_function stn_lua_steering_methods[] = {{"look", target_look},
                                                     {"reach", target_reach},
                                                     {"plant_feet", target_plant_feet},
                                                     {"cancel_ik", target_cancel_ik},
                                                     {"set_rate", target_set_rate},
                                                     {"seek", target_seek},
                                                     {"set_fade", target_set_fade},
                                                     {0}};
