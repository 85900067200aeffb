/* What an editor needs to know about AntBASIC that is being typed, and so may well have errors. It
 * is behind `stance lsp` and the playground.
 *
 * Each call loads the text afresh, with the description's models and included files. The text is
 * UTF-8. What a callback is given lasts until it returns. */
#ifndef STANCE_EDITOR_H
#define STANCE_EDITOR_H

#include <stance/basic.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    STANCE_SEVERITY_ERROR,   /* the script does not load */
    STANCE_SEVERITY_PROBLEM, /* one of stance_chart_check's findings */
    STANCE_SEVERITY_WARNING
} stance_severity;

typedef struct {
    stance_severity severity;
    const char *file; /* the script's, or one that it includes */
    stance_place place;
    const char *message;
    const char *advice; /* "" for an error */
} stance_diagnostic;

typedef void stance_diagnostic_fn(const stance_diagnostic *diagnostic, void *data);

/* Gives the script's errors, or if it has none, the checker's findings and warnings. One in a base
 * block may come once for each block that extends it. A file that has only bases, SUBs or constants
 * is no error here. */
STANCE_API stance_result stance_script_diagnose(const char *text, const stance_script_desc *desc,
                                                stance_diagnostic_fn *visit, void *data);
/* The same, knowing the game's own tags and events, as in stance_warning_desc. */
STANCE_API stance_result stance_script_diagnose_in_game(const char *text,
                                                        const stance_script_desc *desc,
                                                        const char *const *tags,
                                                        const char *const *events,
                                                        stance_diagnostic_fn *visit, void *data);

typedef struct {
    /* Such as "keyword", "label", "variable", "constant", "word", "clip", "marker" or "joint". */
    const char *kind;
    const char *name;
    const char *detail; /* a line for people, or "" */
    const char *file;
    stance_place place; /* where the script gives it; zero if it does not */
    bool needs_quotes;
} stance_script_name;

typedef void stance_script_name_fn(const stance_script_name *name, void *data);

/* Gives what can stand at the cursor, whatever has been typed of it so far. */
STANCE_API stance_result stance_script_complete(const char *text, const stance_script_desc *desc,
                                                stance_place cursor, stance_script_name_fn *visit,
                                                void *data);

/* Gives what the name at the cursor stands for, once, or not at all. */
STANCE_API stance_result stance_script_look_up(const char *text, const stance_script_desc *desc,
                                               stance_place cursor, stance_script_name_fn *visit,
                                               void *data);

#ifdef __cplusplus
}
#endif

#endif
