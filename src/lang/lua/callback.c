#include "lang/lua/callback.h"

#include "base/text.h"
#include "lang/lua/finalizers.h"

#include <stdio.h>
#include <string.h>

enum { TRACEBACK_FRAMES = 20, TRACEBACK_SEARCH = 200 };

static const char traceback_title[] = "\nstack traceback:";

void stn_lua_begin(stn_lua_call *call, lua_State *lua, stn_lua *binding) {
    stn_lua_let_go(lua, binding);
    call->lua = lua;
    call->raised = 0;
    call->binding = binding;
    call->outer = binding->call;
    call->faults = 0;
    binding->call = call;
}

void stn_lua_end(stn_lua_call *call) {
    call->binding->call = call->outer;
    stn_lua_take_hold(call->binding);
    if (call->faults == 0)
        return;
    if (call->raised) {
        lua_pushvalue(call->lua, call->raised);
        stn_lua_throw(call->lua);
    }
    stn_set_error("%s", call->message);
    if (call->faults > 1)
        stn_append_error("\n(and %d more in the same call)", call->faults - 1);
    if (call->status == STANCE_SCRIPT_ERROR)
        stn_lua_throw_last(call->lua);
    stn_lua_raise_last(call->lua);
}

static bool is_part_of_play(stance_status status) {
    switch (status) {
    case STANCE_CONFLICT:
    case STANCE_EXIT_LOCKED:
    case STANCE_EXIT_GUARD:
    case STANCE_ENTER_GUARD:
    case STANCE_SHUTTING_DOWN:
    case STANCE_ACTION_BUSY:
    case STANCE_UNHANDLED:
    case STANCE_EMPTY:
    case STANCE_FULL:
        return true;
    default:
        return false;
    }
}

int stn_lua_answer(stn_lua_call *call, stance_result result) {
    lua_State *lua = call->lua;
    stn_lua_end(call);
    if (result.status == STANCE_NOT_FINITE)
        result = stn_ok();
    if (!result.ok && !is_part_of_play(result.status))
        stn_lua_raise_last(lua);
    /* The call's buffer is free by now, and the detail may not outlast a collection. */
    stn_text_copy(call->message, sizeof call->message, result.detail);
    lua_pushboolean(lua, result.ok);
    lua_pushstring(lua, stance_status_name(result.status));
    if (result.ok)
        return 2;
    lua_pushstring(lua, call->message);
    return 3;
}

void stn_lua_on_fault(stance_status status, const char *message, void *data) {
    stn_lua *binding = data;
    stn_lua_call *call = binding->call;
    if (binding->authoring)
        return;
    /* A number that was replaced by zero is worth a word, but no reason to stop the script. */
    if (!call || binding->muted || status == STANCE_NOT_FINITE) {
        stn_set_error("%s", message);
        stn_report_fault(&(stn_faults){binding->desc.on_fault, binding->desc.fault_data}, status);
    } else if (call->faults++ == 0) {
        call->status = status;
        stn_text_copy(call->message, sizeof call->message, message);
    }
}

/* The runtimes cut a long path down to its end, so the whole one is put back. */
static void restore_path(lua_State *lua) {
    stn_lua_frame frame;
    for (int level = 0; level < TRACEBACK_SEARCH && stn_lua_frame_at(lua, level, &frame); level++) {
        size_t size = strlen(frame.short_file);
        const char *message = stance_last_error();
        if (frame.line && strncmp(message, frame.short_file, size) == 0 && message[size] == ':') {
            stn_set_error("%s%s", frame.file, message + size);
            return;
        }
    }
}

static bool starts_with_place(const char *message) {
    for (; *message && *message != '\n'; message++)
        if (*message == ':' && message[1] >= '1' && message[1] <= '9')
            return message[1 + strspn(message + 1, "0123456789")] == ':';
    return false;
}

static void append_traceback(lua_State *lua) {
    stn_lua_frame frame;
    int shown = 0;
    for (int level = 0; stn_lua_frame_at(lua, level, &frame); level++) {
        if (!stn_lua_frame_is_script(&frame))
            continue;
        stn_append_error("%s\n\t", shown ? "" : traceback_title);
        if (shown++ == TRACEBACK_FRAMES) {
            stn_append_error("...");
            return;
        }
        stn_append_error("%s:%d", frame.file, frame.line);
        if (frame.name)
            stn_append_error(": in function '%s'", frame.name);
    }
}

