#include "lang/lua/debugging.h"

#include "base/text.h"

#include <stance/debugger.h>
#include <stance/trace.h>

static stance_result open_trace(const stn_lua_self *self, const stance_trace_desc *desc) {
    stance_trace *trace = self->stage ? stance_trace_stage(self->stage, desc)
                                      : stance_trace_machine(self->machine, desc);
    if (!trace)
        return stn_failure(STANCE_IO_ERROR);
    self->owner->trace = trace;
    return stn_ok();
}

static int start_trace(lua_State *lua) {
    static const stn_field fields[] = {{STN_FIELD(stance_trace_desc, ring_ticks, STN_FIELD_COUNT)},
                                       {STN_FIELD(stance_trace_desc, chosen_only, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_trace_desc, poses, STN_FIELD_COUNT)},
                                       {0}};
    stn_lua_self self = stn_lua_check_owner(lua, "is traced with its stage");
    stance_trace_desc desc = {.path = stn_lua_text(lua, 2, "the trace's path")};
    stn_read_options(lua, 3, "a trace", fields, &desc);
    STN_LUA_RETURN(lua, self, NULL, open_trace(&self, &desc));
}

static stance_trace *check_trace(lua_State *lua, const stn_lua_self *self) {
    if (!self->owner->trace)
        stn_lua_raise(lua, "there is no trace; start one with trace(path)");
    return self->owner->trace;
}

static int flush_trace(lua_State *lua) {
    stn_lua_self self = stn_lua_check_owner(lua, "is traced with its stage");
    stance_trace *trace = check_trace(lua, &self);
    STN_LUA_RETURN(lua, self, NULL, stance_trace_flush(trace));
}

stance_result stn_lua_close_trace(stn_lua_owner *owner) {
    stance_result result = stance_trace_close(owner->trace);
    if (result.status != STANCE_REENTRANT)
        owner->trace = NULL;
    return result;
}

static int stop_trace(lua_State *lua) {
    stn_lua_self self = stn_lua_check_owner(lua, "is traced with its stage");
    STN_LUA_RETURN(lua, self, NULL, stn_lua_close_trace(self.owner));
}

int stn_lua_set_traced(lua_State *lua) {
    stn_lua_self self = stn_lua_check_target(lua, 1);
    bool traced = stn_lua_flag(lua, 2, "whether it is traced");
    stance_trace *trace = check_trace(lua, &self);
    STN_LUA_RETURN(lua, self, NULL, stance_trace_choose(trace, self.target, traced));
}

/* All the lone machines of a Lua state share one Lens, which is closed with that state. */
static const char *join_machine_lens(const stn_lua_self *self, uint16_t port) {
    stn_lua *binding = self->binding;
    if (!binding->debugger && binding->desc.open_machine_lens)
        binding->lens_address = binding->desc.open_machine_lens(port, &binding->debugger);
    if (binding->debugger && !self->owner->debugged)
        self->owner->debugged =
            stance_debugger_add_machine(binding->debugger, self->machine, NULL).ok;
    return self->owner->debugged ? binding->lens_address : NULL;
}

static const char *open_lens(const stn_lua_self *self, uint16_t port) {
    const stance_lua_desc *host = &self->binding->desc;
    stn_set_error("this game does not offer the Lens; see %s in <stance/lua.h>",
                  self->stage ? "open_lens" : "open_machine_lens");
    if (!self->stage)
        return join_machine_lens(self, port);
    return host->open_lens ? host->open_lens(self->stage, port) : NULL;
}

static int serve_lens(lua_State *lua) {
    stn_lua_self self = stn_lua_check_owner(lua, "is in its stage's Lens");
    double port = lua_isnoneornil(lua, 2) ? 0 : stn_lua_whole(lua, 2, "the port", 0, UINT16_MAX);
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    const char *address = open_lens(&self, (uint16_t)port);
    stn_lua_end(&call);
    if (address)
        return stn_lua_return_text(lua, address);
    /* The last error may not outlast a collection. */
    stn_text_copy(call.message, sizeof call.message, stance_last_error());
    lua_pushnil(lua);
    return 1 + stn_lua_return_text(lua, call.message);
}

const stn_lua_function stn_lua_debugging_methods[] = {{"trace", start_trace},
                                                      {"flush_trace", flush_trace},
                                                      {"stop_trace", stop_trace},
                                                      {"lens", serve_lens},
                                                      {0}};
