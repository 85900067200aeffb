#include "lang/lua/finalizers.h"

typedef struct stn_lua_method {
    stn_lua_owner *owner; /* NULL for a chart's method */
    bool interrupts;      /* another method holds the owner */
    bool put_off;
    stn_lua_spared *spared;
} stn_lua_method;

void stn_lua_let_go(lua_State *lua, stn_lua *binding) {
    stn_lua_method *method = binding->method;
    if (!method || !method->owner)
        return;
    if (method->interrupts) {
        method->put_off = true;
        lua_pushnil(lua);
        stn_lua_throw(lua);
    }
    method->owner->held = false;
}

void stn_lua_take_hold(stn_lua *binding) {
    if (binding->method && binding->method->owner)
        binding->method->owner->held = true;
}

bool stn_lua_spare(stn_lua *binding, stn_lua_spared *record, void (*release)(void *record)) {
    stn_lua_method *method = binding->method;
    if (!method || (method->owner && !method->owner->held))
        return false;
    *record = (stn_lua_spared){method->spared, release};
    method->spared = record;
    return true;
}

#ifdef STN_LUAU
void stn_lua_guard_method(lua_State *lua, stn_lua *binding) {
    (void)lua, (void)binding;
}
#else
enum { UPVALUE_BODY = 1, UPVALUE_BINDING, UPVALUE_SELF };

/* Pushes the object that the first argument belongs to, and gives its owner or NULL. */
static stn_lua_owner *push_subject(lua_State *lua) {
    lua_pushvalue(lua, 1);
    if (!lua_istable(lua, -1))
        return NULL;
    lua_rawgeti(lua, -1, STN_VARS_MACHINE);
    lua_remove(lua, lua_istable(lua, -1) ? -2 : -1);
    return stn_lua_to_record(lua, -1, stn_lua_collect_owner);
}

static void push_waiting(lua_State *lua, int subject) {
    stn_lua_push_owner_of(lua, subject);
    stn_lua_push_slot_table(lua, -1, STN_SLOT_WAITING);
    lua_remove(lua, -2);
}

/* A waiting call is a list of its length, its method and its arguments. */
static int put_off(lua_State *lua, stn_lua_owner *owner, int arguments) {
    lua_settop(lua, arguments + 1);
    push_waiting(lua, arguments + 1);
    lua_createtable(lua, arguments + 2, 0);
    lua_pushinteger(lua, arguments + 2);
    lua_rawseti(lua, -2, 1);
    for (int index = 0; index <= arguments; index++) {
        lua_pushvalue(lua, index ? index : lua_upvalueindex(UPVALUE_SELF));
        lua_rawseti(lua, -2, index + 2);
    }
    lua_rawseti(lua, -2, (int)stn_lua_length(lua, -2) + 1);
    owner->has_waiting = true;
    lua_pushboolean(lua, true);
    lua_pushliteral(lua, "deferred");
    return 2;
}

static void make_waiting_call(lua_State *lua, stn_lua *binding) {
    int call = lua_gettop(lua);
    lua_rawgeti(lua, call, 1);
    int length = (int)lua_tointeger(lua, -1);
    luaL_checkstack(lua, length, NULL);
    for (int item = 2; item <= length; item++)
        lua_rawgeti(lua, call, item);
    if (lua_pcall(lua, length - 2, 0, 0) != 0) {
        bool is_text = lua_type(lua, -1) == LUA_TSTRING;
        stn_fault((&(stn_faults){binding->desc.on_fault, binding->desc.fault_data}),
                  STANCE_SCRIPT_ERROR, "a finalizer's call failed: %s",
                  is_text ? lua_tostring(lua, -1) : "its error is not text");
    }
    lua_settop(lua, call - 1);
}

static void make_waiting_calls(lua_State *lua, stn_lua *binding, int subject) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    stn_lua_push_owner_of(lua, subject);
    lua_rawgeti(lua, -1, STN_SLOT_WAITING);
    lua_pushnil(lua);
    lua_rawseti(lua, -3, STN_SLOT_WAITING);
    for (int number = 1; number <= (int)stn_lua_length(lua, -1); number++) {
        lua_rawgeti(lua, -1, number);
        make_waiting_call(lua, binding);
    }
    lua_pop(lua, 2);
}

/* Calls the body on copies of the arguments, and leaves its results or its error. */
static bool call_body(lua_State *lua, stn_lua *binding, stn_lua_method *method, int arguments) {
    stn_lua_method *outer = binding->method;
    lua_pushvalue(lua, lua_upvalueindex(UPVALUE_BODY));
    for (int index = 1; index <= arguments; index++)
        lua_pushvalue(lua, index);
    binding->method = method;
    bool ok = lua_pcall(lua, arguments, LUA_MULTRET, 0) == 0;
    binding->method = outer;
    while (method->spared) {
        stn_lua_spared *record = method->spared;
        method->spared = record->next;
        record->release(record);
    }
    return ok;
}

static int run_guarded(lua_State *lua) {
    const stn_lua_box *box = lua_touserdata(lua, lua_upvalueindex(UPVALUE_BINDING));
    stn_lua *binding = box->pointer;
    if (lua_gettop(lua) == 0)
        lua_pushnil(lua);
    int arguments = lua_gettop(lua), subject = arguments + 1;
    luaL_checkstack(lua, arguments + LUA_MINSTACK, NULL);
    if (!binding)
        stn_lua_raise(lua, "the Lua state is closing");
    stn_lua_owner *owner = push_subject(lua);
    stn_lua_method method = {owner, .interrupts = owner && owner->held};
    if (owner) {
        owner->methods++;
        owner->held = true;
    }
    bool ok = call_body(lua, binding, &method, arguments), has_waiting = false;
    if (owner) {
        owner->methods--;
        owner->held = method.interrupts;
        has_waiting = owner->has_waiting && !method.interrupts;
        owner->has_waiting &= !has_waiting;
    }
    if (owner && owner->orphaned)
        stn_lua_collect_owner(owner);
    else if (owner && method.put_off)
        return put_off(lua, owner, arguments);
    else if (has_waiting)
        make_waiting_calls(lua, binding, subject);
    if (!ok)
        stn_lua_throw(lua);
    return lua_gettop(lua) - subject;
}

void stn_lua_guard_method(lua_State *lua, stn_lua *binding) {
    stn_lua_push_value(lua, binding, STN_LUA_BINDING_BOX);
    lua_pushnil(lua);
    lua_pushcclosure(lua, run_guarded, UPVALUE_SELF);
    lua_pushvalue(lua, -1);
    lua_setupvalue(lua, -2, UPVALUE_SELF);
}
#endif

void stn_lua_guard_methods(lua_State *lua, stn_lua *binding) {
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        if (lua_isfunction(lua, -1))
            stn_lua_guard_method(lua, binding);
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
}
