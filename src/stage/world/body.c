#include "stage/world/body.h"

#include "stage/world/place.h"

bool stn_shape_is_valid(const stance_shape *shape) {
    stance_vec3 size = shape->size;
    bool is_box = size.x != 0 || size.y != 0 || size.z != 0;
    return isfinite(shape->radius) && stn_vec3_is_finite(size) &&
           stn_vec3_is_finite(shape->offset) && shape->radius >= 0 && size.x >= 0 && size.y >= 0 &&
           size.z >= 0 && !(is_box && shape->radius > 0);
}

stance_result stn_check_shape(const stn_faults *faults, const stance_shape *shape) {
    if (stn_shape_is_valid(shape))
        return stn_ok();
    return stn_fault(faults, STANCE_BAD_ARGUMENT,
                     "a shape has a radius or a size, not both, which is finite and not negative");
}

stance_shape stn_target_shape(stn_target_ref ref) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (!body || !body->own_shape)
        return stn_group_defaults(ref.group)->shape;
    return (stance_shape){body->radius, body->size, body->offset, body->options & STN_SHAPE_PASSIVE,
                          body->options & STN_SHAPE_SWEPT};
}

stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape) {
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    if (!body)
        return stn_out_of_memory();
    *body = (stn_body){shape->radius, shape->size, shape->offset,
                       body->tag,     true,        stn_shape_options(shape)};
    return stn_ok();
}

const char *stn_group_tag(const stn_group *group) {
    const char *tag = stn_group_defaults(group)->tag, *name = stance_chart_name(group->chart);
    if (tag)
        return tag;
    return strlen(name) <= STANCE_MAX_TAG ? name : "";
}

const char *stn_target_tag(stn_target_ref ref) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (body && body->tag)
        return stn_label_text(&ref.group->stage->world.tags, body->tag);
    return stn_group_tag(ref.group);
}

static void list_contact_tags(const stn_contacts *contacts, stn_label_set *set) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        stn_label_set_add(set, contacts->items[i].low_tag);
        stn_label_set_add(set, contacts->items[i].high_tag);
    }
}

static void drop_idle_tags(stance_stage *stage) {
    stn_label_set kept = {0};
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        const stn_group *group = stn_stage_group_at(stage, rank);
        const stn_body *bodies = (const void *)group->parts.columns[STN_COLUMN_BODY];
        for (uint32_t row = 0; bodies && row < group->store->count; row++)
            stn_label_set_add(&kept, bodies[row].tag);
    }
    list_contact_tags(&stage->world.overlaps, &kept);
    list_contact_tags(&stage->spare_overlaps, &kept);
    list_contact_tags(stn_touches_list(&stage->world.touches), &kept);
    stn_labels_keep_only(&stage->world.tags, &kept);
}

stance_result stn_stage_add_tag(stance_stage *stage, const char *tag, uint32_t *number) {
    stn_labels *tags = &stage->world.tags;
    if (tags->used >= STANCE_MAX_TAGS && *tag && !stn_labels_find(tags, tag))
        drop_idle_tags(stage);
    return stn_labels_add(tags, stn_stage_allocator(stage), tag, STANCE_MAX_TAGS, "tags", number);
}

stance_result stn_target_set_tag(stn_target_ref ref, const char *tag) {
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    if (!body)
        return stn_out_of_memory();
    uint32_t number;
    STN_TRY(stn_stage_add_tag(ref.group->stage, tag, &number));
    body->tag = (uint16_t)number;
    return stn_ok();
}
