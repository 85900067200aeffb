#include "stage/sections/target_sections.h"

#include "anim/persist/read.h"
#include "anim/persist/write.h"
#include "base/assert.h"
#include "base/text.h"
#include "stage/cues/instance_format.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/rig_binding.h"
#include "stage/sections/extras_section.h"
#include "stage/tick/rigs.h"
#include "stage/world/body.h"
#include "stage/world/fields.h"
#include "stage/world/place.h"

typedef stance_result target_section_reader(stn_target_ref ref, stn_reader *reader,
                                            const stn_row_source *source);

typedef struct {
    uint8_t tag;   /* its bit in the set that says which sections follow; saves store it */
    bool unhashed; /* simulation never reads it */
    bool (*is_default)(stn_target_ref ref);
    void (*write)(stn_target_ref ref, stn_writer *writer);
    target_section_reader *read;
    target_section_reader *read_default; /* where a blank row is not that already; reads no bytes */
    void (*copy)(stn_copier *copier, stn_group *group); /* where it has more than columns */
} target_section;

static bool bytes_are_zero(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool column_is_blank(stn_target_ref ref, stn_column column) {
    const uint8_t *part = stn_target_column(ref, column);
    return !part || bytes_are_zero(part, ref.group->parts.sizes[column]);
}

/* ---- Place ---- */

static bool place_is_default(stn_target_ref ref) {
    const stn_transform *transform = stn_target_column(ref, STN_COLUMN_PLACE);
    for (uint32_t axis = 0; transform && axis <= STN_AXIS_YAW; axis++)
        if (transform->at[axis] != 0)
            return false;
    return true;
}

static void write_place_section(stn_target_ref ref, stn_writer *writer) {
    for (uint32_t axis = 0; axis <= STN_AXIS_YAW; axis++)
        stn_write_double(writer, stn_target_axis(ref, axis));
}

static stance_result read_place_section(stn_target_ref ref, stn_reader *reader,
                                        const stn_row_source *source) {
    (void)source;
    if (!stn_group_add_column(ref.group, STN_COLUMN_PLACE))
        return stn_out_of_memory();
    for (uint32_t axis = 0; axis <= STN_AXIS_YAW; axis++)
        stn_target_jump(ref, axis, stn_read_modest(reader));
    return stn_ok();
}

/* ---- Where a slide from outside began, which the next tick's sweeps read ---- */

static bool slide_is_default(stn_target_ref ref) {
    const stn_transform *transform = stn_target_column(ref, STN_COLUMN_PLACE);
    const stance_stage *stage = ref.group->stage;
    return !transform || transform->moved != stage->world.ticks + 1 || stage->ticking;
}

static void write_slide_section(stn_target_ref ref, stn_writer *writer) {
    const stn_transform *transform = stn_target_column(ref, STN_COLUMN_PLACE);
    for (uint32_t axis = 0; axis < STN_AXES; axis++)
        stn_write_float(writer, transform->before[axis]);
}

static stance_result read_slide_section(stn_target_ref ref, stn_reader *reader,
                                        const stn_row_source *source) {
    stn_transform *transform = stn_target_need_column(ref, STN_COLUMN_PLACE);
    if (!transform)
        return stn_out_of_memory();
    transform->moved = source->world->ticks + 1;
    for (uint32_t axis = 0; axis < STN_AXES; axis++) {
        transform->before[axis] = stn_read_float(reader);
        reader->failed |= !isfinite(transform->before[axis]);
    }
    return stn_ok();
}

/* ---- Its own tag and shape ---- */

static bool body_is_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_BODY);
}

static void write_body_section(stn_target_ref ref, stn_writer *writer) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    stance_shape shape = stn_target_shape(ref);
    stn_write_uint(writer, body->tag);
    stn_write_uint(writer, body->own_shape);
    if (body->own_shape)
        stn_write_shape(writer, &shape);
}

static stance_result read_body_section(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source) {
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    if (!body)
        return stn_out_of_memory();
    body->tag = (uint16_t)stn_read_up_to(reader, source->world->tags.count);
    bool has_own_shape = stn_read_up_to(reader, 1);
    if (!has_own_shape)
        return stn_ok();
    stance_shape shape = stn_read_shape(reader);
    return stn_target_set_shape(ref, &shape);
}

/* ---- Held input ---- */

void stn_write_actions(stn_writer *writer, const stn_actions *actions) {
    for (size_t i = 0; i < STN_COUNT(actions->bits); i++)
        stn_write_uint(writer, actions->bits[i]);
}

void stn_read_actions(stn_reader *reader, stn_actions *actions) {
    for (size_t i = 0; i < STN_COUNT(actions->bits); i++)
        actions->bits[i] = stn_read_uint(reader);
}

