/* Random expressions, most of them of the plain kinds that people write. */
#include "game.h"

static void write_value(game *played, FILE *out) {
    const char *value = ONE_OF(played, "a", "a", "b", "b", "n", "0.5", "2", "3", "10", "0.1");
    if (one_in(played, 4))
        value = ONE_OF(played, "time", "ticks", "dt", "x", "y", "z", "yaw", "self", "distance(foe)",
                       "distance(foe)", "distance(1, 0, 2)", "pi");
    if (uses(played, USES_RANDOM) && one_in(played, 8))
        value = ONE_OF(played, "rnd", "rnd(4)", "rnd(-2, 2)");
    if (uses(played, USES_CALLBACKS) && one_in(played, 30))
        value = "ask(a)";
    (void)fputs(value, out);
}

static void write_operands(game *played, FILE *out, int depth, int count) {
    for (int i = 0; i < count; i++) {
        (void)fputs(i > 0 ? ", " : "(", out);
        write_number(played, out, depth - 1);
    }
    (void)fputs(")", out);
}

void write_number(game *played, FILE *out, int depth) {
    uint32_t kind = depth > 0 ? roll(played, 24) : 0;
    if (kind < 12) {
        write_value(played, out);
    } else if (kind < 19) {
        (void)fputs("(", out);
        write_number(played, out, depth - 1);
        (void)fputs(ONE_OF(played, " + ", " + ", " - ", " - ", " * ", " * ", " / ", " mod "), out);
        write_number(played, out, depth - 1);
        (void)fputs(")", out);
    } else if (kind < 21) {
        (void)fputs(ONE_OF(played, "-", "abs", "sgn", "floor", "ceil", "round", "sqrt", "sin",
                           "cos", "tan", "asin", "acos", "atan", "exp", "log"),
                    out);
        write_operands(played, out, depth, 1);
    } else if (kind == 21) {
        (void)fputs(ONE_OF(played, "min", "max", "min", "max", "atan2", "pow"), out);
        write_operands(played, out, depth, 2);
    } else if (kind == 22) {
        (void)fputs(ONE_OF(played, "clamp", "lerp"), out);
        write_operands(played, out, depth, 3);
    } else {
        (void)fputs("(", out);
        write_condition(played, out, depth - 1);
        (void)fputs(")", out);
    }
}

void write_condition(game *played, FILE *out, int depth) {
    uint32_t kind = depth > 0 ? roll(played, 16) : 0;
    if (kind < 11) {
        write_number(played, out, depth);
        (void)fputs(ONE_OF(played, " < ", " > ", " < ", " > ", " <= ", " >= ", " = ", " <> "), out);
        write_number(played, out, depth - 1);
    } else if (kind < 14) {
        (void)fputs(one_in(played, 4) ? "not (" : "(", out);
        write_condition(played, out, depth - 1);
        (void)fputs(ONE_OF(played, " and ", " and ", " or "), out);
        write_condition(played, out, depth - 1);
        (void)fputs(")", out);
    } else if (kind == 14 && uses(played, USES_INPUT)) {
        (void)fputs("held(up)", out);
    } else {
        (void)fprintf(out, "in(S%u)", roll(played, GAME_STATES));
    }
}
