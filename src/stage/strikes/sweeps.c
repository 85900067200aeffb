#include "stage/strikes/sweeps.h"

#include "base/tasks.h"
#include "base/text.h"
#include "stage/cues/defaults.h"

/* A sword's tip strays a few millimetres from a straight line in this long. */
#define SWEEP_PIECE_SECONDS 0.01
enum { SWEEP_MOST_PIECES = 64, SWEEPS_A_SHARE = 64, SWEEPS_AHEAD = 8 };

static stn_struck blow_of_hitbox(stn_target_ref ref, const stn_cue *box, uint32_t serial,
                                 const stn_window *window) {
    stance_target attacker = stn_target_handle(ref);
    if (window)
        return (stn_struck){attacker, STN_ONCE_A_WINDOW, window->key, 0};
    if (serial)
        return (stn_struck){attacker, STN_ONCE_A_VISIT, serial, 0};
    return (stn_struck){attacker, STN_ONCE_A_MEETING,
                        stn_text_hash_folded(box->name, strlen(box->name)), 0};
}

static bool add_sweep(stn_strike_work *work, stn_target_ref ref, const stn_cue *box,
                      uint32_t serial, stn_window_span span) {
    stn_stride stride = stn_target_stride(ref, stn_running_tick(work->stage));
    uint32_t pieces = stn_pieces_of_tick(ref, &stride, span.to - span.from, SWEEP_PIECE_SECONDS,
                                         SWEEP_MOST_PIECES);
    const stance_allocator *allocator = stn_stage_allocator(work->stage);
    if (!stn_reserve(allocator, &work->sweeps, &work->sweep_capacity, (size_t)work->sweep_count + 1,
                     sizeof *work->sweeps) ||
        !stn_reserve(allocator, &work->path, &work->path_capacity,
                     (size_t)work->path_count + pieces + 1, sizeof *work->path))
        return false;
    stn_sweep *sweep = &work->sweeps[work->sweep_count++]; /* tracing fills in the rest */
    sweep->attacker = ref;
    sweep->box = box;
    sweep->blow = blow_of_hitbox(ref, box, serial, span.window);
    sweep->span = span;
    sweep->first = work->path_count;
    sweep->pieces = pieces;
    work->path_count += pieces + 1;
    return true;
}

static bool add_sweeps_of_target(stn_strike_work *work, stn_target_ref ref,
                                 const stn_window_span *spans, uint32_t span_count) {
    const stn_window_span whole_tick = {NULL, 0, 1, .was_open = true, .is_open = true};
    stn_box_set set;
    stn_target_box_set(ref, &set);
    bool made = true;
    for (uint64_t slots = set.hitboxes; made && slots; slots &= slots - 1) {
        unsigned slot = stn_lowest_bit(slots);
        const char *window = set.cues[slot]->more_names[STN_BOX_WINDOW];
        if (!window)
            made = add_sweep(work, ref, set.cues[slot], set.serials[slot], whole_tick);
        for (uint32_t i = 0; made && window && i < span_count; i++)
            if (stn_window_is_named(spans[i].window, window))
                made = add_sweep(work, ref, set.cues[slot], 0, spans[i]);
    }
    return made;
}

static bool add_sweeps_of_row(stn_strike_work *work, stn_target_ref ref,
                              const stn_chart_boxes *boxes) {
    stn_window_span spans[STN_MOST_WINDOW_SPANS];
    uint32_t span_count = 0;
    if (boxes->hits_in_windows && stn_target_player(ref)) {
        const stance_animator animator = stn_animator_of(ref);
        if (stn_animator_may_have_spans(&animator))
            span_count = stn_animator_window_spans(&animator, spans);
    }
    if ((span_count == 0 && !boxes->hits_without_windows) ||
        !stn_group_target(ref.group, ref.row) || stn_attacker_waits(ref))
        return true;
    return add_sweeps_of_target(work, ref, spans, span_count);
}

/* Those of a block that may have a live hitbox. */
static uint64_t possible_attackers(const stn_group *group, uint32_t block,
                                   const stn_chart_boxes *boxes) {
    uint32_t first = block * STN_TURN_ROWS, count = group->store->count;
    if (first >= count)
        return 0;
    if (boxes->hits_without_windows)
        return count - first < STN_TURN_ROWS ? stn_turn_bit(count - first) - 1 : UINT64_MAX;
    if (!group->parts.turns)
        return 0;
    const stn_turns *turns = &group->parts.turns[block];
    return group->parts.marks[STN_MARK_PLAYING][block] & ~(turns->windowless & turns->surveyed);
}

