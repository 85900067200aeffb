#include "lens/exchange.h"

#include "base/atomic.h"

#include <math.h>
#include <stance/trace.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    PART_BYTES = 32 << 20,
    MOST_FED_BYTES = 1 << 20,
    COMMANDS_AT_ONCE = 100,
    COMMANDS_PER_SECOND = 50,
    FEED_WAIT_SECONDS = 1,
    COMMAND_WAIT_SECONDS = 5,
    FEED_REST_NANOSECONDS = 30000000
};

static const stance_allocator heap;

double stn_lens_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void stn_exchange_open(lens_exchange *exchange) {
    *exchange = (lens_exchange){.last_visit = -INFINITY,
                                .edition = 1,
                                .status.allocator = &heap,
                                .allowance = COMMANDS_AT_ONCE};
    for (int part = 0; part < LENS_PARTS; part++)
        exchange->parts[part].allocator = &heap;
    pthread_mutex_init(&exchange->lock, NULL);
    pthread_cond_init(&exchange->changed, NULL);
}

static void unlock_and_wake(lens_exchange *exchange) {
    pthread_cond_broadcast(&exchange->changed);
    pthread_mutex_unlock(&exchange->lock);
}

void stn_exchange_close(lens_exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->closing = true;
    unlock_and_wake(exchange);
}

static void empty_writer(stn_writer *writer) {
    stn_writer_release(writer);
    *writer = (stn_writer){.allocator = &heap};
}

void stn_exchange_clear(lens_exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    for (int part = 0; part < LENS_PARTS; part++)
        empty_writer(&exchange->parts[part]);
    empty_writer(&exchange->status);
    exchange->edition++;
    unlock_and_wake(exchange);
}

void stn_exchange_release(lens_exchange *exchange) {
    stn_exchange_clear(exchange);
    pthread_cond_destroy(&exchange->changed);
    pthread_mutex_destroy(&exchange->lock);
}

bool stn_exchange_take_trace(const void *bytes, size_t size, void *data) {
    lens_exchange *exchange = data;
    stn_writer *parts = exchange->parts;
    pthread_mutex_lock(&exchange->lock);
    size_t lacking = STANCE_TRACE_HEADER_SIZE - parts[LENS_HEADER].size;
    size_t header = size < lacking ? size : lacking;
    stn_write_bytes(&parts[LENS_HEADER], bytes, header);
    stn_write_bytes(&parts[LENS_NEWER], (const char *)bytes + header, size - header);
    bool kept = !parts[LENS_HEADER].failed && !parts[LENS_NEWER].failed;
    unlock_and_wake(exchange);
    return kept;
}

double stn_exchange_last_visit(lens_exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    double last = exchange->last_visit;
    pthread_mutex_unlock(&exchange->lock);
    return last;
}

/* The list is taken whole, so that commands which keep coming cannot keep the game here. */
static lens_command *take_commands(lens_exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    lens_command *first = exchange->commands;
    exchange->commands = NULL;
    for (lens_command *command = first; command; command = command->next)
        command->taken = true;
    pthread_mutex_unlock(&exchange->lock);
    return first;
}

static void carry_out(lens_command *command, stance_debugger *debugger) {
    stn_writer *reply = &command->reply;
    command->ok = stance_debugger_command(debugger, command->text, stn_writer_sink(reply)).ok;
    if (!command->ok)
        stn_write_bytes(reply, stance_last_error(), strlen(stance_last_error()));
}

static bool take_status(const void *bytes, size_t size, void *data) {
    lens_exchange *exchange = data;
    stn_writer *status = &exchange->status;
    if (size == status->size && memcmp(bytes, status->bytes, size) == 0)
        return true;
    pthread_mutex_lock(&exchange->lock);
    status->size = 0;
    status->failed = false;
    stn_write_bytes(status, bytes, size);
    exchange->status_number++;
    unlock_and_wake(exchange);
    return true;
}

static void begin_new_part(lens_exchange *exchange, stance_debugger *debugger) {
    pthread_mutex_lock(&exchange->lock);
    stn_writer dropped = exchange->parts[LENS_OLDER];
    exchange->edition += dropped.size > 0;
    exchange->parts[LENS_OLDER] = exchange->parts[LENS_NEWER];
    exchange->parts[LENS_NEWER] = (stn_writer){.allocator = &heap};
    pthread_mutex_unlock(&exchange->lock);
    stn_writer_release(&dropped);
    (void)stance_debugger_restate(debugger);
}

void stn_exchange_serve(lens_exchange *exchange, stance_debugger *debugger) {
    lens_command *first = take_commands(exchange);
    for (lens_command *command = first; command; command = command->next)
        carry_out(command, debugger);
    (void)stance_debugger_command(debugger, "status", (stance_sink){take_status, exchange});
    if (first) {
        pthread_mutex_lock(&exchange->lock);
        for (lens_command *command = first; command; command = command->next)
            command->done = true;
        unlock_and_wake(exchange);
    }
    if (exchange->parts[LENS_NEWER].size > PART_BYTES)
        begin_new_part(exchange, debugger);
}

