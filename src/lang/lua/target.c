#include "lang/lua/target.h"

#include "lang/lua/debugging.h"
#include "lang/lua/define/body.h"
#include "lang/lua/define/cues.h"

#include <math.h>
#include <stance/moving.h>

static int target_name(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    lua_pushstring(lua, stance_target_name(self.stage, self.target));
    return 1;
}

static int target_position(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    if (lua_isnoneornil(lua, 2))
        return stn_lua_return_vector(lua, stance_target_position(self.stage, self.target));
    double fraction = stn_lua_number(lua, 2, "the fraction");
    return stn_lua_return_vector(
        lua, stance_target_placement(self.stage, self.target, fraction).position);
}

static int target_yaw(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    if (lua_isnoneornil(lua, 2))
        return stn_lua_return_number(lua, stance_target_yaw(self.stage, self.target));
    double fraction = stn_lua_number(lua, 2, "the fraction");
    return stn_lua_return_number(lua,
                                 stance_target_placement(self.stage, self.target, fraction).yaw);
}

static stance_vec3 point_argument(lua_State *lua, int index) {
    stance_vec3 point;
    if (!stn_lua_to_vector(lua, index, &point, NULL))
        stn_lua_raise(lua, "a point must be " STN_VECTOR_FORMS);
    return point;
}

static int target_set_position(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_vec3 point = point_argument(lua, 2);
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_position(self.stage, self.target, point));
}

static int target_slide(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_vec3 point = point_argument(lua, 2);
    STN_LUA_RETURN(lua, self, NULL, stance_target_slide(self.stage, self.target, point));
}

static int target_goal(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_vec3 goal;
    return stance_target_goal(self.stage, self.target, &goal) ? stn_lua_return_vector(lua, goal)
                                                              : stn_lua_return_text(lua, NULL);
}

static int target_set_yaw(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    float yaw = (float)stn_lua_number(lua, 2, "the yaw");
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_yaw(self.stage, self.target, yaw));
}

static stance_target fellow_argument(lua_State *lua, const stn_lua_self *self, int index) {
    stn_lua_self other = stn_lua_check_target(lua, index);
    if (other.stage != self->stage)
        stn_lua_raise(lua, "the other target is on another stage");
    return other.target;
}

static int target_distance(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1), other;
    stance_vec3 from = stance_target_position(self.stage, self.target);
    stance_vec3 to = stn_lua_to_self(lua, 2, &other)
                         ? stance_target_position(self.stage, fellow_argument(lua, &self, 2))
                         : point_argument(lua, 2);
    double x = (double)to.x - from.x, y = (double)to.y - from.y, z = (double)to.z - from.z;
    return stn_lua_return_number(lua, sqrt(x * x + y * y + z * z));
}

typedef stance_result named_fn(stance_stage *, stance_target, const char *);

static int call_with_name(lua_State *lua, named_fn *function, const char *what, bool optional) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *name = optional ? stn_lua_optional_text(lua, 2, what) : stn_lua_text(lua, 2, what);
    STN_LUA_RETURN(lua, self, NULL, function(self.stage, self.target, name));
}

static int target_press(lua_State *lua) {
    return call_with_name(lua, stance_target_press, "the action", false);
}

static int target_release(lua_State *lua) {
    return call_with_name(lua, stance_target_release, "the action", false);
}

static int target_set_held(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *action = stn_lua_text(lua, 2, "the action");
    bool held = stn_lua_flag(lua, 3, "whether it is held");
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_held(self.stage, self.target, action, held));
}

static int target_is_held(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *action = stn_lua_text(lua, 2, "the action");
    return stn_lua_return_flag(lua, stance_target_is_held(self.stage, self.target, action));
}

static int target_tag(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    lua_pushstring(lua, stance_target_tag(self.stage, self.target));
    return 1;
}

static int target_set_tag(lua_State *lua) {
    return call_with_name(lua, stance_target_set_tag, "the tag", true);
}

static int target_set_shape(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_shape shape = {0};
    stn_lua_read_shape(&(stn_reading){.lua = lua}, 2, &shape);
    const stance_shape *given = lua_isnoneornil(lua, 2) ? NULL : &shape;
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_shape(self.stage, self.target, given));
}

static int target_touching(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_target other = fellow_argument(lua, &self, 2);
    return stn_lua_return_flag(lua, stance_stage_touching(self.stage, self.target, other));
}

static int target_set_contact(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_target other = fellow_argument(lua, &self, 2);
    bool touching = stn_lua_flag(lua, 3, "whether they touch");
    STN_LUA_RETURN(lua, self, NULL,
                   stance_stage_set_contact(self.stage, self.target, other, touching));
}

