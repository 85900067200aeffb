/* A target's acts in a save, by names. */
#include "stage/act.h"
#include "stage/lasting.h"

static void write_act_names(stn_seat seat, const stn_act *act, stn_writer *writer) {
    const stn_anim_setup *setup = stn_seat_player(seat) ? stn_seat_animator(seat)->setup : NULL;
    if (act->plan.kind == STN_CUE_TWEEN) {
        stn_write_text(writer, stn_tween_value_name(seat.group->chart, act->what));
    } else if (act->plan.kind == STN_CUE_PLAY) {
        const char *layer = setup && act->layer ? setup->layers[act->layer].name : NULL;
        stn_write_text(writer, setup ? stance_rig_clip(setup->rig, (int)act->what).name : "");
        stn_write_text(writer, layer ? layer : "");
    }
}

static void write_act(stn_seat seat, const stn_act *act, stn_writer *writer) {
    const stn_cue *cue = stn_act_cue(seat, act);
    stn_write_uint(writer, act->phase);
    stn_write_uint(writer, act->serial);
    stn_write_uint(writer, act->visit);
    stn_write_text(writer, act->state ? seat.group->chart->states[act->state]->path : "");
    if (act->visit == act->serial)
        return;
    stn_write_cue_plan(writer, &act->plan);
    write_act_names(seat, act, writer);
    stn_write_u64(writer, cue ? cue->key : 0);
    if (!writer->hash_only)
        stn_write_uint(writer, act->cue); /* where to look for the key first */
    stn_write_uint(writer, act->after);
    stn_write_double(writer, act->elapsed);
    stn_write_uint(writer, act->generation);
    stn_write_uint(writer, act->point_count);
    stn_write_uint(writer, act->point);
    for (uint32_t point = 0; point < act->point_count; point++)
        stn_write_vec3(writer, *stn_act_point(seat, act, point));
}

void stn_seat_write_acts(stn_seat seat, stn_writer *writer) {
    const stn_act_list *list = stn_seat_part(seat, STN_COLUMN_ACTS);
    uint32_t count = 0;
    STN_EACH_ACT(act, seat) {
        count++;
    }
    stn_write_uint(writer, list ? list->serial : 0);
    stn_write_uint(writer, count);
    STN_EACH_ACT(act, seat) {
        write_act(seat, act, writer);
    }
}

/* A cue that has been edited is taken to be the like one that its state now starts. */
static uint32_t find_like_cue(const stn_statement *statement, const stn_act *act,
                              const char *name) {
    for (; statement; statement = statement->next) {
        const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
        if (cue && cue->plan.kind == act->plan.kind && cue->plan.mode == act->plan.mode &&
            strcmp(cue->name, name) == 0)
            return cue->id;
    }
    return 0;
}

static uint32_t find_saved_cue(const stance_chart *chart, const stn_act *act, const char *name,
                               uint64_t key, uint32_t hint) {
    const stn_chart_cues *cues = stn_cues_of(chart);
    for (uint32_t i = 0; i < cues->cue_count; i++) {
        const stn_cue *cue = cues->cues[(hint - 1 + (uint64_t)i) % cues->cue_count];
        if (cue->key == key && cue->plan.kind == act->plan.kind)
            return cue->id;
    }
    uint32_t like =
        act->state
            ? find_like_cue(chart->states[act->state]->statements[STANCE_ON_ENTER], act, name)
            : 0;
    return like <= cues->cue_count ? like : 0;
}

/* False when something that it needs is gone. */
static bool read_act_names(stn_seat seat, stn_reader *reader, stn_act *act, const char **name) {
    const stn_anim_setup *setup = stn_seat_player(seat) ? stn_seat_animator(seat)->setup : NULL;
    if (act->plan.kind == STN_CUE_TWEEN) {
        *name = stn_read_text(reader);
        bool found = stn_tween_find_value(seat.group->chart, *name, &act->what).ok;
        act->what = found ? act->what : 0;
        return found;
    }
    if (act->plan.kind != STN_CUE_PLAY)
        return setup || !stn_plan_needs_rig(&act->plan);
    *name = stn_read_text(reader);
    const char *layer = stn_read_text(reader);
    act->what = setup ? (uint32_t)stance_rig_find_clip(setup->rig, *name) : 0;
    return setup && stn_layer_by_name(setup, layer, &act->layer).ok && act->what;
}

