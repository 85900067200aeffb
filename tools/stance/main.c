/* Finds the command that was asked for, and runs it. */
#include "commands.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define COMMAND_ADDRESS(name) &cli_##name##_command,
static const cli_command *const commands[] = {CLI_COMMANDS(COMMAND_ADDRESS) NULL};

static void print_commands(FILE *stream) {
    (void)fputs("Usage: stance COMMAND FILE [OPTION...]\n\n"
                "Runs and inspects state machines and animated models.\n\n",
                stream);
    for (const cli_command *const *command = commands; *command; command++)
        (void)fprintf(stream, "  %-7s %-10s %s\n", (*command)->name, (*command)->operand,
                      (*command)->summary);
    (void)fputs("\n\"stance COMMAND --help\" lists a command's options, and \"stance --version\" "
                "the version.\n"
                "The exit status is 0 for success, 1 for bad input or a failed check, 2 for a "
                "wrong call.\n",
                stream);
}

static int run_command(const char *name, char **arguments) {
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return (*command)->run(&(cli_call){*command, arguments});
        stn_speller_offer(&speller, (*command)->name);
    }
    stn_set_error("there is no command \"%s\"", name);
    stn_speller_suggest(&speller);
    cli_fail("stance: %s\nTry \"stance --help\".", stance_last_error());
    return CLI_WRONG_CALL;
}

static int dispatch(char **arguments) {
    const char *first = arguments[0];
    if (strcmp(first, "help") == 0 && arguments[1])
        return run_command(arguments[1], (char *[]){"--help", NULL});
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        print_commands(stdout);
    else if (strcmp(first, "--version") == 0)
        printf("stance %s\n", stance_version());
    else
        return run_command(first, arguments + 1);
    return CLI_OK;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_commands(stderr);
        return CLI_WRONG_CALL;
    }
    int status = dispatch(arguments + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail("stance: the output could not be written");
    return status;
}
