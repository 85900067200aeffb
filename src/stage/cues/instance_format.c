/* A target's instances in a save, by names. */
#include "stage/cues/instance_format.h"

#include "stage/cues/instance.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/play.h"
#include "stage/world/columns.h"
#include "stage/world/rig_binding.h"

static void write_instance_names(stn_target_ref ref, const stn_cue_instance *instance,
                                 stn_writer *writer) {
    const stn_anim_setup *setup = stn_target_player(ref) ? stn_target_animator(ref)->setup : NULL;
    if (instance->plan.kind == STN_CUE_TWEEN) {
        stn_write_text(writer, stn_tween_value_name(ref.group->chart, instance->what));
    } else if (instance->plan.kind == STN_CUE_PLAY) {
        const char *layer = setup && instance->layer ? setup->layers[instance->layer].name : NULL;
        stn_write_text(writer, setup ? stance_rig_clip(setup->rig, (int)instance->what).name : "");
        stn_write_text(writer, layer ? layer : "");
    }
}

static void write_instance(stn_target_ref ref, const stn_cue_instance *instance,
                           stn_writer *writer) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    stn_write_uint(writer, instance->phase);
    stn_write_uint(writer, instance->serial);
    stn_write_uint(writer, instance->visit);
    stn_write_text(writer, instance->state ? ref.group->chart->states[instance->state]->path : "");
    if (instance->visit == instance->serial)
        return;
    stn_write_cue_plan(writer, &instance->plan);
    write_instance_names(ref, instance, writer);
    stn_write_u64(writer, cue ? cue->key : 0);
    if (!writer->hash_only)
        stn_write_uint(writer, instance->cue); /* where to look for the key first */
    stn_write_uint(writer, instance->after);
    stn_write_double(writer, instance->elapsed);
    stn_write_uint(writer, instance->generation);
    stn_write_uint(writer, instance->point_count);
    stn_write_uint(writer, instance->point);
    for (uint32_t point = 0; point < instance->point_count; point++)
        stn_write_vec3(writer, *stn_instance_point(ref, instance, point));
}

void stn_target_write_instances(stn_target_ref ref, stn_writer *writer) {
    const stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    uint32_t count = 0;
    STN_EACH_INSTANCE(instance, ref) {
        count++;
    }
    stn_write_uint(writer, list ? list->serial : 0);
    stn_write_uint(writer, count);
    STN_EACH_INSTANCE(instance, ref) {
        write_instance(ref, instance, writer);
    }
}

/* A cue that has been edited is taken to be the like one that its state now starts. */
static uint32_t find_like_cue(const stn_statement *statement, const stn_cue_instance *instance,
                              const char *name) {
    for (; statement; statement = statement->next) {
        const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
        if (cue && cue->plan.kind == instance->plan.kind && cue->plan.mode == instance->plan.mode &&
            strcmp(cue->name, name) == 0)
            return cue->id;
    }
    return 0;
}

static uint32_t find_saved_cue(const stance_chart *chart, const stn_cue_instance *instance,
                               const char *name, uint64_t key, uint32_t hint) {
    const stn_chart_cues *cues = stn_cues_of(chart);
    for (uint32_t i = 0; i < cues->cue_count; i++) {
        const stn_cue *cue = cues->cues[(hint - 1 + (uint64_t)i) % cues->cue_count];
        if (cue->key == key && cue->plan.kind == instance->plan.kind)
            return cue->id;
    }
    uint32_t like = instance->state
                        ? find_like_cue(chart->states[instance->state]->statements[STANCE_ON_ENTER],
                                        instance, name)
                        : 0;
    return like <= cues->cue_count ? like : 0;
}

/* False when something that it needs is gone. */
static bool read_instance_names(stn_target_ref ref, stn_reader *reader, stn_cue_instance *instance,
                                const char **name) {
    const stn_anim_setup *setup = stn_target_player(ref) ? stn_target_animator(ref)->setup : NULL;
    if (instance->plan.kind == STN_CUE_TWEEN) {
        *name = stn_read_text(reader);
        bool found = stn_tween_find_value(ref.group->chart, *name, &instance->what).ok;
        instance->what = found ? instance->what : 0;
        return found;
    }
    if (instance->plan.kind != STN_CUE_PLAY)
        return setup || !stn_plan_needs_rig(&instance->plan);
    *name = stn_read_text(reader);
    const char *layer = stn_read_text(reader);
    instance->what = setup ? (uint32_t)stance_rig_find_clip(setup->rig, *name) : 0;
    return setup && stn_layer_by_name(setup, layer, &instance->layer).ok && instance->what;
}

