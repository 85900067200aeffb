/* A definition's "model", "clips" and "bones". */
#include "lang/lua/define/rig_files.h"

#include <math.h>

/* A relative path starts at the folder of the script that gives it. A bare name is the game's. */
static const char *push_model_path(const stn_reading *reading, const char *path) {
    const char *file = reading->caller.file ? reading->caller.file : "";
    size_t folder = 0;
    bool absolute = path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
    for (size_t i = 0; file[i] && !absolute && strpbrk(path, "./\\"); i++)
        if (file[i] == '/' || file[i] == '\\')
            folder = i + 1;
    lua_pushlstring(reading->lua, file, folder);
    return lua_pushfstring(reading->lua, "%s%s", lua_tostring(reading->lua, -1), path);
}

/* The same, kept in the table at `keeper`, since a list may have more than the stack holds. */
static const char *keep_model_path(const stn_reading *reading, int keeper, const char *path) {
    const char *joined = push_model_path(reading, path);
    lua_rawseti(reading->lua, keeper, (int)stn_lua_length(reading->lua, keeper) + 1);
    return joined;
}

/* An item of "clips" is a file, a clip made from another, a sprite clip, or a stand-in. */
typedef struct {
    const char *name, *file, *clip;
    double length, from, to, frames_per_second;
    bool mirror, is_sprite;
} clip_item;

static clip_item read_clip_item(const stn_reading *reading, int item) {
    static const stn_field of_file[] = {{STN_FIELD(clip_item, file, STN_FIELD_TEXT)},
                                        {STN_FIELD(clip_item, name, STN_FIELD_TEXT)},
                                        {0}};
    static const stn_field derived[] = {{STN_FIELD(clip_item, name, STN_FIELD_TEXT)},
                                        {STN_FIELD(clip_item, clip, STN_FIELD_TEXT)},
                                        {STN_FIELD(clip_item, from, STN_FIELD_NUMBER)},
                                        {STN_FIELD(clip_item, to, STN_FIELD_NUMBER)},
                                        {STN_FIELD(clip_item, mirror, STN_FIELD_FLAG)},
                                        {0}};
    static const stn_field stand_in[] = {{STN_FIELD(clip_item, name, STN_FIELD_TEXT)},
                                         {STN_FIELD(clip_item, length, STN_FIELD_NUMBER)},
                                         {.name = "file"},
                                         {.name = "clip"},
                                         {.name = "frames"},
                                         {0}};
    static const stn_field sprite[] = {{STN_FIELD(clip_item, name, STN_FIELD_TEXT)},
                                       {.name = "frames"},
                                       {STN_FIELD(clip_item, frames_per_second, STN_FIELD_NUMBER)},
                                       {0}};
    clip_item clip = {.is_sprite = stn_push_field(reading, item, "frames")};
    if (clip.is_sprite)
        stn_read_fields(reading, item, "a sprite clip", sprite, &clip);
    else if (stn_push_field(reading, item, "file"))
        stn_read_fields(reading, item, "a file of clips", of_file, &clip);
    else if (stn_push_field(reading, item, "clip"))
        stn_read_fields(reading, item, "a clip made from another", derived, &clip);
    else
        stn_read_fields(reading, item, "a clip", stand_in, &clip);
    if (!clip.file &&
        !(clip.name && (clip.clip || clip.is_sprite || stn_push_field(reading, item, "length"))))
        stn_reading_reject(
            reading, item, NULL,
            "a clip needs a \"name\" and a \"length\", or a \"name\" and the "
            "\"clip\" that it is made from, or a \"file\", or a \"name\" and \"frames\"");
    return clip;
}

static void read_clip_files(const stn_reading *reading, int table, int keeper,
                            stance_clip_sources *sources) {
    int count, list = stn_push_list(reading, table, "clips", false, &count);
    stance_clip_file *files = stn_push_scratch(reading->lua, (size_t)count, sizeof *files);
    sources->files = files;
    for (int i = 1, top = lua_gettop(reading->lua); i <= count;
         i++, lua_settop(reading->lua, top)) {
        clip_item clip = read_clip_item(reading, stn_push_item(reading, list, i));
        if (clip.file)
            files[sources->file_count++] =
                (stance_clip_file){keep_model_path(reading, keeper, clip.file), clip.name};
    }
}

static void read_bones(const stn_reading *reading, int table, int keeper,
                       stance_clip_sources *sources) {
    static const stn_field fields[] = {
        {STN_FIELD(stance_bone_mapping, bone, STN_FIELD_TEXT)},
        {STN_FIELD(stance_bone_mapping, joint, STN_FIELD_TEXT)},
        {.name = "file", .kind = STN_FIELD_TEXT, .offset = offsetof(stance_bone_mapping, path)},
        {0}};
    int count, list = stn_push_list(reading, table, "bones", false, &count);
    stance_bone_mapping *bones = stn_push_scratch(reading->lua, (size_t)count, sizeof *bones);
    sources->bones = bones;
    sources->bone_count = (size_t)count;
    for (int i = 0, top = lua_gettop(reading->lua); i < count; i++, lua_settop(reading->lua, top)) {
        int item = stn_push_item(reading, list, i + 1);
        stn_read_fields(reading, item, "a bone", fields, &bones[i]);
        if (!bones[i].bone || !bones[i].joint)
            stn_reading_reject(reading, item, NULL, "a bone needs a \"bone\" and a \"joint\"");
        if (bones[i].path)
            bones[i].path = keep_model_path(reading, keeper, bones[i].path);
    }
}

