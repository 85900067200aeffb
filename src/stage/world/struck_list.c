#include "stage/world/struck_list.h"

#include "base/memory.h"

uint32_t stn_struck_place(const stn_struck_list *list, stn_struck struck) {
    const uint64_t high = stn_struck_high_key(&struck), low = stn_struck_low_key(&struck);
    uint32_t first = 0;
    /* Which half it is in cannot be foreseen, so there is no branch on that. */
    for (uint32_t count = list->count; count > 0; count /= 2) {
        const stn_struck *middle = &list->items[first + count / 2];
        uint64_t its_high = stn_struck_high_key(middle), its_low = stn_struck_low_key(middle);
        uint32_t is_after = (its_high < high) | ((its_high == high) & (its_low < low));
        first += (count - count / 2) & (0 - is_after);
    }
    return first;
}

bool stn_struck_find(const stn_struck_list *list, stn_struck struck) {
    uint32_t place = stn_struck_place(list, struck);
    return place < list->count && stn_struck_compare(&list->items[place], &struck) == 0;
}

void stn_struck_list_write(const stn_struck_list *list, stn_writer *writer) {
    stn_write_uint(writer, list->count);
    for (uint32_t place = 0; place < list->count; place++) {
        const stn_struck *struck = &list->items[place];
        stn_write_uint(writer, (uint32_t)struck->attacker);
        stn_write_uint(writer, struck->kind);
        stn_write_uint(writer, struck->which);
        stn_write_uint(writer, (uint32_t)struck->victim);
    }
}

stance_result stn_struck_list_read(stn_struck_list *list, stn_reader *reader,
                                   const stance_allocator *allocator) {
    uint32_t count = stn_read_count(reader);
    if (!stn_reserve(allocator, &list->items, &list->capacity, count, sizeof *list->items))
        return stn_out_of_memory();
    for (; list->count < count && !reader->failed; list->count++) {
        stn_struck *struck = &list->items[list->count];
        struck->attacker = (stance_target)stn_read_up_to(reader, INT32_MAX);
        struck->kind = stn_read_up_to(reader, STN_ONCE_A_MEETING);
        struck->which = stn_read_up_to(reader, UINT32_MAX);
        struck->victim = (stance_target)stn_read_up_to(reader, INT32_MAX);
        reader->failed |= list->count > 0 && stn_struck_compare(struck - 1, struck) >= 0;
    }
    return stn_ok();
}
