/* Who touches whom. Shapes and the game each have a list, and a pair is in contact while it is on
 * either. */
#include "stage/world/contact.h"

#include "base/maths.h"
#include "stage/world/body.h"
#include "stage/world/grid.h"
#include "stage/world/handle_table.h"
#include "stage/world/place.h"
#include "stage/world/reports.h"
#include "stage/world/signals.h"

static void tell_one_of_contact(stance_stage *stage, stance_target target, stance_target other,
                                uint32_t tag, bool begins) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    if (!ref.group)
        return;
    /* An observer may add a tag, which moves them all. */
    stn_label label = tag ? stage->world.tags.items[tag - 1] : (stn_label){0};
    stn_target_signal(ref, begins ? "collide" : "separate", label.text, 0, other);
    stn_target_report(
        ref, (stance_report){.kind = begins ? STANCE_REPORT_COLLIDE : STANCE_REPORT_SEPARATE,
                             .other = other,
                             .text = label.text});
}

static void tell_of_contact(stance_stage *stage, stn_contact pair, bool begins) {
    tell_one_of_contact(stage, pair.low, pair.high, pair.high_tag, begins);
    tell_one_of_contact(stage, pair.high, pair.low, pair.low_tag, begins);
}

static stance_result tag_number(stance_stage *stage, stance_target target, uint16_t *tag) {
    uint32_t number;
    stance_result result = stn_labels_add(&stage->world.tags, stn_stage_allocator(stage),
                                          stn_target_tag(stn_stage_lookup(stage, target)),
                                          STANCE_MAX_TAGS, "tags", &number);
    *tag = (uint16_t)number;
    return result;
}

/* Gives a new pair the tags that it has on the other list, or else those of its targets. */
static stance_result tag_contact(stance_stage *stage, stn_contact *pair,
                                 const stn_contacts *other_list) {
    const stn_contact *known = stn_contacts_find(other_list, *pair);
    if (known) {
        *pair = *known;
        return stn_ok();
    }
    STN_TRY(tag_number(stage, pair->low, &pair->low_tag));
    return tag_number(stage, pair->high, &pair->high_tag);
}

stance_result stn_stage_set_touch(stance_stage *stage, stance_target a, stance_target b,
                                  bool touching) {
    stn_contacts *touches = &stage->world.touches;
    stn_contact pair = stn_contact_between(a, b);
    if (!stn_stage_lookup(stage, pair.low).group || !stn_stage_lookup(stage, pair.high).group ||
        pair.low == pair.high)
        return stn_stage_stale(stn_stage_lookup(stage, pair.low).group ? pair.high : pair.low);
    if ((stn_contacts_find(touches, pair) != NULL) == touching)
        return stn_ok();
    uint32_t place = stn_contacts_place(touches, pair);
    if (touching) {
        if (touches->count == STANCE_MAX_CONTACTS)
            return stn_refuse(STANCE_TOO_LARGE, "a stage takes at most %d contacts from the game",
                              STANCE_MAX_CONTACTS);
        if (!stn_reserve(stn_stage_allocator(stage), &touches->items, &touches->capacity,
                         (size_t)touches->count + 1, sizeof pair))
            return stn_out_of_memory();
        STN_TRY(tag_contact(stage, &pair, &stage->world.overlaps));
        memmove(touches->items + place + 1, touches->items + place,
                (touches->count++ - place) * sizeof pair);
        touches->items[place] = pair;
    } else {
        pair = touches->items[place];
        memmove(touches->items + place, touches->items + place + 1,
                (--touches->count - place) * sizeof pair);
    }
    if (!stn_contacts_find(&stage->world.overlaps, pair))
        tell_of_contact(stage, pair, touching);
    return stn_ok();
}

static bool contact_is_stale(const stance_stage *stage, stn_contact pair) {
    return !stn_stage_lookup(stage, pair.low).group || !stn_stage_lookup(stage, pair.high).group;
}

bool stn_stage_in_contact(const stance_stage *stage, stance_target a, stance_target b) {
    stn_contact pair = stn_contact_between(a, b);
    return !contact_is_stale(stage, pair) && (stn_contacts_find(&stage->world.overlaps, pair) ||
                                              stn_contacts_find(&stage->world.touches, pair));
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
    if (!stage->has_stale_contacts)
        return;
    stage->has_stale_contacts = false;
    prune_contact_list(stage, &stage->world.overlaps, &stage->world.touches);
    prune_contact_list(stage, &stage->world.touches, &stage->world.overlaps);
}

static bool group_may_have_shapes(const stn_group *group) {
    return group->parts.columns[STN_COLUMN_BODY] ||
           stn_shape_is_set(&stn_group_defaults(group)->shape);
}