static bool read_instance_body(stn_target_ref ref, stn_reader *reader, stn_cue_instance *instance) {
    const char *name = "";
    instance->plan = stn_read_cue_plan(reader);
    bool whole = read_instance_names(ref, reader, instance, &name);
    uint64_t key = stn_read_u64(reader);
    uint32_t hint = stn_read_up_to(reader, UINT32_MAX);
    instance->cue = key ? find_saved_cue(ref.group->chart, instance, name, key, hint) : 0;
    instance->after = stn_read_up_to(reader, UINT32_MAX);
    instance->elapsed = stn_read_modest(reader);
    instance->generation = stn_read_uint(reader);
    bool on_path = instance->plan.kind == STN_CUE_MOTION && instance->plan.mode == STN_GO_PATH;
    instance->point_count = stn_read_up_to(reader, on_path ? STANCE_MAX_PATH_POINTS : 0);
    instance->point = stn_read_up_to(reader, instance->point_count ? instance->point_count - 1 : 0);
    reader->failed |= on_path && instance->point_count == 0;
    bool needs_cue =
        instance->plan.kind == STN_CUE_GAIT || (key && instance->phase == STN_INSTANCE_WAITING);
    return whole && (instance->cue || !needs_cue);
}

static void read_instance(stn_target_ref ref, stn_reader *reader, stn_cue_instance *instance) {
    *instance = (stn_cue_instance){.phase = (uint16_t)stn_read_up_to(reader, STN_INSTANCE_ENDED),
                                   .plan.kind = STN_INSTANCE_VISIT};
    instance->serial = stn_read_up_to(reader, UINT32_MAX);
    instance->visit = stn_read_up_to(reader, UINT32_MAX);
    const char *path = stn_read_text(reader);
    const stn_state *state = *path ? stn_chart_at_path(ref.group->chart, path) : NULL;
    instance->state = state && !state->history &&
                              stn_row_is_active(stn_store_row(ref.group->store, ref.row), state)
                          ? state->id
                          : 0;
    bool whole = instance->state || !*path;
    if (instance->visit != instance->serial)
        whole &= read_instance_body(ref, reader, instance);
    else /* A visit whose state a reload or load took away has ended, and has no path. */
        reader->failed |=
            *path ? instance->phase < STN_INSTANCE_RUNNING : instance->phase != STN_INSTANCE_ENDED;
    if (whole || reader->failed)
        return;
    if (instance->plan.kind == STN_CUE_PLAY && stn_target_player(ref)) {
        stn_animator_access access;
        stn_animator_access_open(&access, ref);
        stn_play_stop(instance, &access);
    }
    instance->phase = STN_INSTANCE_ENDED;
    instance->generation = 0; /* an animator that comes later counts from one again */
}

bool stn_target_read_instances(stn_target_ref ref, stn_reader *reader) {
    stn_instance_list *list = stn_target_need_column(ref, STN_COLUMN_INSTANCES);
    if (!list)
        return false;
    list->serial = stn_read_up_to(reader, UINT32_MAX);
    stn_cue_instance *last = NULL;
    for (uint32_t left = stn_read_up_to(reader, STANCE_MAX_RUNNING_CUES + STANCE_MAX_ACTIVE);
         left > 0; left--) {
        stn_cue_instance instance;
        read_instance(ref, reader, &instance);
        if (reader->failed)
            break;
        if (!stn_target_reserve_instances(ref, 1, instance.point_count) ||
            (stn_instance_moves(&instance) && !stn_target_need_column(ref, STN_COLUMN_PLACE)))
            return false;
        last = stn_target_append_instance(ref, last, &instance);
        for (uint32_t point = 0; point < instance.point_count; point++)
            *stn_instance_point(ref, last, point) = stn_read_vec3(reader);
    }
    return true;
}

void stn_write_cue_plan(stn_writer *writer, const stn_cue_plan *plan) {
    stn_write_u32(writer, plan->kind | (uint32_t)plan->mode << 8 | (uint32_t)plan->ease << 16 |
                              (uint32_t)plan->flags << 24);
    stn_write_int(writer, plan->priority);
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        stn_write_double(writer, plan->numbers[number]);
}

stn_cue_plan stn_read_cue_plan(stn_reader *reader) {
    uint32_t bytes = stn_read_u32(reader);
    stn_cue_plan plan = {.kind = (uint8_t)bytes,
                         .mode = (uint8_t)(bytes >> 8),
                         .ease = (uint8_t)(bytes >> 16),
                         .flags = (uint8_t)(bytes >> 24)};
    plan.priority = stn_read_int32(reader);
    for (unsigned number = 0; number < STN_PLAN_NUMBERS; number++)
        plan.numbers[number] = stn_read_double(reader);
    reader->failed |= !stn_plan_is_valid(&plan);
    return reader->failed ? (stn_cue_plan){0} : plan;
}
