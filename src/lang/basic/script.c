#include "lang/basic/script.h"

#include "base/file.h"
#include "base/text.h"
#include "lang/basic/build.h"
#include "lang/basic/outline.h"
#include "lang/basic/statements/spawning.h"
#include "lang/basic/text/problems.h"

#include <string.h>

static void free_script(stance_script *script) {
    stance_allocator allocator = script->allocator;
    for (size_t i = 0; i < script->block_count; i++)
        stance_chart_destroy(script->blocks[i].chart);
    stn_source_release(&script->source, &allocator);
    for (uint32_t i = 0; i < script->include_count; i++)
        stn_source_release(&script->includes[i].source, &allocator);
    stn_release(&allocator, script->includes);
    stn_arena_release(&script->arena, &allocator);
    stn_release(&allocator, script->blocks);
    stn_release(&allocator, script);
}

/* For an error that belongs to no line, and is already the last error. */
static stance_script *refuse_whole_script(const stance_script_desc *desc) {
    char text[STN_ERROR_SIZE + 1];
    size_t size = stn_text_copy(text, STN_ERROR_SIZE, stn_error_text);
    text[size] = '\n';
    if (desc->errors.write)
        desc->errors.write(text, size + 1, desc->errors.data);
    stn_set_error("%.*s", (int)size, text);
    return NULL;
}

static bool script_desc_is_sound(const stance_script_desc *desc, bool has_text) {
    const char *problem = has_text ? NULL : "its text or path is null";
    for (size_t i = 0; i < desc->function_count && !problem; i++)
        if (!desc->functions || !desc->functions[i].name || !desc->functions[i].function)
            problem = "each of its functions needs a name and a function";
    if (problem)
        (void)stn_fault((&(stn_faults){desc->on_fault, desc->fault_data}), STANCE_BAD_ARGUMENT,
                        "cannot load a script: %s", problem);
    return !problem;
}

static void index_host_functions(stn_loader *loader) {
    const stance_script_desc *desc = loader->desc;
    for (size_t i = 0; i < desc->function_count && !loader->stopped; i++)
        if (!stn_names_add(&loader->names, loader->allocator, STN_SPELLING_FUNCTIONS,
                           desc->functions[i].name, (uint32_t)i + 1))
            stn_load_run_out(loader);
}

static void build_script(stn_loader *loader, stance_script *script) {
    index_host_functions(loader);
    stn_load_outline(loader);
    script->blocks = stn_allocate(loader->allocator, loader->block_count, sizeof *script->blocks);
    if (!script->blocks) {
        stn_load_run_out(loader);
        return;
    }
    script->block_count = loader->block_count;
    for (size_t i = 0; i < script->block_count && !loader->stopped; i++)
        stn_load_block(loader, i, &script->blocks[i]);
    stn_load_tie_blocks(loader, script);
}

static void release_loader(stn_loader *loader) {
    const stance_allocator *allocator = loader->allocator;
    stn_arena_release(&loader->arena, allocator);
    stn_names_release(&loader->names, allocator);
    stn_names_release(&loader->reused, allocator);
    stn_release(allocator, (void *)loader->all_blocks);
    stn_release(allocator, (void *)loader->subs);
    stn_writer_release(&loader->phrase);
    stance_rig_cache_destroy(loader->rigs);
    stn_release(allocator, loader->problems);
    stn_release(allocator, (void *)loader->blocks);
    stn_release(allocator, (void *)loader->spellings);
    stn_release(allocator, loader->tokens.items);
}

stance_script *stance_script_load(const void *text, size_t size, const stance_script_desc *desc) {
    return stn_script_load(text, size, desc, NULL);
}

