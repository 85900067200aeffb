#include "machine/crowd/workspace.h"

enum { CACHE_LINE = 64 };

static size_t whole_lines(size_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static stn_workspace *make_workspace(const stn_store *store) {
    const stn_program *program = store->wake.program;
    stn_workspace plan = {
        .capacity = store->capacity,
        .lanes = store->capacity < STN_BLOCK_ROWS ? store->capacity : STN_BLOCK_ROWS,
        .state_count = program->state_count,
        .members_size = sizeof(stn_members) + program->state_count * sizeof(stn_mask) +
                        whole_lines(((size_t)program->state_count + 7) / 8)};
    size_t blocks = ((size_t)store->capacity + STN_BLOCK_ROWS - 1) / STN_BLOCK_ROWS;
    size_t doubles = (size_t)plan.lanes * (program->cache_count + program->register_count);
    size_t values = (size_t)plan.lanes * (program->written_count + program->variable_count + 2) +
                    STN_SEEN_SLACK;
    size_t batch = store->chart->features & STN_HAS_BATCHES ? store->capacity : 0;
    uint64_t size = sizeof plan + CACHE_LINE + (uint64_t)blocks * plan.members_size +
                    program->plain_test_count * sizeof(stn_mask) + doubles * sizeof(double) +
                    (values + batch) * sizeof(stn_value) + plan.lanes * sizeof(uint16_t) +
                    program->variable_count * sizeof(const stn_value *);
    stn_workspace *work =
        stn_allocate(&store->allocator, (size_t)(size / CACHE_LINE + 1), CACHE_LINE);
    if (!work)
        return NULL;
    char *start = (char *)(work + 1);
    plan.members = start + (0 - (uintptr_t)start) % CACHE_LINE;
    plan.answers = (stn_mask *)(void *)(plan.members + blocks * plan.members_size);
    plan.registers = (double *)(void *)(plan.answers + program->plain_test_count);
    plan.staged = (stn_value *)(void *)(plan.registers + doubles);
    plan.seen = plan.staged + (size_t)plan.lanes * program->written_count;
    plan.spare = plan.seen + (size_t)plan.lanes * program->variable_count + STN_SEEN_SLACK;
    plan.batch = (uint32_t *)(void *)(plan.staged + values);
    plan.in_order = (uint16_t *)(void *)(plan.batch + batch);
    plan.guarded = (const stn_value **)(void *)(plan.in_order + plan.lanes);
    for (uint32_t lane = 0; lane < plan.lanes; lane++)
        plan.in_order[lane] = (uint16_t)lane;
    *work = plan;
    return work;
}

static void drop_workspace(stn_store *store) {
    stn_release(&store->allocator, store->wake.workspace);
    store->wake.workspace = NULL;
    store->wake.listed = false;
}

bool stn_crowd_prepare(stn_store *store) {
    stn_wake_conditions *wake = &store->wake;
    STN_ASSERT(store->host && !store->ticking);
    if (!wake->program || wake->revision != store->chart->revision ||
        wake->program->step != store->step) {
        stn_store_wake_all(store);
        drop_workspace(store);
        stn_release(&store->allocator, wake->program);
        wake->program = stn_program_compile(store);
        wake->revision = store->chart->revision;
    }
    if (wake->program && (!wake->workspace || wake->workspace->capacity != store->capacity)) {
        drop_workspace(store);
        wake->workspace = make_workspace(store);
    }
    return wake->workspace != NULL;
}

void stn_members_clear(const stn_workspace *work, size_t block) {
    stn_members *members = stn_block_members(work, block);
    members->own_clock = members->counting = (stn_mask){{0}};
    STN_EACH_PRESENT_STATE(index, work, members)
        members->states[index] = (stn_mask){{0}};
}

void stn_members_relist(const stn_store *store, size_t block, const uint16_t *lanes, size_t count) {
    const stn_workspace *work = store->wake.workspace;
    stn_members *members = stn_block_members(work, block);
    stn_mask leaving = {{0}};
    for (size_t i = 0; i < count; i++)
        stn_mask_set(&leaving, lanes[i]);
    members->own_clock = stn_mask_without(&members->own_clock, &leaving);
    members->counting = stn_mask_without(&members->counting, &leaving);
    STN_EACH_PRESENT_STATE(index, work, members) {
        stn_mask staying = stn_mask_without(&members->states[index], &leaving);
        members->states[index] = staying;
        if (STN_UNLIKELY(!(staying.words[0] | staying.words[1])) && stn_mask_is_empty(&staying))
            stn_present_states(work, members)[index / 64] &= ~((uint64_t)1 << index % 64);
    }
    for (size_t i = 0; i < count; i++)
        stn_members_add(store, members,
                        stn_store_row(store, (uint32_t)block * STN_BLOCK_ROWS + lanes[i]),
                        lanes[i]);
}
