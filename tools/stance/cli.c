#include "cli.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static stn_writer *kept_errors;

void cli_keep_errors(stn_writer *errors) {
    kept_errors = errors;
}

static void keep_error(const char *format, va_list arguments) STN_PRINTF(1, 0);

static void keep_error(const char *format, va_list arguments) {
    char text[2 * STN_ERROR_SIZE];
    (void)vsnprintf(text, sizeof text, format, arguments);
    stn_write_bytes(kept_errors, text, strlen(text));
    stn_write_bytes(kept_errors, "\n", 1);
}

int cli_fail(const char *format, ...) {
    /* Where both streams go to one place, the message follows what was printed before it. */
    (void)fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    if (kept_errors)
        keep_error(format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    return CLI_FAILED;
}

int cli_wrong_call(const cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    const char *name = call->command->name;
    cli_fail("stance %s: %s\nTry \"stance %s --help\".", name, stance_last_error(), name);
    return CLI_WRONG_CALL;
}

void cli_print_name(const char *name) {
    for (; *name; name++) {
        if ((unsigned char)*name < ' ' || *name == 0x7f)
            printf("\\x%02x", (unsigned)*name);
        else
            putchar(*name);
    }
}

static int print_option_form(const cli_option *option) {
    return printf("--%s%s%s", option->name, option->flag ? "" : " ",
                  option->flag ? "" : option->value);
}

static void print_help(const cli_command *command, const cli_option *options, size_t count) {
    enum { FORM_WIDTH = 18 };
    printf("Usage: stance %s%s%s", command->name, *command->operand ? " " : "", command->operand);
    bool has_optional = false;
    for (size_t i = 0; i < count; i++) {
        has_optional |= !options[i].required;
        if (options[i].required) {
            putchar(' ');
            print_option_form(&options[i]);
        }
    }
    printf("%s\n\n%s.\n%s", has_optional ? " [OPTION...]" : "", command->summary,
           count ? "\n" : "");
    for (size_t i = 0; i < count; i++) {
        printf("  ");
        int width = print_option_form(&options[i]);
        if (width >= FORM_WIDTH)
            printf("\n  ");
        printf("%*s%s\n", FORM_WIDTH - (width >= FORM_WIDTH ? 0 : width), "", options[i].help);
    }
    if (command->details)
        printf("\n%s", command->details);
}

static bool read_whole(const char *text, const cli_option *option) {
    uint64_t most = option->most ? option->most : UINT64_MAX;
    uint64_t value = 0;
    for (const char *at = text; *at; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit > 9 || digit > most || value > (most - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    *option->whole = value;
    return *text && (value > 0 || !option->positive);
}

static bool read_number(const char *text, const cli_option *option) {
    double value = -1;
    size_t used = stn_number_parse(text, strlen(text), &value);
    *option->number = value;
    return text[used] == '\0' && isfinite(value) && (option->positive ? value > 0 : value >= 0) &&
           (!option->most || value <= (double)option->most);
}

static bool is_a_choice(const char *text, const char *choices) {
    for (const char *at = choices;; at++) {
        size_t length = strcspn(at, "|");
        if (length == strlen(text) && memcmp(at, text, length) == 0)
            return true;
        at += length;
        if (!*at)
            return false;
    }
}

static void take_value(const cli_call *call, const cli_option *option, const char *text) {
    if (option->list) {
        if (option->list->count == CLI_MOST_REPEATS)
            exit(cli_wrong_call(call, "--%s can be given at most %d times", option->name,
                                CLI_MOST_REPEATS));
        option->list->items[option->list->count++] = text;
        if (!option->form || strstr(text, option->form))
            return;
        stn_set_error("%s", option->value);
    } else if (option->text) {
        *option->text = text;
        if (!strchr(option->value, '|') || is_a_choice(text, option->value))
            return;
        stn_set_error("one of %s", option->value);
    } else if (option->whole ? read_whole(text, option) : read_number(text, option)) {
        return;
    } else {
        stn_set_error("a %snumber %s", option->whole ? "whole " : "",
                      option->positive ? "above 0" : "of 0 or more");
        if (option->most)
            stn_append_error(", up to %" PRIu64, option->most);
        if (option->number && strchr(text, ','))
            stn_append_error(", written with a decimal point");
    }
    exit(
        cli_wrong_call(call, "--%s takes %s, not \"%s\"", option->name, stance_last_error(), text));
}

static size_t find_option(const cli_call *call, const cli_option *options, size_t count,
                          const char *argument) {
    size_t dashes = strspn(argument, "-");
    const char *name = argument + dashes;
    size_t length = strcspn(name, "=");
    stn_speller speller = stn_speller_start(name, length);
    for (size_t i = 0; i < count; i++) {
        if (dashes == 2 && strlen(options[i].name) == length &&
            !memcmp(options[i].name, name, length))
            return i;
        stn_speller_offer(&speller, options[i].name);
    }
    stn_set_error("there is no option %.*s", (int)(dashes + length), argument);
    if (speller.best)
        stn_append_error("; did you mean --%s?", speller.best);
    exit(cli_wrong_call(call, "%s", stance_last_error()));
}

/* Returns the last argument that the option used. */
static char **take_option(const cli_call *call, const cli_option *option, char **argument) {
    const char *equals = strchr(*argument, '=');
    if (option->given)
        *option->given = true;
    if (option->flag && equals)
        exit(cli_wrong_call(call, "--%s takes no value", option->name));
    if (option->flag)
        *option->flag = true;
    else if (equals)
        take_value(call, option, equals + 1);
    else if (argument[1] && strncmp(argument[1], "--", 2) != 0)
        take_value(call, option, *++argument);
    else
        exit(cli_wrong_call(call, "--%s needs %s after it", option->name, option->value));
    return argument;
}

const char *cli_parse(const cli_call *call, const cli_option *options, size_t count) {
    for (char **at = call->arguments; *at && strcmp(*at, "--") != 0; at++) {
        if (strcmp(*at, "--help") == 0 || strcmp(*at, "-h") == 0) {
            print_help(call->command, options, count);
            exit(CLI_OK);
        }
    }
    const char *operand = NULL;
    bool past_options = false;
    uint64_t seen = 0;
    for (char **at = call->arguments; *at; at++) {
        if (past_options || (*at)[0] != '-' || (*at)[1] == '\0') {
            if (!*call->command->operand)
                exit(cli_wrong_call(call, "it takes no file, but got \"%s\"", *at));
            if (operand)
                exit(cli_wrong_call(call, "it takes one %s, but got \"%s\" and \"%s\"",
                                    call->command->operand, operand, *at));
            operand = *at;
        } else if (strcmp(*at, "--") == 0) {
            past_options = true;
        } else {
            size_t index = find_option(call, options, count, *at);
            seen |= UINT64_C(1) << index;
            at = take_option(call, &options[index], at);
        }
    }
    if (!operand && *call->command->operand)
        exit(cli_wrong_call(call, "%s is missing", call->command->operand));
    for (size_t i = 0; i < count; i++)
        if (options[i].required && !(seen >> i & 1))
            exit(cli_wrong_call(call, "--%s %s is missing", options[i].name, options[i].value));
    return operand;
}
