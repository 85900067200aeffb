/* What the commands of the stance program share: their table, options and messages. */
#ifndef STANCE_CLI_H
#define STANCE_CLI_H

#include "base/bytes.h"
#include "base/compiler.h"

#include <stance/base.h>

enum { CLI_OK = 0, CLI_FAILED = 1, CLI_WRONG_CALL = 2 };

typedef struct cli_call cli_call;

typedef struct {
    const char *name;
    const char *operand; /* what the one file is called in the usage, such as "MODEL"; or "" */
    const char *summary; /* one line, for the list of commands */
    const char *details; /* whole lines, shown after the options by --help */
    int (*run)(const cli_call *call);
} cli_command;

struct cli_call {
    const cli_command *command;
    char **arguments; /* those after the command's name, ending with NULL */
};

enum { CLI_MOST_REPEATS = 1024 };

/* The values of an option that may be given many times. */
typedef struct {
    const char *items[CLI_MOST_REPEATS];
    size_t count;
} cli_list;

/* Set one of `flag`, `text`, `list`, `whole` and `number`. What it points to holds the default. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* as in the usage: "FILE", or the only choices, "svg|dot" */
    const char *help;
    bool *flag;
    const char **text;
    uint64_t *whole;
    double *number; /* finite, and never negative */
    uint64_t most;  /* 0 for no limit */
    bool positive;  /* zero is refused too */
    bool required;
    bool *given; /* optional: set when the option is on the command line */
    cli_list *list;
    const char *form; /* what each value in the list has to contain */
} cli_option;

/* Reads the options and returns the operand. It ends the program after --help or a wrong call, so
 * call it before anything that must be released. */
const char *cli_parse(const cli_call *call, const cli_option *options, size_t count);

/* These print one message to stderr and return the exit status. */
int cli_wrong_call(const cli_call *call, const char *format, ...) STN_PRINTF(2, 3);
int cli_fail(const char *format, ...) STN_PRINTF(1, 2);

/* From now on cli_fail also adds to `errors`, unless that is NULL. */
void cli_keep_errors(stn_writer *errors);

/* Prints a name from a file, with tabs, line ends and other control characters as escapes. */
void cli_print_name(const char *name);

#endif
