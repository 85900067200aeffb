#include "lang/lua/saves.h"

#include "base/file.h"

static stance_attachment attachment_argument(lua_State *lua, int index) {
    stance_attachment attachment = {0};
    if (!lua_isnoneornil(lua, index))
        attachment.bytes = stn_lua_bytes(lua, index, "the attachment", &attachment.size);
    return attachment;
}

int stn_lua_find_attachment(lua_State *lua) {
    size_t size;
    const char *bytes = stn_lua_bytes(lua, 1, "the save or recording", &size);
    stance_attachment attachment;
    stn_lua_require(lua, stance_attachment_find(bytes, size, &attachment));
    lua_pushlstring(lua, attachment.size > 0 ? attachment.bytes : "", attachment.size);
    return 1;
}

typedef struct {
    stn_writer writer;
    stance_allocator allocator;
} save_buffer;

static void release_save(void *pointer) {
    save_buffer *buffer = pointer;
    stance_allocator allocator = buffer->allocator;
    stn_writer_release(&buffer->writer);
    stn_release(&allocator, buffer);
}

int stn_lua_save(lua_State *lua) {
    stn_lua_self self = stn_lua_check_owner(lua, "is saved with its stage");
    stance_attachment attachment = attachment_argument(lua, 2);
    if (attachment.bytes && !self.stage)
        stn_lua_raise(lua, "only a stage's save takes an attachment");
    stn_lua_box *box = stn_lua_push_box(lua, release_save);
    save_buffer *buffer = stn_allocate(&self.binding->desc.allocator, 1, sizeof *buffer);
    if (!buffer)
        stn_lua_raise_last(lua);
    buffer->allocator = self.binding->desc.allocator;
    buffer->writer.allocator = &buffer->allocator;
    box->pointer = buffer;
    stance_sink sink = stn_writer_sink(&buffer->writer);
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_result result = self.stage ? stance_stage_save(self.stage, sink, &attachment)
                                      : stance_machine_save(self.machine, sink);
    stn_lua_answer(&call, buffer->writer.failed ? stn_out_of_memory() : result);
    lua_pushlstring(lua, (const char *)buffer->writer.bytes, buffer->writer.size);
    box->pointer = NULL;
    release_save(buffer);
    return 1;
}

int stn_lua_load(lua_State *lua) {
    stn_lua_self self = stn_lua_check_owner(lua, "is loaded with its stage");
    size_t size;
    const char *bytes = stn_lua_bytes(lua, 2, "the save", &size);
    STN_LUA_RETURN(lua, self, NULL,
                   self.stage ? stance_stage_load(self.stage, bytes, size)
                              : stance_machine_load(self.machine, bytes, size));
}

/* ---- Recordings ---- */

void stn_lua_discard_recording(stn_lua_recording *recording) {
    if (recording->file)
        (void)fclose(recording->file); /* every write has been flushed */
    stn_writer_release(&recording->bytes);
    *recording = (stn_lua_recording){0};
}

/* Flushed at once, so that a crash leaves all that led to it. */
static bool write_recording(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static stance_result begin_recording(const stn_lua_self *self, const char *path,
                                     const stance_attachment *attachment) {
    stn_lua_recording *recording = &self->owner->recording;
    if (recording->running)
        return stn_refuse(STANCE_IN_USE, "the stage is already being recorded");
    stn_lua_discard_recording(recording);
    if (path)
        STN_TRY(stn_file_create(path, &recording->file));
    recording->bytes.allocator = &self->binding->desc.allocator;
    stance_sink sink =
        path ? (stance_sink){write_recording, recording->file} : stn_writer_sink(&recording->bytes);
    stance_result result = stance_stage_start_recording(self->stage, sink, attachment);
    recording->running = result.ok;
    return result;
}

static int start_recording(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    const char *path = stn_lua_optional_text(lua, 2, "the recording's path");
    stance_attachment attachment = attachment_argument(lua, 3);
    STN_LUA_RETURN(lua, self, NULL, begin_recording(&self, path, &attachment));
}

static int stop_recording(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    stn_lua_recording *recording = &self.owner->recording;
    if (!recording->running)
        stn_lua_raise(lua, "there is no recording; start one with start_recording()");
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_result result = stance_stage_stop_recording(self.stage);
    recording->running = result.status == STANCE_REENTRANT;
    stn_lua_answer(&call, result);
    if (recording->file)
        lua_pushnil(lua);
    else
        lua_pushlstring(lua, (const char *)recording->bytes.bytes, recording->bytes.size);
    stn_lua_discard_recording(recording);
    return 1;
}

/* A difference is an answer. A recording that cannot be played at all is raised. */
static int replay_recording(lua_State *lua) {
    stn_lua_self self = stn_lua_check_stage(lua, 1);
    size_t size;
    const char *bytes = stn_lua_bytes(lua, 2, "the recording", &size);
    stance_replay_outcome outcome = {0};
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stance_result result = stance_stage_replay(self.stage, bytes, size, &outcome);
    stn_lua_answer(&call, outcome.differs ? stn_ok() : result);
    lua_pushboolean(lua, !outcome.differs);
    lua_newtable(lua);
    stn_lua_put_number(lua, "ticks", (double)outcome.ticks);
    stn_lua_put_flag(lua, "cut_short", outcome.cut_short);
    stn_lua_put_flag(lua, "earlier_version", outcome.earlier_version);
    if (outcome.differs)
        stn_lua_put_number(lua, "tick", (double)outcome.tick);
    stn_lua_push_target(lua, self.owner, 1, outcome.target);
    lua_setfield(lua, -2, "target");
    return 2;
}

const stn_lua_function stn_lua_recording_methods[] = {{"start_recording", start_recording},
                                                      {"stop_recording", stop_recording},
                                                      {"replay", replay_recording},
                                                      {0}};
