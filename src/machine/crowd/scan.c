#include "machine/crowd/scan.h"

#include <string.h>

static void scan_early(stn_column_run *run, stn_members *members, const stn_mask *sleepers,
                       stn_pass pass, stn_findings *found) {
    STN_EACH_PRESENT_STATE(index, run->work, members) {
        const stn_state_program *state = &run->program->states[index + 1];
        stn_mask rows = stn_mask_and(&members->states[index], sleepers);
        run->words = stn_mask_words(&rows);
        if (!run->words && stn_mask_is_empty(&members->states[index]))
            stn_present_states(run->work, members)[index / 64] &= ~((uint64_t)1 << index % 64);
        if (run->words && (pass & STN_PASS_EARLY))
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

stn_mask stn_due_rows(const stn_store *store, const stn_column_kernels *kernels, size_t block,
                      size_t from, size_t end) {
    stn_mask due = {{0}}, rows = stn_mask_between(from, end);
    /* Ticks wrap around, so a row is due if its tick is in the half of the range that is past. */
    kernels->test_span(&due, (const stn_value *)store->wake.wake + block * STN_BLOCK_ROWS,
                       (uint32_t)store->ticks - INT32_MAX, INT32_MAX,
                       (1U << (end + 63) / 64) - (1U << from / 64));
    return stn_mask_and(&due, &rows);
}

stn_findings stn_scan(const stn_store *store, const stn_column_kernels *kernels, size_t block,
                      size_t from, size_t end, stn_pass pass) {
    stn_members *members = stn_block_members(store->wake.workspace, block);
    stn_column_run run = {.store = store,
                          .program = store->wake.program,
                          .work = store->wake.workspace,
                          .kernels = kernels,
                          .members = members,
                          .first_row = (uint32_t)block * STN_BLOCK_ROWS,
                          .now = (uint32_t)store->ticks,
                          .stamp = ++store->wake.program->stamp,
                          .offsets = store->wake.workspace->in_order};
    stn_mask rows = stn_mask_between(from, end);
    stn_findings found = {0};
    run.unsure = stn_due_rows(store, kernels, block, from, end);
    /* A row that is due may have changed since it was listed, so the members say nothing of it. */
    stn_mask sleepers = stn_mask_without(&rows, &run.unsure);
    scan_early(&run, members, &sleepers, pass, &found);
    if ((pass & STN_PASS_LATE) && run.program->has_late_work) {
        sleepers = stn_mask_without(&sleepers, &run.unsure);
        sleepers = stn_mask_without(&sleepers, &found.visited);
        stage_written_columns(&run, from, end);
        scan_late(&run, members, &sleepers);
    }
    found.awake = run.unsure;
    return found;
}
