#include "stage/sections/stage_sections.h"

#include "base/assert.h"
#include "stage/sections/target_sections.h"
#include "stage/tick/command_table.h"
#include "stage/world/fields.h"

#define COPY_ITEMS(copier, array)                                                                  \
    stn_copy_array(copier, &(array).items, &(array).count, &(array).capacity, sizeof *(array).items)

/* ---- The clock and the seed ---- */

static void copy_clock_section(stn_copier *copier, stn_world *world) {
    STN_COPY_FIELD(copier, world->ticks);
    STN_COPY_FIELD(copier, world->seed);
    STN_COPY_FIELD(copier, world->rate);
}

static void write_clock_section(const stn_world *world, stn_writer *writer) {
    stn_write_serial(writer, world->ticks);
    stn_write_u64(writer, world->seed);
    stn_write_double(writer, world->rate);
}

static stance_result read_clock_section(stn_world *world, stn_reader *reader, stance_stage *stage) {
    (void)stage;
    world->ticks = stn_read_uint(reader);
    world->seed = stn_read_u64(reader);
    world->rate = stn_read_double(reader);
    reader->failed |= !stn_rate_is_valid(world->rate);
    return stn_ok();
}

/* ---- Handles. A save has none of the table's entries, which follow from the rows. ---- */

/* A table never shrinks, so one that is mostly empty is kept as its taken places. */
static void copy_taken_places(stn_copier *copier, stn_handle_table *handles, uint32_t count) {
    uint32_t place = 0;
    if (copier->pass == STN_COPY_MEASURE || copier->pass == STN_COPY_PREPARE) {
        stn_copy_bytes(copier, NULL, count * (sizeof place + sizeof *handles->entries));
        return;
    }
    if (copier->pass == STN_COPY_IN)
        memset(handles->entries, 0, ((size_t)handles->mask + 1) * sizeof *handles->entries);
    for (uint32_t i = 0; i < count; i++, place++) {
        while (copier->pass == STN_COPY_OUT && !handles->entries[place])
            place++;
        STN_COPY_FIELD(copier, place);
        STN_ASSERT(place <= handles->mask);
        STN_COPY_FIELD(copier, handles->entries[place]);
    }
}

static void copy_handle_section(stn_copier *copier, stn_world *world) {
    stn_handle_table *handles = &world->handles;
    uint32_t size = handles->mask + 1, count = handles->count;
    if (copier->pass == STN_COPY_RELEASE) {
        stn_release(copier->allocator, handles->entries);
        return;
    }
    if (!STN_COPY_LOCAL(copier, size) || !STN_COPY_LOCAL(copier, count))
        return;
    if (copier->pass == STN_COPY_PREPARE)
        stn_copier_check_room(copier,
                              stn_handle_table_reserve_table(handles, copier->allocator, size));
    if (copier->pass == STN_COPY_IN) {
        handles->mask = size - 1;
        handles->count = count;
    }
    STN_COPY_FIELD(copier, handles->last_id);
    if (count < size / 8)
        copy_taken_places(copier, handles, count);
    else
        stn_copy_bytes(copier, handles->entries, size * sizeof *handles->entries);
}

static void write_handle_section(const stn_world *world, stn_writer *writer) {
    stn_write_uint(writer, world->handles.mask);
    stn_write_uint(writer, (uint32_t)world->handles.last_id);
}

static stance_result read_handle_section(stn_world *world, stn_reader *reader,
                                         stance_stage *stage) {
    stn_handle_table *handles = &world->handles;
    handles->mask = stn_read_up_to(reader, STN_HANDLE_TABLE_LARGEST - 1);
    handles->last_id = (int32_t)stn_read_up_to(reader, INT32_MAX);
    uint32_t size = handles->mask + 1;
    bool is_power_of_two = (size & handles->mask) == 0;
    reader->failed |= size < STN_HANDLE_TABLE_SMALLEST || !is_power_of_two;
    if (reader->failed || stn_handle_table_reserve_table(handles, stn_stage_allocator(stage), size))
        return stn_ok();
    return stn_out_of_memory();
}

/* ---- The order of the groups ---- */

static void copy_order_section(stn_copier *copier, stn_world *world) {
    stn_copy_array(copier, &world->order, &world->order_count, &world->order_capacity,
                   sizeof *world->order);
}

