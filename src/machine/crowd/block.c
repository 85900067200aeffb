#include "machine/crowd/block.h"

#include "machine/crowd/wake.h"
#include "machine/update.h"

#include <string.h>

/* A scan that lasts for fewer rows than this costs more than it saves. */
enum { SHORTEST_STRETCH = 8 };
/* Empty states are forgotten this often, and whenever this many of a block's rows have run. */
enum { TICKS_BETWEEN_SWEEPS = 8, ROWS_WORTH_A_SWEEP = 64 };
/* The columns of up to this many rows are taken to be in the cache. */
enum { MOST_CACHED_ROWS = 20000 };

typedef struct {
    stn_store *store;
    const stn_program *program;
    const stn_workspace *work;
    const stn_column_kernels *kernels;
    const uint32_t *host_changes;
    stn_members *members;
    size_t block;
    uint32_t first_row;
    stn_pass pass;
    stn_mask counting;
    stn_lent_columns guard;
    bool sleepers_have_work, visits_are_plain;
    uint32_t fetched, fetch_end; /* the rows whose columns are still to be fetched */
    size_t woken_count, ran_count;
    uint16_t ran[STN_BLOCK_ROWS]; /* the lanes that are still to be relisted */
} block_pass;

/* Stands in where no pick has been made. It names no rule, so they are all tried. */
static const stn_request not_picked;

STN_INLINE void update_early(stn_frame *frame, const stn_request *picked) {
    const uint32_t unusual = 1U << STN_ENTRY_QUEUE | 1U << STN_ENTRY_RAISED | STN_ROW_PAUSED |
                             STN_ROW_OWN_CLOCK | stn_entry_bit(STN_ENTRY_FREEZE);
    const stn_store *store = frame->store;
    if ((frame->record->flags & unusual) || store->observer_count > 0) {
        stn_update_early(frame);
        return;
    }
    bool has_events = stn_row_has(frame->record, STN_ENTRY_EVENT);
    if (has_events && !picked)
        stn_update_early_calmly(frame);
    else if (!picked || (!has_events && picked->rule && !stn_may_have_gates(store, frame->row)))
        stn_update_early_knowing(frame, picked);
    else
        stn_update_early(frame);
}

