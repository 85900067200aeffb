#include "lang/lua/strikes.h"

#include <stance/strike.h>

static int target_during(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    const char *window = stn_lua_text(lua, 2, "the window");
    lua_pushboolean(
        lua, stance_animator_during(stance_target_animator(self.stage, self.target), window));
    return 1;
}

static void put_point(lua_State *lua, const char *key, stance_vec3 point) {
    lua_createtable(lua, 0, 3);
    stn_lua_put_number(lua, "x", point.x);
    stn_lua_put_number(lua, "y", point.y);
    stn_lua_put_number(lua, "z", point.z);
    lua_setfield(lua, -2, key);
}

static int target_boxes(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    double fraction = lua_isnoneornil(lua, 2) ? 1 : stn_lua_number(lua, 2, "the fraction");
    stance_live_box boxes[STANCE_MAX_BOXES];
    int count =
        (int)stance_target_boxes(self.stage, self.target, fraction, boxes, STANCE_MAX_BOXES);
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(lua, 0, 5);
        stn_lua_put_text(lua, "kind", boxes[i].kind == STANCE_HITBOX ? "hitbox" : "hurtbox");
        stn_lua_put_text(lua, "name", boxes[i].name);
        stn_lua_put_number(lua, "radius", boxes[i].radius);
        put_point(lua, "from", boxes[i].from);
        put_point(lua, "to", boxes[i].to);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

void stn_lua_put_strike(lua_State *lua, const stance_report *report) {
    stn_lua_put_text(lua, "hitbox", report->strike->hitbox);
    stn_lua_put_text(lua, "hurtbox", report->strike->hurtbox);
    put_point(lua, "point", report->strike->point);
}

const stn_lua_function stn_lua_strike_methods[] = {
    {"during", target_during}, {"boxes", target_boxes}, {0}};
