#include "lang/lua/define/cues.h"

#include "lang/lua/define/boxes.h"
#include "lang/lua/define/posing.h"

#include <float.h>

#include <stance/moving.h>

#define CUE_FORMULA(type, member, how)                                                             \
    STN_FIELD(type, member, how), .expression = offsetof(type, expressions.member)
#define CUE_EXPRESSION(type, member)                                                               \
    .name = #member, .kind = STN_FIELD_TEXT, .offset = offsetof(type, expressions.member)

void stn_lua_read_play(const stn_reading *reading, int table, stance_play *play) {
    static const char *const modes[] = {"once", "hold", "loop", NULL};
    static const stn_field fields[] = {
        {STN_FIELD(stance_play, clip, STN_FIELD_TEXT)},
        {STN_FIELD(stance_play, mode, STN_FIELD_CHOICE), .choices = modes},
        {STN_FIELD(stance_play, layer, STN_FIELD_TEXT)},
        {CUE_FORMULA(stance_play, fade, STN_FIELD_ZEROABLE),
         .second = offsetof(stance_play, no_fade)},
        {CUE_FORMULA(stance_play, fade_out, STN_FIELD_ZEROABLE),
         .second = offsetof(stance_play, no_fade_out)},
        {CUE_FORMULA(stance_play, rate, STN_FIELD_ZEROABLE),
         .second = offsetof(stance_play, paused)},
        {.name = "to",
         .kind = STN_FIELD_NUMBER,
         .offset = offsetof(stance_play, end),
         .expression = offsetof(stance_play, expressions.end)},
        {STN_FIELD(stance_play, rate_each_tick, STN_FIELD_FLAG)},
        {STN_FIELD(stance_play, yoyo, STN_FIELD_FLAG)},
        {STN_FIELD(stance_play, inertial, STN_FIELD_FLAG)},
        {STN_FIELD(stance_play, whole_travel, STN_FIELD_FLAG)},
        {CUE_FORMULA(stance_play, start, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_play, priority, STN_FIELD_INT)},
        {STN_FIELD(stance_play, uninterruptible, STN_FIELD_FLAG)},
        {STN_FIELD(stance_play, chained, STN_FIELD_FLAG)},
        {STN_FIELD(stance_play, detached, STN_FIELD_FLAG)},
        {CUE_EXPRESSION(stance_play, x)},
        {CUE_EXPRESSION(stance_play, y)},
        {CUE_EXPRESSION(stance_play, weight)},
        {0}};
    if (lua_type(reading->lua, table) == LUA_TSTRING)
        play->clip = stn_lua_text(reading->lua, table, "a clip's name");
    else
        stn_read_fields(reading, table, "\"play\"", fields, play);
    if (lua_istable(reading->lua, table) && play->end == 0 && stn_push_field(reading, table, "to"))
        play->end = FLT_MIN; /* zero would mean none */
    if (!play->clip)
        stn_reading_reject(reading, table, NULL, "\"play\" needs a \"clip\"");
}

void stn_lua_read_gait(const stn_reading *reading, int table, stance_gait *gait) {
    static const stn_field fields[] = {{STN_FIELD(stance_gaits, idle, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_gaits, walk, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_gaits, run, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_gait, speed, STN_FIELD_TEXT)},
                                       {STN_FIELD(stance_gaits, share_phase, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_gaits, walk_clip_speed, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_gaits, run_clip_speed, STN_FIELD_NUMBER)},
                                       {0}};
    _Static_assert(offsetof(stance_gait, clips) == 0, "the fields above share one base");
    stn_read_fields(reading, table, "\"gait\"", fields, gait);
}