STN_INLINE void run_woken_row(stn_store *store, uint32_t row, stn_pass pass,
                              const stn_request *picked) {
    store->wake.turn = row;
    if (pass & STN_PASS_EARLY)
        store->risen = row;
    if (!(stn_store_row(store, row)->flags & STN_ROW_FREE)) {
        stn_frame frame;
        stn_frame_open(&frame, store, row, stn_store_machine(store, row));
        if (pass & STN_PASS_EARLY) {
            update_early(&frame, picked);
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

void stn_crowd_run_row(stn_store *store, uint32_t row, stn_pass pass) {
    bool picks = (pass & STN_PASS_EARLY) && stn_crowd_is_ready(store) &&
                 store->wake.program->shortlists &&
                 !(stn_store_row(store, row)->flags & STN_ROW_FREE);
    run_woken_row(store, row, pass,
                  picks ? stn_shortlist_pick(store, row, store->wake.program->shortlists)
                        : &not_picked);
}

/* Ends the update of a row that was visited, and did more than set variables. */
static STN_NOINLINE void finish_visit(stn_frame *frame) {
    stn_store *store = frame->store;
    stn_update_finish(frame, 0);
    store->frames = frame->outer;
    if (stn_crowd_is_ready(store))
        stn_wake_schedule(store, frame->row);
    else
        store->wake.wake[frame->row] = (uint32_t)store->ticks;
}

_Static_assert(STN_HANDLES_PER_PAGE % 64 == 0, "the machines of a mask's word lie together");

/* A row with one of these has more to do after its update than to sleep on. */
enum { TIMED_PARTS = STN_ROW_WAITING | STN_ROW_COUNTING | 1 << STN_ENTRY_LOCK };

/* Runs the second half of an update. False if the row is left as its scan found it. */
static bool visit_row(stn_store *store, uint32_t row, bool rises) {
    store->wake.turn = row;
    if (rises)
        store->risen = row + 1;
    stn_frame frame;
    stn_frame_open(&frame, store, row, stn_store_machine(store, row));
    const stn_row *record = frame.record;
    uint32_t flags = record->flags, *wake = &store->wake.wake[row], due = *wake;
    stn_update_states(&frame, store->step);
    if (STN_UNLIKELY(frame.is.moves | (record->flags ^ flags) | (flags & TIMED_PARTS) |
                     store->observer_count) ||
        (store->chart->features & STN_HAS_LATE_RULES)) {
        finish_visit(&frame);
        return true;
    }
    store->frames = frame.outer;
    /* Setting one of its own variables has woken it, which the next scan makes needless. */
    *wake = due;
    return false;
}

/* Copies each variable that the program uses and that the game may write unannounced. */
static void guard_lent_variables(block_pass *self, size_t from, size_t end) {
    const stn_workspace *work = self->work;
    /* Each copy lies across the cache's lines as its column does. */
    stn_value *copies =
        work->seen + (uintptr_t)self->store->values / sizeof *copies % STN_SEEN_SLACK;
    size_t count = 0, limit = (end + 63) / 64 * 64;
    for (uint32_t i = 0; from < end && i < self->program->variable_count; i++) {
        stance_variable_id variable = self->program->variables[i];
        if (!(self->store->lent & stn_variable_bit(variable)))
            continue;
        const stn_value *values = stn_store_column(self->store, variable) + self->first_row;
        memcpy(copies + count * work->lanes + from, values + from, (limit - from) * sizeof *values);
        work->guarded[count++] = values;
    }
    self->guard = (stn_lent_columns){work->guarded, copies, count, work->lanes, limit};
}

STN_INLINE bool lane_was_written(const stn_lent_columns *guard, size_t count, size_t lane) {
    int32_t written = 0;
    const stn_value *seen = guard->copies + lane;
    for (size_t i = 0; i < count; i++, seen += guard->stride)
        written |= guard->columns[i][lane].integer ^ seen->integer;
    return written;
}

static void count_down_lanes(const block_pass *self, size_t from, size_t end) {
    for (size_t word = from / 64; word * 64 < end; word++) {
        uint64_t rows =
            self->counting.words[word] & stn_word_before(word, end) & ~stn_word_before(word, from);
        if (rows)
            stn_wake_count_down(self->store, self->first_row + word * 64, rows);
    }
}

static void commit_updates(const block_pass *self, size_t from, size_t end) {
    for (uint32_t i = 0; i < self->program->written_count; i++)
        memcpy(stn_store_column(self->store, self->program->variables[i]) + self->first_row + from,
               self->work->staged + (size_t)i * self->work->lanes + from,
               (end - from) * sizeof(stn_value));
}

/* Gives their turn to the rows that sleep up to `end`. A visited row there only counts down. */
static STN_NOINLINE void pass_sleepers(const block_pass *self, size_t from, size_t end,
                                       bool visited) {
    if ((self->pass & STN_PASS_LATE) && from < end)
        commit_updates(self, from, end);
    if (!stn_mask_is_empty(&self->counting))
        count_down_lanes(self, from, end + visited);
}

static size_t list_rows_to_run(const block_pass *self, const stn_findings *found, uint16_t *lanes) {
    if (self->program->has_visits && !stn_mask_is_empty(&found->visited)) {
        stn_mask both = stn_mask_or(&found->awake, &found->visited);
        return stn_mask_list(&both, lanes);
    }
    size_t count = stn_mask_list_few(&found->awake, lanes);
    for (size_t i = 0; i < count; i++) {
        const stn_row *record = stn_store_row(self->store, self->first_row + lanes[i]);
        STN_PREFETCH(record);
        STN_PREFETCH((const char *)record + self->store->row_size - 1);
    }
    for (size_t i = 0; self->store->entries.used > 0 && i < count; i++) {
        uint32_t first = stn_store_row(self->store, self->first_row + lanes[i])->entries;
        /* That of a free row is no entry. */
        if (first - 1 < self->store->entries.used)
            STN_PREFETCH(stn_entry_at(self->store, first));
    }
    return count;
}

/* What a scan relied on. */
typedef struct {
    const uint32_t *host_changes;
    uint32_t changes, revision;
} scan_basis;

STN_INLINE bool basis_has_changed(const stn_store *store, scan_basis basis) {
    return store->wake.disturbed | (*basis.host_changes ^ basis.changes) |
           (store->chart->revision ^ basis.revision);
}

/* Visits the rows of a flat chart from `lane` on, while they follow one another and nothing comes
 * between. Gives the last. One frame serves them all, and each row's state is fetched a turn early,
 * so that the processor soon learns of a callback that it has mispredicted. */
STN_INLINE size_t visit_guarded_lanes(block_pass *self, scan_basis basis, size_t guarded,
                                      size_t lane, size_t last) {
    stn_store *store = self->store;
    stn_state *const *states = store->chart->states;
    uint32_t *wake = store->wake.wake + self->first_row;
    /* A callback could be changing `self`, for all that the compiler knows, but not these. */
    const stn_value *few[2] = {guarded > 0 ? self->guard.columns[0] : NULL,
                               guarded > 1 ? self->guard.columns[1] : NULL};
    const stn_value *copies[2] = {self->guard.copies,
                                  self->guard.copies + (guarded > 1 ? self->guard.stride : 0)};
    stn_frame frame;
    stn_frame_open(&frame, store, self->first_row + (uint32_t)lane,
                   stn_store_machine(store, self->first_row + (uint32_t)lane));
    stn_row *record = frame.record;
    for (const stn_state *state = states[record->slots[0].state];;) {
        stn_row *next = (stn_row *)(void *)((char *)record + (lane < last ? stn_row_size(1) : 0));
        const stn_state *next_state = states[next->slots[0].state];
        uint32_t flags = record->flags, due = wake[lane];
        store->wake.turn = frame.row;
        store->risen = frame.row + 1;
        frame.running = state;
        if (STN_UNLIKELY(state->statements[STANCE_ON_UPDATE]))
            stn_run_statements(&frame, state, state->statements[STANCE_ON_UPDATE]);
        if (STN_LIKELY(state->update))
            state->update(frame.machine, store->step, state->data);
        if (STN_UNLIKELY(frame.is.failure | frame.slot.kind | (record->flags ^ flags) |
                         (flags & TIMED_PARTS) | store->observer_count))
            break;
        wake[lane] = due;
        if (STN_UNLIKELY(lane++ == last || basis_has_changed(store, basis) ||
                         (guarded > 2 && lane_was_written(&self->guard, guarded, lane)) ||
                         (guarded > 0 && few[0][lane].integer != copies[0][lane].integer) ||
                         (guarded > 1 && few[1][lane].integer != copies[1][lane].integer))) {
            store->frames = frame.outer;
            return lane - 1;
        }
        frame.row++;
        frame.record = record = next;
        frame.machine++;
        state = next_state;
    }
    frame.running = NULL;
    stn_settle(&frame);
    finish_visit(&frame);
    self->ran[self->ran_count++] = (uint16_t)lane;
    return lane;
}

/* Each usual count of lent variables gets a loop of its own. */
static STN_NOINLINE size_t visit_lanes(block_pass *self, scan_basis basis, size_t lane,
                                       size_t last) {
    switch (self->guard.count) {
    case 0:
        return visit_guarded_lanes(self, basis, 0, lane, last);
    case 1:
        return visit_guarded_lanes(self, basis, 1, lane, last);
    case 2:
        return visit_guarded_lanes(self, basis, 2, lane, last);
    default:
        return visit_guarded_lanes(self, basis, self->guard.count, lane, last);
    }
}

/* The last of the visited lanes that follow this one in its word with none awake among them. */
static size_t end_of_visits(const stn_findings *found, size_t lane) {
    uint64_t visited = found->visited.words[lane / 64] & ~found->awake.words[lane / 64];
    uint64_t others = ~(visited >> lane % 64);
    return lane + (others ? stn_lowest_bit(others) : 64) - 1;
}

STN_INLINE void run_woken_lane(block_pass *self, size_t lane, const stn_request *picked) {
    stn_store *store = self->store;
    uint32_t row = self->first_row + (uint32_t)lane;
    const stn_row *record = stn_store_row(store, row);
    bool was_listed = stn_members_remove(store, self->members, record, lane);
    if (picked != &not_picked)
        run_woken_row(store, row, STN_PASS_WHOLE, picked);
    else
        stn_crowd_run_row(store, row, self->pass);
    if (STN_LIKELY(was_listed))
        stn_members_add(store, self->members, record, lane);
    else
        self->ran[self->ran_count++] = (uint16_t)lane;
    self->woken_count++;
}

/* Runs the row in a lane, and maybe some that follow it. Gives the last. */
STN_INLINE size_t run_lane(block_pass *self, const stn_findings *found, scan_basis basis,
                           size_t lane, bool awake) {
    if (awake)
        run_woken_lane(self, lane, &not_picked);
    else if (self->visits_are_plain)
        return visit_lanes(self, basis, lane, end_of_visits(found, lane));
    else if (visit_row(self->store, self->first_row + (uint32_t)lane, self->pass & STN_PASS_EARLY))
        self->ran[self->ran_count++] = (uint16_t)lane;
    return lane;
}

STN_INLINE bool lanes_were_written(const block_pass *self, size_t from, size_t end) {
    return self->guard.count > 0 && self->kernels->differ(&self->guard, from, end);
}

/* A scan waits for memory and a row does not, so each row asks for some of the next scan's share.
 */
static STN_NOINLINE void fetch_more_of_next_block(block_pass *self) {
    const stn_store *store = self->store;
    for (uint32_t i = 0; i <= self->program->variable_count; i++) {
        const stn_value *column = i == 0 ? (const stn_value *)store->wake.wake
                                         : stn_store_column(store, self->program->variables[i - 1]);
        for (size_t row = 0; row < 64; row += 64 / sizeof *column)
            STN_PREFETCH(column + self->fetched + row);
    }
    self->fetched += 64;
}

/* Runs listed lanes that are all awake. A pick is a long chain of loads, so they are made side by
 * side, ahead of their turns: they rest on nothing but the basis. Gives the lane at which it
 * stopped, or 0 if the basis held to the end. */
static STN_NOINLINE size_t run_woken_lanes(block_pass *self, scan_basis basis,
                                           const uint16_t *lanes, size_t count) {
    const stn_store *store = self->store;
    const stn_request *picks[STN_BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) {
        uint32_t row = self->first_row + lanes[i];
        picks[i] = stn_store_row(store, row)->flags & STN_ROW_FREE
                       ? NULL
                       : stn_shortlist_pick(store, row, self->program->shortlists);
    }
    for (size_t i = 0; i < count; i++) {
        size_t next = lanes[i] + 1U;
        if (self->fetched < self->fetch_end)
            fetch_more_of_next_block(self);
        run_woken_lane(self, lanes[i], picks[i]);
        if (basis_has_changed(store, basis) || lanes_were_written(self, next, lanes[i + 1] + 1U))
            return next;
    }
    return 0;
}

/* Gives the lane at which it stopped, which is past `from`. */
static size_t run_stretch(block_pass *self, size_t from, size_t end) {
    stn_store *store = self->store;
    stn_findings found;
    stn_scan(store, self->kernels, self->block, from, end, self->pass, &found);
    uint16_t lanes[STN_LANE_LIST_ROOM];
    size_t count = list_rows_to_run(self, &found, lanes);
    scan_basis basis = {self->host_changes, *self->host_changes, store->chart->revision};
    guard_lent_variables(self, count > 0 ? lanes[0] : end, end);
    store->wake.disturbed = false;
    lanes[count] = (uint16_t)(end - 1);
    if (self->pass == STN_PASS_WHOLE && self->program->shortlists && !self->program->has_visits &&
        !self->sleepers_have_work) {
        size_t stop = run_woken_lanes(self, basis, lanes, count);
        return stop ? stop : end;
    }
    for (size_t i = 0; i < count;) {
        size_t lane = lanes[i];
        if (self->fetched < self->fetch_end)
            fetch_more_of_next_block(self);
        bool awake = found.awake.words[lane / 64] >> lane % 64 & 1;
        if (self->sleepers_have_work)
            pass_sleepers(self, from, lane, !awake);
        from = run_lane(self, &found, basis, lane, awake) + 1;
        i += from - lane;
        if (basis_has_changed(store, basis) ||
            (lanes[i] == from ? lane_was_written(&self->guard, self->guard.count, from)
                              : lanes_were_written(self, from, lanes[i] + 1U)))
            return from;
    }
    if (self->sleepers_have_work)
        pass_sleepers(self, from, end, false);
    return end;
}

static size_t run_every_lane(block_pass *self, size_t from, size_t end) {
    for (; from < end; from++) {
        stn_crowd_run_row(self->store, self->first_row + (uint32_t)from, self->pass);
        self->ran[self->ran_count++] = (uint16_t)from;
    }
    return end;
}

static size_t lesser_lane(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Stretches shrink while they are cut short and grow while they are not, so that the lanes that are
 * scanned for nothing stay in step with those that are not. */
static void run_stretches(block_pass *self) {
    size_t size = stn_block_size(self->store, self->block), length = size;
    for (size_t from = 0; from < size;) {
        size_t end = lesser_lane((from + length + 63) / 64 * 64, size);
        size_t reached = run_stretch(self, from, end);
        length = reached == end ? 2 * (end - from) : 1;
        if (!stn_crowd_is_ready(self->store))
            reached = run_every_lane(self, reached, size);
        else if (reached < end && reached - from < SHORTEST_STRETCH)
            reached = run_every_lane(self, reached, lesser_lane(reached + SHORTEST_STRETCH, size));
        from = reached;
    }
}

void stn_block_run(stn_store *store, const stn_crowd_options *options,
                   const stn_column_kernels *kernels, size_t block, stn_pass pass) {
    static const uint32_t never_changes;
    block_pass self;
    self.store = store;
    self.program = store->wake.program;
    self.work = store->wake.workspace;
    self.kernels = kernels;
    self.host_changes = self.program->reads_host ? options->host_changes : &never_changes;
    self.members = stn_block_members(self.work, block);
    self.block = block;
    self.first_row = (uint32_t)block * STN_BLOCK_ROWS;
    self.pass = pass;
    self.counting = pass & STN_PASS_EARLY ? self.members->counting : (stn_mask){{0}};
    self.sleepers_have_work = self.program->written_count > 0 || !stn_mask_is_empty(&self.counting);
    self.visits_are_plain = pass == STN_PASS_WHOLE && store->width == 1 &&
                            !(store->chart->features &
                              (STN_HAS_NESTING | STN_HAS_LATE_RULES | STN_HAS_IMMEDIATE_RULES)) &&
                            stn_mask_is_empty(&self.counting);
    self.woken_count = self.ran_count = 0;
    self.fetched = self.first_row + STN_BLOCK_ROWS;
    self.fetch_end =
        store->count > MOST_CACHED_ROWS && self.fetched + STN_BLOCK_ROWS <= store->count
            ? self.fetched + STN_BLOCK_ROWS
            : 0;
    run_stretches(&self);
    if (self.ran_count > 0 || self.woken_count >= ROWS_WORTH_A_SWEEP ||
        (store->ticks + block) % TICKS_BETWEEN_SWEEPS == 0)
        stn_members_relist(store, block, self.ran, self.ran_count);
}
