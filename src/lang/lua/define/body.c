#include "lang/lua/define/body.h"

#include "lang/lua/define/boxes.h"
#include "lang/lua/define/cues.h"
#include "lang/lua/define/rig_files.h"

void stn_lua_read_shape(const stn_reading *reading, int table, stance_shape *shape) {
    static const stn_field fields[] = {{STN_FIELD(stance_shape, radius, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_shape, size, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_shape, offset, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_shape, passive, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_shape, swept, STN_FIELD_FLAG)},
                                       {0}};
    stn_read_fields(reading, table, "a shape", fields, shape);
}

static const char *read_text(const stn_reading *reading, int table, const char *key) {
    int field = stn_push_field(reading, table, key);
    if (field && lua_type(reading->lua, field) != LUA_TSTRING)
        stn_reading_reject(reading, table, key, "\"%s\" must be a string", key);
    return field ? stn_lua_text(reading->lua, field, key) : NULL;
}

static int push_rig_list(const stn_lua_author *author, int table, const char *key, int *count) {
    int list = stn_push_list(&author->reading, table, key, false, count);
    if (*count && !author->record->rig)
        stn_reading_reject(&author->reading, table, key, "\"%s\" needs a \"model\" or \"clips\"",
                           key);
    return list;
}

static void read_markers(const stn_lua_author *author, int table) {
    static const stn_field fields[] = {
        {STN_FIELD(stance_marker_desc, name, STN_FIELD_TEXT)},
        {.name = "clip"},
        {STN_FIELD(stance_marker_desc, time, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_marker_desc, frame, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_marker_desc, frames_per_second, STN_FIELD_NUMBER)},
        {0}};
    const stn_reading *reading = &author->reading;
    int count, list = push_rig_list(author, table, "markers", &count);
    for (int i = 1; i <= count; i++, lua_settop(reading->lua, list)) {
        stance_marker_desc marker = {0};
        int item = stn_push_item(reading, list, i);
        stn_read_fields(reading, item, "a marker", fields, &marker);
        const char *clip = read_text(reading, item, "clip");
        if (!clip || !marker.name)
            stn_reading_reject(reading, item, NULL, "a marker needs a \"name\" and a \"clip\"");
        STN_LUA_AUTHOR(author, item, NULL,
                       stance_rig_add_marker(author->record->rig, clip, &marker));
    }
}

static void read_blend_spaces(const stn_lua_author *author, int table) {
    static const stn_field space_fields[] = {
        {STN_FIELD(stance_blend_space_desc, name, STN_FIELD_TEXT)}, {.name = "points"}, {0}};
    typedef struct {
        stance_blend_point point;
        float phase;
        bool own_pace;
    } phased_point;
    static const stn_field point_fields[] = {{STN_FIELD(stance_blend_point, clip, STN_FIELD_TEXT)},
                                             {STN_FIELD(stance_blend_point, x, STN_FIELD_FLOAT)},
                                             {STN_FIELD(stance_blend_point, y, STN_FIELD_FLOAT)},
                                             {STN_FIELD(phased_point, phase, STN_FIELD_FLOAT)},
                                             {STN_FIELD(phased_point, own_pace, STN_FIELD_FLAG)},
                                             {0}};
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int count, list = push_rig_list(author, table, "blend_spaces", &count);
    for (int i = 1; i <= count; i++, lua_settop(lua, list)) {
        stance_blend_space_desc space = {0};
        int item = stn_push_item(reading, list, i);
        stn_read_fields(reading, item, "a blend space", space_fields, &space);
        int listed = stn_push_list(reading, item, "points", false, &space.point_count);
        stance_blend_point *points =
            stn_push_scratch(lua, (size_t)space.point_count, sizeof *points);
        stance_blend_phase *phases =
            stn_push_scratch(lua, (size_t)space.point_count, sizeof *phases);
        for (int j = 0; j < space.point_count; j++, lua_pop(lua, 1)) {
            phased_point read = {0};
            stn_read_fields(reading, stn_push_item(reading, listed, j + 1), "a blend space's point",
                            point_fields, &read);
            points[j] = read.point;
            phases[j] = (stance_blend_phase){read.phase, read.own_pace};
        }
        space.points = points;
        STN_LUA_AUTHOR(author, item, NULL,
                       stance_rig_add_phased_blend_space(author->record->rig, &space, phases));
    }
}

