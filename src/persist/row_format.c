/* What a target has besides its machine, in a save. A part that is all zero is left out, so the
 * bytes do not depend on which columns happen to exist. */
#include "persist/row_format.h"

#include "base/text.h"
#include "stage/cues/instance_format.h"
#include "stage/world/columns.h"
#include "stage/world/place.h"
#include "stage/world/rig_binding.h"
#include "stage/world/rigs.h"

static bool part_is_blank(stn_target_ref ref, stn_column column) {
    const uint8_t *part = stn_target_column(ref, column);
    size_t size = column == STN_COLUMN_PLACE ? offsetof(stn_transform, before)
                                             : ref.group->parts.sizes[column];
    for (size_t i = 0; part && i < size; i++)
        if (part[i])
            return false;
    return true;
}

static void write_body_part(stn_target_ref ref, stn_writer *writer) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    stance_shape shape = stn_target_shape(ref);
    stn_write_uint(writer, body->tag);
    stn_write_uint(writer, body->own_shape);
    if (body->own_shape)
        stn_write_shape(writer, &shape);
}

static void write_player_part(stn_target_ref ref, stn_writer *writer) {
    const stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    /* Which rigs a stage has met, and in what order, is not simulation. */
    stn_write_uint(writer, writer->hash_only ? 0 : player->rig_binding);
    stn_write_double(writer, player->speed);
    stn_write_uint(writer, player->reported);
    stn_write_uint(writer, player->weighted);
    size_t start = writer->size;
    stn_write_u32(writer, 0);
    stn_animator_write(stn_target_animator(ref), writer);
    if (!writer->hash_only)
        stn_patch_size(writer, start);
}

static bool has_part(uint32_t present, stn_column column) {
    return present >> column & 1;
}

void stn_target_write_parts(stn_target_ref ref, stn_writer *writer) {
    uint32_t present = 0;
    for (stn_column column = 0; column < STN_COLUMNS; column++)
        if (column == STN_COLUMN_PLAYER ? stn_target_player(ref) != NULL
                                        : !part_is_blank(ref, column))
            present |= 1U << column;
    stn_write_uint(writer, present);
    for (uint32_t axis = 0; has_part(present, STN_COLUMN_PLACE) && axis <= STN_AXIS_YAW; axis++)
        stn_write_double(writer, stn_target_axis(ref, axis));
    if (has_part(present, STN_COLUMN_BODY))
        write_body_part(ref, writer);
    if (has_part(present, STN_COLUMN_INPUT))
        stn_write_actions(writer, stn_target_column(ref, STN_COLUMN_INPUT));
    if (has_part(present, STN_COLUMN_NAME))
        stn_write_text(writer, stn_target_column(ref, STN_COLUMN_NAME));
    if (has_part(present, STN_COLUMN_DATA))
        stn_write_block(writer, stn_target_column(ref, STN_COLUMN_DATA),
                        ref.group->parts.sizes[STN_COLUMN_DATA]);
    if (has_part(present, STN_COLUMN_PLAYER))
        write_player_part(ref, writer);
    if (has_part(present, STN_COLUMN_INSTANCES))
        stn_target_write_instances(ref, writer);
}

void stn_write_actions(stn_writer *writer, const stn_actions *actions) {
    for (size_t i = 0; i < STN_COUNT(actions->bits); i++)
        stn_write_uint(writer, actions->bits[i]);
}

void stn_read_actions(stn_reader *reader, stn_actions *actions) {
    for (size_t i = 0; i < STN_COUNT(actions->bits); i++)
        actions->bits[i] = stn_read_uint(reader);
}

static void read_body_part(stn_target_ref ref, stn_reader *reader, const stn_row_source *source) {
    stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    body->tag = (uint16_t)stn_read_up_to(reader, source->world->tags.count);
    if (stn_read_up_to(reader, 1)) {
        stance_shape shape = stn_read_shape(reader);
        (void)stn_target_set_shape(ref, &shape);
    }
}

