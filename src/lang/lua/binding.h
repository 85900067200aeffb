/* What the module keeps for one Lua state, and the objects that scripts hold.
 *
 * An object is a table whose numbered slots hold a box with its C record and every Lua value that
 * the record needs. C finds objects through a weak table, so the collector sees each reference,
 * and a callback that closes over its own machine is no leak. */
#ifndef STN_LANG_LUA_BINDING_H
#define STN_LANG_LUA_BINDING_H

#include "base/error.h"
#include "base/memory.h"
#include "lang/lua/runtime.h"

#include <stance/binding.h>
#include <stance/inspect.h>
#include <stance/lua.h>

typedef enum {
    STN_SLOT_BOX = 1,
    STN_SLOT_KEPT,     /* a chart's functions and payloads by number; others' charts, as keys */
    STN_SLOT_BOOLEANS, /* the names of a chart's variables that read as true or false */
    STN_SLOT_PAYLOADS,
    STN_SLOT_TARGETS, /* a stage's, by handle */
    STN_SLOT_OBSERVER,
    STN_SLOT_WAITING, /* the calls that finalizers have left for later */
    STN_SLOT_STAGE,   /* these two are a target's, which shares its stage's box */
    STN_SLOT_ID,
    STN_SLOT_VARS,
    STN_SLOT_DATA
} stn_lua_slot;

/* `m.vars` is a table that holds only its machine, so that every name reaches a metamethod. */
enum { STN_VARS_MACHINE = 1 };

/* Values in the registry. */
typedef enum {
    STN_LUA_OBJECTS,   /* by the address of their chart, lone machine or stage; weak */
    STN_LUA_DEFINED,   /* the charts, in the order of their definition; weak */
    STN_LUA_HELD,      /* by the same addresses, those that the game keeps alive */
    STN_LUA_OUTLINES,  /* by file, what the loader knows of where its tables stand */
    STN_LUA_NAMESAKES, /* by name, how many charts have had it */
    STN_LUA_SOURCES,
    STN_LUA_BINDING_BOX,
    STN_LUA_POINT_CLASS,
    STN_LUA_CHART_CLASS,
    STN_LUA_MACHINE_CLASS,
    STN_LUA_STAGE_CLASS,
    STN_LUA_ANIMATOR_CLASS,
    STN_LUA_POSE_CLASS,
    STN_LUA_VARS_CLASS,
    STN_LUA_RUNNER,
    STN_LUA_TRACER,
    STN_LUA_KEEPING_TRACER,
    STN_LUA_EXPLAIN, /* only a loaded script has this */
    STN_LUA_VALUES
} stn_lua_value;

typedef struct stn_lua_call stn_lua_call;
typedef struct stn_lua_job stn_lua_job;

typedef struct {
    size_t references;
    struct stance_rig_cache *rigs;
    bool shares_rigs; /* the script is running for the first time, so its files have not changed */
    stance_lua_desc desc;
    stn_arena arena;
    int values[STN_LUA_VALUES];
    bool closed;
    bool authoring; /* a fault is about to be raised, with its place in a definition */
    int muted;      /* the collector is destroying something, so no Lua may run */

    stn_lua_call *call; /* the script's call into Stance, unless a callback is running inside it */
    stn_lua_job *job;   /* the callback that is about to start */
    int depth;
    /* For the callbacks that the game sets off, one for each depth. */
    lua_State *threads[STANCE_MAX_LUA_CALLBACKS + 1];
    stance_machine *speaker;       /* the game's machine whose log gets `print` */
    struct stn_lua_method *method; /* the innermost that is running */
    struct stn_lua_tally *tally;
    struct stance_debugger *debugger; /* of the Lens that its lone machines share, or NULL */
    const char *lens_address;
    int defined;
    double last_payload;
    size_t guests, guest_limit;
} stn_lua;

static inline void stn_lua_push_value(lua_State *lua, const stn_lua *binding, stn_lua_value value) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->values[value]);
}

/* ---- Objects ---- */

/* Pushes an object whose box is still empty. */
stn_lua_box *stn_lua_push_object(lua_State *lua, const stn_lua *binding, stn_lua_value class_value,
                                 void (*release)(void *record));
/* The record of the object at `index` if its box has that `release`, and otherwise NULL. */
void *stn_lua_to_record(lua_State *lua, int index, void (*release)(void *record));
/* Pushes the table in a slot, making it if need be. */
void stn_lua_push_slot_table(lua_State *lua, int object, stn_lua_slot slot);

/* For STN_LUA_OBJECTS and STN_LUA_HELD. Filing pops the value, and nil removes the entry. */
void stn_lua_file(lua_State *lua, const stn_lua *binding, stn_lua_value table, const void *address);
bool stn_lua_push_filed(lua_State *lua, const stn_lua *binding, stn_lua_value table,
                        const void *address);

typedef struct {
    const char *name;
    lua_CFunction function;
} stn_lua_function;

/* Adds a list that ends with a null name to the table on top of the stack. */
void stn_lua_add_functions(lua_State *lua, const stn_lua_function *functions);

/* Each sets a field of the table on top of the stack. Null or empty text is left out. */
void stn_lua_put_text(lua_State *lua, const char *key, const char *text);
void stn_lua_put_number(lua_State *lua, const char *key, double number);
void stn_lua_put_flag(lua_State *lua, const char *key, bool flag);
/* Null or empty text is nil. Returns 1. */
int stn_lua_return_text(lua_State *lua, const char *text);
int stn_lua_return_number(lua_State *lua, double number);
int stn_lua_return_flag(lua_State *lua, bool flag);

/* ---- Errors ---- */

/* The innermost running line of a script. False when there is none. */
bool stn_lua_find_caller(lua_State *lua, stn_lua_frame *frame);
/* Raises an error that starts with that place. An argument may be the last error. */
_Noreturn void stn_lua_raise(lua_State *lua, const char *format, ...) STN_PRINTF(2, 3);
_Noreturn void stn_lua_raise_last(lua_State *lua);
/* Raises the last error as it is. */
_Noreturn void stn_lua_throw_last(lua_State *lua);
/* Raises the last error unless the result is ok. */
void stn_lua_require(lua_State *lua, stance_result result);
/* Raises that a class has no member of the name at index 2, with a close one from `members`. */
_Noreturn void stn_lua_raise_no_member(lua_State *lua, const char *what, int members);

/* Arguments. Text has no zero byte, and a number is never converted from a string. */
const char *stn_lua_text(lua_State *lua, int index, const char *what);
const char *stn_lua_optional_text(lua_State *lua, int index, const char *what);
/* A string that may hold anything, such as a save. */
const char *stn_lua_bytes(lua_State *lua, int index, const char *what, size_t *size);
double stn_lua_number(lua_State *lua, int index, const char *what);
double stn_lua_whole(lua_State *lua, int index, const char *what, double low, double high);
bool stn_lua_flag(lua_State *lua, int index, const char *what);
/* The position of the text in a list that ends with NULL. */
int stn_lua_choice(lua_State *lua, int index, const char *what, const char *const *choices);
/* The same without raising: -1, and the last error lists the choices. */
int stn_lua_match_choice(const char *text, const char *what, const char *const *choices);
const char *stn_lua_type_name(lua_State *lua, int index);

#endif
