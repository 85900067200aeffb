#include "source/source.h"

#include "base/caret.h"
#include "base/error.h"
#include "base/number.h"
#include "base/source.h"
#include "base/text.h"
#include "cli.h"

#include <math.h>
#include <stance/inspect.h>
#include <stance/scxml.h>
#include <string.h>

#ifdef STANCE_HAS_SCXML
#define SCXML_LANGUAGE &cli_scxml_language
#else
#define SCXML_LANGUAGE NULL
#endif
#ifdef STANCE_HAS_LUA
#define LUA_LANGUAGE &cli_lua_language
#else
#define LUA_LANGUAGE NULL
#endif

typedef struct {
    const char *extension;
    const cli_language *language; /* NULL when it was left out of the build, for want of: */
    const char *dependency;
    size_t limit;
} file_type;

static const file_type file_types[] = {
    {".bas", &cli_basic_language, "", STANCE_MAX_SCRIPT_SIZE},
    {".scxml", SCXML_LANGUAGE, "Expat", STANCE_MAX_SCXML_SIZE},
    {".luau", LUA_LANGUAGE, "Luau or Lua", STANCE_MAX_SCRIPT_SIZE},
    {".lua", LUA_LANGUAGE, "Luau or Lua", STANCE_MAX_SCRIPT_SIZE},
};

static const file_type *find_type(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < STN_COUNT(file_types); i++) {
        const file_type *type = &file_types[i];
        if (!stn_text_equal_folded(dot, strlen(dot), type->extension, strlen(type->extension)))
            continue;
        if (type->language)
            return type;
        stn_set_error("%s: this program was built without %s, so it cannot read %s files", path,
                      type->dependency, type->extension);
        return NULL;
    }
    stn_set_error("%s: cannot tell its language: the name must end in .bas, .scxml, .luau or .lua",
                  path);
    return NULL;
}

typedef struct {
    const cli_source *source;
    const char *name;
    double value;
    bool has_value;
} stand_in;

static double call_stand_in(stance_machine *machine, const stance_argument *arguments, size_t count,
                            void *data) {
    const stand_in *function = data;
    const cli_source_desc *desc = &function->source->desc;
    if (!function->has_value && desc->on_call)
        desc->on_call(machine, function->name, arguments, count, desc->data);
    return function->value;
}

static bool add_stand_in(cli_source *source, const char *text, size_t size) {
    size_t name_size = strcspn(text, "=, ");
    size_t value_size = name_size < size ? size - name_size - 1 : 0;
    stand_in *function = stn_arena_allocate(&source->arena, &cli_heap, 1, sizeof *function);
    const char *name = stn_arena_copy(&source->arena, &cli_heap, text, name_size);
    if (!function || !name)
        return false;
    *function = (stand_in){source, name, .has_value = name_size < size};
    size_t used = stn_number_parse(text + size - value_size, value_size, &function->value);
    if (name_size == 0 || used < value_size || (function->has_value && used == 0) ||
        !isfinite(function->value)) {
        stn_set_error("--functions: \"%.*s\" is neither NAME nor NAME=NUMBER", (int)size, text);
        return false;
    }
    source->functions[source->function_count++] =
        (stance_script_function){name, call_stand_in, function};
    return true;
}

static bool add_stand_ins(cli_source *source, const char *list) {
    source->functions = stn_arena_allocate(&source->arena, &cli_heap, strlen(list) / 2 + 1,
                                           sizeof *source->functions);
    if (!source->functions)
        return false;
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t size = strcspn(list, ", ");
        if (!add_stand_in(source, list, size))
            return false;
        list += size;
    }
    return true;
}

static void drop_text(const char *text, void *data) {
    (void)text;
    (void)data;
}