/* ---- The names of input actions and tags ---- */

static void copy_label_section(stn_copier *copier, stn_world *world) {
    stn_labels_copy(copier, &world->actions);
    stn_labels_copy(copier, &world->tags);
}

static void write_label_section(const stn_world *world, stn_writer *writer) {
    stn_labels_write(&world->actions, writer);
    stn_labels_write(&world->tags, writer);
}

static stance_result read_label_section(stn_world *world, stn_reader *reader, stance_stage *stage) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    STN_TRY(stn_labels_read(&world->actions, reader, allocator, STANCE_MAX_INPUT_ACTIONS));
    return stn_labels_read(&world->tags, reader, allocator, STN_MOST_LABELS);
}

/* ---- The input that is held for every target ---- */

static void copy_held_section(stn_copier *copier, stn_world *world) {
    STN_COPY_FIELD(copier, world->held);
}

static void write_held_section(const stn_world *world, stn_writer *writer) {
    stn_write_actions(writer, &world->held);
}

static stance_result read_held_section(stn_world *world, stn_reader *reader, stance_stage *stage) {
    (void)stage;
    stn_read_actions(reader, &world->held);
    return stn_ok();
}

/* ---- Contacts ---- */

static void copy_contact_section(stn_copier *copier, stn_world *world) {
    COPY_ITEMS(copier, world->overlaps);
    stn_touches_copy(copier, &world->touches);
}

static void write_contacts(const stn_contacts *contacts, stn_writer *writer) {
    stn_write_uint(writer, contacts->count);
    for (uint32_t i = 0; i < contacts->count; i++) {
        stn_contact pair = contacts->items[i];
        stn_write_u64(writer, stn_contact_key(pair));
        stn_write_u32(writer, (uint32_t)pair.low_tag << 16 | pair.high_tag);
    }
}

static void write_contact_section(const stn_world *world, stn_writer *writer) {
    write_contacts(&world->overlaps, writer);
    write_contacts(stn_touches_list(&world->touches), writer);
}

static stance_result read_contacts(stn_contacts *contacts, stn_reader *reader,
                                   const stance_stage *stage, uint32_t tags) {
    uint32_t count = stn_read_count(reader);
    reader->failed |= count > STANCE_MAX_CONTACTS;
    if (!reader->failed && !stn_reserve(stn_stage_allocator(stage), &contacts->items,
                                        &contacts->capacity, count, sizeof *contacts->items))
        return stn_out_of_memory();
    for (uint64_t before = 0; contacts->count < count && !reader->failed;) {
        uint64_t key = stn_read_u64(reader);
        uint32_t both = stn_read_u32(reader);
        stn_contact pair = {(stance_target)(key >> 32 & INT32_MAX),
                            (stance_target)(key & INT32_MAX), (uint16_t)(both >> 16),
                            (uint16_t)both};
        reader->failed |= key <= before || key != stn_contact_key(pair) || pair.low >= pair.high ||
                          pair.low_tag > tags || pair.high_tag > tags;
        contacts->items[contacts->count++] = pair;
        before = key;
    }
    return stn_ok();
}

static stance_result read_contact_section(stn_world *world, stn_reader *reader,
                                          stance_stage *stage) {
    STN_TRY(read_contacts(&world->overlaps, reader, stage, world->tags.count));
    return read_contacts(&world->touches.list, reader, stage, world->tags.count);
}

/* ---- The commands that wait for the next tick ---- */

static void copy_waiting_section(stn_copier *copier, stn_world *world) {
    stn_copy_list(copier, &world->inputs);
    stn_copy_list(copier, &world->signals);
}

static void write_waiting_section(const stn_world *world, stn_writer *writer) {
    stn_write_block(writer, world->inputs.bytes, world->inputs.size);
    stn_write_block(writer, world->signals.bytes, world->signals.size);
}

static stance_result read_command_list(stn_writer *list, stn_reader *reader,
                                       const stance_stage *stage) {
    stn_reader commands = {0};
    commands.bytes = stn_read_block(reader, &commands.size);
    *list = (stn_writer){.allocator = stn_stage_allocator(stage)};
    if (commands.bytes)
        stn_write_bytes(list, commands.bytes, commands.size);
    for (stn_command command; stn_reader_has_more(&commands);)
        reader->failed |= stn_command_open(&commands, &command).failed;
    return list->failed ? stn_out_of_memory() : stn_ok();
}

