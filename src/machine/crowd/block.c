#include "machine/crowd/block.h"

#include "machine/change.h"
#include "machine/crowd/wake.h"
#include "machine/update.h"

#include <string.h>

/* Once a word has been scanned again this often, it is cheaper to wake the rest of it. */
enum { MOST_RESCANS = 3 };
/* This many rows can be compared with no call and no loop. */
enum { NEAR_ROWS = 8 };
enum { MOST_GUARDED = 16 };

typedef struct {
    stn_store *store;
    const stn_program *program;
    const stn_column_kernels *kernels;
    const uint32_t *host_changes;
    size_t block;
    uint32_t first_row;
    stn_pass pass;
    stn_mask rows, ran, counting;
    stn_findings found;

    /* What the scan relied on. The game has arrays for the guarded variables. */
    uint32_t changes;
    uint64_t lent;
    bool stale; /* one of those two has changed, so each word is scanned again */
    uint32_t guarded_count;
    const stn_value *guarded[MOST_GUARDED];
} block_pass;

void stn_crowd_run_row(stn_store *store, uint32_t row, stn_pass pass) {
    if (pass & STN_PASS_EARLY)
        store->risen = row;
    if (!(stn_store_row(store, row)->flags & STN_ROW_FREE)) {
        stn_frame frame;
        stn_frame_open(&frame, store, row, stn_store_machine(store, row));
        if (pass & STN_PASS_EARLY) {
            stn_update_early(&frame);
            store->risen = row + 1;
        }
        if ((pass & STN_PASS_LATE) &&
            ((store->chart->features & (STN_HAS_UPDATES | STN_HAS_LATE_RULES)) ||
             stn_row_has(frame.record, STN_ENTRY_QUEUE)))
            stn_update_late(&frame);
        store->frames = frame.outer;
    } else if (pass & STN_PASS_EARLY) {
        store->risen = row + 1;
    }
    if ((pass & STN_PASS_LATE) && stn_crowd_is_ready(store))
        stn_wake_schedule(store, row);
    else
        store->wake.wake[row] = (uint32_t)store->ticks;
}

/* Runs the second half of an update. False if the row is left as its scan found it. */
STN_INLINE bool visit_row(stn_store *store, uint32_t row, stn_pass pass) {
    if (pass & STN_PASS_EARLY)
        store->risen = row + 1;
    stn_frame frame;
    stn_frame_open(&frame, store, row, stn_store_machine(store, row));
    uint32_t flags = frame.record->flags, due = store->wake.wake[row];
    stn_update_late(&frame);
    store->frames = frame.outer;
    if (!frame.is.moves && frame.record->flags == flags && !frame.record->entries &&
        store->observer_count == 0) {
        /* Setting one of its own variables has woken it, which the next scan makes needless. */
        store->wake.wake[row] = due;
        return false;
    }
    if (stn_crowd_is_ready(store))
        stn_wake_schedule(store, row);
    return true;
}

static stn_value *seen_column(const block_pass *self, size_t index) {
    const stn_workspace *work = self->store->wake.workspace;
    return work->seen + index * work->lanes;
}

/* Keeps a copy of each variable that the program uses and that the game may write unannounced. */
static void guard_lent_variables(block_pass *self, size_t first_word, size_t word_count) {
    self->guarded_count = 0;
    for (uint32_t i = 0; self->lent && i < self->program->variable_count; i++) {
        stance_variable_id variable = self->program->variables[i];
        if (!(self->lent & stn_variable_bit(variable)))
            continue;
        const stn_value *values = stn_store_column(self->store, variable) + self->first_row;
        memcpy(seen_column(self, self->guarded_count) + first_word * 64, values + first_word * 64,
               word_count * 64 * sizeof *values);
        if (self->guarded_count < MOST_GUARDED)
            self->guarded[self->guarded_count] = values;
        self->guarded_count++;
    }
}

static uint64_t written_rows(const block_pass *self, size_t word) {
    uint64_t written = 0;
    for (uint32_t i = 0, index = 0; index < self->guarded_count; i++) {
        stance_variable_id variable = self->program->variables[i];
        if (self->lent & stn_variable_bit(variable))
            written |= self->kernels->differences(stn_store_column(self->store, variable) +
                                                      self->first_row + word * 64,
                                                  seen_column(self, index++) + word * 64);
    }
    return written;
}

STN_INLINE bool near_rows_are_unwritten(const block_pass *self, size_t lane) {
    int32_t written = 0;
    for (uint32_t index = 0; index < self->guarded_count; index++) {
        const stn_value *now = self->guarded[index] + lane, *seen = seen_column(self, index) + lane;
        for (size_t i = 0; i < NEAR_ROWS; i++)
            written |= now[i].integer ^ seen[i].integer;
    }
    return written == 0;
}

static void note_scan_inputs(block_pass *self) {
    self->changes = *self->host_changes;
    self->lent = self->store->lent;
}

static STN_NOINLINE void scan_word_again(block_pass *self, size_t word, uint64_t left,
                                         uint32_t *rescans) {
    uint64_t *awake = self->store->wake.awake + self->first_row / 64 + word;
    self->stale = true;
    note_scan_inputs(self);
    if (!stn_crowd_is_ready(self->store) || ++*rescans > MOST_RESCANS) {
        *awake |= left;
        self->guarded_count = 0;
        return;
    }
    stn_mask rows = {{0}};
    rows.words[word] = left;
    stn_findings found = stn_scan(self->store, self->kernels, self->block, &rows, self->pass);
    *awake |= found.awake.words[word];
    self->found.visited.words[word] = found.visited.words[word];
    self->found.updated.words[word] = found.updated.words[word];
    guard_lent_variables(self, word, 1);
}

