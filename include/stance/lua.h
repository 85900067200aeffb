/* The `state` module for Luau, Lua 5.4 and LuaJIT, in the library stance_lua.
 *
 * A game with no Lua of its own loads a script and takes its charts, and needs no Lua header. One
 * that has a lua_State opens the module in it. Either way, one thread at a time uses a Lua state
 * and the machines that call into it.
 *
 * An error in a script's callback never unwinds through C. The change completes, and the error,
 * with its traceback, is a STANCE_SCRIPT_ERROR fault. */
#ifndef STANCE_LUA_H
#define STANCE_LUA_H

#include <stance/basic.h>
#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STANCE_MAX_LUA_CALLBACKS = 48 /* under way at once, as machines drive other machines */ };

struct lua_State;
struct stance_debugger;

/* What these pointers lead to is copied, but for the `data` pointers and the stage. */
typedef struct {
    /* Every chart's text conditions can use these, and scripts reach them with `m:call`. */
    const stance_script_function *functions;
    size_t function_count;
    stance_model_fn *load_model; /* without it, a chart with a `model` is an error */
    void *model_data;
    const char *model; /* a path for `load_model` that every chart uses, whatever its `model` */
    /* For what scripts make and, except with LuaJIT, for a loaded script's Lua state. */
    stance_allocator allocator;
    stance_fault_fn *on_fault; /* for the faults that have no calling script to be raised in */
    void *fault_data;

    /* The rest is for stance_lua_script_load alone. */
    const char *file;    /* names the text in messages, and gives the folder for `require` */
    stance_stage *stage; /* the script gets it as `...` */
    uint32_t seed;       /* for math.random */
    /* Runs just before the script, to add the game's own globals. It may raise a Lua error. */
    void (*prepare)(struct lua_State *lua, void *data);
    /* In a callback of one of the game's machines, `print` is a STANCE_NOTICE_PRINT. Anywhere else
     * it comes here, with no newline, or by default goes to stdout. */
    void (*print)(const char *text, void *data);
    /* Gives `require` a file's bytes, which are copied at once, or NULL if there is no such file.
     * By default they come from the disk. */
    const void *(*read)(const char *path, size_t *size, void *data);
    void *data; /* for these three */

    /* These are for both ways of loading, as in stance_script_desc. `clips` is not copied. */
    stance_clip_sources clips;
    stance_warning_fn *on_warning;
    void *warning_data;
    /* For every Lua state. With stance_lens_open here, a script's `stage:lens()` serves the live
     * Lens. Without, that call is refused. */
    const char *(*open_lens)(stance_stage *stage, uint16_t port);
    /* Likewise stance_lens_open_machines, for a lone machine's `lens()`. */
    const char *(*open_machine_lens)(uint16_t port, struct stance_debugger **debugger);
} stance_lua_desc;

/* "Luau", "Lua 5.4" or "LuaJIT": what this library was built for. */
STANCE_API const char *stance_lua_runtime(void);

/* ---- A script in a Lua state of its own ---- */

typedef struct stance_lua_script stance_lua_script;

/* Runs the text, which is UTF-8 or UTF-16 and at most STANCE_MAX_SCRIPT_SIZE bytes. Luau's syntax
 * works on all three runtimes. The script returns a chart, several, a list of them, or nothing.
 * NULL when refused: the last error is then `file:line:column: message`, the line and a caret. */
STANCE_API stance_lua_script *stance_lua_script_load(const void *text, size_t size,
                                                     const stance_lua_desc *desc);
/* The same from a file, whose path is the default for `file`. */
STANCE_API stance_lua_script *stance_lua_script_load_file(const char *path,
                                                          const stance_lua_desc *desc);
/* Closes its Lua state and destroys its charts. While one of the game's machines or stages has a
 * chart that it returned, that is a fault and the script lives on. Null is harmless. */
STANCE_API void stance_lua_script_destroy(stance_lua_script *script);

/* The charts belong to the script. They are indexed from 0 in the order returned, and an index past
 * the end gives NULL. One with no name is named after the file. */
STANCE_API size_t stance_lua_script_chart_count(const stance_lua_script *script);
STANCE_API stance_chart *stance_lua_script_chart(const stance_lua_script *script, size_t index);
/* Gives the stage every chart that the script has defined and still holds, returned or not, as a
 * load or a replay needs when the script spawns some of them itself. */
STANCE_API stance_result stance_lua_script_add_charts(stance_lua_script *script,
                                                      stance_stage *stage);
/* For calling the script's global functions, and for the calls below. */
STANCE_API struct lua_State *stance_lua_script_state(const stance_lua_script *script);

/* ---- The game's own Lua state. None of these raises a Lua error. ---- */

/* Makes require("state") work, and leaves every other module as it was. With Luau, call it after
 * setting up your own `require` and before luaL_sandbox. Opening twice is STANCE_IN_USE. */
STANCE_API stance_result stance_lua_open(struct lua_State *lua, const stance_lua_desc *desc);

/* The chart at a stack index, or NULL with the last error set. The collector then leaves it alone
 * until it is released or the Lua state is closed; destroy what uses it before either. */
STANCE_API stance_chart *stance_lua_hold_chart(struct lua_State *lua, int index);
STANCE_API stance_result stance_lua_release_chart(struct lua_State *lua, stance_chart *chart);

/* Each pushes a script's handle, or nothing when refused. The game still owns the stage or the
 * machine, which may be a target's, and once that is gone the handle raises an error when used. */
STANCE_API stance_result stance_lua_push_stage(struct lua_State *lua, stance_stage *stage);
STANCE_API stance_result stance_lua_push_machine(struct lua_State *lua, stance_machine *machine);
/* The machine or target at a stack index, or NULL with the last error set. One that a script made
 * is good while the script can reach it. */
STANCE_API stance_machine *stance_lua_to_machine(struct lua_State *lua, int index);

#ifdef __cplusplus
}
#endif

#endif
