#include "machine/crowd/crowd.h"

#include "base/tasks.h"
#include "machine/crowd/batches.h"
#include "machine/crowd/scan.h"
#include "machine/frame.h"
#include "machine/update.h"

/* A block is scanned and then run while its columns are still in the cache. */
enum { WORDS_IN_A_BLOCK = 16, WORDS_IN_A_TASK = 512 };

/* Columns larger than this are taken to come from memory, and not from a cache. */
enum { MOST_CACHED_BYTES = 8 << 20 };

typedef enum { PASS_EARLY = 1, PASS_LATE = 2, PASS_WHOLE = 3 } crowd_pass;

typedef struct {
    uint32_t count;
    uint32_t rows[WORDS_IN_A_BLOCK * 64 + 1];
} awake_rows;

typedef struct {
    stn_store *store;
    stn_scan_fn *kernel;
    size_t words;
    bool watching; /* false when there was no memory for the watches, and then all rows run */
    size_t fetched, fetch_end; /* the words whose columns are still to be asked for */
    stn_scan scan;
} crowd_tick;

static void scan_words(const crowd_tick *tick, size_t first, size_t most) {
    size_t end = tick->words - first < most ? tick->words : first + most;
    uint64_t *awake = tick->scan.awake;
    if (tick->watching)
        tick->kernel(&tick->scan, first, end);
    for (size_t word = first; !tick->watching && word < end; word++)
        awake[word] = UINT64_MAX;
    if (end == tick->words && tick->store->count % 64 != 0)
        awake[end - 1] &= ((uint64_t)1 << tick->store->count % 64) - 1;
}

static void scan_task(size_t index, void *context) {
    scan_words(context, index * WORDS_IN_A_TASK, WORDS_IN_A_TASK);
}

STN_INLINE void run_row(const crowd_tick *tick, uint32_t row, crowd_pass pass) {
    stn_store *store = tick->store;
    if (!(stn_store_row(store, row)->flags & STN_ROW_FREE)) {
        stn_frame frame;
        stn_frame_open(&frame, store, row, stn_store_machine(store, row));
        if (pass & PASS_EARLY) {
            store->risen = row;
            stn_update_early(&frame);
            store->risen = row + 1;
        }
        if ((pass & PASS_LATE) &&
            ((store->chart->features & (STN_HAS_UPDATES | STN_HAS_LATE_RULES)) ||
             stn_row_has(frame.record, STN_ENTRY_QUEUE)))
            stn_update_late(&frame);
        store->frames = frame.outer;
    }
    /* A callback may have changed the chart under the table. */
    if ((pass & PASS_LATE) && store->wake.revision == store->chart->revision && tick->watching)
        stn_wake_set_condition(store, row);
    else
        store->wake.wake[row] = (uint32_t)store->ticks;
}

static size_t block_end(const crowd_tick *tick, size_t first) {
    return first + WORDS_IN_A_BLOCK < tick->words ? first + WORDS_IN_A_BLOCK : tick->words;
}

/* Most words have a few bits at most, so those are taken without a branch to mispredict. */
static void list_block(const crowd_tick *tick, size_t first, uint32_t from_row, awake_rows *list) {
    size_t end = block_end(tick, first);
    uint32_t *next = list->rows;
    uint64_t mask = UINT64_MAX << from_row % 64;
    for (size_t word = from_row / 64; word < end; word++, mask = UINT64_MAX) {
        uint64_t bits = tick->scan.awake[word] & mask;
        do {
            STN_UNROLL
            for (int i = 0; i < 4; i++) {
                *next = (uint32_t)(word * 64 + stn_lowest_bit(bits | (uint64_t)1 << 63));
                next += bits != 0;
                bits &= bits - 1;
            }
        } while (bits);
    }
    list->count = (uint32_t)(next - list->rows);
}

static void prepare_block(const crowd_tick *tick, size_t first, bool scan, awake_rows *list) {
    if (scan)
        scan_words(tick, first, WORDS_IN_A_BLOCK);
    list_block(tick, first, (uint32_t)(first * 64), list);
    for (uint32_t i = 0; i < list->count; i++) {
        const stn_row *record = stn_store_row(tick->store, list->rows[i]);
        STN_PREFETCH(record);
        STN_PREFETCH(record->slots + tick->store->width - 1);
    }
}

/* A row leads to its first note, and that to a payload. Each is asked for a step before it is read.
 */