STN_INLINE bool scan_inputs_have_changed(const block_pass *self) {
    const stn_store *store = self->store;
    return *self->host_changes != self->changes || store->lent != self->lent ||
           store->wake.revision != store->chart->revision;
}

/* Wakes those of the `left` rows that have been written to, at least as far as the next to run. */
STN_INLINE void catch_writes(const block_pass *self, size_t word, uint64_t left, uint64_t *awake) {
    unsigned next = stn_lowest_bit(left);
    uint64_t to_run = *awake | self->found.visited.words[word];
    if (self->guarded_count == 0 || (*awake >> next & 1) ||
        ((to_run >> next & ((1U << NEAR_ROWS) - 1)) && next <= 64 - NEAR_ROWS &&
         self->guarded_count <= MOST_GUARDED && near_rows_are_unwritten(self, word * 64 + next)))
        return;
    *awake |= written_rows(self, word) & left;
}

static STN_NOINLINE void commit_updates(const block_pass *self, size_t word, uint64_t rows) {
    const stn_workspace *work = self->store->wake.workspace;
    for (uint32_t i = 0; i < self->program->written_count; i++)
        self->kernels->merge(stn_store_column(self->store, self->program->variables[i]) +
                                 self->first_row + word * 64,
                             work->staged + (size_t)i * work->lanes + word * 64, rows);
}

/* Gives their turn to rows that are not awake. */
STN_INLINE void pass_sleepers(const block_pass *self, size_t word, uint64_t rows) {
    if (rows & self->found.updated.words[word])
        commit_updates(self, word, rows & self->found.updated.words[word]);
    if (rows & self->counting.words[word])
        stn_wake_count_down(self->store, self->first_row + word * 64,
                            rows & self->counting.words[word]);
}

/* `disturbed` says whether any row has run since the scan, and so does the result. */
STN_INLINE bool run_block_word(block_pass *self, size_t word, bool disturbed) {
    stn_store *store = self->store;
    uint64_t *awake = store->wake.awake + self->first_row / 64 + word;
    uint32_t rescans = 0;
    for (uint64_t left = self->rows.words[word]; left;) {
        if (disturbed && STN_UNLIKELY((self->stale && !rescans) || scan_inputs_have_changed(self)))
            scan_word_again(self, word, left, &rescans);
        else if (disturbed)
            catch_writes(self, word, left, awake);
        uint64_t to_run = (*awake | self->found.visited.words[word]) & left;
        uint64_t next = to_run & (0 - to_run), passed = left & (to_run ^ (to_run - 1));
        bool is_awake = *awake & next;
        pass_sleepers(self, word, passed & ~*awake);
        if (!next)
            break;
        left &= ~passed;
        disturbed = true;
        uint32_t row = (uint32_t)(self->first_row + word * 64 + stn_lowest_bit(next));
        if (is_awake)
            stn_crowd_run_row(store, row, self->pass);
        if (is_awake || visit_row(store, row, self->pass))
            self->ran.words[word] |= next;
    }
    return disturbed;
}

static void prefetch_awake_rows(const block_pass *self) {
    uint16_t lanes[STN_LANE_LIST_ROOM];
    for (uint32_t i = 0, count = stn_mask_list(&self->found.awake, lanes); i < count; i++) {
        const stn_row *record = stn_store_row(self->store, self->first_row + lanes[i]);
        STN_PREFETCH(record);
        STN_PREFETCH((const char *)record + self->store->row_size - 1);
    }
}

void stn_block_run(stn_store *store, const stn_crowd_options *options,
                   const stn_column_kernels *kernels, size_t block, stn_pass pass) {
    static const uint32_t never_changes;
    block_pass self;
    self.store = store;
    self.program = store->wake.program;
    self.kernels = kernels;
    self.host_changes = self.program->reads_host ? options->host_changes : &never_changes;
    self.block = block;
    self.first_row = (uint32_t)block * STN_BLOCK_ROWS;
    self.pass = pass;
    self.rows = stn_block_rows(store, block);
    self.ran = self.counting = (stn_mask){{0}};
    self.stale = false;
    self.guarded_count = 0;
    if (pass & STN_PASS_EARLY)
        self.counting = stn_block_members(store->wake.workspace, block)->counting;
    note_scan_inputs(&self);
    self.found = stn_scan(store, kernels, block, &self.rows, pass);
    prefetch_awake_rows(&self);

    size_t words = (store->count - self.first_row + 63) / 64;
    words = words < STN_BLOCK_WORDS ? words : STN_BLOCK_WORDS;
    memcpy(store->wake.awake + self.first_row / 64, &self.found.awake, words * sizeof(uint64_t));
    stn_mask to_run = stn_mask_or(&self.found.awake, &self.found.visited);
    unsigned busy = stn_mask_words(&to_run);
    if (busy)
        guard_lent_variables(&self, stn_lowest_bit(busy), words - stn_lowest_bit(busy));
    bool disturbed = false;
    for (size_t word = 0; word < words; word++)
        disturbed = run_block_word(&self, word, disturbed);
    if (!stn_mask_is_empty(&self.ran))
        stn_members_relist(store, block, &self.ran);
}
