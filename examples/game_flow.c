/* A whole game's flow: a menu, play with a pause inside it, and game over. Pausing never leaves
 * Game, so only a new round resets the score. */
#include "kit/kit.h"

enum { LEFT = 200, TOP = 70, WIDTH = 700, HEIGHT = 580, PADDLE = 130, SIDE = 30, MAX_SQUARES = 8 };

typedef struct {
    double x, y;
} square;

static stance_chart *chart;
static stance_machine *game;
static square squares[MAX_SQUARES]; /* the lowest first */
static int square_count, best, rounds;
static double paddle;

static void add(stance_machine *machine, const char *variable, int amount) {
    stance_machine_set(machine, variable, stance_machine_get(machine, variable) + amount);
}

static void begin_round(stance_machine *machine, void *data) {
    (void)data;
    stance_machine_set(machine, "score", 0);
    stance_machine_set(machine, "lives", 3);
    square_count = 0;
    paddle = WIDTH / 2.0;
    rounds++;
}

static void end_round(stance_machine *machine, void *data) {
    (void)data;
    best = (int)fmax(best, stance_machine_get(machine, "score"));
}

static void drop_square(stance_machine *machine, void *data) {
    (void)data;
    if (square_count < MAX_SQUARES)
        squares[square_count++] =
            (square){SIDE + (WIDTH - 2 * SIDE) * stance_machine_random(machine), 0};
}

static void play(stance_machine *machine, double seconds, void *data) {
    (void)data;
    paddle += (kit_held(SDLK_RIGHT) - kit_held(SDLK_LEFT)) * 750 * seconds;
    paddle = fmin(fmax(paddle, PADDLE / 2.0), WIDTH - PADDLE / 2.0);
    for (int i = 0; i < square_count; i++)
        squares[i].y += (170 + 12 * stance_machine_get(machine, "score")) * seconds;
    if (square_count == 0 || squares[0].y < HEIGHT - 2 * SIDE)
        return;
    if (fabs(squares[0].x - paddle) < (PADDLE + SIDE) / 2.0)
        add(machine, "score", 1);
    else
        add(machine, "lives", -1);
    square_count--;
    for (int i = 0; i < square_count; i++)
        squares[i] = squares[i + 1];
}

static void start(void) {
    const stance_state_desc states[] = {
        {.name = "Menu"},
        {.name = "Game", .enter = begin_round, .exit = end_round},
        {.name = "Playing", .parent = "Game", .update = play},
        {.name = "Paused", .parent = "Game"},
        {.name = "GameOver"},
    };
    const stance_rule_desc rules[] = {
        {.sources = STANCE_NAMES("Menu", "GameOver"), .to = "Game", .event = "Space"},
        {.to = "Menu", .event = "M"},
        {.from = "Playing", .every = 0.9, .action = drop_square},
        {.from = "Playing", .to = "Paused", .event = "P"},
        {.from = "Paused", .to = "Playing", .event = "P"},
        {.from = "Game", .to = "GameOver", .when = "lives <= 0"},
    };
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Flow", .allocator = kit_allocator}));
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "score", .integer = true});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "lives", .integer = true});
    for (int i = 0; i < KIT_COUNT(states); i++)
        kit_ok(stance_chart_add_state(chart, &states[i]));
    for (int i = 0; i < KIT_COUNT(rules); i++)
        kit_ok(stance_chart_add_rule(chart, &rules[i]));

    game = kit_need(stance_machine_create(chart, NULL));
    stance_machine_start(game);
}

static void tick(void) {
    for (const char *key; (key = kit_next_key());)
        stance_machine_send(game, key, NULL); /* the state decides what a key means */
    stance_machine_update(game, KIT_STEP);
}

static void stop(void) {
    stance_machine_destroy(game);
    stance_chart_destroy(chart);
}

static void draw(double fraction) {
    (void)fraction;
    double score = stance_machine_get(game, "score"), lives = stance_machine_get(game, "lives");
    for (int y = 0; y < HEIGHT; y += 10)
        kit_rect(LEFT, TOP + y, WIDTH, 10, kit_mix(0x141a30, 0x4b2f6e, (double)y / HEIGHT));
    if (stance_machine_is_active(game, "Game")) {
        kit_title(170, 16, 0xb0ffffff, "%.0f", score);
        for (int i = 0; i < square_count; i++)
            for (int trail = 3; trail >= 0; trail--)
                kit_rect(LEFT + squares[i].x - SIDE / 2.0, TOP + fmax(squares[i].y - 12 * trail, 0),
                         SIDE, SIDE, trail ? 0xd8000000 | KIT_GOLD : KIT_GOLD);
        kit_rect(LEFT + paddle - PADDLE / 2.0, TOP + HEIGHT - SIDE, PADDLE, 16, KIT_BLUE);
        for (int i = 0; i < 3; i++)
            kit_rect(LEFT + 16 + 30 * i, TOP + 16, 22, 22, i < lives ? KIT_RED : 0x303850);
    } else {
        bool over = stance_machine_is_active(game, "GameOver");
        kit_title(240, 9, over ? KIT_RED : KIT_GOLD, over ? "GAME OVER" : "CATCH!");
        kit_title(380, 3, KIT_WHITE, "Press Space to play");
    }
    if (stance_machine_is_active(game, "Paused"))
        kit_title(340, 8, KIT_WHITE, "PAUSED");
    kit_show_machine(game);
    kit_value("score", "%.0f", score);
    kit_value("lives", "%.0f", lives);
    kit_value("best", "%d", best);
}

/* Plays until the score is `goal`, or with a goal of -1 dodges until the game is over. */
static void autoplay(int goal) {
    for (int i = 0; i < 3000 && kit_in(game, "Game") && stance_machine_get(game, "score") != goal;
         i++) {
        double far_side = squares[0].x < WIDTH / 2.0 ? WIDTH : 0;
        double aim = goal >= 0 ? squares[0].x : far_side;
        kit_hold(SDLK_LEFT, aim < paddle - 10);
        kit_hold(SDLK_RIGHT, aim > paddle + 10);
        kit_wait(KIT_STEP);
    }
}

static void verify(void) {
    kit_tap(SDLK_p);
    kit_check(kit_in(game, "Menu"));
    for (int round = 1; round <= 2; round++) {
        int goal = round == 1 ? 7 : 2;
        kit_tap(SDLK_SPACE);
        kit_check(kit_in(game, "Playing") && stance_machine_get(game, "score") == 0);
        autoplay(goal);
        if (round == 1)
            kit_photo();
        kit_tap(SDLK_p);
        double height = squares[0].y;
        kit_wait(3);
        kit_check(kit_in(game, "Paused") && squares[0].y == height);
        kit_tap(SDLK_p);
        kit_check(stance_machine_get(game, "score") == goal);
        kit_check(stance_machine_get(game, "lives") == 3);
        autoplay(-1);
        kit_check(kit_in(game, "GameOver") && rounds == round && best == 7);
    }
    kit_tap(SDLK_m);
    kit_check(kit_in(game, "Menu"));
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"game_flow", "Menu, play, pause and game over",
                                  "Space=play|Left Right=move|P=pause|M=menu", start, tick, draw,
                                  stop, .verify = verify, .machine = &game});
}
