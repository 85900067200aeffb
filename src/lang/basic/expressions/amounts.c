#include "lang/basic/expressions/amounts.h"

#include "base/number.h"
#include "chart/symbols.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <float.h>
#include <math.h>
#include <string.h>

static stn_amount amount_of_phrase(stn_loader *loader, stn_phrase phrase, const char *what,
                                   stn_sign_rule sign) {
    /* After an error it is a number that passes every later check. */
    stn_amount amount = {.number = sign == STN_ABOVE_ZERO, .start = phrase.start};
    if (!phrase.root)
        return amount;
    if (phrase.root->op != STN_OP_NUMBER)
        return (stn_amount){
            .expression = phrase.text, .random = phrase.random, .start = phrase.start};
    double number = phrase.root->number;
    /* With "0,5" the comma is the mistake, and it is reported next. */
    if (sign == STN_ABOVE_ZERO && number <= 0 && !stn_token_is_decimal_comma(loader->token))
        stn_load_error(loader, phrase.start, "%s must be above zero", what);
    else if (sign != STN_ANY_SIGN && number < 0)
        stn_load_error(loader, phrase.start, "%s cannot be negative", what);
    else if (fabs(number) > FLT_MAX)
        stn_load_error(loader, phrase.start, "%s is too large", what);
    else if (sign != STN_ABOVE_ZERO || number > 0)
        amount.number = number;
    return amount;
}

stn_amount stn_load_amount(stn_loader *loader, const char *what, stn_sign_rule sign) {
    return amount_of_phrase(loader, stn_load_phrase(loader, STN_PHRASE_WHOLE), what, sign);
}

static double fixed_amount(stn_loader *loader, stn_amount amount, const char *what) {
    if (!amount.expression)
        return amount.number;
    stn_load_error(loader, amount.start,
                   "%s must be a finite number that is known when the script loads; use numbers "
                   "and CONST names",
                   what);
    return 1;
}

double stn_load_constant(stn_loader *loader, const char *what, stn_sign_rule sign) {
    return fixed_amount(loader, stn_load_amount(loader, what, sign), what);
}

double stn_load_whole(stn_loader *loader, const stn_token *token, const char *what, double number,
                      double least) {
    if (number == floor(number) && number >= least && number <= INT32_MAX)
        return number;
    stn_load_error(loader, token, "%s must be a whole number from %s to 2147483647", what,
                   stn_number_text(least).text);
    return 1;
}

stn_amount stn_load_time(stn_loader *loader, stn_sign_rule sign) {
    if (!stn_load_at_value(loader))
        stn_load_expected(loader, "a time, such as 0.5 or 30 TICKS");
    stn_amount time =
        amount_of_phrase(loader, stn_load_phrase(loader, STN_PHRASE_SUM), "the time", sign);
    time.in_ticks = stn_load_take(loader, "TICKS") || stn_load_take(loader, "TICK");
    if (time.in_ticks)
        time.number = stn_load_whole(loader, time.start, "a time in ticks", time.number, 0);
    else if (!stn_load_take(loader, "SECONDS") && STN_TOKEN_IN(loader->token, "SECOND", "SEC", "S"))
        stn_load_advance(loader, 1);
    return time;
}

stn_duration stn_load_fixed_time(stn_loader *loader, const char *keyword, stn_amount time) {
    /* A chart reads zero as no time at all. This is far inside the timers' slack. */
    static const double no_delay = 1e-9;
    if (time.expression)
        time.number =
            fixed_amount(loader, time, stn_load_format(loader, "the time of %s", keyword));
    if (time.number == 0)
        return (stn_duration){.seconds = no_delay};
    return time.in_ticks ? (stn_duration){.updates = (uint32_t)time.number}
                         : (stn_duration){.seconds = time.number};
}

void stn_load_statement_time(stn_loader *loader, stance_statement *statement, stn_sign_rule sign) {
    stn_amount time = stn_load_time(loader, sign);
    stn_duration fixed =
        time.expression ? (stn_duration){0} : stn_load_fixed_time(loader, "", time);
    statement->seconds = fixed.seconds;
    statement->updates = fixed.updates;
    statement->time = time.expression;
    statement->time_in_updates = time.in_ticks;
}

const char *stn_load_amount_text(stn_loader *loader, stn_amount amount) {
    return amount.expression ? amount.expression
                             : stn_load_format(loader, "%s", stn_number_text(amount.number).text);
}

const char *stn_load_built_in(stn_loader *loader, const char *name) {
    bool hidden = stn_chart_find_symbol(loader->chart, name, strlen(name)) != NULL;
    return hidden ? stn_load_format(loader, "%s()", name) : name;
}