static void read_layers(const stn_reading *reading, int table, stance_animator_desc *animator) {
    static const stn_field fields[] = {
        {STN_FIELD(stance_layer_desc, name, STN_FIELD_TEXT)},
        {.name = "joints"},
        {.name = "except"},
        {STN_FIELD(stance_layer_desc, additive, STN_FIELD_FLAG)},
        {STN_FIELD(stance_layer_desc, reference, STN_FIELD_TEXT)},
        {STN_FIELD(stance_layer_desc, reference_is_rest, STN_FIELD_FLAG)},
        {STN_FIELD(stance_layer_desc, keyed_only, STN_FIELD_FLAG)},
        {STN_FIELD(stance_layer_desc, marker_weight, STN_FIELD_NUMBER)},
        {0}};
    int count, list = stn_push_list(reading, table, "layers", false, &count);
    if (count > STANCE_MAX_LAYERS)
        stn_reading_reject(reading, table, "layers", "an animator has at most %d layers",
                           STANCE_MAX_LAYERS);
    stance_layer_desc *layers = stn_push_scratch(reading->lua, (size_t)count, sizeof *layers);
    for (int i = 0; i < count; i++) {
        int item = stn_push_item(reading, list, i + 1);
        stn_read_fields(reading, item, "a layer", fields, &layers[i]);
        layers[i].joints = stn_push_names(reading, item, "joints", &layers[i].joint_count);
        layers[i].except = stn_push_names(reading, item, "except", &layers[i].except_count);
    }
    animator->layers = count ? layers : NULL;
    animator->layer_count = count;
}

static void read_animator(const stn_reading *reading, int table, stance_animator_desc *animator) {
    static const stn_field fields[] = {
        {.name = "gait"},
        {STN_FIELD(stance_animator_desc, walk_speed, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_animator_desc, run_speed, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_animator_desc, hysteresis, STN_FIELD_ZEROABLE),
         .second = offsetof(stance_animator_desc, no_hysteresis)},
        {STN_FIELD(stance_animator_desc, fade, STN_FIELD_ZEROABLE),
         .second = offsetof(stance_animator_desc, no_fade)},
        {STN_FIELD(stance_animator_desc, inertial, STN_FIELD_FLAG)},
        {STN_FIELD(stance_animator_desc, marker_weight, STN_FIELD_NUMBER)},
        {.name = "layers"},
        {.name = "root_motion"},
        {0}};
    static const stn_field root_fields[] = {
        {STN_FIELD(stance_root_motion_desc, joint, STN_FIELD_TEXT)},
        {STN_FIELD(stance_root_motion_desc, x, STN_FIELD_FLAG)},
        {STN_FIELD(stance_root_motion_desc, y, STN_FIELD_FLAG)},
        {STN_FIELD(stance_root_motion_desc, z, STN_FIELD_FLAG)},
        {STN_FIELD(stance_root_motion_desc, yaw, STN_FIELD_FLAG)},
        {0}};
    stance_gait gait = {0};
    stn_read_fields(reading, table, "\"animator\"", fields, animator);
    int gait_table = stn_push_table(reading, table, "gait");
    if (gait_table)
        stn_lua_read_gait(reading, gait_table, &gait);
    if (gait.speed)
        stn_reading_reject(reading, gait_table, "speed", "only a state's gait has a \"speed\"");
    animator->gaits = gait.clips;
    stn_read_fields(reading, stn_push_table(reading, table, "root_motion"), "\"root_motion\"",
                    root_fields, &animator->root_motion);
    read_layers(reading, table, animator);
}

void stn_lua_read_target_defaults(stn_lua_author *author, int table) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int top = lua_gettop(lua);
    stn_lua_read_rig(author, table);
    read_markers(author, table);
    stn_lua_read_windows(author, table);
    read_blend_spaces(author, table);
    stn_lua_settle_rig(author->record);
    lua_settop(lua, top);

    stance_target_defaults defaults = {.rig = author->record->rig,
                                       .tag = read_text(reading, table, "tag")};
    int animator = stn_push_table(reading, table, "animator");
    if (animator)
        read_animator(reading, animator, &defaults.animator);
    stn_lua_read_shape(reading, stn_push_table(reading, table, "shape"), &defaults.shape);
    int position = stn_push_field(reading, table, "position");
    if (position && !stn_lua_to_vector(lua, position, &defaults.position, NULL))
        stn_reading_reject(reading, table, "position", "\"position\" must be " STN_VECTOR_FORMS);
    int yaw = stn_push_field(reading, table, "yaw");
    if (yaw)
        defaults.yaw = (float)stn_lua_number(lua, yaw, "\"yaw\"");
    int fade = stn_push_field(reading, table, "fade");
    if (fade)
        defaults.fade = stn_lua_number(lua, fade, "\"fade\"");
    defaults.no_fade = fade && defaults.fade == 0;
    int count = stn_push_field(reading, table, "count");
    defaults.counted = count != 0;
    if (count)
        defaults.count = (uint32_t)stn_lua_whole(lua, count, "\"count\"", 0, STANCE_MAX_TARGETS);
    if (defaults.rig || lua_gettop(lua) > top)
        STN_LUA_AUTHOR(author, table, NULL,
                       stance_chart_set_target_defaults(author->chart, &defaults));
    stn_lua_read_lifelong_boxes(author, table);
    lua_settop(lua, top);
}