/* Bytes that have grown are padded with zeros. Only a reload may cut them short. */
static stance_result read_data_part(stn_target_ref ref, stn_reader *reader,
                                    const stn_row_source *source) {
    size_t size, room = ref.group->parts.sizes[STN_COLUMN_DATA];
    const void *bytes = stn_read_block(reader, &size);
    if (size > room && !source->before)
        return stn_refuse(
            STANCE_MISMATCH,
            "its targets have %zu bytes of the game's own, and the chart's data_size is %zu", size,
            room);
    void *data = stn_target_column(ref, STN_COLUMN_DATA);
    if (bytes && data)
        memcpy(data, bytes, size < room ? size : room);
    return stn_ok();
}

/* With `rig_binding` 1 and no rig on the chart, it has no animator. */
static stance_result equip_row(stn_target_ref ref, uint32_t rig_binding) {
    if (!stn_group_rig(ref.group, rig_binding))
        return stn_check_needs_no_rig(ref.group->chart);
    STN_TRY(stn_group_prepare_rig_binding(ref.group, rig_binding));
    if (!stn_group_add_column(ref.group, STN_COLUMN_PLAYER))
        return stn_out_of_memory();
    stn_target_give_animator(ref, rig_binding);
    return stn_ok();
}

static stance_result read_player_part(stn_target_ref ref, stn_reader *reader,
                                      const stn_row_source *source) {
    stn_player saved = {.rig_binding = stn_read_up_to(reader, source->rig_count + 1)};
    saved.speed = stn_read_modest(reader);
    saved.reported = (uint16_t)stn_read_up_to(reader, STANCE_ACTIVITY_RUN + 1);
    saved.weighted = (uint16_t)stn_read_up_to(reader, UINT16_MAX);
    stn_reader state = stn_read_sized(reader);
    reader->failed |= saved.rig_binding == 0 || saved.speed < 0;
    if (reader->failed)
        return stn_ok();
    if (saved.rig_binding >= 2 && !source->before) {
        stn_reader name = source->rigs[saved.rig_binding - 2];
        saved.rig_binding = stn_read_rig_name(ref.group->stage, &name);
        if (!saved.rig_binding)
            return stn_failure(STANCE_MISMATCH);
    }
    STN_TRY(equip_row(ref, saved.rig_binding));
    stn_player *player = stn_target_player(ref);
    if (!player)
        return source->before ? stn_ok()
                              : stn_refuse(STANCE_MISMATCH,
                                           "its targets have animators, and the chart has no rig");
    *player = saved;
    if (!source->before)
        return stn_animator_read(stn_target_animator(ref), &state);
    stn_animator_carry_over(stn_target_animator((stn_target_ref){source->before, ref.row}),
                            stn_target_animator(ref));
    return stn_ok();
}

stance_result stn_target_read_parts(stn_target_ref ref, stn_reader *reader,
                                    const stn_row_source *source) {
    uint32_t present = stn_read_up_to(reader, (1U << STN_COLUMNS) - 1);
    for (stn_column column = 0; column < STN_COLUMNS; column++) {
        bool needed = column == STN_COLUMN_DATA
                          ? ref.group->parts.sizes[column] > 0
                          : column != STN_COLUMN_PLAYER && has_part(present, column);
        if (needed && !stn_group_add_column(ref.group, column))
            return stn_out_of_memory();
    }
    for (uint32_t axis = 0; has_part(present, STN_COLUMN_PLACE) && axis <= STN_AXIS_YAW; axis++)
        stn_target_jump(ref, axis, stn_read_modest(reader));
    if (has_part(present, STN_COLUMN_BODY))
        read_body_part(ref, reader, source);
    if (has_part(present, STN_COLUMN_INPUT))
        stn_read_actions(reader, stn_target_column(ref, STN_COLUMN_INPUT));
    if (has_part(present, STN_COLUMN_NAME))
        stn_text_copy(stn_target_column(ref, STN_COLUMN_NAME), STANCE_MAX_NAME + 1,
                      stn_read_short_text(reader, STANCE_MAX_NAME));
    if (has_part(present, STN_COLUMN_DATA))
        STN_TRY(read_data_part(ref, reader, source));
    STN_TRY(has_part(present, STN_COLUMN_PLAYER) ? read_player_part(ref, reader, source)
                                                 : equip_row(ref, 1));
    if (has_part(present, STN_COLUMN_INSTANCES) && !stn_target_read_instances(ref, reader))
        return stn_out_of_memory();
    return stn_ok();
}
