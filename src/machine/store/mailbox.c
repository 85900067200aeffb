#include "machine/store/mailbox.h"

#include "base/compiler.h"

#include <string.h>

enum { DEFAULT_MAILBOX_CAPACITY = 256, DEFAULT_MAILBOX_ROOM = 384 };

/* Each letter has one before it. */
typedef uint32_t letter_size;

typedef struct stn_mailboxes {
    stance_mailbox **of_rows;
    uint64_t *open; /* a bit for each row that has one */
    uint32_t words;
} stn_mailboxes;

/* A sender may be on any thread, which the game's allocator need not be ready for. */
static const stance_allocator any_thread_allocator = {0};

stance_mailbox *stn_store_mailbox(const stn_store *store, uint32_t row) {
    const stn_mailboxes *all = store->mailboxes;
    return all && row / 64 < all->words && (all->open[row / 64] >> row % 64 & 1) ? all->of_rows[row]
                                                                                 : NULL;
}

uint32_t stn_store_next_mailbox(const stn_store *store, uint32_t row) {
    const stn_mailboxes *all = store->mailboxes;
    uint64_t mask = UINT64_MAX << row % 64;
    for (uint32_t word = row / 64; all && word < all->words; word++, mask = UINT64_MAX)
        if (all->open[word] & mask)
            return word * 64 + stn_lowest_bit(all->open[word] & mask);
    return STN_EVERY_ROW;
}

static bool make_room_for_mailbox(stn_store *store, uint32_t row) {
    if (!store->mailboxes)
        store->mailboxes = stn_allocate(&store->allocator, 1, sizeof *store->mailboxes);
    stn_mailboxes *all = store->mailboxes;
    if (!all || row / 64 < all->words)
        return all != NULL;
    /* A lone machine's store has one row, and any other whole words of them. */
    uint32_t words = (store->capacity + 63) / 64;
    if (!stn_resize(&store->allocator, &all->of_rows, (size_t)all->words * 64, store->capacity,
                    sizeof(stance_mailbox *)) ||
        !stn_resize(&store->allocator, &all->open, all->words, words, sizeof *all->open))
        return false;
    all->words = words;
    return true;
}

stance_mailbox *stn_store_open_mailbox(stn_store *store, uint32_t row, uint32_t capacity,
                                       size_t largest) {
    stance_mailbox *mailbox = stn_store_mailbox(store, row);
    if (mailbox || !make_room_for_mailbox(store, row))
        return mailbox;
    size_t each = sizeof(letter_size) + largest;
    if (capacity >= INT32_MAX || capacity > SIZE_MAX / 2 / each) {
        (void)stn_out_of_memory();
        return NULL;
    }
    size_t room = capacity ? capacity * each : DEFAULT_MAILBOX_ROOM;
    mailbox = stn_allocate(&store->allocator, 1, sizeof *mailbox + room);
    if (!mailbox)
        return NULL;
    *mailbox = (stance_mailbox){.bytes = mailbox->first_room,
                                .room = room,
                                .capacity = capacity ? capacity : DEFAULT_MAILBOX_CAPACITY,
                                .payload_size = store->chart->payload_size,
                                .faults = store->faults};
    store->mailboxes->of_rows[row] = mailbox;
    store->mailboxes->open[row / 64] |= (uint64_t)1 << row % 64;
    return mailbox;
}

static void release_mail(stance_mailbox *mailbox) {
    if (mailbox->bytes != mailbox->first_room)
        stn_release(&any_thread_allocator, mailbox->bytes);
}

void stn_store_drop_mailbox(stn_store *store, uint32_t row) {
    stance_mailbox *mailbox = stn_store_mailbox(store, row);
    if (!mailbox)
        return;
    release_mail(mailbox);
    stn_release(&store->allocator, mailbox);
    store->mailboxes->open[row / 64] &= ~((uint64_t)1 << row % 64);
}

void stn_store_release_mailboxes(stn_store *store) {
    if (!store->mailboxes)
        return;
    for (uint32_t row = 0; (row = stn_store_next_mailbox(store, row)) != STN_EVERY_ROW;)
        stn_store_drop_mailbox(store, row);
    stn_release(&store->allocator, (void *)store->mailboxes->of_rows);
    stn_release(&store->allocator, store->mailboxes->open);
    stn_release(&store->allocator, store->mailboxes);
}

static bool make_room_for_letter(stance_mailbox *mailbox, size_t size) {
    size_t used = mailbox->end - mailbox->first;
    if (mailbox->end + size <= mailbox->room)
        return true;
    if (used + size <= mailbox->room) {
        memmove(mailbox->bytes, mailbox->bytes + mailbox->first, used);
    } else {
        uint8_t *bytes = stn_allocate(&any_thread_allocator, 2, used + size);
        if (!bytes)
            return false;
        memcpy(bytes, mailbox->bytes + mailbox->first, used);
        release_mail(mailbox);
        mailbox->bytes = bytes;
        mailbox->room = 2 * (used + size);
    }
    mailbox->first = 0;
    mailbox->end = used;
    return true;
}

static void append_to_mail(stance_mailbox *mailbox, const void *bytes, size_t size) {
    STN_ASSERT(mailbox->end + size <= mailbox->room);
    if (size > 0)
        memcpy(mailbox->bytes + mailbox->end, bytes, size);
    mailbox->end += size;
}

stance_status stn_mailbox_put(stance_mailbox *mailbox, const stn_letter_part *parts, size_t count) {
    letter_size size = 0;
    for (size_t i = 0; i < count; i++)
        size += (letter_size)parts[i].size;
    stn_mutex_lock(&mailbox->lock);
    stance_status status = mailbox->count == mailbox->capacity ? STANCE_FULL : STANCE_OK;
    if (status == STANCE_OK && !make_room_for_letter(mailbox, sizeof size + size))
        status = STANCE_OUT_OF_MEMORY;
    if (status == STANCE_OK) {
        append_to_mail(mailbox, &size, sizeof size);
        for (size_t i = 0; i < count; i++)
            append_to_mail(mailbox, parts[i].bytes, parts[i].size);
        mailbox->count++;
    }
    stn_mutex_unlock(&mailbox->lock);
    return status;
}

uint32_t stn_mailbox_count(stance_mailbox *mailbox) {
    stn_mutex_lock(&mailbox->lock);
    uint32_t count = mailbox->count;
    stn_mutex_unlock(&mailbox->lock);
    return count;
}

static letter_size first_letter_size(const stance_mailbox *mailbox) {
    STN_ASSERT(mailbox->count > 0);
    letter_size size;
    memcpy(&size, mailbox->bytes + mailbox->first, sizeof size);
    return size;
}

void stn_mailbox_copy_first(stance_mailbox *mailbox, void *letter) {
    stn_mutex_lock(&mailbox->lock);
    memcpy(letter, mailbox->bytes + mailbox->first + sizeof(letter_size),
           first_letter_size(mailbox));
    stn_mutex_unlock(&mailbox->lock);
}

void stn_mailbox_drop_first(stance_mailbox *mailbox) {
    stn_mutex_lock(&mailbox->lock);
    mailbox->first += sizeof(letter_size) + first_letter_size(mailbox);
    if (--mailbox->count == 0)
        mailbox->first = mailbox->end = 0;
    stn_mutex_unlock(&mailbox->lock);
}