static bool read_act_body(stn_seat seat, stn_reader *reader, stn_act *act) {
    const char *name = "";
    act->plan = stn_read_cue_plan(reader);
    bool whole = read_act_names(seat, reader, act, &name);
    uint64_t key = stn_read_u64(reader);
    uint32_t hint = stn_read_up_to(reader, UINT32_MAX);
    act->cue = key ? find_saved_cue(seat.group->chart, act, name, key, hint) : 0;
    act->after = stn_read_up_to(reader, UINT32_MAX);
    act->elapsed = stn_read_modest(reader);
    act->generation = stn_read_uint(reader);
    bool on_path = act->plan.kind == STN_CUE_MOTION && act->plan.mode == STN_GO_PATH;
    act->point_count = stn_read_up_to(reader, on_path ? STANCE_MAX_PATH_POINTS : 0);
    act->point = stn_read_up_to(reader, act->point_count ? act->point_count - 1 : 0);
    reader->failed |= on_path && act->point_count == 0;
    bool needs_cue = act->plan.kind == STN_CUE_GAIT || (key && act->phase == STN_ACT_WAITING);
    return whole && (act->cue || !needs_cue);
}

static void read_act(stn_seat seat, stn_reader *reader, stn_act *act) {
    *act = (stn_act){.phase = (uint16_t)stn_read_up_to(reader, STN_ACT_ENDED),
                     .plan.kind = STN_ACT_VISIT};
    act->serial = stn_read_up_to(reader, UINT32_MAX);
    act->visit = stn_read_up_to(reader, UINT32_MAX);
    const char *path = stn_read_text(reader);
    const stn_state *state = *path ? stn_chart_at_path(seat.group->chart, path) : NULL;
    act->state = state && !state->history &&
                         stn_row_is_active(stn_store_row(seat.group->store, seat.row), state)
                     ? state->id
                     : 0;
    bool whole = act->state || !*path;
    if (act->visit != act->serial)
        whole &= read_act_body(seat, reader, act);
    else /* A visit whose state a reload or load took away has ended, and has no path. */
        reader->failed |= *path ? act->phase < STN_ACT_RUNNING : act->phase != STN_ACT_ENDED;
    if (whole || reader->failed)
        return;
    if (act->plan.kind == STN_CUE_PLAY && stn_seat_player(seat)) {
        stn_performer performer;
        stn_performer_open(&performer, seat);
        stn_play_stop(act, &performer);
    }
    act->phase = STN_ACT_ENDED;
    act->generation = 0; /* an animator that comes later counts from one again */
}

bool stn_seat_read_acts(stn_seat seat, stn_reader *reader) {
    stn_act_list *list = stn_seat_need(seat, STN_COLUMN_ACTS);
    if (!list)
        return false;
    list->serial = stn_read_up_to(reader, UINT32_MAX);
    stn_act *last = NULL;
    for (uint32_t left = stn_read_up_to(reader, STANCE_MAX_RUNNING_CUES + STANCE_MAX_ACTIVE);
         left > 0; left--) {
        stn_act act;
        read_act(seat, reader, &act);
        if (reader->failed)
            break;
        if (!stn_seat_reserve_acts(seat, 1, act.point_count) ||
            (stn_act_moves(&act) && !stn_seat_need(seat, STN_COLUMN_PLACE)))
            return false;
        last = stn_seat_append_act(seat, last, &act);
        for (uint32_t point = 0; point < act.point_count; point++)
            *stn_act_point(seat, last, point) = stn_read_vec3(reader);
    }
    return true;
}
