/* Who touches whom. Shapes and the game each have a list, and a pair is in contact while it is on
 * either. */
#include "stage/world/contact.h"

#include "stage/world/body.h"
#include "stage/world/handle_table.h"
#include "stage/world/reports.h"
#include "stage/world/shapes.h"
#include "stage/world/signals.h"

static void tell_one_of_contact(stance_stage *stage, stance_target target, stance_target other,
                                const char *tag, bool begins) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    if (!ref.group)
        return;
    stn_target_signal(ref, begins ? "collide" : "separate", tag, 0, other);
    if (stn_stage_is_observed(stage))
        stn_target_report(
            ref, (stance_report){.kind = begins ? STANCE_REPORT_COLLIDE : STANCE_REPORT_SEPARATE,
                                 .other = other,
                                 .text = tag});
}

static stn_label copy_of_tag(const stance_stage *stage, uint32_t tag) {
    return tag ? stage->world.tags.items[tag - 1] : (stn_label){0};
}

static void tell_of_contact(stance_stage *stage, stn_contact pair, bool begins) {
    /* An observer may add a tag, which moves them all. */
    stn_label low = copy_of_tag(stage, pair.low_tag), high = copy_of_tag(stage, pair.high_tag);
    tell_one_of_contact(stage, pair.low, pair.high, high.text, begins);
    tell_one_of_contact(stage, pair.high, pair.low, low.text, begins);
}

/* A chart's tag always has room, however many the game has given out. */
static stance_result tag_number(stance_stage *stage, stance_target target, uint16_t *tag) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    STN_ASSERT(ref.group);
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    uint32_t number = body ? body->tag : 0;
    if (!number)
        STN_TRY(stn_labels_add(&stage->world.tags, stn_stage_allocator(stage),
                               stn_group_tag(ref.group), STN_MOST_LABELS, "tags", &number));
    *tag = (uint16_t)number;
    return stn_ok();
}

static stance_result tag_new_contact(stance_stage *stage, stn_contact *pair) {
    STN_TRY(tag_number(stage, pair->low, &pair->low_tag));
    return tag_number(stage, pair->high, &pair->high_tag);
}

static bool is_touch(const stance_stage *stage, stn_contact pair) {
    return stn_touches_find(&stage->world.touches, &pair);
}

stance_result stn_stage_set_touch(stance_stage *stage, stance_target a, stance_target b,
                                  bool touching) {
    stn_touches *touches = &stage->world.touches;
    stn_contact pair = stn_contact_between(a, b);
    if (!stn_stage_lookup(stage, pair.low).group || !stn_stage_lookup(stage, pair.high).group ||
        pair.low == pair.high)
        return stn_stage_stale(stn_stage_lookup(stage, pair.low).group ? pair.high : pair.low);
    if (stn_touches_find(touches, &pair) == touching)
        return stn_ok();
    if (touching && stn_touches_count(touches) == STANCE_MAX_CONTACTS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage takes at most %d contacts from the game",
                          STANCE_MAX_CONTACTS);
    if (!stn_touches_reserve(touches, stn_stage_allocator(stage)))
        return stn_out_of_memory();
    const stn_contact *overlap = stn_contacts_find(&stage->world.overlaps, pair);
    if (touching && !overlap)
        STN_TRY(tag_new_contact(stage, &pair));
    stn_touches_change(touches, overlap ? *overlap : pair, touching);
    if (!overlap)
        tell_of_contact(stage, pair, touching);
    return stn_ok();
}

static bool contact_is_stale(const stance_stage *stage, stn_contact pair) {
    return !stn_stage_lookup(stage, pair.low).group || !stn_stage_lookup(stage, pair.high).group;
}

bool stn_stage_in_contact(const stance_stage *stage, stance_target a, stance_target b) {
    stn_contact pair = stn_contact_between(a, b);
    return !contact_is_stale(stage, pair) &&
           (stn_contacts_find(&stage->world.overlaps, pair) || is_touch(stage, pair));
}