stance_script *stn_script_load(const void *text, size_t size, const stance_script_desc *desc,
                               const stn_load_listener *listener) {
    stance_script_desc given = desc ? *desc : (stance_script_desc){0};
    const char *file = given.file ? given.file : "script";
    if (!script_desc_is_sound(&given, text || size == 0))
        return NULL;
    if (size > STANCE_MAX_SCRIPT_SIZE) {
        stn_set_error("%s: the script is larger than the limit of %d bytes", file,
                      STANCE_MAX_SCRIPT_SIZE);
        return refuse_whole_script(&given);
    }
    stance_script *script = stn_allocate(&given.allocator, 1, sizeof *script);
    if (!script || !stn_source_decode(&given.allocator, file, text, size, &script->source).ok) {
        stn_release(&given.allocator, script);
        return refuse_whole_script(&given);
    }
    script->allocator = given.allocator;
    script->faults = (stn_faults){given.on_fault, given.fault_data};
    stn_loader loader = {.desc = &given,
                         .listener = listener,
                         .allocator = &given.allocator,
                         .script = script,
                         .source = script->source,
                         .phrase = {.allocator = &given.allocator}};
    build_script(&loader, script);
    if (listener && !loader.out_of_memory)
        listener->ends_load(&loader);
    if (loader.out_of_memory) {
        stn_set_error("%s: out of memory", file);
        refuse_whole_script(&given);
    } else if (loader.slips > 0) {
        stn_load_publish(&loader);
    } else {
        stn_clear_error();
    }
    release_loader(&loader);
    if (loader.slips == 0)
        return script;
    free_script(script);
    return NULL;
}

static bool read_script_from_disk(const char *path, stance_sink sink, void *allocator) {
    char *bytes = NULL;
    size_t size = 0;
    bool read = stn_file_read(allocator, path, STANCE_MAX_SCRIPT_SIZE, &bytes, &size).ok &&
                sink.write(bytes, size, sink.data);
    stn_release(allocator, bytes);
    return read;
}

stance_script *stance_script_load_file(const char *path, const stance_script_desc *desc) {
    stance_script_desc given = desc ? *desc : (stance_script_desc){0};
    char *bytes = NULL;
    size_t size = 0;
    if (!script_desc_is_sound(&given, path != NULL))
        return NULL;
    if (!stn_file_read(&given.allocator, path, STANCE_MAX_SCRIPT_SIZE, &bytes, &size).ok)
        return refuse_whole_script(&given);
    if (!given.file)
        given.file = path;
    if (!given.read_file) {
        given.read_file = read_script_from_disk;
        given.read_data = &given.allocator;
    }
    stance_script *script = stance_script_load(bytes, size, &given);
    stn_release(&given.allocator, bytes);
    return script;
}

void stance_script_destroy(stance_script *script) {
    if (!script)
        return;
    for (size_t i = 0; i < script->block_count; i++) {
        stance_chart *chart = script->blocks[i].chart;
        stn_mutex_lock(&chart->users_lock);
        uint32_t users = chart->users;
        stn_mutex_unlock(&chart->users_lock);
        if (users > 0) {
            (void)stn_fault(&script->faults, STANCE_BAD_ARGUMENT,
                            "the script's chart \"%s\" is still used by a machine or a stage; "
                            "destroy those first",
                            chart->name);
            return;
        }
    }
    free_script(script);
}

static bool script_is_given(const stance_script *script) {
    if (!script)
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the script is null");
    return script != NULL;
}

size_t stance_script_chart_count(const stance_script *script) {
    return script_is_given(script) ? script->block_count : 0;
}

stance_chart *stance_script_chart(const stance_script *script, size_t index) {
    return index < stance_script_chart_count(script) ? script->blocks[index].chart : NULL;
}

stance_chart *stance_script_find_chart(const stance_script *script, const char *name) {
    if (!script_is_given(script))
        return NULL;
    name = name ? name : "";
    stn_speller speller = stn_speller_start(name, strlen(name));
    stance_chart *folded = NULL;
    size_t folded_count = 0;
    for (size_t i = 0; i < script->block_count; i++) {
        stance_chart *chart = script->blocks[i].chart;
        if (strcmp(chart->name, name) == 0)
            return chart;
        if (stn_text_equal_folded(chart->name, strlen(chart->name), name, strlen(name))) {
            folded = chart;
            folded_count++;
        }
        stn_speller_offer(&speller, chart->name);
    }
    if (folded_count == 1)
        return folded;
    stn_set_error("no block named \"%s\"", name);
    stn_speller_suggest(&speller);
    return NULL;
}
