/* A script in a Lua state of its own. The text is handled by the Lua files of loader/. */
#include "base/file.h"
#include "base/source.h"
#include "base/text.h"
#include "lang/lua/chunks.h"
#include "lang/lua/define/rig_files.h"
#include "lang/lua/module.h"

#include <stdio.h>

struct stance_lua_script {
    lua_State *lua;
    stance_allocator allocator;
    stn_faults faults;
    stn_lua_chart **charts;
    uint32_t chart_count, chart_capacity;
};

typedef struct {
    stance_lua_script *script;
    const stance_lua_desc *desc;
    const char *text;
    size_t size;
    bool is_named;
} script_errand;

static void *allocate_for_lua(void *data, void *block, size_t old_size, size_t size) {
    const stance_allocator *allocator = data;
    if (block && size && size <= old_size)
        return block;
    void *fresh = size ? allocator->allocate(size, allocator->data) : NULL;
    if (fresh && block)
        memcpy(fresh, block, old_size);
    if (block && (fresh || size == 0))
        allocator->release(block, allocator->data);
    return fresh;
}

/* Takes text, its file's name and, if they are not the usual ones, its globals. */
static int host_compile(lua_State *lua) {
    size_t size;
    lua_settop(lua, 3);
    const char *text = luaL_checklstring(lua, 1, &size);
    const char *chunk_name = lua_pushfstring(lua, "@%s", luaL_checkstring(lua, 2));
    if (stn_lua_compile(lua, text, size, chunk_name)) {
        if (lua_istable(lua, 3))
            stn_lua_set_globals(lua, 3);
        return 1;
    }
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return 2;
}

static int push_bytes(lua_State *lua) {
    const stn_source *source = lua_touserdata(lua, 1);
    lua_pushlstring(lua, source->text, source->size);
    return 1;
}

/* Pushes a call that will make a string of `source`, once that is filled in. It comes first because
 * it may raise an error, which would then leak the text. */
static void prepare_text(lua_State *lua, stn_source *source) {
    stn_lua_push_closure(lua, push_bytes, "read", 0);
    lua_pushlightuserdata(lua, source);
}

static int return_prepared_text(lua_State *lua, stn_source *source,
                                const stance_allocator *allocator) {
    int status = lua_pcall(lua, 1, 1, 0);
    stn_source_release(source, allocator);
    if (status != 0)
        stn_lua_throw(lua);
    return 1;
}

/* Takes a file's bytes and its name, and gives UTF-8 with plain line ends. */
static int host_decode(lua_State *lua) {
    const stance_allocator *allocator = &stn_lua_of(lua)->desc.allocator;
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    const char *file = luaL_checkstring(lua, 2);
    stn_source source;
    prepare_text(lua, &source);
    if (!stn_source_decode_leniently(allocator, file, bytes, size, &source).ok)
        stn_lua_throw_last(lua);
    return return_prepared_text(lua, &source, allocator);
}

/* Nil for a file that cannot be read. */
static int host_read(lua_State *lua) {
    const stance_lua_desc *desc = &stn_lua_of(lua)->desc;
    const char *path = stn_lua_text(lua, 1, "a module's name");
    stn_source file = {0};
    if (desc->read) {
        const char *text = desc->read(path, &file.size, desc->data);
        if (text && file.size > STANCE_MAX_SCRIPT_SIZE)
            stn_lua_raise(lua, "%s has more than %d bytes", path, STANCE_MAX_SCRIPT_SIZE);
        if (text)
            lua_pushlstring(lua, text, file.size);
        return text != NULL;
    }
    prepare_text(lua, &file);
    stance_result result =
        stn_file_read(&desc->allocator, path, STANCE_MAX_SCRIPT_SIZE, &file.text, &file.size);
    if (result.status == STANCE_IO_ERROR)
        return stn_lua_return_text(lua, NULL);
    stn_lua_require(lua, result);
    return return_prepared_text(lua, &file, &desc->allocator);
}

/* Logs and traces hold UTF-8, so any other byte becomes a question mark. */
static int host_print(lua_State *lua) {
    stn_lua *binding = stn_lua_of(lua);
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    char *text = memcpy(stn_push_scratch(lua, size, 1), bytes, size);
    for (size_t at = 0, step; at < size; at += step ? step : 1) {
        uint32_t character;
        step = text[at] ? stn_utf8_decode(text + at, size - at, &character) : 0;
        if (step == 0)
            text[at] = '?';
    }
    if (binding->speaker)
        stance_machine_print(binding->speaker, text);
    else if (binding->desc.print)
        binding->desc.print(text, binding->desc.data);
    else
        puts(text);
    return 0;
}

