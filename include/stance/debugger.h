/* The debugger behind the live Lens: commands go in as text, and a trace comes out. It opens no
 * socket and starts no thread. A game on a desktop wants <stance/lens.h>, which serves the page;
 * this header is for carrying the same bytes some other way, as in a browser or on a console.
 *
 * While it holds the game, stance_stage_tick and stance_machine_update do nothing and answer
 * STANCE_DEFERRED, and stance_stage_pace gives no ticks. Use it on the game's thread alone. The
 * commands are listed in docs/debugger.md. */
#ifndef STANCE_DEBUGGER_H
#define STANCE_DEBUGGER_H

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_DEBUG_COMMAND = 2048, /* bytes */
    STANCE_MAX_BREAKPOINTS = 32,
    STANCE_MAX_DEBUGGED_MACHINES = 1000
};

typedef struct stance_debugger stance_debugger;

typedef struct {
    double rewind_seconds; /* how far back it can go; 10 */
    size_t rewind_bytes;   /* for snapshots, which are taken less often if need be; 256 MiB */
    uint32_t most_targets; /* that are traced at once; 2,000 */
    /* After a rewind to the start of `tick`. A stage's observers have heard of the restore too. */
    void (*on_rewind)(uint64_t tick, void *data);
    void *data;
} stance_debug_options;

typedef struct {
    stance_sink trace; /* required; it may not call the library */
    /* Called between ticks, held ones too. It is the place to give commands. */
    void (*poll)(stance_debugger *debugger, void *data);
    /* The debugger has been closed, by a call or with its stage. */
    void (*on_close)(void *data);
    void *data;
    stance_debug_options options;
} stance_debugger_desc;

/* These give NULL when refused. A stage or a machine has one debugger at most, beside any trace.
 * A stage closes its debugger when it is destroyed. */
STANCE_API stance_debugger *stance_debug_stage(stance_stage *stage,
                                               const stance_debugger_desc *desc);
/* For lone machines, of which there may be none yet. One tick is a round in which each is updated
 * at most once. A machine leaves by being destroyed. */
STANCE_API stance_debugger *stance_debug_machines(stance_machine *const *machines, size_t count,
                                                  const stance_debugger_desc *desc);
/* With a null `name` it is named after its chart. */
STANCE_API stance_result stance_debugger_add_machine(stance_debugger *debugger,
                                                     stance_machine *machine, const char *name);
/* Null is harmless. */
STANCE_API stance_result stance_debugger_close(stance_debugger *debugger);

/* ---- Between ticks. From one of the game's callbacks, each of these is a fault. ---- */

/* Until it is watched, a debugger traces nothing and takes no snapshots. Watching begins a new
 * trace, header and all. Watching no more also lets the game go. */
STANCE_API stance_result stance_debugger_watch(stance_debugger *debugger, bool watched);
/* Has the trace say everything again, so that the header and the bytes from here on are a trace. */
STANCE_API stance_result stance_debugger_restate(stance_debugger *debugger);

/* Carries out one command, such as "set 3 hp 10". A refusal changes nothing and sets the last
 * error. One that has an answer makes a single write to `reply`, which may be all zero. */
STANCE_API stance_result stance_debugger_command(stance_debugger *debugger, const char *command,
                                                 stance_sink reply);
/* Resumes at full speed, and clears the breakpoints. */
STANCE_API stance_result stance_debugger_let_go(stance_debugger *debugger);

/* Polls, and says whether the next tick will run. It is for a game that holds its own logic along
 * with the tick: call it once before each. */
STANCE_API bool stance_debugger_begin_tick(stance_debugger *debugger);
/* The stage's ticks, or the lone machines' rounds since the debugger began. */
STANCE_API uint64_t stance_debugger_ticks(const stance_debugger *debugger);
/* Adds a step of the game's own to the scenario, such as "set dist 5" for the target "Guard".
 * Input needs none. Null is harmless. */
STANCE_API void stance_debugger_note_step(stance_debugger *debugger, const char *target,
                                          const char *step);
/* Adds a line for the top of the scenario, such as "script" and "guard.bas". A stage's seed and
 * rate need none. Null is harmless. */
STANCE_API void stance_debugger_note_setting(stance_debugger *debugger, const char *name,
                                             const char *value);

#ifdef __cplusplus
}
#endif

#endif