static stance_result read_waiting_section(stn_world *world, stn_reader *reader,
                                          stance_stage *stage) {
    STN_TRY(read_command_list(&world->inputs, reader, stage));
    return read_command_list(&world->signals, reader, stage);
}

/* ---- Who has been struck ---- */

static bool struck_is_default(const stn_world *world) {
    return world->struck.count == 0;
}

static void copy_struck_section(stn_copier *copier, stn_world *world) {
    COPY_ITEMS(copier, world->struck);
}

static void write_struck_section(const stn_world *world, stn_writer *writer) {
    stn_struck_list_write(&world->struck, writer);
}

static stance_result read_struck_section(stn_world *world, stn_reader *reader,
                                         stance_stage *stage) {
    return stn_struck_list_read(&world->struck, reader, stn_stage_allocator(stage));
}

/* ---- The table ---- */

static bool shared_is_default(const stn_world *world) {
    return world->shared.count == 0;
}

static void copy_shared_section(stn_copier *copier, stn_world *world) {
    COPY_ITEMS(copier, world->shared);
}

static void write_shared_section(const stn_world *world, stn_writer *writer) {
    stn_shared_write(&world->shared, writer);
}

static stance_result read_shared_section(stn_world *world, stn_reader *reader,
                                         stance_stage *stage) {
    return stn_shared_read(&world->shared, reader, stn_stage_allocator(stage));
}

static const stn_stage_section stage_section_rows[] = {
    {.copy = copy_clock_section, .write = write_clock_section, .read = read_clock_section},
    {.copy = copy_handle_section, .write = write_handle_section, .read = read_handle_section},
    {.copy = copy_order_section},
    {.copy = copy_label_section, .write = write_label_section, .read = read_label_section},
    {.copy = copy_held_section, .write = write_held_section, .read = read_held_section},
    {.copy = copy_contact_section, .write = write_contact_section, .read = read_contact_section},
    {.copy = copy_waiting_section, .write = write_waiting_section, .read = read_waiting_section},
    {.tag = 10,
     .is_default = shared_is_default,
     .copy = copy_shared_section,
     .write = write_shared_section,
     .read = read_shared_section},
    {.tag = 30,
     .is_default = struck_is_default,
     .copy = copy_struck_section,
     .write = write_struck_section,
     .read = read_struck_section},
};

stn_stage_section_table stn_stage_sections(void) {
    return (stn_stage_section_table){stage_section_rows, STN_COUNT(stage_section_rows)};
}

void stn_world_copy(stn_copier *copier, stn_world *world) {
    for (size_t i = 0; i < STN_COUNT(stage_section_rows); i++)
        stage_section_rows[i].copy(copier, world);
}

void stn_world_release(stn_world *world, const stance_allocator *allocator) {
    stn_world_copy(&(stn_copier){.pass = STN_COPY_RELEASE, .allocator = allocator}, world);
}

void stn_world_write(stn_stage_section_table table, const stn_world *world, stn_writer *writer) {
    uint32_t last_tag = 0;
    for (size_t i = 0; i < table.count; i++) {
        const stn_stage_section *section = &table.rows[i];
        if (!section->write || (section->tag && section->is_default(world)))
            continue;
        STN_ASSERT(section->tag > last_tag || last_tag == 0);
        last_tag = section->tag;
        if (section->tag)
            stn_write_uint(writer, section->tag);
        section->write(world, writer);
    }
    /* Version 1 has no such end, and hashes must stay as they were then. */
    if (!writer->hash_only)
        stn_write_uint(writer, 0);
}

stance_result stn_world_read(stn_stage_section_table table, uint32_t version, stn_world *world,
                             stn_reader *reader, stance_stage *stage) {
    const stn_stage_section *section = table.rows, *end = table.rows + table.count;
    for (; section < end && !section->tag; section++)
        if (section->read)
            STN_TRY(section->read(world, reader, stage));
    if (version == 1)
        return stn_ok();
    for (uint32_t tag; (tag = stn_read_up_to(reader, UINT32_MAX)) != 0; section++) {
        while (section < end && section->tag != tag)
            section++;
        if (section == end) {
            reader->failed = true;
            break;
        }
        STN_TRY(section->read(world, reader, stage));
    }
    return stn_ok();
}