stn_amount stn_load_seconds(stn_loader *loader) {
    stn_amount time = stn_load_time(loader, STN_NOT_NEGATIVE);
    if (time.in_ticks && (time.expression || time.number > 0)) {
        time.expression =
            stn_load_format(loader, time.expression ? "(%s) * %s" : "%s * %s",
                            stn_load_amount_text(loader, time), stn_load_built_in(loader, "dt"));
        time.number = 0;
    }
    return time;
}

double stn_load_fixed_seconds(stn_loader *loader) {
    stn_amount time = stn_load_time(loader, STN_NOT_NEGATIVE);
    if (time.in_ticks)
        stn_load_error(loader, time.start,
                       "this time is the same at any tick rate, so give it in seconds");
    double seconds = fixed_amount(loader, time, "the time");
    return time.in_ticks || time.expression ? 0 : seconds;
}

/* Tells "(1, 2, 3)" from "(1 + 2) * 3, 4, 5". */
static bool brackets_hold_point(const stn_token *token) {
    if (!stn_token_is(token, "("))
        return false;
    for (int depth = 0; token->kind != STN_TOKEN_END; token++) {
        depth += (int)stn_token_is(token, "(") - (int)stn_token_is(token, ")");
        if (depth == 0 || (depth == 1 && stn_token_is(token, ",")))
            return depth == 1;
    }
    return false;
}

void stn_load_point(stn_loader *loader, stn_amount point[3], stn_sign_rule sign) {
    static const char *const names[] = {"x", "y", "z"};
    stn_token *commas[2] = {NULL, NULL};
    bool bracket = brackets_hold_point(loader->token) && stn_load_take(loader, "(");
    for (int axis = 0; axis < 3; axis++) {
        if (axis > 0) {
            commas[axis - 1] = loader->token;
            if (!stn_load_take(loader, ","))
                stn_load_expected(loader, "three numbers with commas between them: x, y, z");
        }
        point[axis] = stn_load_amount(loader, names[axis], sign);
    }
    /* "1,5, 2" would pass for three numbers. */
    for (int i = 0; i < 2 && !loader->lost; i++) {
        if (stn_token_is_decimal_comma(commas[i]) && !commas[1 - i][1].joined) {
            loader->token = commas[i];
            stn_load_expected(loader, "a number");
        }
    }
    if (bracket)
        stn_load_need(loader, ")");
}

stance_vec3 stn_load_varying_point(stn_loader *loader, const char *expressions[3]) {
    stn_amount point[3];
    stn_load_point(loader, point, STN_ANY_SIGN);
    for (int axis = 0; axis < 3; axis++)
        expressions[axis] = point[axis].expression;
    return (stance_vec3){(float)point[0].number, (float)point[1].number, (float)point[2].number};
}

bool stn_load_at_point(const stn_loader *loader) {
    int depth = 0;
    for (const stn_token *token = loader->token; token->kind != STN_TOKEN_END; token++) {
        depth += (int)stn_token_is(token, "(") - (int)stn_token_is(token, ")");
        /* These options have commas of their own. */
        if (depth == 0 && token > loader->token && STN_TOKEN_IN(token, "OFFSET", "LIMIT", "POLE") &&
            (token[-1].kind != STN_TOKEN_SIGN || stn_token_is(token - 1, ")")))
            break;
        if (depth == 0 && STN_TOKEN_IN(token, ",", ":", "THEN", "ELSE", "GOTO", "GOSUB", "DO"))
            return stn_token_is(token, ",") || brackets_hold_point(loader->token);
    }
    return brackets_hold_point(loader->token);
}

stn_amount stn_load_speed(stn_loader *loader, bool follows_at) {
    /* AT SPEED 2 reads well, and AT speed names a variable. */
    if (follows_at && stn_token_is(loader->token, "SPEED") &&
        (!stn_load_symbol(loader, loader->token) || loader->token[1].kind == STN_TOKEN_NUMBER ||
         stn_load_symbol(loader, loader->token + 1)))
        stn_load_advance(loader, 1);
    return stn_load_amount(loader, "the speed", STN_ABOVE_ZERO);
}

stance_vec3 stn_load_fixed_point(stn_loader *loader, stn_sign_rule sign) {
    stn_amount point[3];
    stn_load_point(loader, point, sign);
    float x = (float)fixed_amount(loader, point[0], "x");
    float y = (float)fixed_amount(loader, point[1], "y");
    return (stance_vec3){x, y, (float)fixed_amount(loader, point[2], "z")};
}

void stn_amount_store(stn_amount amount, double *number, const char **expression) {
    *number = amount.number;
    *expression = amount.expression;
}
