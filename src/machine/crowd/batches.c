/* Each state with a batch update has a bit for every row. Only a row that is awake can have changed
 * state, so a tick mends a few bits and unpacks the rest, instead of sorting the crowd. */
#include "machine/crowd/batches.h"

#include "base/tasks.h"

enum { ROWS_IN_A_BATCH_TASK = 8192 };

typedef struct stn_batch_lists {
    uint32_t revision, capacity, state_count;
    uint32_t map_count;
    uint64_t *maps;   /* `map_count` to a word. The first has the rows with a clock of their own. */
    uint32_t *map_of; /* by state, or 0 */
    uint32_t *rows;
} stn_batch_lists;

typedef struct {
    const stn_state *state;
    stance_batch batch;
} batch_work;

static void batch_task(size_t index, void *context) {
    const batch_work *work = context;
    stance_batch part = work->batch;
    part.rows += index * ROWS_IN_A_BATCH_TASK;
    part.count -= index * ROWS_IN_A_BATCH_TASK;
    if (part.count > ROWS_IN_A_BATCH_TASK)
        part.count = ROWS_IN_A_BATCH_TASK;
    work->state->batch_update(&part, work->state->data);
}

static void run_batch(batch_work *work, const stn_crowd_options *options) {
    if (options->batches_anywhere)
        stn_run_tasks(options->tasks, batch_task,
                      (work->batch.count + ROWS_IN_A_BATCH_TASK - 1) / ROWS_IN_A_BATCH_TASK, work);
    else
        work->state->batch_update(&work->batch, work->state->data);
}

static void list_rows(const stn_store *store, size_t word, uint64_t rows) {
    const stn_batch_lists *lists = store->batches;
    uint64_t *maps = lists->maps + word * lists->map_count;
    for (uint32_t map = 0; map < lists->map_count; map++)
        maps[map] &= ~rows;
    for (; rows; rows &= rows - 1) {
        uint64_t bit = rows & (0 - rows);
        uint32_t row = (uint32_t)(word * 64 + stn_lowest_bit(rows));
        const stn_row *record = stn_store_row(store, row);
        if (row >= store->count || (record->flags & (STN_ROW_FREE | STN_ROW_PAUSED)))
            continue;
        if (record->flags & STN_ROW_OWN_CLOCK) {
            maps[0] |= bit;
            continue;
        }
        for (uint32_t slot = 0; slot < store->width; slot++) {
            stance_state_id state = record->slots[slot].state;
            if (state <= lists->state_count && lists->map_of[state])
                maps[lists->map_of[state]] |= bit;
        }
    }
}

static size_t words_in_use(const stn_store *store) {
    return ((size_t)store->count + 63) / 64;
}

void stn_crowd_relist(stn_store *store) {
    for (size_t word = 0; store->batches_hold && word < words_in_use(store); word++)
        if (store->wake.awake[word])
            list_rows(store, word, store->wake.awake[word]);
}

static stn_batch_lists *make_batch_lists(const stn_store *store, uint32_t map_count) {
    size_t words = (size_t)store->capacity / 64 * map_count;
    size_t states = (size_t)store->chart->state_count + 1;
    stn_batch_lists *lists = stn_allocate(&store->allocator, 1,
                                          sizeof *lists + words * sizeof(uint64_t) +
                                              (states + store->capacity) * sizeof(uint32_t));
    if (!lists)
        return NULL;
    *lists = (stn_batch_lists){.capacity = store->capacity,
                               .state_count = store->chart->state_count,
                               .map_count = map_count,
                               .maps = (uint64_t *)(lists + 1)};
    lists->map_of = (uint32_t *)(lists->maps + words);
    lists->rows = lists->map_of + states;
    return lists;
}

static bool list_everything(stn_store *store) {
    const stance_chart *chart = store->chart;
    stn_batch_lists *lists = store->batches;
    uint32_t map_count = 1;
    for (uint32_t state = 1; state <= chart->state_count; state++)
        map_count += chart->states[state]->batch_update != NULL;
    if (!lists || lists->capacity != store->capacity || lists->map_count != map_count ||
        lists->state_count != chart->state_count) {
        stn_release(&store->allocator, lists);
        lists = store->batches = make_batch_lists(store, map_count);
    }
    if (!lists)
        return false;
    lists->revision = chart->revision;
    for (uint32_t state = 1, map = 0; state <= chart->state_count; state++)
        lists->map_of[state] = chart->states[state]->batch_update ? ++map : 0;
    for (size_t word = 0; word < store->capacity / 64; word++)
        list_rows(store, word, UINT64_MAX);
    return true;
}

static size_t unpack_rows(const stn_batch_lists *lists, uint32_t map, size_t words) {
    uint32_t *end = lists->rows;
    const uint64_t *bits = lists->maps + map;
    for (size_t word = 0, stride = lists->map_count; word < words; word++)
        for (uint64_t rows = bits[word * stride]; rows; rows &= rows - 1)
            *end++ = (uint32_t)(word * 64 + stn_lowest_bit(rows));
    return (size_t)(end - lists->rows);
}

static void run_batches_of_row(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    for (uint32_t slot = 0; slot < store->width; slot++) {
        const stn_state *state = store->chart->states[record->slots[slot].state];
        stance_batch batch = {&row, 1, stn_store_scaled_step(store, row), store};
        if (state->batch_update && !(record->flags & (STN_ROW_PAUSED | STN_ROW_FREE)))
            state->batch_update(&batch, state->data);
    }
}

void stn_crowd_run_batches(stn_store *store, const stn_crowd_options *options) {
    const stance_chart *chart = store->chart;
    if (store->batches_hold && store->batches->revision == chart->revision &&
        store->batches->capacity == store->capacity)
        stn_crowd_relist(store);
    else
        store->batches_hold = list_everything(store);
    if (!store->batches_hold) {
        for (uint32_t row = 0; row < store->count; row++)
            run_batches_of_row(store, row);
        return;
    }
    const stn_batch_lists *lists = store->batches;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        for (uint32_t state = 1; state <= lists->state_count; state++) {
            if (!lists->map_of[state] || chart->states[state]->slot != slot)
                continue;
            size_t count = unpack_rows(lists, lists->map_of[state], words_in_use(store));
            batch_work work = {chart->states[state], {lists->rows, count, store->step, store}};
            if (count > 0)
                run_batch(&work, options);
        }
    }
    for (size_t i = 0, count = store->clocks ? unpack_rows(lists, 0, words_in_use(store)) : 0;
         i < count; i++)
        run_batches_of_row(store, lists->rows[i]);
}
