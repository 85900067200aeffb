#include "stage/strikes/strikes.h"

#include "stage/cues/defaults.h"
#include "stage/strikes/meetings.h"
#include "stage/strikes/sweeps.h"
#include "stage/strikes/victims.h"

#include <stdlib.h>

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

/* By what struck whom, and then as they happened. */
static int compare_meetings(const void *one, const void *other) {
    const stn_meeting *a = one, *b = other;
    int order = stn_struck_compare(&a->struck, &b->struck);
    order = order ? order : compare_numbers(a->fraction, b->fraction);
    return order ? order : (a->sweep > b->sweep) - (a->sweep < b->sweep);
}

/* Marks those of the stage's list whose blow goes on. */
static void renew_struck(stn_strike_work *work) {
    const stn_struck_list *list = &work->stage->world.struck;
    for (uint32_t i = 0; i < list->count; i++) {
        stn_target_ref attacker = stn_stage_lookup(work->stage, list->items[i].attacker);
        work->renewed[i] = attacker.group && stn_attacker_waits(attacker);
    }
    for (uint32_t place = 0; place < work->sweep_count; place++) {
        const stn_sweep *sweep = &work->sweeps[place];
        if (!sweep->span.was_open || !sweep->span.is_open || sweep->blow.kind == STN_ONCE_A_MEETING)
            continue;
        for (uint32_t i = 0; i < sweep->struck_count; i++)
            work->renewed[sweep->first_struck + i] = true;
    }
}

/* Two hitboxes of one window may both have met the victim, and so may two windows of one name. */
static bool repeats_meeting(const stn_meeting *earlier, const stn_meeting *meeting) {
    return stn_struck_compare(&earlier->struck, &meeting->struck) == 0 &&
           meeting->sweep->span.from <
               earlier->sweep->span.to + (meeting->sweep->span.from == earlier->sweep->span.from);
}

static void keep_struck(stn_struck_list *list, stn_struck struck) {
    if (list->count == 0 || stn_struck_compare(&list->items[list->count - 1], &struck) != 0)
        list->items[list->count++] = struck;
}

/* Makes the stage's next list, and leaves only the meetings that are strikes. */
static void settle_meetings(stn_strike_work *work) {
    stn_struck_list *old = &work->stage->world.struck, next = work->struck;
    uint32_t at = 0, strikes = 0;
    next.count = 0;
    for (uint32_t i = 0; i <= work->meeting_count; i++) {
        const stn_meeting *meeting = i < work->meeting_count ? &work->meetings[i] : NULL;
        for (; at < old->count &&
               (!meeting || stn_struck_compare(&old->items[at], &meeting->struck) <= 0);
             at++)
            if (work->renewed[at] && stn_stage_lookup(work->stage, old->items[at].victim).group)
                keep_struck(&next, old->items[at]);
        if (!meeting)
            break;
        if (meeting->sweep->span.is_open)
            keep_struck(&next, meeting->struck);
        bool goes_on =
            meeting->struck.kind == STN_ONCE_A_MEETING && stn_struck_find(old, meeting->struck);
        if (!goes_on && !(strikes > 0 && repeats_meeting(&work->meetings[strikes - 1], meeting)))
            work->meetings[strikes++] = *meeting;
    }
    work->meeting_count = strikes;
    work->struck = *old;
    *old = next;
}

static stance_result search_for_strikes(stn_strike_work *work) {
    const stance_allocator *allocator = stn_stage_allocator(work->stage);
    uint32_t known = work->stage->world.struck.count;
    work->meeting_count = 0;
    if (!stn_find_sweeps(work))
        return stn_out_of_memory();
    if (work->sweep_count > 0) {
        STN_TRY(stn_find_victims(work));
        if (!stn_find_meetings(work))
            return stn_out_of_memory();
    }
    if (!stn_reserve(allocator, &work->renewed, &work->renewed_capacity, known, 1) ||
        !stn_reserve(allocator, &work->struck.items, &work->struck.capacity,
                     (size_t)known + work->meeting_count, sizeof(stn_struck)))
        return stn_out_of_memory();
    if (work->meeting_count > 1)
        qsort(work->meetings, work->meeting_count, sizeof *work->meetings, compare_meetings);
    renew_struck(work);
    settle_meetings(work);
    return stn_ok();
}

static void tell_of_strike(const stn_meeting *meeting) {
    stance_strike strike = {.hitbox = meeting->sweep->box->name,
                            .hurtbox = meeting->hurtbox ? meeting->hurtbox->name : "",
                            .point = stn_vector_to_floats(meeting->point),
                            .fraction = (float)meeting->fraction};
    char names[2 * STANCE_MAX_BOX_NAME + 2];
    size_t size = strlen(strike.hitbox);
    memcpy(names, strike.hitbox, size);
    names[size] = meeting->hurtbox ? '.' : '\0';
    memcpy(names + size + 1, strike.hurtbox, strlen(strike.hurtbox) + 1);
    stn_target_signal(meeting->sweep->attacker, "strike", names, 0, meeting->struck.victim);
    stn_target_report(meeting->sweep->attacker, (stance_report){.kind = STANCE_REPORT_STRIKE,
                                                                .other = meeting->struck.victim,
                                                                .text = names,
                                                                .strike = &strike});
}

static bool stage_has_hitboxes(const stance_stage *stage) {
    bool has = false;
    for (uint32_t rank = 0; !has && rank < stage->world.order_count; rank++) {
        const stn_chart_boxes *boxes = &stn_cues_of(stn_stage_group_at(stage, rank)->chart)->boxes;
        has = boxes->hits_in_windows || boxes->hits_without_windows;
    }
    return has;
}

void stn_stage_find_strikes(stance_stage *stage) {
    if (stage->world.struck.count == 0 && !stage_has_hitboxes(stage))
        return;
    if (!stage->strike_work)
        stage->strike_work = stn_allocate(stn_stage_allocator(stage), 1, sizeof(stn_strike_work));
    stn_strike_work *work = stage->strike_work;
    if (!work) {
        stn_report_fault(&stage->faults, STANCE_OUT_OF_MEMORY);
        return;
    }
    work->stage = stage;
    stance_result result = search_for_strikes(work);
    if (!result.ok)
        stn_report_fault(&stage->faults, result.status);
    for (uint32_t i = 0; result.ok && i < work->meeting_count; i++)
        tell_of_strike(&work->meetings[i]);
}

void stn_stage_release_strikes(stance_stage *stage) {
    stn_strike_work *work = stage->strike_work;
    if (!work)
        return;
    stn_overlaps_release(&work->search);
    for (size_t i = 0; i < STN_COUNT(work->memos); i++)
        stn_release(stn_stage_allocator(stage), work->memos[i].entries);
    void *blocks[] = {work->sweeps,       work->path,    work->victims,      work->meetings,
                      work->struck.items, work->renewed, work->cells.firsts, work->cells.links,
                      work->pairs.items,  work};
    for (size_t i = 0; i < STN_COUNT(blocks); i++)
        stn_release(stn_stage_allocator(stage), blocks[i]);
}
