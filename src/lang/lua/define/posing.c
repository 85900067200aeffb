#include "lang/lua/define/posing.h"

#include "base/number.h"
#include "lang/lua/define/cues.h"

#include <float.h>

#define IK_OFFSET(part, member) (offsetof(stn_lua_ik, part) + offsetof(stance_##part, member))
#define IK_FIELD(part, member, how)                                                                \
    .name = #member, .kind = (how), .offset = IK_OFFSET(part, member)
#define IK_FORMULA(part, member, how)                                                              \
    IK_FIELD(part, member, how), .expression = offsetof(stn_lua_ik, ik.expressions.member)
#define IK_SHARED_FIELDS(part)                                                                     \
    {IK_FORMULA(part, weight, STN_FIELD_NUMBER)},                                                  \
        {IK_FORMULA(part, fade, STN_FIELD_ZEROABLE), .second = IK_OFFSET(part, no_fade)}, {        \
        IK_FIELD(ik, detached, STN_FIELD_FLAG)                                                     \
    }

/* The field `key` is a point or a target, and the latter may have an `offset`. */
static void read_ik_goal(const stn_reading *reading, int table, const char *key, stance_ik *ik,
                         stance_vec3 *point) {
    lua_State *lua = reading->lua;
    const char *texts[3] = {0};
    int goal = stn_push_field(reading, table, key);
    int offset = stn_push_field(reading, table, "offset");
    if (!goal)
        stn_reading_reject(reading, table, NULL, "this needs \"%s\": a point or a target", key);
    if (!stn_lua_to_vector(lua, goal, point, texts))
        stn_lua_read_other_target(lua, goal, &ik->toward, &ik->expressions.toward);
    else if (offset)
        stn_reading_reject(reading, table, "offset", "an \"offset\" goes with a target");
    if (offset && !stn_lua_to_vector(lua, offset, point, texts))
        stn_reading_reject(reading, table, "offset", "\"offset\" must be " STN_VECTOR_FORMS);
    if (offset && point->y == 0 && !texts[1]) /* or a look would go to the head */
        point->y = FLT_MIN;
    ik->expressions.x = texts[0];
    ik->expressions.y = texts[1];
    ik->expressions.z = texts[2];
}

static void read_lua_look(const stn_reading *reading, int table, stn_lua_ik *read) {
    static const stn_field fields[] = {{.name = "at"},
                                       {.name = "offset"},
                                       {IK_FIELD(look, joint, STN_FIELD_TEXT)},
                                       {IK_FIELD(look, chain, STN_FIELD_INT)},
                                       {IK_FIELD(look, max_yaw, STN_FIELD_NUMBER)},
                                       {IK_FIELD(look, max_pitch, STN_FIELD_NUMBER)},
                                       IK_SHARED_FIELDS(look),
                                       {0}};
    read->ik.look = &read->look;
    stn_read_fields(reading, table, "\"look\"", fields, read);
    read_ik_goal(reading, table, "at", &read->ik, &read->look.point);
}

static void read_lua_reach(const stn_reading *reading, int table, stn_lua_ik *read) {
    static const stn_field fields[] = {{.name = "to"},
                                       {.name = "offset"},
                                       {IK_FIELD(reach, joint, STN_FIELD_TEXT)},
                                       {IK_FIELD(reach, pole, STN_FIELD_VECTOR)},
                                       {IK_FIELD(reach, softness, STN_FIELD_NUMBER)},
                                       IK_SHARED_FIELDS(reach),
                                       {0}};
    read->ik.reach = &read->reach;
    stn_read_fields(reading, table, "\"reach\"", fields, read);
    if (!read->reach.joint)
        stn_reading_reject(reading, table, NULL, "\"reach\" needs a \"joint\"");
    read_ik_goal(reading, table, "to", &read->ik, &read->reach.point);
}

static void read_lua_feet(const stn_reading *reading, int table, stn_lua_ik *read) {
    static const stn_field fields[] = {{.name = "joints"},
                                       {IK_FIELD(feet, max_step, STN_FIELD_NUMBER)},
                                       IK_SHARED_FIELDS(feet),
                                       {0}};
    read->ik.feet = &read->feet;
    stn_read_fields(reading, table, "\"feet\"", fields, read);
    int count = 0;
    const char **joints = stn_push_names(reading, table, "joints", &count);
    if (count > STANCE_MAX_FEET)
        stn_reading_reject(reading, table, "joints", "at most %d feet can be planted",
                           STANCE_MAX_FEET);
    for (int i = 0; i < count; i++)
        read->feet.joints[i] = joints[i];
}

void stn_lua_read_ik(const stn_reading *reading, int table, const char *key, stn_lua_ik *read) {
    *read = (stn_lua_ik){0};
    if (strcmp(key, "look") == 0)
        read_lua_look(reading, table, read);
    else if (strcmp(key, "reach") == 0)
        read_lua_reach(reading, table, read);
    else
        read_lua_feet(reading, table, read);
    /* In a description, a weight of zero would mean the default. */
    if (stn_push_field(reading, table, "weight") &&
        read->look.weight + read->reach.weight + read->feet.weight == 0)
        read->look.weight = read->reach.weight = read->feet.weight = DBL_MIN;
}

void stn_lua_ik_argument(lua_State *lua, const char *key, stn_lua_ik *read) {
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) {
        lua_newtable(lua);
        lua_replace(lua, 2);
    }
    stn_lua_read_ik(&(stn_reading){.lua = lua}, 2, key, read);
}

/* An inertial fade with no time takes the chart's, if that is any time at all. */
static const char *push_usual_fade(lua_State *lua, const stance_chart *chart) {
    double usual = stance_chart_target_defaults(chart).fade;
    return usual > 0 ? lua_pushfstring(lua, "%s", stn_number_text(usual).text) : "0.15";
}

stance_statements stn_lua_read_fade(const stn_lua_author *author, int table,
                                    stance_statements rest) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int fade = stn_push_field(reading, table, "fade");
    int flag = stn_push_field(reading, table, "inertial");
    bool inertial = flag && stn_lua_flag(lua, flag, "\"inertial\"");
    if (!fade && !inertial)
        return rest;
    if (fade && lua_type(lua, fade) != LUA_TSTRING && !(stn_lua_number(lua, fade, "\"fade\"") >= 0))
        stn_reading_reject(reading, table, "fade", "\"fade\" cannot be negative");
    stance_statement *items = stn_push_scratch(lua, rest.count + 1, sizeof *items);
    items[0] = (stance_statement){.kind = inertial ? STANCE_DO_INERTIAL_FADE : STANCE_DO_FADE,
                                  .value = fade ? lua_tostring(lua, fade)
                                                : push_usual_fade(lua, author->chart),
                                  .place = stn_reading_place(reading, table, fade ? "fade" : NULL)};
    for (size_t i = 0; i < rest.count; i++)
        items[i + 1] = rest.items[i];
    return (stance_statements){items, rest.count + 1};
}