void stn_lua_read_tween(const stn_reading *reading, int table, stance_tween *tween) {
    static const char *const curves[] = {"linear", "sine", "quad", "cubic",   "quart",  "quint",
                                         "expo",   "circ", "back", "elastic", "bounce", NULL};
    static const char *const eases[] = {"in_out", "in", "out", NULL};
    static const stn_field fields[] = {
        {STN_FIELD(stance_tween, value, STN_FIELD_TEXT)},
        {CUE_FORMULA(stance_tween, to, STN_FIELD_NUMBER)},
        {CUE_FORMULA(stance_tween, seconds, STN_FIELD_NUMBER)},
        {CUE_FORMULA(stance_tween, delay, STN_FIELD_NUMBER)},
        {STN_FIELD(stance_tween, curve, STN_FIELD_CHOICE), .choices = curves},
        {STN_FIELD(stance_tween, ease, STN_FIELD_CHOICE), .choices = eases},
        {STN_FIELD(stance_tween, relative, STN_FIELD_FLAG)},
        {STN_FIELD(stance_tween, accumulate, STN_FIELD_FLAG)},
        {STN_FIELD(stance_tween, yoyo, STN_FIELD_FLAG)},
        {.name = "repeats",
         .kind = STN_FIELD_COUNT,
         .offset = offsetof(stance_tween, repeat),
         .expression = offsetof(stance_tween, expressions.repeat)},
        {STN_FIELD(stance_tween, forever, STN_FIELD_FLAG)},
        {STN_FIELD(stance_tween, chained, STN_FIELD_FLAG)},
        {STN_FIELD(stance_tween, detached, STN_FIELD_FLAG)},
        {0}};
    stn_read_fields(reading, table, "\"tween\"", fields, tween);
    if (!tween->value || !stn_push_field(reading, table, "to"))
        stn_reading_reject(reading, table, NULL, "\"tween\" needs a \"value\" and a \"to\"");
}

void stn_lua_read_other_target(lua_State *lua, int index, stance_target *target,
                               const char **expression) {
    if (lua_type(lua, index) == LUA_TSTRING)
        *expression = stn_lua_text(lua, index, "a cue's target");
    else
        *target = stn_lua_check_target(lua, index).target;
}

static void read_path(const stn_reading *reading, int table, stance_motion *motion) {
    lua_State *lua = reading->lua;
    int count, list = stn_push_list(reading, table, "path", false, &count);
    if (!list)
        return;
    stance_vec3 *points = stn_push_scratch(lua, (size_t)count, sizeof *points);
    const char **texts = stn_push_scratch(lua, 3 * (size_t)count, sizeof *texts);
    for (int i = 0; i < count; i++) {
        const char **parts = texts + 3 * (size_t)i;
        if (!stn_lua_to_vector(lua, stn_push_item(reading, list, i + 1), &points[i], parts))
            stn_reading_reject(reading, table, "path", "point %d must be " STN_VECTOR_FORMS, i + 1);
        if (parts[0] || parts[1] || parts[2])
            motion->expressions.path = texts;
        lua_pop(lua, 1);
    }
    motion->path = points;
    motion->path_count = (size_t)count;
}

void stn_lua_read_motion(const stn_reading *reading, int table, stance_motion *motion) {
    static const stn_field fields[] = {{.name = "to"},
                                       {.name = "toward"},
                                       {.name = "path"},
                                       {.name = "away"},
                                       {STN_FIELD(stance_motion, root, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_motion, marker, STN_FIELD_TEXT)},
                                       {CUE_FORMULA(stance_motion, speed, STN_FIELD_NUMBER)},
                                       {CUE_FORMULA(stance_motion, distance, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_motion, forever, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_motion, level, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_motion, face, STN_FIELD_FLAG)},
                                       {CUE_FORMULA(stance_motion, turn_speed, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_motion, chained, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_motion, detached, STN_FIELD_FLAG)},
                                       {0}};
    lua_State *lua = reading->lua;
    const char *texts[3] = {0};
    stn_read_fields(reading, table, "\"move\"", fields, motion);
    read_path(reading, table, motion);
    int to = stn_push_field(reading, table, "to");
    int toward = stn_push_field(reading, table, "toward");
    int away = stn_push_field(reading, table, "away");
    if ((to != 0) + (toward || motion->root) + (away != 0) + (motion->path != NULL) != 1)
        stn_reading_reject(
            reading, table, NULL,
            "\"move\" needs one of \"to\", \"toward\", \"away\", \"path\" and \"root\"");
    motion->away = away != 0;
    if (to && !stn_lua_to_vector(lua, to, &motion->to, texts))
        stn_reading_reject(reading, table, "to", "\"to\" must be " STN_VECTOR_FORMS);
    if (toward || (away && !stn_lua_to_vector(lua, away, &motion->to, texts)))
        stn_lua_read_other_target(lua, toward ? toward : away, &motion->toward,
                                  &motion->expressions.toward);
    motion->expressions.x = texts[0];
    motion->expressions.y = texts[1];
    motion->expressions.z = texts[2];
}

