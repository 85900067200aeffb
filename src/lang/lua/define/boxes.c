#include "lang/lua/define/boxes.h"

#include <string.h>

void stn_lua_read_windows(const stn_lua_author *author, int table) {
    typedef struct {
        const char *name, *clip;
        double from, to;
    } window_entry;
    static const stn_field fields[] = {{STN_FIELD(window_entry, name, STN_FIELD_TEXT)},
                                       {STN_FIELD(window_entry, clip, STN_FIELD_TEXT)},
                                       {STN_FIELD(window_entry, from, STN_FIELD_NUMBER)},
                                       {STN_FIELD(window_entry, to, STN_FIELD_NUMBER)},
                                       {0}};
    const stn_reading *reading = &author->reading;
    stance_rig *rig = author->record->rig;
    int count, list = stn_push_list(reading, table, "windows", false, &count);
    if (count && !rig)
        stn_reading_reject(reading, table, "windows", "\"windows\" needs a \"model\" or \"clips\"");
    for (int i = 1; i <= count; i++, lua_settop(reading->lua, list)) {
        window_entry entry = {0};
        int item = stn_push_item(reading, list, i);
        stn_read_fields(reading, item, "a window", fields, &entry);
        if (!entry.clip || !entry.name)
            stn_reading_reject(reading, item, NULL, "a window needs a \"name\" and a \"clip\"");
        if (!stn_push_field(reading, item, "to"))
            entry.to = stance_rig_clip(rig, stance_rig_find_clip(rig, entry.clip)).length;
        STN_LUA_AUTHOR(author, item, NULL,
                       stance_rig_add_window(rig, entry.clip,
                                             &(stance_window){entry.name, entry.from, entry.to}));
    }
}

static const char *push_joined_tags(const stn_reading *reading, int table) {
    int count;
    const char **tags = stn_push_names(reading, table, "against", &count);
    if (!tags)
        return NULL;
    const char *joined = lua_pushfstring(reading->lua, "%s", count > 0 ? tags[0] : "");
    for (int i = 1; i < count; i++) {
        joined = lua_pushfstring(reading->lua, "%s, %s", joined, tags[i]);
        lua_remove(reading->lua, -2);
    }
    return joined;
}

/* Clips that stand in for a model have no joints, and a box is then on the target itself. */
static void check_box_joint(const stn_lua_author *author, int table, const char *key,
                            const char **joint) {
    const stance_rig *rig = author->record->rig;
    if (rig && stance_rig_joint_count(rig) == 0)
        *joint = NULL;
    if (rig && *joint && stance_rig_find_joint(rig, *joint) < 0)
        stn_reading_reject(&author->reading, table, key, "%s", stance_last_error());
}

void stn_lua_read_box(const stn_lua_author *author, int index, stance_box *box) {
    static const stn_field fields[] = {{STN_FIELD(stance_box, name, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_box, radius, STN_FIELD_FLOAT)},
                                       {STN_FIELD(stance_box, joint, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_box, offset, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_box, end_joint, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_box, end_offset, STN_FIELD_VECTOR)},
                                       {STN_FIELD(stance_box, during, STN_FIELD_TEXT)},
                                       {.name = "against"},
                                       {STN_FIELD(stance_box, off, STN_FIELD_FLAG)},
                                       {0}};
    const stn_reading *reading = &author->reading;
    const stance_rig *rig = author->record->rig;
    box->off = lua_type(reading->lua, index) == LUA_TSTRING &&
               strcmp(lua_tostring(reading->lua, index), "off") == 0;
    if (box->off)
        return;
    stn_read_fields(reading, index, box->kind == STANCE_HITBOX ? "a hitbox" : "a hurtbox", fields,
                    box);
    box->capsule = box->end_joint || stn_push_field(reading, index, "end_offset");
    box->against = push_joined_tags(reading, index);
    check_box_joint(author, index, "joint", &box->joint);
    check_box_joint(author, index, "end_joint", &box->end_joint);
    if (rig && box->during && !stance_rig_find_window(rig, box->during))
        stn_reading_reject(reading, index, "during", "%s", stance_last_error());
}

void stn_lua_read_lifelong_boxes(const stn_lua_author *author, int table) {
    static const char *const keys[] = {[STANCE_HITBOX] = "hitbox", [STANCE_HURTBOX] = "hurtbox"};
    const stn_reading *reading = &author->reading;
    for (size_t kind = 0; kind < STN_COUNT(keys); kind++) {
        int count, list = stn_push_list(reading, table, keys[kind], true, &count);
        author->record->has_other_cues |= count > 0;
        for (int i = 1, top = lua_gettop(reading->lua); i <= count;
             i++, lua_settop(reading->lua, top)) {
            stance_box box = {.kind = (stance_box_kind)kind};
            stn_lua_read_box(author, stn_push_item(reading, list, i), &box);
            STN_LUA_AUTHOR(author, table, keys[kind],
                           stance_chart_add_box(author->chart, NULL, &box));
        }
    }
}