static bool input_is_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_INPUT);
}

static void write_input_section(stn_target_ref ref, stn_writer *writer) {
    stn_write_actions(writer, stn_target_column(ref, STN_COLUMN_INPUT));
}

static stance_result read_action_column(stn_target_ref ref, stn_reader *reader, stn_column column) {
    stn_actions *actions = stn_target_need_column(ref, column);
    if (!actions)
        return stn_out_of_memory();
    stn_read_actions(reader, actions);
    return stn_ok();
}

static stance_result read_input_section(stn_target_ref ref, stn_reader *reader,
                                        const stn_row_source *source) {
    (void)source;
    return read_action_column(ref, reader, STN_COLUMN_INPUT);
}

/* ---- Presses missed in a pause. Version 1 hashed none; a difference shows at the release. ---- */

static bool missed_is_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_MISSED);
}

static void write_missed_section(stn_target_ref ref, stn_writer *writer) {
    stn_write_actions(writer, stn_target_column(ref, STN_COLUMN_MISSED));
}

static stance_result read_missed_section(stn_target_ref ref, stn_reader *reader,
                                         const stn_row_source *source) {
    (void)source;
    return read_action_column(ref, reader, STN_COLUMN_MISSED);
}

/* ---- Name ---- */

static bool name_is_default(stn_target_ref ref) {
    const char *name = stn_target_column(ref, STN_COLUMN_NAME);
    return !name || !*name;
}

static void write_name_section(stn_target_ref ref, stn_writer *writer) {
    stn_write_text(writer, stn_target_column(ref, STN_COLUMN_NAME));
}

static stance_result read_name_section(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source) {
    (void)source;
    char *name = stn_target_need_column(ref, STN_COLUMN_NAME);
    if (!name)
        return stn_out_of_memory();
    stn_text_copy(name, STANCE_MAX_NAME + 1, stn_read_short_text(reader, STANCE_MAX_NAME));
    return stn_ok();
}

/* ---- The game's own bytes ---- */

static bool data_is_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_DATA);
}

static void write_data_section(stn_target_ref ref, stn_writer *writer) {
    stn_write_block(writer, stn_target_column(ref, STN_COLUMN_DATA),
                    ref.group->parts.sizes[STN_COLUMN_DATA]);
}

static stance_result read_default_data(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source) {
    (void)reader, (void)source;
    bool has_bytes = ref.group->parts.sizes[STN_COLUMN_DATA] > 0;
    return !has_bytes || stn_group_add_column(ref.group, STN_COLUMN_DATA) ? stn_ok()
                                                                          : stn_out_of_memory();
}

