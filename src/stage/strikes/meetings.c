#include "stage/strikes/meetings.h"

#include "base/tasks.h"

/* A body moves more slowly than a weapon, so its pieces are longer. */
#define VICTIM_PIECE_SECONDS 0.02
enum { VICTIM_MOST_PIECES = 4, PAIRS_AHEAD = 4 };

/* What can be struck of one victim, through the tick. */
typedef struct {
    uint32_t count, pieces;
    bool is_shape;
    stance_shape shape;
    const stn_cue *boxes[STANCE_MAX_BOXES];
    stn_segment placed[VICTIM_MOST_PIECES + 1][STANCE_MAX_BOXES];
} victim_body;

static void list_live_hurtboxes(stn_target_ref ref, victim_body *body) {
    stn_box_set set;
    stn_target_box_set(ref, &set);
    body->count = 0;
    for (uint64_t slots = set.hurtboxes; slots; slots &= slots - 1) {
        const stn_cue *box = set.cues[stn_lowest_bit(slots)];
        if (stn_box_is_in_window(ref, box))
            body->boxes[body->count++] = box;
    }
    body->is_shape = !set.hides_shape;
    if (body->is_shape) {
        body->shape = stn_target_shape(ref);
        body->count = stn_shape_is_set(&body->shape);
    }
}

static void place_victim(stn_target_ref ref, victim_body *body, stn_memo *memo) {
    list_live_hurtboxes(ref, body);
    stn_stride stride = stn_target_stride(ref, stn_running_tick(ref.group->stage));
    body->pieces = stn_pieces_of_tick(ref, &stride, 1, VICTIM_PIECE_SECONDS, VICTIM_MOST_PIECES);
    stn_footing footing = stn_stride_at(&stride, 0);
    for (uint32_t i = 0; body->count > 0 && i <= body->pieces; i++) {
        double fraction = (double)i / body->pieces;
        if (i > 0)
            footing = stn_stride_on_from(&stride, footing, fraction);
        if (!body->is_shape) {
            stn_place_boxes(ref, &footing, fraction, body->boxes, body->count, body->placed[i],
                            memo);
            continue;
        }
        stance_vec3 offset = body->shape.offset;
        stn_vector centre = stn_footing_place(&footing, (stn_vector){offset.x, offset.y, offset.z});
        body->placed[i][0] = (stn_segment){centre, centre};
    }
}

static stn_segment hurtbox_at(const victim_body *body, uint32_t box, double fraction) {
    double along = fraction * body->pieces;
    uint32_t piece = along < body->pieces ? (uint32_t)along : body->pieces - 1;
    return stn_segment_between(&body->placed[piece][box], &body->placed[piece + 1][box],
                               along - piece);
}

static stn_mover hurtbox_mover(const victim_body *body, uint32_t box, double from, double to) {
    stn_mover mover = {hurtbox_at(body, box, from), hurtbox_at(body, box, to), 0, false, {0, 0, 0}};
    if (!body->is_shape) {
        mover.radius = body->boxes[box]->plan.numbers[STN_BOX_RADIUS];
        return mover;
    }
    stance_vec3 size = body->shape.size;
    mover.radius = body->shape.radius;
    mover.is_box = body->shape.radius == 0;
    mover.half = (stn_vector){size.x / 2, size.y / 2, size.z / 2};
    return mover;
}

/* Whether the box around all of the sweep meets the one around some hurtbox's whole way. */
static bool sweep_nears_body(const stn_sweep *sweep, const victim_body *body) {
    for (uint32_t box = 0; box < body->count; box++) {
        stn_bounds bounds = stn_bounds_of(&body->placed[0][box]);
        for (uint32_t i = 1; i <= body->pieces; i++)
            stn_bounds_add(&bounds, &body->placed[i][box]);
        if (body->is_shape || stn_bounds_are_within(&bounds, &sweep->bounds,
                                                    body->boxes[box]->plan.numbers[STN_BOX_RADIUS] +
                                                        sweep->box->plan.numbers[STN_BOX_RADIUS]))
            return true;
    }
    return false;
}

/* The hurtbox that is met first wins, and of two at once the one that was named first. */
static void meet_victim(const stn_strike_work *work, const stn_sweep *sweep,
                        const victim_body *body, stn_meeting *meeting) {
    double width = (sweep->span.to - sweep->span.from) / sweep->pieces;
    meeting->sweep = NULL;
    if (!sweep_nears_body(sweep, body))
        return;
    for (uint32_t piece = 0; piece < sweep->pieces && !meeting->sweep; piece++) {
        const stn_segment *path = &work->path[sweep->first + piece];
        stn_mover hitbox = {
            path[0], path[1], sweep->box->plan.numbers[STN_BOX_RADIUS], false, {0, 0, 0}};
        double from = sweep->span.from + width * piece, earliest = 2;
        for (uint32_t box = 0; box < body->count; box++) {
            stn_mover hurtbox = hurtbox_mover(body, box, from, from + width);
            stn_vector point;
            double when = stn_movers_meet(&hitbox, &hurtbox, &point);
            if (when < 0 || when >= earliest)
                continue;
            earliest = when;
            *meeting = (stn_meeting){sweep->blow, sweep, body->is_shape ? NULL : body->boxes[box],
                                     from + width * when, point};
        }
    }
}

static void meet_pairs(size_t share, void *context) {
    stn_strike_work *work = context;
    const stn_pairs *pairs = &work->pairs;
    victim_body body;
    uint32_t first = stn_share_start(work, pairs->count, share),
             end = stn_share_start(work, pairs->count, share + 1);
    for (uint32_t i = first; i < end; i++) {
        if (i + PAIRS_AHEAD < end) {
            uint64_t later = pairs->items[i + PAIRS_AHEAD];
            stn_fetch_player(work->victims[later >> 32].ref);
            stn_fetch_bytes(&work->sweeps[(uint32_t)later], sizeof *work->sweeps);
        }
        stn_target_ref victim = work->victims[pairs->items[i] >> 32].ref;
        if (i == first || pairs->items[i] >> 32 != pairs->items[i - 1] >> 32)
            place_victim(victim, &body, &work->memos[share]);
        meet_victim(work, &work->sweeps[(uint32_t)pairs->items[i]], &body, &work->meetings[i]);
        work->meetings[i].struck.victim = stn_target_handle(victim);
    }
}

bool stn_find_meetings(stn_strike_work *work) {
    uint32_t pairs = work->pairs.count;
    if (!stn_reserve(stn_stage_allocator(work->stage), &work->meetings, &work->meeting_capacity,
                     pairs, sizeof *work->meetings))
        return false;
    stn_run_tasks(&work->stage->desc.tasks, meet_pairs, work->share_count, work);
    for (uint32_t i = 0; i < pairs; i++)
        if (work->meetings[i].sweep)
            work->meetings[work->meeting_count++] = work->meetings[i];
    return true;
}
