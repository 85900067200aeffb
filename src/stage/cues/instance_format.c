/* A target's instances in a save, by names. */
#include "stage/cues/instance_format.h"

#include "chart/lookup.h"
#include "stage/cues/defaults.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/play.h"

/* A bit in a plan's kind: further flags and numbers follow. */
enum { PLAN_IS_LONG = 0x80 };

void stn_instance_set_plan(stn_cue_instance *instance, const stn_cue_plan *plan) {
    instance->kind = plan->kind;
    instance->mode = plan->mode;
    instance->ease = plan->ease;
    instance->flags = plan->flags;
    instance->priority = plan->priority;
    memcpy(instance->numbers, plan->numbers, sizeof plan->numbers);
}

/* `count` numbers are there, and the rest are zero. */
static void write_plan_numbers(stn_writer *writer, const stn_cue_plan *head, const double *numbers,
                               unsigned count) {
    while (count > STN_FIRST_VERSION_NUMBERS && numbers[count - 1] == 0 &&
           !signbit(numbers[count - 1]))
        count--;
    bool is_long = count > STN_FIRST_VERSION_NUMBERS || head->flags >= STN_PLAN_FIRST_OWN;
    stn_write_u32(writer, head->kind | (is_long ? PLAN_IS_LONG : 0U) | (uint32_t)head->mode << 8 |
                              (uint32_t)head->ease << 16 | (uint32_t)head->flags << 24);
    stn_write_int(writer, head->priority);
    if (is_long) {
        stn_write_uint(writer, head->flags / STN_PLAN_FIRST_OWN);
        stn_write_uint(writer, count);
    }
    for (unsigned number = 0; number < (is_long ? count : STN_FIRST_VERSION_NUMBERS); number++)
        stn_write_double(writer, number < count ? numbers[number] : 0);
}

static void write_instance_plan(const stn_cue_instance *instance, stn_writer *writer) {
    stn_cue_plan head;
    head.kind = instance->kind;
    head.mode = instance->mode;
    head.ease = instance->ease;
    head.flags = instance->flags & (uint16_t)~STN_PLAN_SPEED_REPORTED;
    head.priority = instance->priority;
    write_plan_numbers(writer, &head, instance->numbers, stn_instance_type(instance)->number_count);
}

static void write_progress(stn_target_ref ref, const stn_cue_instance *instance,
                           stn_writer *writer) {
    stn_cue_progress progress = stn_instance_type(instance)->progress;
    uint32_t points = stn_instance_point_count(instance);
    stn_write_phase(writer, progress == STN_KEEPS_ELAPSED ? instance->elapsed : 0);
    stn_write_serial(writer, progress == STN_KEEPS_GENERATION ? instance->generation : 0);
    stn_write_uint(writer, points);
    stn_write_uint(writer, points > 0 ? instance->point : 0);
    for (uint32_t point = 0; point < points; point++)
        stn_write_vec3(writer, *stn_instance_point(ref, instance, point));
}

static void write_instance(stn_target_ref ref, const stn_cue_instance *instance,
                           stn_writer *writer) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    stn_write_uint(writer, instance->phase);
    uint32_t first = writer->timeless ? instance->visit : 0;
    stn_write_uint(writer, instance->serial - first);
    stn_write_uint(writer, instance->visit - first);
    stn_write_text(writer, instance->state ? ref.group->chart->states[instance->state]->path : "");
    if (instance->visit == instance->serial)
        return;
    write_instance_plan(instance, writer);
    if (stn_instance_type(instance)->write)
        stn_instance_type(instance)->write(ref, instance, writer);
    stn_write_u64(writer, cue ? cue->key : 0);
    if (!writer->hash_only)
        stn_write_uint(writer, instance->cue); /* where to look for the key first */
    stn_write_uint(writer, instance->after ? instance->after - first : 0);
    write_progress(ref, instance, writer);
}

void stn_target_write_instances(stn_target_ref ref, stn_writer *writer) {
    const stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    uint32_t count = 0;
    STN_EACH_INSTANCE(instance, ref) {
        count++;
    }
    stn_write_serial(writer, list ? list->serial : 0);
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
        if (cue && cue->plan.kind == instance->kind && cue->plan.mode == instance->mode &&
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
        if (cue->key == key && cue->plan.kind == instance->kind)
            return cue->id;
    }
    uint32_t like = instance->state
                        ? find_like_cue(chart->states[instance->state]->statements[STANCE_ON_ENTER],
                                        instance, name)
                        : 0;
    return like <= cues->cue_count ? like : 0;
}

