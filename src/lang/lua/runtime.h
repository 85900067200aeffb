/* The differences between Luau, Lua 5.4 and LuaJIT, behind one set of calls. */
#ifndef STN_LANG_LUA_RUNTIME_H
#define STN_LANG_LUA_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include <lua.h>
#ifdef STN_LUAU
#include <luacode.h>
#else
#include <lauxlib.h>
#endif
#include <lualib.h>

#if defined(STN_LUAU)
#define STN_LUA_RUNTIME "Luau"
#elif LUA_VERSION_NUM == 504
#define STN_LUA_RUNTIME "Lua 5.4"
#define STN_LUA_HAS_INTEGERS
#elif LUA_VERSION_NUM == 501
#define STN_LUA_RUNTIME "LuaJIT"
#else
#error "The state module needs Luau, Lua 5.4 or LuaJIT"
#endif

/* Where a Lua function is running. `line` is 0 for a C function. */
typedef struct {
    const char *file;            /* good while the function is on the stack */
    char short_file[LUA_IDSIZE]; /* as the runtime writes it in messages */
    const char *name;            /* or NULL */
    int line;
} stn_lua_frame;

/* Level 0 is the running function. False past the bottom of the stack. */
bool stn_lua_frame_at(lua_State *lua, int level, stn_lua_frame *frame);

/* The name of the chunks that are built into the library. */
#define STN_LUA_OWN_CHUNK "[stance]"

static inline bool stn_lua_frame_is_script(const stn_lua_frame *frame) {
    return frame->line > 0 && strcmp(frame->file, STN_LUA_OWN_CHUNK) != 0;
}

/* Takes `upvalues` values from the stack. `name` is static. */
void stn_lua_push_closure(lua_State *lua, lua_CFunction function, const char *name, int upvalues);

/* The same for a function that ends in stn_lua_tail_call, which calls the first value on the stack
 * with the rest. On Luau the call may yield, as a game's own `require` often does. */
void stn_lua_push_yielding_closure(lua_State *lua, lua_CFunction function, const char *name,
                                   int upvalues);
int stn_lua_tail_call(lua_State *lua);

/* Pushes a userdata that calls `release(pointer)` when it is collected, unless the pointer is NULL
 * by then. `release` must not use Lua, which Luau forbids. */
typedef struct {
    void *pointer;
    void (*release)(void *pointer);
    const void *mark; /* tells these from the host's own userdata */
} stn_lua_box;

stn_lua_box *stn_lua_push_box(lua_State *lua, void (*release)(void *pointer));
/* NULL for any other value. */
stn_lua_box *stn_lua_to_box(lua_State *lua, int index);

/* Pops a value, and gives a number for lua_rawgeti on the registry. */
int stn_lua_keep(lua_State *lua);
/* Pushes it again, and gives the number up. */
void stn_lua_take(lua_State *lua, int reference);

/* Whole numbers go as integers in Lua 5.4, so that they print as they do in the other two. */
void stn_lua_push_number(lua_State *lua, double number);
size_t stn_lua_length(lua_State *lua, int index);
int stn_lua_absolute(lua_State *lua, int index);

/* Compiles text, never bytecode, and pushes the function or else the message. */
bool stn_lua_compile(lua_State *lua, const char *text, size_t size, const char *chunk_name);

/* Gives the function on top of the stack, fresh from that, the table at `globals` as its globals.
 */
void stn_lua_set_globals(lua_State *lua, int globals);

/* Has the collector do the work that it would for so much memory of its own. */
void stn_lua_report_memory(lua_State *lua, int kilobytes);

/* Calls `function` with `data` as a light userdata, and leaves the message if it fails. */
bool stn_lua_protect(lua_State *lua, lua_CFunction function, void *data);

/* Raises the value on top of the stack. */
_Noreturn void stn_lua_throw(lua_State *lua);

#endif