static void set_by_file(lua_State *lua, stn_lua_value table, int value) {
    stn_lua_push_value(lua, stn_lua_of(lua), table);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, value);
    lua_rawset(lua, -3);
}

static int host_note_file(lua_State *lua) {
    lua_settop(lua, 3);
    set_by_file(lua, STN_LUA_SOURCES, 2);
    set_by_file(lua, STN_LUA_OUTLINES, 3);
    return 0;
}

static int call_with_handler(lua_State *lua, stn_lua_value handler) {
    stn_lua_push_value(lua, stn_lua_of(lua), handler);
    lua_insert(lua, 1);
    bool ok = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1) == 0;
    lua_pushboolean(lua, ok);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

/* As pcall, but any error becomes text with a traceback. */
static int host_call(lua_State *lua) {
    return call_with_handler(lua, STN_LUA_TRACER);
}

static int host_call_keeping(lua_State *lua) {
    return call_with_handler(lua, STN_LUA_KEEPING_TRACER);
}

/* The file of the script's innermost running function. */
static int host_caller(lua_State *lua) {
    stn_lua_frame frame;
    return stn_lua_return_text(lua, stn_lua_find_caller(lua, &frame) ? frame.file : NULL);
}

static int host_own(lua_State *lua) {
    stn_lua_run_chunk(lua, luaL_checkstring(lua, 1), lua_gettop(lua) - 1);
    return 1;
}

/* Pushes what loader.lua returns. */
static stn_lua *push_loader(lua_State *lua, const stance_lua_desc *desc) {
    static const stn_lua_function functions[] = {{"decode", host_decode},
                                                 {"compile", host_compile},
                                                 {"read", host_read},
                                                 {"print", host_print},
                                                 {"note_file", host_note_file},
                                                 {"call", host_call},
                                                 {"call_keeping", host_call_keeping},
                                                 {"caller", host_caller},
                                                 {"own", host_own},
                                                 {0}};
    lua_newtable(lua);
    stn_lua_add_functions(lua, functions);
    stn_lua *binding = stn_lua_push_module(lua, desc);
    lua_setfield(lua, -2, "module");
    stn_lua_run_chunk(lua, "loader", 1);
    return binding;
}

static void take_chart(lua_State *lua, stance_lua_script *script, int index) {
    stn_lua_chart *record = stn_lua_to_chart(lua, index);
    if (!record)
        stn_lua_raise(lua,
                      "the script must return charts from state.define, or a list of them, "
                      "and it returned a %s that is not one",
                      stn_lua_type_name(lua, index));
    if (!stn_reserve(&script->allocator, &script->charts, &script->chart_capacity,
                     (size_t)script->chart_count + 1, sizeof(stn_lua_chart *)))
        stn_lua_raise_last(lua);
    lua_pushvalue(lua, index);
    stn_lua_file(lua, record->binding, STN_LUA_HELD, record->chart);
    script->charts[script->chart_count++] = record;
}

/* The arguments are the script, and then what its text returned. */
static int take_charts(lua_State *lua) {
    stance_lua_script *script = lua_touserdata(lua, 1);
    for (int index = 2, last = lua_gettop(lua); index <= last; index++) {
        bool is_list = false;
        if (lua_istable(lua, index)) {
            lua_rawgeti(lua, index, 1);
            is_list = lua_istable(lua, -1);
        }
        for (size_t i = 1; is_list && i <= stn_lua_length(lua, index); i++, lua_pop(lua, 1)) {
            lua_rawgeti(lua, index, (int)i);
            take_chart(lua, script, -1);
        }
        if (!is_list && !lua_isnil(lua, index))
            take_chart(lua, script, index);
        lua_settop(lua, last);
    }
    return 0;
}

static int run_script(lua_State *lua) {
    const script_errand *errand = lua_touserdata(lua, 1);
    const stance_lua_desc *desc = errand->desc;
    luaL_openlibs(lua);
    stn_lua *binding = push_loader(lua, desc);
    lua_getfield(lua, 2, "explain");
    binding->values[STN_LUA_EXPLAIN] = stn_lua_keep(lua);

    lua_getfield(lua, 2, "run");
    lua_pushstring(lua, desc->file);
    lua_pushboolean(lua, errand->is_named);
    lua_pushlstring(lua, errand->text, errand->size);
    stn_lua_push_number(lua, desc->seed);
    stn_lua_push_closure(lua, take_charts, "return", 0);
    lua_pushlightuserdata(lua, errand->script);
    if (desc->stage)
        stn_lua_push_stage(lua, binding, desc->stage);
    int top = lua_gettop(lua);
    if (desc->prepare)
        desc->prepare(lua, desc->data);
    lua_settop(lua, top);
    binding->shares_rigs = true;
    lua_call(lua, top - 3, 0);
    binding->shares_rigs = false;
    stn_lua_forget_rigs(binding);
    return 0;
}