static void read_progress(stn_reader *reader, bool on_path, stn_cue_instance *instance) {
    double elapsed = stn_read_modest(reader);
    uint64_t generation = stn_read_uint(reader);
    uint32_t points = stn_read_up_to(reader, on_path ? STANCE_MAX_PATH_POINTS : 0);
    uint32_t point = stn_read_up_to(reader, points ? points - 1 : 0);
    reader->failed |= on_path && points == 0;
    stn_cue_progress progress = stn_instance_type(instance)->progress;
    if (progress == STN_KEEPS_ELAPSED) {
        instance->elapsed = elapsed;
    } else if (progress == STN_KEEPS_GENERATION) {
        instance->generation = generation;
    } else {
        instance->point_count = points;
        instance->point = point;
    }
}

/* False when something that it needs is gone. */
static bool read_instance_body(stn_target_ref ref, stn_reader *reader, stn_cue_instance *instance) {
    const char *name = "";
    stn_cue_plan plan = stn_read_cue_plan(reader);
    const stn_cue_type *type = stn_cue_types[plan.kind];
    stn_instance_set_plan(instance, &plan);
    bool whole = !type->read || type->read(ref, instance, reader, &name);
    whole &= stn_target_player(ref) || !stn_plan_needs_rig(&plan);
    uint64_t key = stn_read_u64(reader);
    uint32_t hint = stn_read_up_to(reader, UINT32_MAX);
    instance->cue = key ? find_saved_cue(ref.group->chart, instance, name, key, hint) : 0;
    instance->after = stn_read_up_to(reader, UINT32_MAX);
    read_progress(reader, stn_plan_has_path(&plan), instance);
    bool needs_cue = type->is_chart_only || (key && instance->phase == STN_INSTANCE_WAITING);
    return whole && (instance->cue || !needs_cue);
}

static void read_instance(stn_target_ref ref, stn_reader *reader, stn_cue_instance *instance) {
    *instance = (stn_cue_instance){.phase = (uint8_t)stn_read_up_to(reader, STN_INSTANCE_ENDED),
                                   .kind = STN_INSTANCE_VISIT};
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
    if (stn_instance_type(instance)->progress == STN_KEEPS_GENERATION) {
        stn_animator_access access;
        stn_animator_access_open(&access, ref);
        stn_instance_end(ref, instance, &access);
        instance->generation = 0; /* an animator that comes later counts from one again */
    }
    instance->phase = STN_INSTANCE_ENDED;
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
        if (!stn_target_reserve_instance(ref, &instance))
            return false;
        last = stn_target_append_instance(ref, last, &instance);
        for (uint32_t point = 0; point < stn_instance_point_count(last); point++)
            *stn_instance_point(ref, last, point) = stn_read_vec3(reader);
    }
    return true;
}

void stn_write_more_cue_names(stn_writer *writer, const stn_cue *cue) {
    for (size_t i = 0; i < STN_CUE_MORE_NAMES; i++) {
        if (!cue->more_names[i])
            continue;
        stn_write_uint(writer, i);
        stn_write_text(writer, cue->more_names[i]);
    }
}

void stn_read_more_cue_names(stn_reader *reader, stn_cue *cue) {
    while (stn_reader_has_more(reader)) {
        uint32_t index = stn_read_up_to(reader, STN_CUE_MORE_NAMES - 1);
        cue->more_names[index] = stn_read_text(reader);
    }
}

void stn_write_cue_plan(stn_writer *writer, const stn_cue_plan *plan) {
    write_plan_numbers(writer, plan, plan->numbers, stn_cue_types[plan->kind]->number_count);
}

stn_cue_plan stn_read_cue_plan(stn_reader *reader) {
    uint32_t bytes = stn_read_u32(reader);
    stn_cue_plan plan = {.kind = (uint8_t)(bytes & (PLAN_IS_LONG - 1)),
                         .mode = (uint8_t)(bytes >> 8),
                         .ease = (uint8_t)(bytes >> 16),
                         .flags = (uint8_t)(bytes >> 24)};
    plan.priority = stn_read_int32(reader);
    unsigned count = STN_FIRST_VERSION_NUMBERS;
    if (bytes & PLAN_IS_LONG) {
        plan.flags |= (uint16_t)(stn_read_up_to(reader, UINT8_MAX) * STN_PLAN_FIRST_OWN);
        count = stn_read_up_to(reader, STN_PLAN_NUMBERS);
    }
    for (unsigned number = 0; number < count; number++)
        plan.numbers[number] = stn_read_double(reader);
    reader->failed |= !stn_plan_is_valid(&plan);
    return reader->failed ? (stn_cue_plan){0} : plan;
}