void stn_lua_forget_rigs(stn_lua *binding) {
    stance_rig_cache_destroy(binding->rigs);
    binding->rigs = NULL;
}

static void open_model(const stn_lua_author *author, int table, const char *path,
                       const stance_clip_sources *sources) {
    const stn_reading *reading = &author->reading;
    stn_lua *binding = author->record->binding;
    const stance_lua_desc *desc = &binding->desc;
    if (!desc->load_model)
        stn_reading_reject(reading, table, "model",
                           "this program gave scripts no way to load a model; list the clips and "
                           "their lengths in \"clips\" instead");
    if (!binding->shares_rigs)
        stn_lua_forget_rigs(binding);
    if (!binding->rigs)
        binding->rigs = stance_rig_cache_create(
            &(stance_rig_cache_desc){desc->load_model, desc->model_data, desc->clips,
                                     desc->on_warning, desc->warning_data, desc->allocator});
    stance_rig_culprit culprit = {0};
    if (binding->rigs)
        author->record->rig = stance_rig_cache_open(binding->rigs, path, sources, &culprit);
    const char *key = culprit.file && sources->file_count ? "clips" : "model";
    if (!author->record->rig)
        stn_reading_reject(reading, table, culprit.bone && sources->bone_count ? "bones" : key,
                           "%s", stance_last_error());
}

/* False when the chart has no model. */
static bool read_model(const stn_lua_author *author, int table) {
    const stn_reading *reading = &author->reading;
    const char *path = author->record->binding->desc.model;
    int own = stn_push_field(reading, table, "model");
    if (own && lua_type(reading->lua, own) != LUA_TSTRING)
        stn_reading_reject(reading, table, "model", "\"model\" must be a string");
    if (own && !path)
        path = push_model_path(reading, stn_lua_text(reading->lua, own, "model"));
    stance_clip_sources sources = {0};
    lua_newtable(reading->lua);
    int keeper = lua_gettop(reading->lua);
    read_clip_files(reading, table, keeper, &sources);
    read_bones(reading, table, keeper, &sources);
    if (path)
        open_model(author, table, path, &sources);
    else if (sources.file_count || sources.bone_count)
        stn_reading_reject(reading, table, sources.file_count ? "clips" : "bones",
                           "files of clips and bones are for a \"model\", and there is none");
    return path != NULL;
}

static void add_sprite(const stn_lua_author *author, int item, const clip_item *clip) {
    const stn_reading *reading = &author->reading;
    lua_State *lua = reading->lua;
    stance_sprite_desc sprite = {clip->name, .frames_per_second = clip->frames_per_second};
    int list = stn_push_list(reading, item, "frames", false, &sprite.frame_count);
    int *frames = stn_push_scratch(lua, (size_t)sprite.frame_count, sizeof *frames);
    for (int i = 0; i < sprite.frame_count; i++, lua_pop(lua, 1)) {
        int frame = stn_push_item(reading, list, i + 1);
        double number = lua_type(lua, frame) == LUA_TNUMBER ? lua_tonumber(lua, frame) : -1;
        if (!(number >= 0 && number <= STANCE_MAX_FRAME_NUMBER && number == floor(number)))
            stn_reading_reject(reading, item, "frames", "a frame is a whole number from 0 to %d",
                               STANCE_MAX_FRAME_NUMBER);
        frames[i] = (int)number;
    }
    sprite.frames = frames;
    STN_LUA_AUTHOR(author, item, NULL, stance_rig_add_sprite(author->record->rig, &sprite));
}

void stn_lua_read_rig(const stn_lua_author *author, int table) {
    const stn_reading *reading = &author->reading;
    stn_lua_chart *record = author->record;
    int top = lua_gettop(reading->lua);
    bool has_model = read_model(author, table);
    lua_settop(reading->lua, top);
    int count, list = stn_push_list(reading, table, "clips", false, &count);
    if (list && !has_model) {
        record->rig =
            stance_rig_create(&(stance_rig_desc){.allocator = record->binding->desc.allocator,
                                                 .on_fault = stn_lua_on_fault,
                                                 .fault_data = record->binding});
        if (!record->rig)
            stn_lua_raise_last(reading->lua);
    }
    for (int i = 1; i <= count; i++, lua_settop(reading->lua, list)) {
        int item = stn_push_item(reading, list, i);
        clip_item clip = read_clip_item(reading, item);
        stance_derived_clip_desc derived = {clip.name, clip.clip, clip.from, clip.to, clip.mirror};
        stance_clip_desc stand_in = {.name = clip.name, .length = clip.length};
        if (clip.is_sprite)
            add_sprite(author, item, &clip);
        else if (clip.clip)
            STN_LUA_AUTHOR(author, item, NULL, stance_rig_derive_clip(record->rig, &derived));
        else if (!has_model) /* with a model, its own clips count instead */
            STN_LUA_AUTHOR(author, item, NULL, stance_rig_add_clip(record->rig, &stand_in));
    }
}

void stn_lua_settle_rig(stn_lua_chart *record) {
    record->rig = stance_rig_cache_share(record->binding->rigs, record->rig);
    if (!record->binding->shares_rigs)
        stn_lua_forget_rigs(record->binding);
}
