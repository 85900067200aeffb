/* The live Lens: a page, served from inside the game, that pauses, rewinds and steers it.
 *
 *     stance_lens_stage(stage, NULL);    // prints the address to open
 *
 * It is in the library stance_lens. Its server listens on loopback alone, on threads of its own,
 * and answers only to the random token in that address. Commands are carried out on the game's
 * thread, between ticks. <stance/debugger.h> says what a held tick does. */
#ifndef STANCE_LENS_H
#define STANCE_LENS_H

#include <stance/debugger.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stance_lens stance_lens;

typedef struct {
    uint16_t port;     /* by default, any that is free */
    const char *title; /* of the page */
    bool quiet;        /* does not print the address to stderr */
    /* Traces and takes snapshots from the start. By default that waits for a browser, and costs
     * next to nothing until then. */
    bool always_watches;
    double patience; /* seconds without a browser, after which the game is let go; 5 */
    stance_debug_options options;
} stance_lens_desc;

/* These give NULL when refused, as for a port that is taken. `desc` may be NULL. The Lens of a
 * stage is closed when the stage is destroyed. */
STANCE_API stance_lens *stance_lens_stage(stance_stage *stage, const stance_lens_desc *desc);
STANCE_API stance_lens *stance_lens_machines(stance_machine *const *machines, size_t count,
                                             const stance_lens_desc *desc);
/* Between ticks. Null is harmless. */
STANCE_API stance_result stance_lens_close(stance_lens *lens);

STANCE_API const char *stance_lens_address(const stance_lens *lens);
/* For adding machines, letting the game go, and the other calls of <stance/debugger.h>. */
STANCE_API stance_debugger *stance_lens_debugger(const stance_lens *lens);

/* The address of the stage's Lens, which is attached first if there is none, or else NULL. Give
 * this function to a script's host, as `open_lens` in <stance/lua.h>. */
STANCE_API const char *stance_lens_open(stance_stage *stage, uint16_t port);
/* The same for `open_machine_lens`. It starts a Lens with no machines, and gives the debugger to
 * add them to. Closing that closes the Lens. */
STANCE_API const char *stance_lens_open_machines(uint16_t port, stance_debugger **debugger);

#ifdef __cplusplus
}
#endif

#endif
