/* AntBASIC: a script's text to ordinary charts, one for each top-level STATE block. */
#ifndef STANCE_BASIC_H
#define STANCE_BASIC_H

#include <stance/clips.h>
#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_SCRIPT_SIZE = 16 << 20,  /* bytes, with the files that it includes */
    STANCE_MAX_SCRIPT_WORDS = 2000000,  /* counting numbers, texts and signs, but not comments */
    STANCE_MAX_SCRIPT_LINE = 65536,     /* bytes of UTF-8 */
    STANCE_MAX_SCRIPT_SHARED = 4 << 20, /* bytes, counted for each block, label or call */
    STANCE_MAX_SCRIPT_INCLUDES = 256,   /* different files */
    STANCE_MAX_SCRIPT_REUSE = 16,       /* the depth of INCLUDE, of EXTENDS and of calls of SUBs */
    STANCE_MAX_SUB_VALUES = 8,
    STANCE_MAX_SCRIPT_ERRORS = 1000 /* a load stops at the next */
};

typedef struct stance_script stance_script;

/* Something that a script may CALL, or use in an expression. */
typedef struct {
    const char *name;
    stance_function_fn *function;
    void *data;
} stance_script_function;

/* Makes a new rig, or returns NULL with the cause in the last error. The script adds its markers
 * and blend spaces to that rig and destroys it. Blocks that name the same files ask only once. The
 * path of a MODEL or CLIPS line comes joined to the script's folder, unless it has no dot or slash.
 */
typedef stance_rig *stance_model_fn(const char *path, void *data);

/* Writes the whole of a file to `sink`, or returns false with the cause in the last error. The path
 * is that of an INCLUDE line, joined to the folder of the file that the line is in. */
typedef bool stance_read_file_fn(const char *path, stance_sink sink, void *data);

typedef struct {
    const char *file; /* names the text in messages, and gives the folder for MODEL lines */
    const stance_script_function *functions;
    size_t function_count;
    /* Asked about any other function, which is an error unless this returns true. It gets the name,
     * good during the call, and may fill in the rest; left empty, the function gives 0. It is also
     * asked about the newer built-in words, such as NEAREST. A filled-in function replaces
     * the word. An empty one does so only after CALL, or with arguments that the word cannot take.
     */
    bool (*find_function)(stance_script_function *function, void *data);
    void *function_data;
    stance_model_fn *load_model; /* without it, a MODEL line is an error */
    void *model_data;
    const char *model; /* a path for `load_model` that every block uses, whatever its MODEL line */
    /* Gets one write for each error, in the order of the lines: `file:line:column: message`, the
     * line and a caret, each ended by a newline. A file that cannot be read gives a single line. */
    stance_sink errors;
    stance_allocator allocator;
    stance_fault_fn *on_fault; /* for the charts too */
    void *fault_data;
    stance_clip_sources clips;     /* added to every model, after the script's own */
    stance_warning_fn *on_warning; /* hears of clips that were renamed, or lost some joints */
    void *warning_data;
    /* Without it, INCLUDE is an error, but for stance_script_load_file, which reads the disk. */
    stance_read_file_fn *read_file;
    void *read_data;
} stance_script_desc;

/* The text is UTF-8 or UTF-16, with any line ends. NULL when refused: the last error then holds as
 * many of the errors as fit, in the form that `errors` gets them. */
STANCE_API stance_script *stance_script_load(const void *text, size_t size,
                                             const stance_script_desc *desc);
/* The same from a file, whose path is the default for `file`. */
STANCE_API stance_script *stance_script_load_file(const char *path, const stance_script_desc *desc);
/* Destroys its charts and their rigs. While a machine or target uses one of them, that is a fault
 * and the whole script lives on. Null is harmless. */
STANCE_API void stance_script_destroy(stance_script *script);

/* The charts belong to the script, and are named after their blocks. An ABSTRACT block has none,
 * but there is at least one. They are indexed from 0 in the order written, and an index past the
 * end gives NULL. */
STANCE_API size_t stance_script_chart_count(const stance_script *script);
STANCE_API stance_chart *stance_script_chart(const stance_script *script, size_t index);
/* NULL, with the last error set, when there is no such block. */
STANCE_API stance_chart *stance_script_find_chart(const stance_script *script, const char *name);

/* A block that names another, as in `SEND hit TO Goblin`, has an integer variable of that name for
 * the target meant. This sets those variables among one target of each block, given in the order of
 * the charts; 0 stands for none. A target of another chart is STANCE_MISMATCH. */
STANCE_API stance_result stance_script_link(const stance_script *script, stance_stage *stage,
                                            const stance_target *targets);
/* The same for all the stage's targets of these blocks. The first of one block gets the first of
 * the other, the second the second, and so on, going round again where the other has fewer. */
STANCE_API stance_result stance_script_link_all(const stance_script *script, stance_stage *stage);
/* Starts a stage as `stance run` does: stance_stage_populate for each block, and then
 * stance_script_link_all. A refusal leaves the targets that were spawned before it. */
STANCE_API stance_result stance_script_spawn(const stance_script *script, stance_stage *stage);
/* Moves the stage's targets from each block of `script` to the block of that name in `replacement`,
 * all or none, as stance_stage_reload_all does. `script` may then be destroyed. A block that the
 * stage has and `replacement` lacks is STANCE_MISMATCH. Links are kept, and a new one is made where
 * the block that it names has just one target. */
STANCE_API stance_result stance_script_reload(const stance_script *script,
                                              const stance_script *replacement,
                                              stance_stage *stage);

#ifdef __cplusplus
}
#endif

#endif
