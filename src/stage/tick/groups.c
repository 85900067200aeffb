#include "stage/tick/groups.h"

#include "base/text.h"
#include "chart/visit.h"
#include "machine/crowd/workspace.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/host.h"
#include "stage/tick/input_queue.h"
#include "stage/tick/rigs.h"
#include "stage/world/reports.h"

stn_group *stn_group_create(stance_stage *stage, stance_chart *chart, uint32_t index) {
    stn_group *group = stn_allocate(stn_stage_allocator(stage), 1, sizeof *group);
    if (!group)
        return NULL;
    *group = (stn_group){.stage = stage, .chart = chart, .index = index};
    stn_columns_init(&group->parts, stn_group_defaults(group));
    stn_group_size_cue_storage(group);
    stn_store_desc desc = {.host = &stn_stage_host,
                           .host_data = group,
                           .step = stn_stage_step(stage),
                           .ticks = stage->world.ticks,
                           .seed = stage->world.seed,
                           .allocator = stage->desc.allocator,
                           .faults = stage->faults.handler ? stage->faults : chart->faults};
    group->store = stn_store_create(chart, &desc);
    if (group->store && stn_crowd_prepare(group->store))
        return group;
    stn_group_destroy(group);
    return NULL;
}

void stn_group_destroy(stn_group *group) {
    if (!group)
        return;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    if (group->store)
        stn_store_destroy(group->store);
    stn_columns_release(&group->parts, allocator);
    stn_group_release_rig_bindings(group);
    stn_release(allocator, (void *)group->event_filter.patterns);
    stn_release(allocator, group);
}

bool stn_group_reserve(stn_group *group, uint32_t rows) {
    if (rows <= group->parts.capacity)
        return true;
    bool grown = stn_columns_reserve(&group->parts, stn_stage_allocator(group->stage), rows);
    stn_group_point_animators(group);
    return grown;
}

/* The stage's `group_numbers` has each group's index + 1 under its chart's address, and under its
 * name and ordinal. Under a name and 0 it has how many charts bear that name. */
enum { KEYS_OF_A_GROUP = 3 };

static uint64_t chart_name_key(const char *name, uint32_t ordinal) {
    return stn_hash_bytes(ordinal, name, strlen(name));
}

static stn_group *group_under_key(const stance_stage *stage, uint64_t key) {
    uint64_t number = stn_map_get(&stage->group_numbers, key);
    return number ? stage->groups[number - 1] : NULL;
}

static void index_group(stn_group *group) {
    stn_map *numbers = &group->stage->group_numbers;
    const char *name = stance_chart_name(group->chart);
    stn_map_put(numbers, (uintptr_t)group->chart, group->index + 1);
    if (group->chart == group->stage->no_chart)
        return;
    group->ordinal = (uint32_t)stn_map_get(numbers, chart_name_key(name, 0)) + 1;
    stn_map_put(numbers, chart_name_key(name, 0), group->ordinal);
    stn_map_put(numbers, chart_name_key(name, group->ordinal), group->index + 1);
}

void stn_stage_refresh_indexes(stance_stage *stage, bool has_new_charts) {
    stn_stage_forget_waiting_input(stage);
    stage->names_are_indexed = false;
    stn_stage_recount_rigs(stage);
    if (!has_new_charts)
        return;
    memset(stage->recent_signals, 0, sizeof stage->recent_signals);
    stn_map_clear(&stage->group_numbers);
    for (uint32_t i = 0; i < stage->group_count; i++)
        index_group(stage->groups[i]);
}

stn_group *stn_stage_find_group(const stance_stage *stage, const stance_chart *chart) {
    return group_under_key(stage, (uintptr_t)chart);
}

/* So that a save which has such targets can be loaded before any was spawned. Without memory, the
 * spawn itself tries again. */
static void open_spawned_group(void *stage, const stn_statement *statement,
                               stn_statement_owner owner) {
    (void)owner;
    stn_group *group = NULL;
    if (statement->chart)
        (void)stn_stage_open_group(stage, statement->chart, &group);
}