static stn_volume volume_of(stn_target_ref ref, const stance_shape *shape) {
    double at[3] = {stn_target_axis(ref, STN_AXIS_X),
                    stn_target_axis(ref, STN_AXIS_Y) + shape->offset.y,
                    stn_target_axis(ref, STN_AXIS_Z)};
    if (shape->offset.x != 0 || shape->offset.z != 0) {
        double yaw = stn_target_axis(ref, STN_AXIS_YAW), sine = stn_sin(yaw), cosine = stn_cos(yaw);
        at[0] += shape->offset.x * cosine + shape->offset.z * sine;
        at[2] += shape->offset.z * cosine - shape->offset.x * sine;
    }
    float radius = shape->radius;
    return (stn_volume){.centre = {(float)stn_clamp_to_float(at[0]),
                                   (float)stn_clamp_to_float(at[1]),
                                   (float)stn_clamp_to_float(at[2])},
                        .half = {radius + shape->size.x / 2, radius + shape->size.y / 2,
                                 radius + shape->size.z / 2},
                        .id = stn_target_handle(ref),
                        .is_sphere = radius > 0,
                        .passive = shape->passive};
}

static uint32_t gather_volumes(const stance_stage *stage, stn_volume *volumes) {
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        const stance_shape *usual = &stn_group_defaults(ref.group)->shape;
        for (uint32_t end = group_may_have_shapes(ref.group) ? ref.group->store->count : 0;
             ref.row < end; ref.row++) {
            stance_shape shape =
                ref.group->parts.columns[STN_COLUMN_BODY] ? stn_target_shape(ref) : *usual;
            if (stn_group_target(ref.group, ref.row) && stn_shape_is_set(&shape))
                volumes[count++] = volume_of(ref, &shape);
        }
    }
    return count;
}

/* Fills `next` from the pairs found. Those that were there before keep their tags. */
static stance_result list_overlaps(stance_stage *stage, uint32_t shapes, stn_contacts *next) {
    const stn_contacts *old = &stage->world.overlaps;
    const uint64_t *pairs;
    stn_volume *volumes = stn_grid_open(&stage->grid, stn_stage_allocator(stage), shapes);
    if (!volumes)
        return stn_out_of_memory();
    shapes = gather_volumes(stage, volumes);
    STN_TRY(stn_grid_find_pairs(stage->grid, shapes, STANCE_MAX_CONTACTS, &stage->desc.tasks,
                                &pairs, &next->count));
    if (!stn_reserve(stn_stage_allocator(stage), &next->items, &next->capacity,
                     next->count > shapes ? next->count : shapes, sizeof *next->items))
        return stn_out_of_memory();
    for (uint32_t i = 0, at = 0; i < next->count; i++) {
        while (at < old->count && stn_contact_key(old->items[at]) < pairs[i])
            at++;
        if (at < old->count && stn_contact_key(old->items[at]) == pairs[i]) {
            next->items[i] = old->items[at];
            continue;
        }
        next->items[i] = stn_contact_between((stance_target)(pairs[i] >> 32),
                                             (stance_target)(pairs[i] & INT32_MAX));
        STN_TRY(tag_contact(stage, &next->items[i], &stage->world.touches));
    }
    return stn_ok();
}

/* Tells of the pairs in `these` that `those` lacks. */
static void tell_of_difference(stance_stage *stage, const stn_contacts *these,
                               const stn_contacts *those, bool begins) {
    for (uint32_t i = 0, at = 0; i < these->count; i++) {
        uint64_t key = stn_contact_key(these->items[i]);
        while (at < those->count && stn_contact_key(those->items[at]) < key)
            at++;
        if ((at == those->count || stn_contact_key(those->items[at]) != key) &&
            !stn_contacts_find(&stage->world.touches, these->items[i]))
            tell_of_contact(stage, these->items[i], begins);
    }
}

void stn_stage_find_overlaps(stance_stage *stage) {
    uint32_t shapes = 0;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        if (group_may_have_shapes(stn_stage_group_at(stage, rank)))
            shapes += stn_stage_group_at(stage, rank)->store->live;
    if (shapes < 2 && stage->world.overlaps.count == 0)
        return;
    stance_result result = list_overlaps(stage, shapes, &stage->spare_overlaps);
    if (!result.ok) {
        stn_report_fault(&stage->faults, result.status);
        return;
    }
    stn_contacts old = stage->world.overlaps;
    stage->world.overlaps = stage->spare_overlaps;
    stage->spare_overlaps = old;
    tell_of_difference(stage, &old, &stage->world.overlaps, false);
    tell_of_difference(stage, &stage->world.overlaps, &old, true);
}