static void close_script(stance_lua_script *script) {
    stance_allocator allocator = script->allocator;
    if (script->lua)
        lua_close(script->lua);
    stn_release(&allocator, script->charts);
    stn_release(&allocator, script);
}

stance_lua_script *stance_lua_script_load(const void *text, size_t size,
                                          const stance_lua_desc *desc) {
    stance_lua_desc full = desc ? *desc : (stance_lua_desc){0};
    stn_faults faults = {full.on_fault, full.fault_data};
    bool is_named = full.file != NULL;
    full.file = is_named ? full.file : "script.luau";
    if (!text && size) {
        stn_fault(&faults, STANCE_BAD_ARGUMENT, "the script's text is null");
        return NULL;
    }
    if (size > STANCE_MAX_SCRIPT_SIZE) {
        stn_set_error("%s:1:1: the script has %zu bytes, and the most is %d", full.file, size,
                      STANCE_MAX_SCRIPT_SIZE);
        return NULL;
    }
    stance_lua_script *script = stn_allocate(&full.allocator, 1, sizeof *script);
    if (!script)
        return NULL;
    script->allocator = full.allocator;
    script->faults = faults;
    /* LuaJIT keeps its own heap: some builds take no other, and it may crash when one fails. */
    bool shares_heap = full.allocator.allocate && strcmp(stance_lua_runtime(), "LuaJIT") != 0;
    script->lua =
        shares_heap ? lua_newstate(allocate_for_lua, &script->allocator) : luaL_newstate();
    script_errand errand = {script, &full, text ? text : "", size, is_named};
    if ((script->lua ? stn_lua_try(script->lua, run_script, &errand) : stn_out_of_memory()).ok)
        return script;
    char error[STN_ERROR_SIZE];
    stn_text_copy(error, sizeof error, stance_last_error());
    close_script(script);
    stn_set_error("%s", error);
    return NULL;
}

stance_lua_script *stance_lua_script_load_file(const char *path, const stance_lua_desc *desc) {
    stance_lua_desc full = desc ? *desc : (stance_lua_desc){0};
    char *text;
    size_t size;
    if (!path) {
        stn_fault((&(stn_faults){full.on_fault, full.fault_data}), STANCE_BAD_ARGUMENT,
                  "the script's path is null");
        return NULL;
    }
    if (!stn_file_read(&full.allocator, path, STANCE_MAX_SCRIPT_SIZE, &text, &size).ok)
        return NULL;
    full.file = full.file ? full.file : path;
    stance_lua_script *script = stance_lua_script_load(text, size, &full);
    stn_release(&full.allocator, text);
    return script;
}

void stance_lua_script_destroy(stance_lua_script *script) {
    if (!script)
        return;
    for (uint32_t i = 0; i < script->chart_count; i++) {
        const stn_lua_chart *record = script->charts[i];
        /* The references are its object's, and one for each machine or stage that holds it. */
        if (record->binding->depth ||
            stance_chart_user_count(record->chart) >= record->references) {
            stn_fault(&script->faults, STANCE_BAD_ARGUMENT,
                      "the script cannot be destroyed while its chart \"%s\" is in use; destroy "
                      "its machines and stages first",
                      stance_chart_name(record->chart));
            return;
        }
    }
    close_script(script);
}

size_t stance_lua_script_chart_count(const stance_lua_script *script) {
    return script ? script->chart_count : 0;
}

stance_chart *stance_lua_script_chart(const stance_lua_script *script, size_t index) {
    return script && index < script->chart_count ? script->charts[index]->chart : NULL;
}

static int add_defined_charts(lua_State *lua) {
    stance_stage *stage = lua_touserdata(lua, 1);
    stn_lua *binding = stn_lua_of(lua);
    stn_lua_owner *owner = stn_lua_push_stage(lua, binding, stage);
    stn_lua_push_value(lua, binding, STN_LUA_DEFINED);
    for (int number = 1; number <= binding->defined; number++, lua_settop(lua, 3)) {
        lua_rawgeti(lua, 3, number);
        const stn_lua_chart *record = stn_lua_to_chart(lua, 4);
        if (!record)
            continue;
        stn_lua_owner_keep(lua, owner, 2, 4);
        stn_lua_require(lua, stance_stage_add_chart(stage, record->chart));
    }
    return 0;
}

stance_result stance_lua_script_add_charts(stance_lua_script *script, stance_stage *stage) {
    if (!script || !stage)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the script or the stage is null");
    return stn_lua_try(script->lua, add_defined_charts, stage);
}

lua_State *stance_lua_script_state(const stance_lua_script *script) {
    return script ? script->lua : NULL;
}
