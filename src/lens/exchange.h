/* What passes between the game's thread and the server's: the trace and the status one way, and
 * commands the other. The lock is held only to copy bytes, so no browser can hold up a tick. */
#ifndef STN_LENS_EXCHANGE_H
#define STN_LENS_EXCHANGE_H

#include "base/bytes.h"

#include <pthread.h>
#include <stance/debugger.h>

/* It lives on the stack of the server's thread that waits for it. */
typedef struct lens_command {
    struct lens_command *next;
    const char *text;
    bool taken, done, ok;
    stn_writer reply;
} lens_command;

/* The trace is its header and two parts that each begin by saying everything, so that the older can
 * be dropped. */
enum { LENS_HEADER, LENS_OLDER, LENS_NEWER, LENS_PARTS };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    long has_visitor; /* atomic: a request has come since the game last looked */
    double last_visit;
    bool closing;

    stn_writer parts[LENS_PARTS];
    uint64_t edition; /* rises whenever the trace begins anew */
    stn_writer status;
    uint64_t status_number;

    lens_command *commands;
    double allowance, allowance_time; /* commands that may come at once, as of that time */
} lens_exchange;

/* Where a page has got to. */
typedef struct {
    uint64_t edition, offset, status_number;
} lens_position;

double stn_lens_now(void);
void stn_exchange_open(lens_exchange *exchange);
/* Wakes whoever waits. Release it once the server's threads have ended. */
void stn_exchange_close(lens_exchange *exchange);
void stn_exchange_release(lens_exchange *exchange);

/* ---- On the game's thread ---- */

bool stn_exchange_take_trace(const void *bytes, size_t size, void *exchange);
/* Forgets the trace and the status. */
void stn_exchange_clear(lens_exchange *exchange);
double stn_exchange_last_visit(lens_exchange *exchange);
/* Carries out the commands that wait, shares the status, and keeps the trace to its size. */
void stn_exchange_serve(lens_exchange *exchange, stance_debugger *debugger);

/* ---- On the server's ---- */

/* Waits a little for news. Writes a line with the edition, the offset, the status's number and its
 * size, and then the status and the trace from that offset. */
void stn_exchange_feed(lens_exchange *exchange, lens_position position, stn_writer *out);
/* Copies the record there, if there is one. */
void stn_exchange_copy_record(lens_exchange *exchange, lens_position position, stn_writer *out);

typedef enum { LENS_DONE, LENS_TOO_FAST, LENS_NOT_TAKEN } lens_delivery;

/* Waits until the game has carried it out. One that is not taken in time is withdrawn. */
lens_delivery stn_exchange_deliver(lens_exchange *exchange, lens_command *command);

#endif