int stn_lua_tracer(lua_State *lua) {
    bool is_text = lua_isstring(lua, 1);
    if (is_text || (luaL_callmeta(lua, 1, "__tostring") && lua_isstring(lua, -1)))
        stn_set_error("%s", lua_tostring(lua, is_text ? 1 : -1));
    else
        stn_set_error("the script raised an error that is a %s", stn_lua_type_name(lua, 1));
    restore_path(lua);
    stn_lua_frame frame;
    if (!starts_with_place(stance_last_error()) && stn_lua_find_caller(lua, &frame))
        stn_set_error("%s:%d: %s", frame.file, frame.line, stance_last_error());
    if (!strstr(stance_last_error(), traceback_title))
        append_traceback(lua);
    char message[STN_ERROR_SIZE];
    stn_text_copy(message, sizeof message, stance_last_error());
    lua_pushstring(lua, message);
    return 1;
}

int stn_lua_keeping_tracer(lua_State *lua) {
    return lua_type(lua, 1) == LUA_TSTRING ? stn_lua_tracer(lua) : 1;
}

void stn_lua_make_thread(lua_State *lua, stn_lua *binding, int depth) {
    if (binding->threads[depth])
        return;
    lua_State *thread = lua_newthread(lua);
    stn_lua_keep(lua);
    binding->threads[depth] = thread;
}

int stn_lua_runner(lua_State *lua) {
    stn_lua *binding = lua_touserdata(lua, lua_upvalueindex(1));
    stn_lua_job *job = binding->job;
    if (!job)
        return 0;
    binding->job = NULL;
    stn_lua_make_thread(lua, binding, binding->depth);
    int count = job->push(lua, job);
    if (count == 0)
        return 0;
    lua_call(lua, count - 1, 1);
    if (job->wants_number && !lua_isnil(lua, -1))
        job->number = stn_lua_to_variable(lua, -1, "a function's result");
    job->holds = lua_toboolean(lua, -1);
    return 0;
}

static void take_error(lua_State *lua, const stn_lua *binding, bool explains) {
    if (explains && binding->values[STN_LUA_EXPLAIN]) {
        stn_lua_push_value(lua, binding, STN_LUA_EXPLAIN);
        lua_pushvalue(lua, -2);
        if (lua_pcall(lua, 1, 1, 0) != 0)
            lua_pop(lua, 1);
    }
    bool is_text = lua_type(lua, -1) == LUA_TSTRING;
    stn_set_error("%s", is_text ? lua_tostring(lua, -1) : "the script failed");
}

/* False, with the last error set, when the callback failed. */
static bool run_protected(stn_lua_job *job) {
    stn_lua *binding = job->binding;
    stn_lua_call *call = binding->call;
    lua_State *lua = call ? call->lua : binding->threads[binding->depth];
    if (binding->depth == STANCE_MAX_LUA_CALLBACKS || !lua || !lua_checkstack(lua, 4)) {
        stn_set_error("callbacks are nested more than %d deep", binding->depth);
        return false;
    }
    stance_machine *speaker = binding->speaker;
    /* A finalizer may run callbacks of its own between an outer job's posting and its start. */
    stn_lua_job *waiting_job = binding->job;
    struct stn_lua_method *method = binding->method;
    int top = lua_gettop(lua);
    bool keeps_value = call && call->faults == 0;
    binding->call = NULL;
    binding->method = NULL;
    binding->job = job;
    binding->depth++;
    stn_lua_push_value(lua, binding, keeps_value ? STN_LUA_KEEPING_TRACER : STN_LUA_TRACER);
    stn_lua_push_value(lua, binding, STN_LUA_RUNNER);
    bool ok = lua_pcall(lua, 0, 0, top + 1) == 0;
    if (!ok)
        take_error(lua, binding, !call);
    if (!ok && keeps_value && lua_type(lua, -1) != LUA_TSTRING) {
        call->raised = ++top;
        lua_replace(lua, top);
    }
    lua_settop(lua, top);
    binding->depth--;
    binding->job = waiting_job;
    binding->method = method;
    binding->call = call;
    binding->speaker = speaker;
    return ok;
}

void stn_lua_run(stn_lua_job *job) {
    stn_lua *binding = job->binding;
    if (binding->closed || binding->muted || run_protected(job))
        return;
    if (job->machine && !binding->call)
        stance_machine_report_fault(job->machine, STANCE_SCRIPT_ERROR, stance_last_error());
    else
        stn_lua_on_fault(STANCE_SCRIPT_ERROR, stance_last_error(), binding);
}

stance_result stn_lua_try(lua_State *lua, lua_CFunction function, void *data) {
    if (!lua)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the Lua state is null");
    if (!lua_checkstack(lua, 4))
        return stn_out_of_memory();
    if (stn_lua_protect(lua, function, data))
        return stn_ok();
    const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "Lua failed";
    stance_result result = stn_refuse(
        strstr(message, "memory") ? STANCE_OUT_OF_MEMORY : STANCE_SCRIPT_ERROR, "%s", message);
    lua_pop(lua, 1);
    return result;
}