/* Bytes that have grown are padded with zeros. Only a reload may cut them short. */
static stance_result read_data_section(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source) {
    STN_TRY(read_default_data(ref, reader, source));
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

/* ---- Animator ---- */

enum { CHARTS_OWN_RIG = 1, FIRST_STAGE_RIG = 2 };

static bool player_is_default(stn_target_ref ref) {
    return !stn_target_player(ref);
}

static void write_player_section(stn_target_ref ref, stn_writer *writer) {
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

/* It gets no animator if it is to have the chart's rig and the chart has none. */
static stance_result equip_row(stn_target_ref ref, uint32_t rig_binding) {
    if (!stn_group_rig(ref.group, rig_binding))
        return stn_check_needs_no_rig(ref.group->chart);
    STN_TRY(stn_group_prepare_rig_binding(ref.group, rig_binding));
    if (!stn_group_add_column(ref.group, STN_COLUMN_PLAYER))
        return stn_out_of_memory();
    stn_target_give_animator(ref, rig_binding);
    return stn_ok();
}

static stance_result read_default_player(stn_target_ref ref, stn_reader *reader,
                                         const stn_row_source *source) {
    (void)reader, (void)source;
    return equip_row(ref, CHARTS_OWN_RIG);
}

static stance_result read_player_section(stn_target_ref ref, stn_reader *reader,
                                         const stn_row_source *source) {
    stn_player saved = {.rig_binding = stn_read_up_to(reader, source->rig_count + 1)};
    saved.speed = stn_read_modest(reader);
    saved.reported = (uint16_t)stn_read_up_to(reader, STANCE_ACTIVITY_RUN + 1);
    saved.weighted = (uint16_t)stn_read_up_to(reader, UINT16_MAX);
    stn_reader state = stn_read_sized(reader);
    reader->failed |= saved.rig_binding == 0 || saved.speed < 0;
    if (reader->failed)
        return stn_ok();
    if (saved.rig_binding >= FIRST_STAGE_RIG && !source->before) {
        stn_reader name = source->rigs[saved.rig_binding - FIRST_STAGE_RIG];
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

/* ---- Cue instances ---- */

static bool instances_are_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_INSTANCES);
}

static stance_result read_instance_section(stn_target_ref ref, stn_reader *reader,
                                           const stn_row_source *source) {
    (void)source;
    return stn_target_read_instances(ref, reader) ? stn_ok() : stn_out_of_memory();
}

/* ---- Birth ---- */

static bool birth_is_default(stn_target_ref ref) {
    return column_is_blank(ref, STN_COLUMN_BIRTH);
}

static void write_birth_section(stn_target_ref ref, stn_writer *writer) {
    stn_write_u32(writer, *(const uint32_t *)stn_target_column(ref, STN_COLUMN_BIRTH));
}

static stance_result set_birth(stn_target_ref ref, uint32_t value) {
    uint32_t *birth = stn_target_need_column(ref, STN_COLUMN_BIRTH);
    if (!birth)
        return stn_out_of_memory();
    *birth = value;
    return stn_ok();
}

static stance_result read_birth_section(stn_target_ref ref, stn_reader *reader,
                                        const stn_row_source *source) {
    (void)source;
    return set_birth(ref, stn_read_u32(reader));
}

static stance_result read_default_birth(stn_target_ref ref, stn_reader *reader,
                                        const stn_row_source *source) {
    (void)reader;
    return source->version == 1 ? set_birth(ref, STN_BIRTH_UNKNOWN) : stn_ok();
}

/* ---- The table, in the order of writing. A new row goes last, with the next tag. ---- */

static const target_section target_section_rows[] = {
    {.tag = 0,
     .is_default = place_is_default,
     .write = write_place_section,
     .read = read_place_section},
    {.tag = 1,
     .is_default = body_is_default,
     .write = write_body_section,
     .read = read_body_section},
    {.tag = 2,
     .is_default = input_is_default,
     .write = write_input_section,
     .read = read_input_section},
    {.tag = 5,
     .is_default = name_is_default,
     .write = write_name_section,
     .read = read_name_section},
    {.tag = 6,
     .is_default = data_is_default,
     .write = write_data_section,
     .read = read_data_section,
     .read_default = read_default_data},
    {.tag = 4,
     .is_default = player_is_default,
     .write = write_player_section,
     .read = read_player_section,
     .read_default = read_default_player},
    {.tag = 23,
     .is_default = stn_extras_section_is_default,
     .write = stn_write_extras_section,
     .read = stn_read_extras_section},
    {.tag = 3,
     .is_default = instances_are_default,
     .write = stn_target_write_instances,
     .read = read_instance_section,
     .copy = stn_group_copy_instances},
    {.tag = 31,
     .unhashed = true,
     .is_default = birth_is_default,
     .write = write_birth_section,
     .read = read_birth_section,
     .read_default = read_default_birth},
    {.tag = 17,
     .unhashed = true,
     .is_default = missed_is_default,
     .write = write_missed_section,
     .read = read_missed_section},
    {.tag = 13,
     .is_default = slide_is_default,
     .write = write_slide_section,
     .read = read_slide_section},
};

enum { TARGET_SECTIONS = STN_COUNT(target_section_rows) };

void stn_group_copy_sections(stn_copier *copier, stn_group *group) {
    for (size_t i = 0; i < TARGET_SECTIONS; i++)
        if (target_section_rows[i].copy)
            target_section_rows[i].copy(copier, group);
}

static uint64_t section_bit(const target_section *section) {
    return (uint64_t)1 << section->tag;
}

/* Unrolled, the calls through the table become direct ones, which the hash's speed needs. */
void stn_target_write_sections(stn_target_ref ref, stn_writer *writer) {
    uint64_t present = 0;
    STN_UNROLL_WHOLE
    for (size_t i = 0; i < TARGET_SECTIONS; i++) {
        const target_section *section = &target_section_rows[i];
        STN_ASSERT(!(present & section_bit(section)));
        if (!(section->unhashed && writer->hash_only) && !section->is_default(ref))
            present |= section_bit(section);
    }
    stn_write_uint(writer, present);
    STN_UNROLL_WHOLE
    for (size_t i = 0; i < TARGET_SECTIONS; i++)
        if (present & section_bit(&target_section_rows[i]))
            target_section_rows[i].write(ref, writer);
}

stance_result stn_target_read_sections(stn_target_ref ref, stn_reader *reader,
                                       const stn_row_source *source) {
    uint64_t unread = stn_read_uint(reader);
    for (size_t i = 0; i < TARGET_SECTIONS; i++) {
        const target_section *section = &target_section_rows[i];
        target_section_reader *read =
            unread & section_bit(section) ? section->read : section->read_default;
        unread &= ~section_bit(section);
        if (read)
            STN_TRY(read(ref, reader, source));
    }
    reader->failed |= unread != 0;
    return stn_ok();
}
