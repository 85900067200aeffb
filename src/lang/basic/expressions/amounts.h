/* Numbers, times and points: expressions that are checked now if they are constant. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_AMOUNTS_H
#define STN_LANG_BASIC_EXPRESSIONS_AMOUNTS_H

#include "lang/basic/text/loader.h"

typedef enum { STN_ANY_SIGN, STN_NOT_NEGATIVE, STN_ABOVE_ZERO } stn_sign_rule;

/* A number, or if it is not known at load, an expression. */
typedef struct {
    double number;
    const char *expression;
    bool in_ticks, random;
    const stn_token *start;
} stn_amount;

/* `what` is such as "the speed". */
stn_amount stn_load_amount(stn_loader *loader, const char *what, stn_sign_rule sign);
double stn_load_constant(stn_loader *loader, const char *what, stn_sign_rule sign);
/* Checks a number that was read at `token`. */
double stn_load_whole(stn_loader *loader, const stn_token *token, const char *what, double number,
                      double least);
stn_amount stn_load_time(stn_loader *loader, stn_sign_rule sign);
stn_duration stn_load_fixed_time(stn_loader *loader, const char *keyword, stn_amount time);
/* Takes a time, which may be an expression, and gives it to the statement. */
void stn_load_statement_time(stn_loader *loader, stance_statement *statement, stn_sign_rule sign);
/* A time for a cue, which knows seconds alone. */
stn_amount stn_load_seconds(stn_loader *loader);
double stn_load_fixed_seconds(stn_loader *loader);
void stn_load_point(stn_loader *loader, stn_amount point[3], stn_sign_rule sign);
/* Whether three values with commas between them come next, and not one. */
bool stn_load_at_point(const stn_loader *loader);
/* A part that is not constant is left zero, with its text in `expressions`. */
stance_vec3 stn_load_varying_point(stn_loader *loader, const char *expressions[3]);
/* What follows SPEED, or else AT. */
stn_amount stn_load_speed(stn_loader *loader, bool follows_at);
stance_vec3 stn_load_fixed_point(stn_loader *loader, stn_sign_rule sign);
const char *stn_load_amount_text(stn_loader *loader, stn_amount amount);
void stn_amount_store(stn_amount amount, double *number, const char **expression);
/* A built-in value such as "dt", written so that no variable of that name hides it. */
const char *stn_load_built_in(stn_loader *loader, const char *name);

#endif