static bool prepare_source(cli_source *source, const cli_source_desc *desc) {
    source->desc = *desc;
    if (!desc->files)
        source->desc.files = &source->own_files;
    if (!desc->print)
        source->desc.print = drop_text;
    const file_type *type = find_type(desc->path);
    if (!type)
        return false;
    const char *slash = strrchr(desc->path, '/');
    const char *name = slash ? slash + 1 : desc->path;
    source->language = type->language;
    source->stem =
        stn_arena_copy(&source->arena, &cli_heap, name, strlen(name) - strlen(type->extension));
    return source->stem && cli_clip_sources(&desc->clips, &source->arena, &source->clips) &&
           add_stand_ins(source, desc->functions ? desc->functions : "") &&
           cli_files_read(source->desc.files, desc->path, type->limit, &source->file);
}

stance_rig *cli_source_load_model(const char *path, void *data) {
    const cli_source *source = data;
    return cli_read_model(source->desc.files, path, cli_print_warning);
}

/* A fault in --model is no fault of the script's, so it gets one message with no line. */
static bool check_model(cli_source *source) {
    if (!source->desc.model)
        return true;
    stance_rig *rig = cli_read_model(source->desc.files, source->desc.model, NULL);
    bool loaded = rig != NULL;
    stance_rig_destroy(rig);
    return loaded;
}

cli_source *cli_source_load(const cli_source_desc *desc) {
    cli_source *source = stn_allocate(&cli_heap, 1, sizeof *source);
    if (!source || !prepare_source(source, desc) || !check_model(source))
        cli_fail("%s", stance_last_error());
    else if (source->language->load(source))
        return source;
    cli_source_destroy(source);
    return NULL;
}

void cli_source_destroy(cli_source *source) {
    if (!source)
        return;
    if (source->script)
        source->language->destroy(source->script);
    stn_release(&cli_heap, source->charts);
    cli_files_release(&source->own_files);
    stn_arena_release(&source->arena, &cli_heap);
    stn_release(&cli_heap, source);
}

bool cli_source_add_chart(cli_source *source, stance_chart *chart) {
    if (!stn_reserve(&cli_heap, &source->charts, &source->chart_capacity, source->chart_count + 1,
                     sizeof(stance_chart *))) {
        cli_fail("%s: %s", source->desc.path, stance_last_error());
        return false;
    }
    source->charts[source->chart_count++] = chart;
    return true;
}

void cli_source_complain(const cli_source *source, stance_place place, const char *message) {
    char kept[STN_ERROR_SIZE];
    stn_text_copy(kept, sizeof kept, message);
    cli_file shown = source->file, *file = &shown;
    stance_location at = source->chart_count ? stance_chart_locate(source->charts[0], place)
                                             : (stance_location){.place = place};
    if (at.place.line != place.line)
        shown = (cli_file){.path = at.file, .bytes = at.source, .size = strlen(at.source)};
    place = at.place;
    stn_source text;
    /* XML may be in encodings that the decoder refuses; the place is then given without a line. */
    if (stn_source_decode(&cli_heap, file->path, file->bytes, file->size, &text).ok) {
        stn_point_at_place(&text, place, kept);
        stn_source_release(&text, &cli_heap);
    } else {
        stn_point_at_place(&(stn_source){file->path, (char[]){""}, 0}, place, kept);
    }
    cli_fail("%s", stance_last_error());
}

const char **cli_split_names(stn_arena *arena, const char *list) {
    char *copy = stn_arena_copy(arena, &cli_heap, list, strlen(list));
    const char **names = stn_arena_allocate(arena, &cli_heap, strlen(list) + 1, sizeof *names);
    if (!copy || !names)
        return NULL;
    char *rest = NULL;
    for (size_t i = 0; (names[i] = strtok_r(i == 0 ? copy : NULL, ",", &rest)) != NULL; i++)
        names[i] += strspn(names[i], " ");
    return names;
}

void cli_source_warn(const cli_source *source, stance_place place, const char *message) {
    char warning[STN_ERROR_SIZE] = "warning: ";
    size_t size = strlen(warning);
    stn_text_copy(warning + size, sizeof warning - size, message);
    cli_source_complain(source, place, warning);
}