void stn_lua_read_turn(const stn_reading *reading, int table, stance_turn *turn) {
    static const stn_field fields[] = {{CUE_FORMULA(stance_turn, to, STN_FIELD_NUMBER)},
                                       {.name = "toward"},
                                       {CUE_FORMULA(stance_turn, speed, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_turn, forever, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_turn, chained, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_turn, detached, STN_FIELD_FLAG)},
                                       {0}};
    stn_read_fields(reading, table, "\"turn\"", fields, turn);
    int toward = stn_push_field(reading, table, "toward");
    if ((toward != 0) == (stn_push_field(reading, table, "to") != 0))
        stn_reading_reject(reading, table, NULL, "\"turn\" needs one of \"to\" and \"toward\"");
    if (toward)
        stn_lua_read_other_target(reading->lua, toward, &turn->toward, &turn->expressions.toward);
}

void stn_lua_read_knockback(const stn_reading *reading, int table, stance_knockback *shove) {
    static const stn_field fields[] = {{.name = "by"},
                                       {.name = "from"},
                                       {CUE_FORMULA(stance_knockback, distance, STN_FIELD_NUMBER)},
                                       {CUE_FORMULA(stance_knockback, seconds, STN_FIELD_NUMBER)},
                                       {STN_FIELD(stance_knockback, chained, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_knockback, detached, STN_FIELD_FLAG)},
                                       {0}};
    const char *texts[3] = {0};
    stn_read_fields(reading, table, "\"knockback\"", fields, shove);
    int by = stn_push_field(reading, table, "by"), from = stn_push_field(reading, table, "from");
    if ((by != 0) == (stn_push_field(reading, table, "distance") != 0) || (by && from))
        stn_reading_reject(
            reading, table, NULL,
            "\"knockback\" needs either \"by\", or a \"distance\" and perhaps \"from\"");
    if (by && !stn_lua_to_vector(reading->lua, by, &shove->by, texts))
        stn_reading_reject(reading, table, "by", "\"by\" must be " STN_VECTOR_FORMS);
    if (from)
        stn_lua_read_other_target(reading->lua, from, &shove->from, &shove->expressions.from);
    shove->expressions.x = texts[0];
    shove->expressions.y = texts[1];
    shove->expressions.z = texts[2];
}

static const stn_field cue_kinds[] = {
    {.name = "gait"}, {.name = "play"},      {.name = "move"},   {.name = "tween"},
    {.name = "turn"}, {.name = "knockback"}, {.name = "look"},   {.name = "reach"},
    {.name = "feet"}, {.name = "hurtbox"},   {.name = "hitbox"}, {0}};

enum {
    CUE_GAIT,
    CUE_PLAY,
    CUE_MOVE,
    CUE_TWEEN,
    CUE_TURN,
    CUE_KNOCKBACK,
    CUE_LOOK,
    CUE_REACH,
    CUE_FEET,
    CUE_HURTBOX,
    CUE_HITBOX,
    CUE_KINDS
};

/* A chart with no rig of its own may get one with each spawn, which then looks its clips up. */
static void check_clip(const stn_lua_author *author, int table, const char *key, const char *clip) {
    if (clip && author->record->rig && !stance_rig_find_clip(author->record->rig, clip))
        stn_reading_reject(&author->reading, table, key, "%s", stance_last_error());
}

