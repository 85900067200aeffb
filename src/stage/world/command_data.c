#include "stage/world/command_data.h"

size_t stn_command_begin(stn_writer *list, const stn_command *command) {
    size_t start = list->size;
    stn_write_u32(list, 0);
    stn_write_uint(list, command->kind);
    stn_write_int(list, command->target);
    return start;
}

bool stn_command_end(stn_writer *list, size_t start) {
    stn_patch_size(list, start);
    if (!list->failed)
        return true;
    list->failed = false;
    list->size = start;
    return false;
}

void stn_command_write_plain(stn_writer *list, const stn_command *command, uint32_t values) {
    STN_ASSERT(values <= STN_COUNT(command->values));
    stn_write_int(list, command->other);
    stn_write_uint(list, command->number);
    stn_write_text(list, command->name ? command->name : "");
    for (uint32_t i = 0; i < values; i++)
        stn_write_double(list, command->values[i]);
}

stn_reader stn_command_open(stn_reader *list, stn_command *command) {
    stn_reader rest = stn_read_sized(list);
    *command = (stn_command){.kind = (stn_command_kind)stn_read_up_to(&rest, STN_COMMAND_KINDS - 1),
                             .name = ""};
    command->target = stn_read_int32(&rest);
    return rest;
}

stance_target stn_command_pass_over(stn_reader *list) {
    stn_reader rest = stn_read_sized(list);
    (void)stn_read_uint(&rest);
    return stn_read_int32(&rest);
}