static void prefetch_parts(const stn_store *store, const awake_rows *list, bool payloads) {
    if (store->entries.used == store->entries.free_count)
        return;
    for (uint32_t i = 0; i < list->count; i++) {
        const stn_row *record = stn_store_row(store, list->rows[i]);
        /* The first of each pool stands in for none, which saves a branch. */
        uint32_t index = record->flags & STN_ROW_FREE ? 0 : record->entries;
        const stn_entry *entry = stn_pool_at(&store->entries, index + !index);
        if (!payloads)
            STN_PREFETCH(entry);
        else if (store->payloads.used > 0)
            STN_PREFETCH(stn_payload_at(
                store, entry->payload_id - 1 < store->payloads.used ? entry->payload_id : 1));
    }
}

/* A scan waits for memory and a row does not, so each row asks for some of a later scan's share. */
static STN_NOINLINE void prefetch_columns(crowd_tick *tick) {
    const stn_scan *scan = &tick->scan;
    size_t first = tick->fetched * 64;
    tick->fetched += tick->fetched + 2 <= tick->fetch_end ? 2 : 1;
    for (size_t row = first; row < tick->fetched * 64; row += 16) {
        STN_PREFETCH(scan->wake + row);
        for (uint32_t i = 0; i < scan->column_count; i++) {
            STN_PREFETCH(scan->columns[i].values + row);
            STN_PREFETCH(scan->columns[i].bounds + row);
        }
    }
}

/* True if a callback woke a row, after which the lists made so far may lack it. */
static bool run_block(crowd_tick *tick, size_t first, crowd_pass pass, awake_rows *list) {
    bool woken = false;
    for (uint32_t i = 0; i < list->count;) {
        uint32_t row = list->rows[i++];
        if (tick->fetched < tick->fetch_end)
            prefetch_columns(tick);
        run_row(tick, row, pass);
        if (STN_UNLIKELY(tick->store->woken)) {
            tick->store->woken = false;
            woken = true;
            list_block(tick, first, row + 1, list);
            i = 0;
        }
    }
    return woken;
}

/* Each block is scanned a step ahead, so that its rows have reached the cache by their turn. */
static void run_pass(crowd_tick *tick, const stance_task_hook *tasks, crowd_pass pass, bool scan) {
    if (scan && tasks && tasks->run && tick->words > WORDS_IN_A_TASK) {
        stn_run_tasks(tasks, scan_task, (tick->words + WORDS_IN_A_TASK - 1) / WORDS_IN_A_TASK,
                      tick);
        scan = false;
    }
    size_t word_bytes = (1 + 2 * (size_t)tick->scan.column_count) * 64 * sizeof(uint32_t);
    bool fetches = scan && tick->watching && tick->words > MOST_CACHED_BYTES / word_bytes;
    awake_rows lists[2];
    prepare_block(tick, 0, scan, &lists[0]);
    for (size_t first = 0, turn = 0; first < tick->words; first += WORDS_IN_A_BLOCK, turn ^= 1) {
        size_t next = first + WORDS_IN_A_BLOCK;
        prefetch_parts(tick->store, &lists[turn], false);
        if (next < tick->words)
            prepare_block(tick, next, scan, &lists[turn ^ 1]);
        prefetch_parts(tick->store, &lists[turn], true);
        tick->fetched = next + WORDS_IN_A_BLOCK;
        tick->fetch_end = fetches ? block_end(tick, tick->fetched) : 0;
        if (run_block(tick, first, pass, &lists[turn]) && next < tick->words)
            prepare_block(tick, next, false, &lists[turn ^ 1]);
    }
    tick->store->risen = tick->store->count;
}

static void describe_scan(const stn_store *store, stn_scan *scan) {
    scan->wake = store->wake.wake;
    scan->next_tick = (uint32_t)store->ticks + 1;
    scan->column_count = store->wake.count;
    scan->awake = store->wake.awake;
    for (uint32_t i = 0; i < scan->column_count; i++) {
        stance_variable_id variable = store->wake.table->variables[i];
        scan->columns[i] =
            (stn_scan_column){stn_store_column(store, variable), stn_wake_bounds(store, i),
                              store->chart->variables[variable - 1].integer};
    }
}

void stn_crowd_tick(stn_store *store, const stn_crowd_options *options) {
    if (store->count > 0) {
        crowd_tick tick;
        tick.store = store;
        tick.kernel = stn_scan_kernel(options->simd);
        tick.words = ((size_t)store->count + 63) / 64;
        tick.watching = stn_wake_refresh(store);
        describe_scan(store, &tick.scan);
        store->ticking = true;
        if (store->chart->features & STN_HAS_BATCHES) {
            run_pass(&tick, options->tasks, PASS_EARLY, true);
            stn_crowd_run_batches(store, options);
            run_pass(&tick, options->tasks, PASS_LATE, store->chart->features & STN_HAS_LATE_RULES);
            stn_crowd_relist(store);
        } else {
            run_pass(&tick, options->tasks, PASS_WHOLE, true);
        }
    }
    store->ticking = false;
    store->risen = 0;
    store->ticks++;
}
