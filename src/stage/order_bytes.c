/* Orders as bytes: a size, the kind, the target, and what that kind needs. */
#include "stage/order.h"

static uint32_t order_value_count(stn_order_kind kind) {
    static const uint8_t counts[STN_ORDER_KINDS] = {[STN_ORDER_POSITION] = 3,
                                                    [STN_ORDER_YAW] = 1,
                                                    [STN_ORDER_SPEED] = 1,
                                                    [STN_ORDER_BLEND] = 2,
                                                    [STN_ORDER_WEIGHT] = 1};
    return counts[kind];
}

static void write_spawn_order(const stance_stage *stage, const stn_order *order, stn_writer *list) {
    const stance_spawn *spawn = order->spawn;
    stn_write_chart_name(order->group, list);
    stn_write_uint(list, order->number >= 2);
    if (order->number >= 2)
        stn_write_rig_name(stage, order->number, list);
    stn_write_text(list, spawn->name ? spawn->name : "");
    stn_write_text(list, spawn->tag ? spawn->tag : "");
    stn_write_vec3(list, spawn->position);
    stn_write_float(list, spawn->yaw);
    stn_write_uint(list, spawn->placed);
    stn_write_shape(list, &spawn->shape);
    stn_write_block(list, spawn->data,
                    spawn->data ? order->group->parts.sizes[STN_COLUMN_DATA] : 0);
}

static void write_order_body(const stance_stage *stage, const stn_order *order, stn_writer *list) {
    if (order->kind == STN_ORDER_CALL) {
        stn_call_write(order->call, stn_stage_group_of(stage, order->target)->chart, list);
    } else if (order->kind == STN_ORDER_SPAWN) {
        write_spawn_order(stage, order, list);
    } else if (order->kind == STN_ORDER_CUE) {
        stn_write_cue_plan(list, &order->cue->plan);
        stn_write_text(list, order->cue->name);
        stn_write_text(list, order->cue->layer);
        stn_write_uint(list, order->cue->path_count);
        for (uint32_t i = 0; i < order->cue->path_count; i++)
            stn_write_vec3(list, order->cue->path[i]);
    } else if (order->kind == STN_ORDER_SHAPE) {
        stn_write_shape(list, &order->spawn->shape);
    } else if (order->kind == STN_ORDER_DATA) {
        stn_write_block(list, order->spawn->data, order->number);
    } else {
        stn_write_int(list, order->other);
        stn_write_uint(list, order->number);
        stn_write_text(list, order->name ? order->name : "");
        for (uint32_t i = 0; i < order_value_count(order->kind); i++)
            stn_write_double(list, order->values[i]);
    }
}

static bool order_has_user(stn_order_kind kind) {
    return kind == STN_ORDER_SPAWN || kind == STN_ORDER_USER;
}

bool stn_order_write(const stance_stage *stage, const stn_order *order, bool fleeting,
                     stn_writer *list) {
    size_t start = list->size;
    stn_write_u32(list, 0);
    stn_write_uint(list, order->kind);
    stn_write_int(list, order->target);
    write_order_body(stage, order, list);
    if (fleeting && order_has_user(order->kind))
        stn_write_bytes(list, &order->spawn->user, sizeof order->spawn->user);
    stn_patch_size(list, start);
    if (!list->failed)
        return true;
    list->failed = false;
    list->size = start;
    return false;
}

stn_reader stn_order_open(stn_reader *list, stn_order *order) {
    stn_reader rest = stn_read_sized(list);
    *order =
        (stn_order){.kind = (stn_order_kind)stn_read_up_to(&rest, STN_ORDER_KINDS - 1), .name = ""};
    order->target = stn_read_int32(&rest);
    return rest;
}