STN_INLINE void fetch_attackers(stn_group *group, uint32_t block, uint64_t rows) {
    for (; rows; rows &= rows - 1)
        stn_fetch_player((stn_target_ref){group, block * STN_TURN_ROWS + stn_lowest_bit(rows)});
}

static bool add_sweeps_of_group(stn_strike_work *work, stn_group *group) {
    const stn_chart_boxes *boxes = &stn_cues_of(group->chart)->boxes;
    if (!boxes->hits_in_windows && !boxes->hits_without_windows)
        return true;
    for (uint32_t block = 0; block * STN_TURN_ROWS < group->store->count; block++) {
        fetch_attackers(group, block + 1, possible_attackers(group, block + 1, boxes));
        for (uint64_t rows = possible_attackers(group, block, boxes); rows; rows &= rows - 1)
            if (!add_sweeps_of_row(
                    work, (stn_target_ref){group, block * STN_TURN_ROWS + stn_lowest_bit(rows)},
                    boxes))
                return false;
    }
    return true;
}

static void trace_sweep(const stn_strike_work *work, stn_sweep *sweep, stn_memo *memo) {
    stn_stride stride = stn_target_stride(sweep->attacker, stn_running_tick(work->stage));
    double width = sweep->span.to - sweep->span.from;
    stn_footing footing = {0};
    for (uint32_t i = 0; i <= sweep->pieces; i++) {
        stn_segment *placed = &work->path[sweep->first + i];
        double fraction = stn_lesser(sweep->span.from + width * i / sweep->pieces, 1);
        footing = i > 0 ? stn_stride_on_from(&stride, footing, fraction)
                        : stn_stride_at(&stride, fraction);
        stn_place_boxes(sweep->attacker, &footing, fraction, &sweep->box, 1, placed, memo);
        if (i == 0)
            sweep->bounds = stn_bounds_of(placed);
        else
            stn_bounds_add(&sweep->bounds, placed);
    }
}

/* Attackers mostly come in the list's order, so `guess` is where the last one's blows ended. */
static uint32_t find_struck_by_sweep(const stn_struck_list *list, stn_sweep *sweep,
                                     uint32_t guess) {
    bool is_right =
        (guess == 0 || stn_struck_compare(&list->items[guess - 1], &sweep->blow) < 0) &&
        (guess == list->count || stn_struck_compare(&list->items[guess], &sweep->blow) >= 0);
    uint32_t end = sweep->first_struck = is_right ? guess : stn_struck_place(list, sweep->blow);
    while (end < list->count && stn_is_same_blow(list->items[end], sweep->blow))
        end++;
    sweep->struck_count = end - sweep->first_struck;
    return end;
}

static void trace_sweeps(size_t share, void *context) {
    stn_strike_work *work = context;
    uint32_t end = stn_share_start(work, work->sweep_count, share + 1), struck = 0;
    for (uint32_t i = stn_share_start(work, work->sweep_count, share); i < end; i++) {
        if (i + SWEEPS_AHEAD < end)
            stn_fetch_player(work->sweeps[i + SWEEPS_AHEAD].attacker);
        struck = find_struck_by_sweep(&work->stage->world.struck, &work->sweeps[i], struck);
        trace_sweep(work, &work->sweeps[i], &work->memos[share]);
    }
}

/* A memo grows with the blows that its share has to place, and forgets what it held. */
static bool make_room_in_memo(const stn_strike_work *work, stn_memo *memo) {
    enum { FEWEST_BITS = 8, MOST_BITS = 13, ENTRIES_A_SWEEP = 4 };
    uint32_t bits = FEWEST_BITS;
    while (bits < MOST_BITS &&
           (1U << bits) / ENTRIES_A_SWEEP < work->sweep_count / work->share_count)
        bits++;
    if (bits <= memo->bits)
        return true;
    if (!stn_resize(stn_stage_allocator(work->stage), &memo->entries, 0, (size_t)1 << bits,
                    sizeof *memo->entries))
        return false;
    memo->bits = bits;
    return true;
}

bool stn_find_sweeps(stn_strike_work *work) {
    stance_stage *stage = work->stage;
    work->sweep_count = work->path_count = 0;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        if (!add_sweeps_of_group(work, stn_stage_group_at(stage, rank)))
            return false;
    uint32_t shares = stage->desc.tasks.run ? work->sweep_count / SWEEPS_A_SHARE + 1 : 1;
    work->share_count = shares < STN_MOST_STRIKE_SHARES ? shares : STN_MOST_STRIKE_SHARES;
    for (uint32_t share = 0; share < work->share_count; share++)
        if (!make_room_in_memo(work, &work->memos[share]))
            return false;
    stn_run_tasks(&stage->desc.tasks, trace_sweeps, work->share_count, work);
    return true;
}