static stance_statement make_cue(stn_lua_author *author, int owner, int kind, int table,
                                 stance_state_id scope, bool chained) {
    const stn_reading *reading = &author->reading;
    const char *key = cue_kinds[kind].name;
    int top = lua_gettop(reading->lua);
    stance_gait gait = {0};
    stance_play play = {.chained = chained};
    stance_motion motion = {.chained = chained};
    stance_tween tween = {.chained = chained};
    stance_turn turn = {.chained = chained};
    stance_knockback knockback = {.chained = chained};
    stance_box box = {.kind = kind == CUE_HURTBOX ? STANCE_HURTBOX : STANCE_HITBOX};
    stn_lua_ik ik;
    stance_cue_desc desc = {.scope = scope, .place = stn_reading_place(reading, owner, key)};
    if (kind == CUE_GAIT) {
        stn_lua_read_gait(reading, table, &gait);
        check_clip(author, table, "idle", gait.clips.idle);
        check_clip(author, table, "walk", gait.clips.walk);
        check_clip(author, table, "run", gait.clips.run);
        desc.gait = &gait;
    } else if (kind == CUE_PLAY) {
        stn_lua_read_play(reading, table, &play);
        check_clip(author, owner, key, play.clip);
        desc.play = &play;
    } else if (kind == CUE_MOVE) {
        stn_lua_read_motion(reading, table, &motion);
        desc.motion = &motion;
    } else if (kind >= CUE_LOOK && kind <= CUE_FEET) {
        if (chained)
            stn_reading_reject(reading, owner, key, "\"%s\" never ends, so it is no step", key);
        stn_lua_read_ik(reading, table, key, &ik);
        desc.ik = &ik.ik;
    } else if (kind == CUE_TURN) {
        stn_lua_read_turn(reading, table, &turn);
        desc.turn = &turn;
    } else if (kind == CUE_HURTBOX || kind == CUE_HITBOX) {
        stn_lua_read_box(author, table, &box);
        desc.box = &box;
    } else if (kind == CUE_KNOCKBACK) {
        stn_lua_read_knockback(reading, table, &knockback);
        desc.knockback = &knockback;
    } else {
        stn_lua_read_tween(reading, table, &tween);
        desc.tween = &tween;
    }
    stance_statement statement = {.kind = STANCE_DO_CUE, .place = desc.place};
    STN_LUA_AUTHOR(author, owner, key, stance_chart_make_cue(author->chart, &desc, &statement.cue));
    lua_settop(reading->lua, top);
    return statement;
}

static stance_statement make_step(stn_lua_author *author, int step, stance_state_id scope,
                                  bool chained) {
    const stn_reading *reading = &author->reading;
    int kind = 0, table = 0, found = 0;
    char nothing;
    stn_read_fields(reading, step, "a step", cue_kinds + CUE_PLAY, &nothing);
    for (int i = CUE_PLAY; i < CUE_KINDS; i++)
        if (stn_push_field(reading, step, cue_kinds[i].name)) {
            kind = i;
            table = lua_gettop(reading->lua);
            found++;
        }
    if (found != 1)
        stn_reading_reject(reading, step, NULL,
                           "a step has one cue, such as \"play\", \"move\" or \"tween\"");
    return make_cue(author, step, kind, table, scope, chained);
}

static int push_cue_list(const stn_reading *reading, int table, int kind, int *count) {
    int list = stn_push_list(reading, table, cue_kinds[kind].name, true, count);
    if (kind != CUE_FEET || !list || *count > 0)
        return list;
    /* Feet need no field, so an empty table is one cue and not a list of none. */
    lua_createtable(reading->lua, 1, 0);
    lua_insert(reading->lua, list);
    lua_rawseti(reading->lua, list, 1);
    *count = 1;
    return list;
}

stance_statements stn_lua_read_cues(stn_lua_author *author, int table, stance_state_id scope) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    int lists[CUE_KINDS], counts[CUE_KINDS], step_count;
    int gait = stn_push_table(reading, table, "gait");
    int steps = stn_push_list(reading, table, "sequence", false, &step_count);
    size_t total = (size_t)step_count + (gait != 0), count = 0;
    for (int kind = CUE_PLAY; kind < CUE_KINDS; kind++) {
        lists[kind] = push_cue_list(reading, table, kind, &counts[kind]);
        total += (size_t)counts[kind];
    }
    if (total == 0)
        return (stance_statements){0};
    if (author->record->has_lone_machines)
        stn_reading_reject(reading, table, NULL, STN_LUA_CUES_NEED_A_STAGE);
    author->record->has_clips |= gait || counts[CUE_PLAY] > 0;
    author->record->has_other_cues |= total > (size_t)counts[CUE_PLAY] + (gait != 0);
    stance_statement *items = stn_push_scratch(lua, total, sizeof *items);
    int top = lua_gettop(lua);
    if (gait)
        items[count++] = make_cue(author, table, CUE_GAIT, gait, scope, false);
    for (int kind = CUE_PLAY; kind < CUE_KINDS; kind++)
        for (int i = 1; i <= counts[kind]; i++, lua_settop(lua, top))
            items[count++] =
                make_cue(author, table, kind, stn_push_item(reading, lists[kind], i), scope, false);
    for (int i = 1; i <= step_count; i++, lua_settop(lua, top))
        items[count++] = make_step(author, stn_push_item(reading, steps, i), scope, i > 1);
    return (stance_statements){items, count};
}