static stance_result read_spawn_order(stance_stage *stage, stn_reader *reader, stn_order *order,
                                      stance_spawn *spawn) {
    order->group = stn_read_chart_name(stage, reader);
    if (!order->group)
        return stn_failure(STANCE_MISMATCH);
    bool own_rig = stn_read_up_to(reader, 1);
    order->number =
        own_rig ? stn_read_rig_name(stage, reader) : stn_group_rig(order->group, 1) != NULL;
    if (own_rig && order->number == 0)
        return stn_failure(STANCE_MISMATCH);
    size_t size;
    spawn->name = stn_read_short_text(reader, STANCE_MAX_NAME);
    spawn->tag = stn_read_short_text(reader, STANCE_MAX_TAG);
    spawn->position = stn_read_vec3(reader);
    spawn->yaw = stn_read_float(reader);
    spawn->placed = stn_read_up_to(reader, 1);
    spawn->shape = stn_read_shape(reader);
    const void *data = stn_read_block(reader, &size);
    spawn->data = size > 0 ? data : NULL;
    reader->failed |=
        !isfinite(spawn->yaw) || (size > 0 && size != order->group->parts.sizes[STN_COLUMN_DATA]);
    return stn_ok();
}

static void read_cue_order(stn_reader *reader, stn_order_room *room) {
    stn_cue *cue = &room->cue;
    *cue = (stn_cue){.plan = stn_read_cue_plan(reader), .path = room->path};
    cue->name = stn_read_text(reader);
    cue->layer = stn_read_text(reader);
    cue->path_count = stn_read_up_to(reader, STANCE_MAX_PATH_POINTS);
    for (uint32_t i = 0; i < cue->path_count; i++)
        room->path[i] = stn_read_vec3(reader);
    bool on_path = cue->plan.kind == STN_CUE_MOTION && cue->plan.mode == STN_GO_PATH;
    reader->failed |= cue->plan.kind == STN_CUE_GAIT || on_path != (cue->path_count > 0);
}

static void read_plain_order(stn_reader *reader, stn_order *order) {
    bool is_signal = order->kind == STN_ORDER_SIGNAL, is_input = order->kind == STN_ORDER_INPUT;
    order->other = stn_read_int32(reader);
    order->number = stn_read_up_to(reader, is_signal  ? UINT32_MAX
                                           : is_input ? STN_INPUT_HOLD
                                                      : STN_CUE_MOTION);
    order->name =
        stn_read_short_text(reader, is_input || order->kind == STN_ORDER_TAG ? STANCE_MAX_TAG
                                    : is_signal                              ? STANCE_MAX_NAME
                                                                             : SIZE_MAX);
    reader->failed |= !*order->name && (is_input || is_signal);
    for (uint32_t i = 0; i < order_value_count(order->kind); i++)
        order->values[i] = stn_read_modest(reader);
}

static stance_result read_order_body(stance_stage *stage, stn_reader *reader, stn_order *order,
                                     stn_order_room *room) {
    if (order->kind == STN_ORDER_SPAWN)
        return read_spawn_order(stage, reader, order, &room->spawn);
    const stn_group *group = stn_stage_group_of(stage, order->target);
    if (!group) {
        if (order->kind != STN_ORDER_INPUT || order->target != STANCE_EVERY_TARGET)
            return stn_failure(STANCE_STALE_TARGET);
        read_plain_order(reader, order);
        return stn_ok();
    }
    if (order->kind == STN_ORDER_CALL)
        return stn_call_read(&room->call, group->chart, reader);
    if (order->kind == STN_ORDER_CUE) {
        read_cue_order(reader, room);
    } else if (order->kind == STN_ORDER_SHAPE) {
        room->spawn.shape = stn_read_shape(reader);
    } else if (order->kind == STN_ORDER_DATA) {
        size_t size;
        room->spawn.data = stn_read_block(reader, &size);
        order->number = (uint32_t)size;
        reader->failed |= size == 0 || size != group->parts.sizes[STN_COLUMN_DATA];
    } else {
        read_plain_order(reader, order);
    }
    return stn_ok();
}

stance_result stn_order_read(stance_stage *stage, stn_reader *list, bool fleeting, stn_order *order,
                             stn_order_room *room) {
    stn_reader reader = stn_order_open(list, order);
    room->spawn = (stance_spawn){0};
    order->call = &room->call;
    order->cue = &room->cue;
    order->spawn = &room->spawn;
    stance_result result = reader.failed ? stn_ok() : read_order_body(stage, &reader, order, room);
    const void *user = fleeting && result.ok && order_has_user(order->kind)
                           ? stn_read_bytes(&reader, sizeof(void *))
                           : NULL;
    if (user)
        memcpy(&room->spawn.user, user, sizeof(void *));
    return reader.failed ? stn_refuse(STANCE_BAD_FILE, "a stored call is damaged") : result;
}
