/* The calls of <stance/lens.h>: a debugger, and a server that carries its bytes. */
#include "base/system.h"

#include "base/atomic.h"
#include "base/error.h"
#include "base/text.h"
#include "lens/routes.h"

#include <errno.h>
#include <stance/lens.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { DEFAULT_PATIENCE = 5 };

struct stance_lens {
    lens_site site;
    struct MHD_Daemon *daemon;
    stance_lens_desc desc;
    stance_debugger *debugger;
    const stance_stage *stage; /* NULL for lone machines */
    bool attended;             /* a browser has been heard from of late */
    char address[32 + LENS_TOKEN_LENGTH];
    stance_lens *next;
};

/* All that are open, for stance_lens_open to look in. */
static stance_lens *open_lenses;
static pthread_mutex_t open_lenses_lock = PTHREAD_MUTEX_INITIALIZER;

static void lose_browser(stance_lens *lens) {
    lens->attended = false;
    if (lens->desc.always_watches) {
        (void)stance_debugger_let_go(lens->debugger);
    } else {
        (void)stance_debugger_watch(lens->debugger, false);
        stn_exchange_clear(&lens->site.exchange);
    }
}

static void poll_lens(stance_debugger *debugger, void *data) {
    stance_lens *lens = data;
    lens_exchange *exchange = &lens->site.exchange;
    if (stn_atomic_exchange(&exchange->has_visitor, 0)) {
        lens->attended = true;
        if (!stance_debugger_watch(debugger, true).ok)
            stn_exchange_clear(exchange);
    } else if (lens->attended &&
               stn_lens_now() - stn_exchange_last_visit(exchange) > lens->desc.patience) {
        lose_browser(lens);
    }
    if (lens->attended || lens->desc.always_watches)
        stn_exchange_serve(exchange, debugger);
}

static void free_lens(void *data) {
    stance_lens *lens = data;
    pthread_mutex_lock(&open_lenses_lock);
    stance_lens **link = &open_lenses;
    while (*link && *link != lens)
        link = &(*link)->next;
    if (*link)
        *link = lens->next;
    pthread_mutex_unlock(&open_lenses_lock);
    stn_exchange_close(&lens->site.exchange);
    if (lens->daemon)
        MHD_stop_daemon(lens->daemon);
    stn_exchange_release(&lens->site.exchange);
    free(lens);
}

static bool make_token(char *token) {
    uint8_t bytes[LENS_TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0) {
        stn_set_error("the Lens cannot make its token: %s", strerror(errno));
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++)
        (void)snprintf(token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* NULL when refused. Otherwise it is serving, and waits for the debugger that `wiring` is for. */
static stance_lens *start_lens(const stance_lens_desc *desc, stance_debugger_desc *wiring) {
    if (desc && !(desc->patience >= 0)) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the Lens's patience is 0 seconds or more");
        return NULL;
    }
    stance_lens *lens = calloc(1, sizeof *lens);
    if (!lens) {
        (void)stn_out_of_memory();
        return NULL;
    }
    if (desc)
        lens->desc = *desc;
    if (lens->desc.patience == 0)
        lens->desc.patience = DEFAULT_PATIENCE;
    lens_site *site = &lens->site;
    stn_exchange_open(&site->exchange);
    stn_text_copy(site->title, sizeof site->title, lens->desc.title ? lens->desc.title : "Game");
    lens_service service = stn_lens_service(site);
    if (make_token(site->token))
        lens->daemon = stn_lens_listen(&lens->desc.port, &service);
    if (!lens->daemon) {
        free_lens(lens);
        return NULL;
    }
    (void)snprintf(lens->address, sizeof lens->address, "http://127.0.0.1:%d/%s/", lens->desc.port,
                   site->token);
    *wiring = (stance_debugger_desc){
        {stn_exchange_take_trace, &site->exchange}, poll_lens, free_lens, lens, lens->desc.options};
    return lens;
}

static stance_lens *finish_lens(stance_lens *lens, stance_debugger *debugger) {
    if (!debugger) {
        free_lens(lens);
        return NULL;
    }
    lens->debugger = debugger;
    if (!stance_debugger_watch(debugger, lens->desc.always_watches).ok) {
        (void)stance_debugger_close(debugger);
        return NULL;
    }
    pthread_mutex_lock(&open_lenses_lock);
    lens->next = open_lenses;
    open_lenses = lens;
    pthread_mutex_unlock(&open_lenses_lock);
    if (!lens->desc.quiet)
        (void)fprintf(stderr, "The Lens is at %s\n", lens->address);
    return lens;
}

stance_lens *stance_lens_stage(stance_stage *stage, const stance_lens_desc *desc) {
    stance_debugger_desc wiring;
    stance_lens *lens = start_lens(desc, &wiring);
    if (!lens)
        return NULL;
    lens->stage = stage;
    return finish_lens(lens, stance_debug_stage(stage, &wiring));
}

stance_lens *stance_lens_machines(stance_machine *const *machines, size_t count,
                                  const stance_lens_desc *desc) {
    stance_debugger_desc wiring;
    stance_lens *lens = start_lens(desc, &wiring);
    return lens ? finish_lens(lens, stance_debug_machines(machines, count, &wiring)) : NULL;
}

stance_result stance_lens_close(stance_lens *lens) {
    return stance_debugger_close(lens ? lens->debugger : NULL);
}

const char *stance_lens_address(const stance_lens *lens) {
    return lens ? lens->address : "";
}

stance_debugger *stance_lens_debugger(const stance_lens *lens) {
    return lens ? lens->debugger : NULL;
}

const char *stance_lens_open(stance_stage *stage, uint16_t port) {
    pthread_mutex_lock(&open_lenses_lock);
    const stance_lens *lens = stage ? open_lenses : NULL;
    while (lens && lens->stage != stage)
        lens = lens->next;
    pthread_mutex_unlock(&open_lenses_lock);
    if (!lens)
        lens = stance_lens_stage(stage, &(stance_lens_desc){.port = port});
    return lens ? lens->address : NULL;
}

const char *stance_lens_open_machines(uint16_t port, stance_debugger **debugger) {
    const stance_lens *lens = stance_lens_machines(NULL, 0, &(stance_lens_desc){.port = port});
    *debugger = stance_lens_debugger(lens);
    return lens ? lens->address : NULL;
}
