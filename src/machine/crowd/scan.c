#include "machine/crowd/scan.h"

#include <string.h>

static void scan_plain_checks(stn_column_run *run, stn_members *members) {
    uint64_t present = 0;
    for (uint32_t word = 0; word * 64 < run->work->state_count; word++)
        present |= stn_present_states(run->work, members)[word];
    stn_mask holds = stn_column_check_plain(run, present);
    run->unsure = stn_mask_or(&run->unsure, &holds);
}

static void scan_early(stn_column_run *run, stn_members *members, stn_pass pass,
                       stn_findings *found) {
    /* A row that is due may have changed since it was listed, so the members say nothing of it. */
    stn_mask sleepers = stn_mask_without(run->rows, &run->unsure);
    STN_EACH_PRESENT_STATE(index, run->work, members) {
        const stn_state_program *state = &run->program->states[index + 1];
        stn_mask rows = stn_mask_and(&members->states[index], &sleepers);
        if (state->early.count > 0 && (pass & STN_PASS_EARLY) &&
            (run->words = stn_mask_words(&rows)) != 0)
            stn_column_check(run, state->early, &rows);
        if (state->visited && (pass & STN_PASS_LATE))
            found->visited = stn_mask_or(&found->visited, &rows);
    }
}

static void stage_written_columns(const stn_column_run *run, size_t from, size_t end) {
    for (uint32_t i = 0; i < run->program->written_count; i++) {
        const stn_value *values =
            stn_store_column(run->store, run->program->variables[i]) + run->first_row;
        stn_value *staged = run->work->staged + (size_t)i * run->work->lanes;
        memcpy(staged + from, values + from, (end - from) * sizeof *values);
    }
}

/* States that are active together have ids in any order, but update in the order of their slots. */
static void scan_updates(stn_column_run *run, stn_members *members, const stn_mask *sleepers) {
    const stance_chart *chart = run->store->chart;
    for (uint32_t slot = 0; slot < run->store->width; slot++) {
        STN_EACH_PRESENT_STATE(index, run->work, members) {
            stn_step_run steps = run->program->states[index + 1].update;
            if (steps.count == 0 || chart->states[index + 1]->slot != slot)
                continue;
            stn_mask rows = stn_mask_and(&members->states[index], sleepers);
            run->words = stn_mask_words(&rows);
            stn_column_update(run, steps, &rows);
        }
    }
}

static void scan_late(stn_column_run *run, stn_members *members, const stn_mask *sleepers) {
    run->now++;
    run->staged = true;
    run->stamp = 0;
    scan_updates(run, members, sleepers);
    if (!(run->store->chart->features & STN_HAS_LATE_RULES))
        return;
    run->stamp = ++run->program->stamp;
    STN_EACH_PRESENT_STATE(index, run->work, members) {
        stn_mask rows = stn_mask_and(&members->states[index], sleepers);
        run->words = stn_mask_words(&rows);
        stn_column_check(run, run->program->states[index + 1].late, &rows);
    }
}

static unsigned words_between(size_t from, size_t end) {
    return (1U << (end + 63) / 64) - (1U << from / 64);
}

/* Ticks wrap around, so a row is due if its tick is in the half of the range that is past. */
static void test_due_words(stn_mask *due, const stn_store *store, const stn_column_kernels *kernels,
                           size_t block, unsigned words) {
    kernels->test_span(due, (const stn_value *)store->wake.wake + block * STN_BLOCK_ROWS,
                       (uint32_t)store->ticks - INT32_MAX, INT32_MAX, words);
}

stn_mask stn_due_rows(const stn_store *store, const stn_column_kernels *kernels, size_t block) {
    size_t size = stn_block_size(store, block);
    stn_mask due = {{0}}, rows = stn_mask_between(0, size);
    test_due_words(&due, store, kernels, block, words_between(0, size));
    return stn_mask_and(&due, &rows);
}

void stn_scan(const stn_store *store, const stn_column_kernels *kernels, size_t block, size_t from,
              size_t end, stn_pass pass, stn_findings *found) {
    stn_program *program = store->wake.program;
    stn_members *members = stn_block_members(store->wake.workspace, block);
    stn_mask rows = stn_mask_between(from, end);
    /* Member by member, since clearing the whole of it would take longer than a small scan. */
    stn_column_run run;
    run.store = store;
    run.program = program;
    run.work = store->wake.workspace;
    run.kernels = kernels;
    run.members = members;
    run.rows = &rows;
    run.first_row = (uint32_t)block * STN_BLOCK_ROWS;
    run.now = (uint32_t)store->ticks;
    run.stamp = ++program->stamp;
    run.staged = run.sparse = false;
    run.packed = 0;
    run.offsets = run.work->in_order;
    run.words = words_between(from, end);
    run.unsure = found->visited = (stn_mask){{0}};
    test_due_words(&run.unsure, store, kernels, block, run.words);
    if (pass & STN_PASS_EARLY)
        scan_plain_checks(&run, members);
    if (program->has_other_checks || program->has_visits)
        scan_early(&run, members, pass, found);
    if ((pass & STN_PASS_LATE) && program->has_late_work) {
        stn_mask sleepers = stn_mask_without(&rows, &run.unsure);
        sleepers = stn_mask_without(&sleepers, &found->visited);
        stage_written_columns(&run, from, end);
        scan_late(&run, members, &sleepers);
    }
    found->awake = stn_mask_and(&run.unsure, &rows);
}