static void note_visit(lens_exchange *exchange) {
    exchange->last_visit = stn_lens_now();
    stn_atomic_exchange(&exchange->has_visitor, 1);
}

static struct timespec deadline_in(int seconds) {
    struct timespec deadline = {0};
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    return deadline;
}

/* False once the deadline has passed, or the server is closing. */
static bool wait_for_change(lens_exchange *exchange, const struct timespec *deadline) {
    return !exchange->closing &&
           pthread_cond_timedwait(&exchange->changed, &exchange->lock, deadline) == 0;
}

/* The bytes from there to the end of their part. */
static stn_reader trace_at(const lens_exchange *exchange, uint64_t offset) {
    for (const stn_writer *part = exchange->parts; part < exchange->parts + LENS_PARTS; part++) {
        if (offset < part->size)
            return (stn_reader){.bytes = part->bytes + offset, .size = part->size - (size_t)offset};
        offset -= part->size;
    }
    return (stn_reader){0};
}

static bool has_news(const lens_exchange *exchange, lens_position position) {
    return position.edition != exchange->edition ||
           position.status_number != exchange->status_number ||
           trace_at(exchange, position.offset).size > 0;
}

void stn_exchange_feed(lens_exchange *exchange, lens_position position, stn_writer *out) {
    /* A page asks again at once, since a hidden one's timers hardly run. This sets its pace. */
    (void)nanosleep(&(struct timespec){.tv_nsec = FEED_REST_NANOSECONDS}, NULL);
    struct timespec deadline = deadline_in(FEED_WAIT_SECONDS);
    pthread_mutex_lock(&exchange->lock);
    do
        note_visit(exchange);
    while (!has_news(exchange, position) && wait_for_change(exchange, &deadline));
    note_visit(exchange);
    uint64_t offset = position.edition == exchange->edition ? position.offset : 0;
    char line[96];
    int length = snprintf(line, sizeof line, "%llu %llu %llu %zu\n",
                          (unsigned long long)exchange->edition, (unsigned long long)offset,
                          (unsigned long long)exchange->status_number, exchange->status.size);
    stn_write_bytes(out, line, (size_t)length);
    stn_write_bytes(out, exchange->status.bytes, exchange->status.size);
    for (size_t room = MOST_FED_BYTES, size = 1; size > 0; room -= size, offset += size) {
        stn_reader rest = trace_at(exchange, offset);
        size = rest.size < room ? rest.size : room;
        stn_write_bytes(out, rest.bytes, size);
    }
    pthread_mutex_unlock(&exchange->lock);
}

void stn_exchange_copy_record(lens_exchange *exchange, lens_position position, stn_writer *out) {
    pthread_mutex_lock(&exchange->lock);
    stn_reader rest = trace_at(exchange, position.offset);
    if (position.edition == exchange->edition)
        stn_write_bytes(out, rest.bytes, stance_trace_read_record(rest.bytes, rest.size).size);
    pthread_mutex_unlock(&exchange->lock);
}

static bool take_allowance(lens_exchange *exchange) {
    double now = stn_lens_now();
    double earned = (now - exchange->allowance_time) * COMMANDS_PER_SECOND;
    exchange->allowance = fmin(COMMANDS_AT_ONCE, exchange->allowance + earned);
    exchange->allowance_time = now;
    bool allowed = exchange->allowance >= 1;
    exchange->allowance -= allowed;
    return allowed;
}

/* The pointer that points to `command`, or else the null one that ends the list. */
static lens_command **link_to_command(lens_exchange *exchange, const lens_command *command) {
    lens_command **link = &exchange->commands;
    while (*link && *link != command)
        link = &(*link)->next;
    return link;
}

static lens_delivery wait_for_game(lens_exchange *exchange, lens_command *command) {
    struct timespec deadline = deadline_in(COMMAND_WAIT_SECONDS);
    *link_to_command(exchange, NULL) = command;
    while (!command->taken && wait_for_change(exchange, &deadline))
        continue;
    if (!command->taken) {
        *link_to_command(exchange, command) = command->next;
        return LENS_NOT_TAKEN;
    }
    while (!command->done)
        pthread_cond_wait(&exchange->changed, &exchange->lock);
    return LENS_DONE;
}

lens_delivery stn_exchange_deliver(lens_exchange *exchange, lens_command *command) {
    pthread_mutex_lock(&exchange->lock);
    note_visit(exchange);
    lens_delivery delivery =
        take_allowance(exchange) ? wait_for_game(exchange, command) : LENS_TOO_FAST;
    pthread_mutex_unlock(&exchange->lock);
    return delivery;
}