stance_play stn_lua_play_argument(lua_State *lua) {
    stance_play play = {0};
    lua_settop(lua, 3);
    if (!lua_isnil(lua, 3))
        stn_lua_raise(lua, "play takes a clip's name, or one table such as "
                           "{ clip = \"Wave\", mode = \"loop\" }");
    stn_lua_read_play(&(stn_reading){.lua = lua}, 2, &play);
    return play;
}

static int target_play(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_play play = stn_lua_play_argument(lua);
    STN_LUA_RETURN(lua, self, NULL, stance_target_play(self.stage, self.target, &play));
}

static int target_tween(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_tween tween = {0};
    lua_settop(lua, 2);
    stn_lua_read_tween(&(stn_reading){.lua = lua}, 2, &tween);
    STN_LUA_RETURN(lua, self, NULL, stance_target_tween(self.stage, self.target, &tween));
}

static int target_move(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_motion motion = {0};
    lua_settop(lua, 2);
    stn_lua_read_motion(&(stn_reading){.lua = lua}, 2, &motion);
    STN_LUA_RETURN(lua, self, NULL, stance_target_move(self.stage, self.target, &motion));
}

static int target_turn(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_turn turn = {0};
    lua_settop(lua, 2);
    stn_lua_read_turn(&(stn_reading){.lua = lua}, 2, &turn);
    STN_LUA_RETURN(lua, self, NULL, stance_target_turn(self.stage, self.target, &turn));
}

static int target_cancel_turn(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    STN_LUA_RETURN(lua, self, NULL, stance_target_cancel_turn(self.stage, self.target));
}

static int target_knockback(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    stance_knockback knockback = {0};
    lua_settop(lua, 2);
    stn_lua_read_knockback(&(stn_reading){.lua = lua}, 2, &knockback);
    STN_LUA_RETURN(lua, self, NULL, stance_target_knockback(self.stage, self.target, &knockback));
}

static int target_cancel_knockback(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    STN_LUA_RETURN(lua, self, NULL, stance_target_cancel_knockback(self.stage, self.target));
}

static int target_cancel_play(lua_State *lua) {
    return call_with_name(lua, stance_target_cancel_play, "the layer", true);
}

static int target_cancel_tween(lua_State *lua) {
    return call_with_name(lua, stance_target_cancel_tween, "the value", true);
}

static int target_cancel_move(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    STN_LUA_RETURN(lua, self, NULL, stance_target_cancel_motion(self.stage, self.target));
}

static int target_set_speed(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    double speed = stn_lua_number(lua, 2, "the speed");
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_speed(self.stage, self.target, speed));
}

static int target_set_blend(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    double x = stn_lua_number(lua, 2, "x");
    double y = lua_isnoneornil(lua, 3) ? 0 : stn_lua_number(lua, 3, "y");
    const char *layer = stn_lua_optional_text(lua, 4, "the layer");
    STN_LUA_RETURN(lua, self, NULL, stance_target_set_blend(self.stage, self.target, layer, x, y));
}

static int target_set_layer_weight(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *layer = stn_lua_text(lua, 2, "the layer");
    double weight = stn_lua_number(lua, 3, "the weight");
    STN_LUA_RETURN(lua, self, NULL,
                   stance_target_set_layer_weight(self.stage, self.target, layer, weight));
}

const stn_lua_function stn_lua_target_methods[] = {{"name", target_name},
                                                   {"position", target_position},
                                                   {"set_position", target_set_position},
                                                   {"yaw", target_yaw},
                                                   {"set_yaw", target_set_yaw},
                                                   {"distance", target_distance},
                                                   {"press", target_press},
                                                   {"release", target_release},
                                                   {"set_held", target_set_held},
                                                   {"is_held", target_is_held},
                                                   {"tag", target_tag},
                                                   {"set_tag", target_set_tag},
                                                   {"set_shape", target_set_shape},
                                                   {"touching", target_touching},
                                                   {"set_contact", target_set_contact},
                                                   {"play", target_play},
                                                   {"tween", target_tween},
                                                   {"move", target_move},
                                                   {"turn", target_turn},
                                                   {"knockback", target_knockback},
                                                   {"slide", target_slide},
                                                   {"goal", target_goal},
                                                   {"cancel_turn", target_cancel_turn},
                                                   {"cancel_knockback", target_cancel_knockback},
                                                   {"cancel_play", target_cancel_play},
                                                   {"cancel_tween", target_cancel_tween},
                                                   {"cancel_move", target_cancel_move},
                                                   {"set_speed", target_set_speed},
                                                   {"set_blend", target_set_blend},
                                                   {"set_layer_weight", target_set_layer_weight},
                                                   {"set_traced", stn_lua_set_traced},
                                                   {0}};