stance_result stn_stage_open_group(stance_stage *stage, stance_chart *chart, stn_group **group) {
    if (!chart && !stage->no_chart)
        stage->no_chart =
            stance_chart_create(&(stance_chart_desc){.allocator = stage->desc.allocator,
                                                     .on_fault = stage->faults.handler,
                                                     .fault_data = stage->faults.data});
    chart = chart ? chart : stage->no_chart;
    if (!chart)
        return stn_out_of_memory();
    *group = stn_stage_find_group(stage, chart);
    if (*group)
        return stn_ok();
    if (chart->owner)
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a machine's private chart cannot go on a stage");
    STN_TRY(stn_stage_check_shared(stage, chart));
    if (stage->group_count == STANCE_MAX_CHARTS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d charts", STANCE_MAX_CHARTS);
    if (!stn_reserve(stn_stage_allocator(stage), &stage->groups, &stage->group_capacity,
                     (size_t)stage->group_count + 1, sizeof(void *)) ||
        !stn_map_reserve(&stage->group_numbers, stn_stage_allocator(stage),
                         KEYS_OF_A_GROUP * (stage->group_count + 1) - stage->group_numbers.count))
        return stn_out_of_memory();
    stn_group *made = stn_group_create(stage, chart, stage->group_count);
    if (!made || !stn_group_listen(made)) {
        stn_group_destroy(made);
        return stn_out_of_memory();
    }
    *group = stage->groups[stage->group_count++] = made;
    index_group(made);
    if (chart->features & STN_HAS_SPAWNS)
        stn_visit_chart_statements(chart, open_spawned_group, stage);
    return stn_ok();
}

bool stn_group_prepare_enlisting(stn_group *group) {
    stn_world *world = &group->stage->world;
    if (group->enlisted)
        return true;
    /* A spawn during a tick takes effect at its end, when the other stores have counted it. */
    group->store->ticks = world->ticks + group->stage->ticking;
    group->store->seed = world->seed;
    group->store->step = stn_stage_step(group->stage);
    return stn_reserve(stn_stage_allocator(group->stage), &world->order, &world->order_capacity,
                       (size_t)world->order_count + 1, sizeof *world->order);
}

void stn_group_enlist(stn_group *group) {
    stn_world *world = &group->stage->world;
    if (!group->enlisted)
        world->order[world->order_count++] = group->index;
    group->enlisted = true;
}

static stn_group *namesake_at(const stance_stage *stage, const char *name, uint32_t ordinal) {
    return group_under_key(stage, chart_name_key(name, ordinal));
}

/* Which of its name the chart is, from 1: by serial, and then as the stage was given them. */
static uint32_t rank_by_serial(const stn_group *group) {
    const char *name = stance_chart_name(group->chart);
    uint32_t rank = 0, serial = group->chart->serial;
    const stn_group *other;
    for (uint32_t i = 1; (other = namesake_at(group->stage, name, i)) != NULL; i++)
        rank +=
            other->chart->serial == serial ? i <= group->ordinal : other->chart->serial < serial;
    return rank;
}

enum { NAMESAKE_RANKS = STANCE_MAX_CHARTS + 1 };

/* The name, and then one number for its serial and its rank. 0 is the chart with no states. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer) {
    uint64_t serial = group->chart->serial;
    stn_write_text(writer, stance_chart_name(group->chart));
    stn_write_uint(writer,
                   serial ? serial * NAMESAKE_RANKS + rank_by_serial(group) : group->ordinal);
}

/* The rank serves where a script has defined its charts again, and so has other serials. */
static stn_group *find_namesake(const stance_stage *stage, const char *name, uint64_t number) {
    uint64_t serial = number / NAMESAKE_RANKS;
    uint32_t rank = (uint32_t)(number % NAMESAKE_RANKS);
    stn_group *group, *in_order = rank ? namesake_at(stage, name, rank) : NULL;
    if (serial == 0)
        return in_order;
    for (uint32_t i = 1; (group = namesake_at(stage, name, i)) != NULL; i++)
        if (group->chart->serial == serial)
            return group;
    if (!in_order || rank_by_serial(in_order) == rank)
        return in_order;
    for (uint32_t i = 1; (group = namesake_at(stage, name, i)) != NULL; i++)
        if (rank_by_serial(group) == rank)
            return group;
    return NULL;
}

stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader) {
    const char *name = stn_read_text(reader);
    uint64_t number = stn_read_uint(reader);
    stn_group *group = NULL;
    if (number == 0)
        return !reader->failed && stn_stage_open_group(stage, NULL, &group).ok ? group : NULL;
    group = find_namesake(stage, name, number);
    if (group)
        return group;
    bool has_namesake = group_under_key(stage, chart_name_key(name, 1)) != NULL;
    stn_set_error("it has targets of %s chart named \"%s\", which the stage has not been given",
                  has_namesake ? "another" : "a", name);
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; !has_namesake && i < stage->group_count; i++)
        stn_speller_offer(&speller, stance_chart_name(stage->groups[i]->chart));
    stn_speller_suggest(&speller);
    return NULL;
}
