// A plain build of Luau has C++ linkage. This gives C names to the calls that the binding and its
// tests use, so that one C source serves both builds. Luau's errors are then exceptions, which pass
// through the C frames as they would through any that have nothing to clean up.
#include <lua.h>
#include <luacode.h>
#include <lualib.h>

#include <cstdarg>

#define BRIDGE(result, name, parameters, arguments)                                                \
    extern "C" result name parameters {                                                            \
        return ::name arguments;                                                                   \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters, not expressions.
namespace stance_luau_bridge {
using State = lua_State *;
using Text = const char *;
using Release = void (*)(void *);

// clang-format off
BRIDGE(int, luaL_callmeta, (State L, int a, Text b), (L, a, b))
BRIDGE(Text, luaL_checklstring, (State L, int a, size_t *b), (L, a, b))
BRIDGE(void, luaL_checkstack, (State L, int a, Text b), (L, a, b))
BRIDGE(void, luaL_checktype, (State L, int a, int b), (L, a, b))
BRIDGE(State, luaL_newstate, (), ())
BRIDGE(void, luaL_openlibs, (State L), (L))
BRIDGE(void, luaL_sandbox, (State L), (L))
BRIDGE(void, lua_call, (State L, int a, int b), (L, a, b))
BRIDGE(lua_Callbacks *, lua_callbacks, (State L), (L))
BRIDGE(int, lua_callyieldable, (State L, int a, int b), (L, a, b))
BRIDGE(int, lua_checkstack, (State L, int a), (L, a))
BRIDGE(void, lua_close, (State L), (L))
BRIDGE(int, lua_cpcall, (State L, lua_CFunction a, void *b), (L, a, b))
BRIDGE(void, lua_createtable, (State L, int a, int b), (L, a, b))
BRIDGE(void, lua_error, (State L), (L))
BRIDGE(int, lua_gc, (State L, int a, int b), (L, a, b))
BRIDGE(int, lua_getfield, (State L, int a, Text b), (L, a, b))
BRIDGE(int, lua_getinfo, (State L, int a, Text b, lua_Debug *c), (L, a, b, c))
BRIDGE(int, lua_gettop, (State L), (L))
BRIDGE(void, lua_insert, (State L, int a), (L, a))
BRIDGE(int, lua_isstring, (State L, int a), (L, a))
BRIDGE(State, lua_newstate, (lua_Alloc a, void *b), (a, b))
BRIDGE(State, lua_newthread, (State L), (L))
BRIDGE(void *, lua_newuserdatadtor, (State L, size_t a, Release b), (L, a, b))
BRIDGE(void *, lua_newuserdatatagged, (State L, size_t a, int b), (L, a, b))
BRIDGE(int, lua_next, (State L, int a), (L, a))
BRIDGE(int, lua_objlen, (State L, int a), (L, a))
BRIDGE(int, lua_pcall, (State L, int a, int b, int c), (L, a, b, c))
BRIDGE(void, lua_pushboolean, (State L, int a), (L, a))
BRIDGE(void, lua_pushcclosurek, (State L, lua_CFunction a, Text b, int c, lua_Continuation d), (L, a, b, c, d))
BRIDGE(void, lua_pushinteger, (State L, int a), (L, a))
BRIDGE(void, lua_pushlightuserdatatagged, (State L, void *a, int b), (L, a, b))
BRIDGE(void, lua_pushlstring, (State L, Text a, size_t b), (L, a, b))
BRIDGE(void, lua_pushnil, (State L), (L))
BRIDGE(void, lua_pushnumber, (State L, double a), (L, a))
BRIDGE(void, lua_pushstring, (State L, Text a), (L, a))
BRIDGE(void, lua_pushvalue, (State L, int a), (L, a))
BRIDGE(int, lua_rawget, (State L, int a), (L, a))
BRIDGE(int, lua_rawgeti, (State L, int a, int b), (L, a, b))
BRIDGE(void, lua_rawset, (State L, int a), (L, a))
BRIDGE(void, lua_rawseti, (State L, int a, int b), (L, a, b))
BRIDGE(int, lua_ref, (State L, int a), (L, a))
BRIDGE(void, lua_remove, (State L, int a), (L, a))
BRIDGE(void, lua_replace, (State L, int a), (L, a))
BRIDGE(void, lua_setfield, (State L, int a, Text b), (L, a, b))
BRIDGE(int, lua_setmetatable, (State L, int a), (L, a))
BRIDGE(void, lua_settop, (State L, int a), (L, a))
BRIDGE(int, lua_toboolean, (State L, int a), (L, a))
BRIDGE(int, lua_tointegerx, (State L, int a, int *b), (L, a, b))
BRIDGE(Text, lua_tolstring, (State L, int a, size_t *b), (L, a, b))
BRIDGE(double, lua_tonumberx, (State L, int a, int *b), (L, a, b))
BRIDGE(void *, lua_touserdata, (State L, int a), (L, a))
BRIDGE(const LUA_VECTOR_TYPE *, lua_tovector, (State L, int a), (L, a))
BRIDGE(int, lua_type, (State L, int a), (L, a))
BRIDGE(Text, lua_typename, (State L, int a), (L, a))
BRIDGE(int, lua_unref, (State L, int a), (L, a))
BRIDGE(char *, luau_compile, (Text a, size_t b, lua_CompileOptions *c, size_t *d), (a, b, c, d))
BRIDGE(int, luau_load, (State L, Text a, Text b, size_t c, int d), (L, a, b, c, d))
// clang-format on

extern "C" Text lua_pushfstringL(State L, Text format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = ::lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    return text;
}
} // namespace stance_luau_bridge
// NOLINTEND(bugprone-macro-parentheses)
