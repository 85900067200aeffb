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
    return (stance_shape){body->radius, body->size, body->offset, body->passive};
}

stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape) {
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    if (!body)
        return stn_out_of_memory();
    *body = (stn_body){shape->radius, shape->size, shape->offset, body->tag, true, shape->passive};
    return stn_ok();
}

const char *stn_target_tag(stn_target_ref ref) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (body && body->tag)
        return stn_label_text(&ref.group->stage->world.tags, body->tag);
    const char *tag = stn_group_defaults(ref.group)->tag,
               *name = stance_chart_name(ref.group->chart);
    return tag ? tag : strlen(name) <= STANCE_MAX_TAG ? name : "";
}

stance_result stn_target_set_tag(stn_target_ref ref, const char *tag) {
    stance_stage *stage = ref.group->stage;
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    uint32_t number;
    if (!body)
        return stn_out_of_memory();
    STN_TRY(stn_labels_add(&stage->world.tags, stn_stage_allocator(stage), tag, STANCE_MAX_TAGS,
                           "tags", &number));
    body->tag = (uint16_t)number;
    return stn_ok();
}
