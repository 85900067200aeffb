#include "machine/notes.h"

#include <string.h>

uint32_t stn_note_count(const stn_store *store, uint32_t row, stn_note_kind kind) {
    uint32_t count = 0;
    STN_EACH_NOTE(note, store, row, kind)
        count++;
    return count;
}

uint32_t stn_letter_make(stn_store *store, const char *name, const void *payload, size_t size) {
    uint32_t index = stn_pool_take(&store->letters, &store->allocator);
    if (!index)
        return 0;
    stn_letter *letter = stn_letter_at(store, index);
    letter->payload_size = (uint32_t)size;
    memcpy(letter->name, name, strlen(name) + 1);
    if (size > 0)
        memcpy(letter + 1, payload, size);
    return index;
}

stn_note *stn_note_add(stn_store *store, uint32_t row, const stn_note *note) {
    uint32_t index = stn_pool_take(&store->notes, &store->allocator);
    if (!index) {
        stn_letter_free(store, note->letter);
        return NULL;
    }
    stn_row *record = stn_store_row(store, row);
    uint32_t *end = &record->notes;
    while (*end)
        end = &stn_note_at(store, *end)->next;
    *end = index;
    record->flags |= 1U << note->kind;
    stn_note *added = stn_note_at(store, index);
    *added = *note;
    added->next = 0;
    return added;
}

stn_note *stn_note_add_letter(stn_store *store, uint32_t row, stn_note note, const char *name,
                              const void *payload, size_t size) {
    note.letter = stn_letter_make(store, name, payload, size);
    return note.letter ? stn_note_add(store, row, &note) : NULL;
}

stn_note stn_note_take(stn_store *store, uint32_t row, const stn_note *note) {
    stn_note taken = *note;
    stn_row *record = stn_store_row(store, row);
    bool others = false;
    uint32_t *link = &record->notes;
    for (stn_note *before; (before = stn_pool_at(&store->notes, *link)) != note;
         link = &before->next)
        others |= before->kind == taken.kind;
    stn_pool_give(&store->notes, *link);
    *link = taken.next;
    if (!others && !stn_note_next(store, &taken))
        record->flags &= ~(1U << taken.kind);
    return taken;
}

stn_note *stn_note_remove(stn_store *store, uint32_t row, const stn_note *note) {
    stn_note taken = stn_note_take(store, row, note);
    stn_letter_free(store, taken.letter);
    return stn_note_next(store, &taken);
}

void stn_note_remove_all(stn_store *store, uint32_t row, stn_note_kind kind) {
    for (const stn_note *note = stn_note_first(store, row, kind); note;)
        note = stn_note_remove(store, row, note);
}

void stn_note_set_countdown(stn_note *note, stn_duration duration) {
    note->time = duration.seconds;
    note->count = duration.updates;
    if (duration.seconds > 0)
        note->flags |= STN_NOTE_TIMED;
    if (duration.updates > 0)
        note->flags |= STN_NOTE_COUNTED;
}

void stn_note_count_down(stn_note *note, double seconds) {
    if (note->flags & STN_NOTE_TIMED)
        note->time = note->time > seconds ? note->time - seconds : 0;
    if ((note->flags & STN_NOTE_COUNTED) && note->count > 0)
        note->count--;
}

bool stn_note_has_run_out(const stn_note *note) {
    return ((note->flags & STN_NOTE_TIMED) && note->time <= STN_TIME_SLACK) ||
           ((note->flags & STN_NOTE_COUNTED) && note->count == 0);
}