static void prune_contact_list(stance_stage *stage, stn_contacts *contacts,
                               const stn_contacts *yet_to_prune) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < contacts->count; i++)
        if (contact_is_stale(stage, contacts->items[i]) &&
            !stn_contacts_find(yet_to_prune, contacts->items[i]))
            tell_of_contact(stage, contacts->items[i], false);
    for (uint32_t i = 0; i < contacts->count; i++)
        if (!contact_is_stale(stage, contacts->items[i]))
            contacts->items[kept++] = contacts->items[i];
    contacts->count = kept;
}

void stn_stage_prune_contacts(stance_stage *stage) {
    stn_contacts *touches = stn_touches_list(&stage->world.touches);
    if (!stage->has_stale_contacts)
        return;
    stage->has_stale_contacts = false;
    prune_contact_list(stage, &stage->world.overlaps, touches);
    prune_contact_list(stage, touches, &stage->world.overlaps);
}

static stance_result search_for_overlaps(stance_stage *stage, uint32_t shapes) {
    STN_TRY(stn_stage_search_shapes(stage, shapes));
    stn_contacts *next = &stage->spare_overlaps;
    return stn_reserve(stn_stage_allocator(stage), &next->items, &next->capacity,
                       stage->overlap_search.pairs.capacity, sizeof *next->items)
               ? stn_ok()
               : stn_out_of_memory();
}

/* Pairs that were there before keep their tags. One that cannot be given any is left for a later
 * tick, and the last such failure is returned. */
static stance_result list_overlaps(stance_stage *stage, const stn_pairs *pairs,
                                   stn_contacts *next) {
    const stn_contacts *old = &stage->world.overlaps;
    stance_result failure = stn_ok();
    STN_ASSERT(next->count == 0);
    for (uint32_t i = 0, at = 0; i < pairs->count; i++) {
        uint64_t key = pairs->items[i];
        while (at < old->count && stn_contact_key(old->items[at]) < key)
            at++;
        if (at < old->count && stn_contact_key(old->items[at]) == key) {
            next->items[next->count++] = old->items[at];
            continue;
        }
        stn_contact pair = stn_contact_of_key(key);
        stance_result result = stn_touches_find(&stage->world.touches, &pair)
                                   ? stn_ok()
                                   : tag_new_contact(stage, &pair);
        if (result.ok)
            next->items[next->count++] = pair;
        else
            failure = result;
    }
    return failure;
}

/* Tells of the pairs in `these` that `those` lacks. */
static void tell_of_difference(stance_stage *stage, const stn_contacts *these,
                               const stn_contacts *those, bool begins) {
    for (uint32_t i = 0, at = 0; i < these->count; i++) {
        uint64_t key = stn_contact_key(these->items[i]);
        while (at < those->count && stn_contact_key(those->items[at]) < key)
            at++;
        if ((at == those->count || stn_contact_key(those->items[at]) != key) &&
            !is_touch(stage, these->items[i]))
            tell_of_contact(stage, these->items[i], begins);
    }
}

void stn_stage_find_overlaps(stance_stage *stage) {
    uint32_t shapes = 0;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        if (stn_group_may_have_shapes(stn_stage_group_at(stage, rank)))
            shapes += stn_stage_group_at(stage, rank)->store->live;
    if (shapes < 2 && stage->world.overlaps.count == 0)
        return;
    stance_result result = search_for_overlaps(stage, shapes);
    if (!result.ok) {
        stn_report_fault(&stage->faults, result.status);
        return;
    }
    result = list_overlaps(stage, &stage->overlap_search.pairs, &stage->spare_overlaps);
    stn_contacts old = stage->world.overlaps;
    stage->world.overlaps = stage->spare_overlaps;
    stage->spare_overlaps = old;
    if (!result.ok)
        stn_report_fault(&stage->faults, result.status);
    tell_of_difference(stage, &old, &stage->world.overlaps, false);
    tell_of_difference(stage, &stage->world.overlaps, &old, true);
    stage->spare_overlaps.count = 0;
}
