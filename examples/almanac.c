/* Screens as states. A factory makes them from the game's own enum, and the game forwards drawing
 * and keys without knowing which is up. Year holds two levels of states, and remembers them. */
#include "kit/kit.h"

#include <string.h>

typedef enum { COVER, YEAR, WARM, SPRING, SUMMER, COLD, AUTUMN, WINTER, PAUSE, SCREENS } screen_id;

typedef struct {
    const char *name, *parent, *text, *next, *previous;
    kit_color ground, leaves;
} screen;

static screen screens[SCREENS] = {
    [COVER] = {.name = "Cover", .text = "Press Space to open it"},
    [YEAR] = {.name = "Year"},
    [WARM] = {.name = "Warm", .parent = "Year"},
    [SPRING] = {"Spring", "Warm", "Sow peas and onions", "Summer", "Winter", 0x8fbf6a, 0xffb3cf},
    [SUMMER] = {"Summer", "Warm", "Water at dusk", "Autumn", "Spring", 0xa9b556, 0x3f9f4f},
    [COLD] = {.name = "Cold", .parent = "Year"},
    [AUTUMN] = {"Autumn", "Cold", "Bring in the apples", "Winter", "Summer", 0xa88f5c, 0xf07f2a},
    [WINTER] = {"Winter", "Cold", "Mend the fences", "Spring", "Autumn", 0xe4ecf7, 0xcfe0ee},
    [PAUSE] = {.name = "Pause", .text = "P pops back to where you were"},
};

static stance_chart *chart;
static stance_machine *book;
static double loaded; /* from 0 to 1; it stands for pictures that are still on their way */
static const char *drawn;

static bool pages_are_loaded(const stance_machine *machine, const stance_transition *transition,
                             void *data) {
    (void)machine, (void)transition, (void)data;
    return loaded >= 1;
}

static void draw_screen(const screen *self) {
    drawn = self->name;
    kit_title(self->parent ? 70 : 250, 7, KIT_WHITE, "%s",
              self == screens ? "Almanac" : self->name);
    kit_title(self->parent ? 150 : 340, 3, KIT_GOLD, "%s", self->text);
    if (!self->parent)
        return;
    kit_scene(kit_xyz(0, 3.4, 11), kit_xyz(0, 1.7, 0), self->ground, 0.85);
    kit_solid(KIT_CYLINDER, kit_xyz(0, 0.8, 0), kit_xyz(0.35, 1.6, 0.35), KIT_BROWN);
    for (int i = 0; i < 12; i++) {
        double out = 1.05 - 0.075 * i;
        kit_ball(kit_xyz(out * sin(2.4 * i), 1.7 + 0.08 * i, out * cos(2.4 * i)), 0.62,
                 kit_mix(self->leaves, KIT_WHITE, 0.07 * (i % 3)));
        kit_solid(KIT_BOX, kit_xyz(0.9 * i - 5, 0.4, -2), kit_xyz(0.14, 0.8, 0.1), KIT_WHITE);
    }
    kit_solid(KIT_BOX, kit_xyz(0, 0.55, -2.06), kit_xyz(10.4, 0.1, 0.05), KIT_WHITE);
}

/* Events come to the innermost screen first. One that it declines goes on to its parent. */
static bool on_event(stance_machine *machine, const stance_event *event, void *data) {
    const screen *self = data;
    if (strcmp(event->name, "draw") == 0 && self->text)
        draw_screen(self);
    else if (strcmp(event->name, "Right") == 0 && self->next)
        stance_machine_change(machine, self->next, NULL);
    else if (strcmp(event->name, "Left") == 0 && self->previous)
        stance_machine_change(machine, self->previous, NULL);
    else if (strcmp(event->name, "Space") == 0 && self == &screens[YEAR])
        stance_machine_change_key(machine, COVER, NULL);
    else if (strcmp(event->name, "Space") == 0 && self == &screens[COVER])
        stance_machine_queue(machine, "Year", NULL); /* waits until the guard agrees */
    else if (strcmp(event->name, "P") == 0 && self == &screens[PAUSE])
        stance_machine_pop(machine, NULL);
    else if (strcmp(event->name, "P") == 0)
        stance_machine_push(machine, "Pause", NULL);
    else
        return false;
    return true;
}

static bool make_screen(int key, stance_state_desc *state, void *context) {
    if (key < 0 || key >= SCREENS)
        return false;
    screen *self = (screen *)context + key;
    *state = (stance_state_desc){
        .name = self->name, .parent = self->parent, .event = on_event, .data = self};
    if (key == YEAR)
        state->remember = STANCE_HISTORY_DEEP;
    return true;
}

static void start(void) {
    chart = kit_need(
        stance_chart_create(&(stance_chart_desc){.name = "Screens", .allocator = kit_allocator}));
    for (int key = 0; key < SCREENS; key++)
        stance_chart_register_state(chart, key, make_screen, screens);
    stance_chart_add_enter_guard(chart, "Year", "pages loaded", pages_are_loaded, NULL);

    book = kit_need(stance_machine_create(chart, NULL));
    stance_machine_start(book);
}

static void tick(void) {
    loaded = fmin(loaded + KIT_STEP / 3, 1);
    for (const char *key; (key = kit_next_key());)
        stance_machine_send(book, key, NULL);
    stance_machine_update(book, KIT_STEP);
}

static void stop(void) {
    stance_machine_destroy(book);
    stance_chart_destroy(chart);
}

static void draw(double fraction) {
    (void)fraction;
    stance_machine_dispatch(book, "draw", NULL);
    if (stance_machine_queued(book))
        kit_title(400, 2, KIT_GREY, "The enter guard is waiting for the pages...");
    kit_show_machine(book);
    kit_meter("pages loaded", loaded, KIT_GREEN);
    kit_value("pushes", "%u", stance_machine_stack_depth(book));
}

static bool shows(const char *name) {
    kit_wait(0.2);
    return kit_in(book, name) && strcmp(drawn, name) == 0;
}

static void verify(void) {
    kit_tap(SDLK_SPACE);
    kit_wait(2);
    kit_check(shows("Cover") && stance_machine_queued(book));
    kit_wait(1);
    kit_check(shows("Spring") && !stance_machine_queued(book));
    kit_tap(SDLK_RIGHT);
    kit_tap(SDLK_RIGHT);
    kit_check(strcmp(stance_machine_current_path(book), "Year/Cold/Autumn") == 0);
    kit_photo();
    kit_tap(SDLK_p);
    kit_tap(SDLK_LEFT); /* means nothing to the pause screen */
    kit_check(shows("Pause") && stance_machine_stack_depth(book) == 1);
    kit_tap(SDLK_p);
    kit_check(shows("Autumn") && stance_machine_stack_depth(book) == 0);
    kit_tap(SDLK_SPACE); /* passes up two levels, to Year */
    kit_check(shows("Cover"));
    kit_tap(SDLK_SPACE);
    kit_check(shows("Autumn"));
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"almanac", "Nested screens from a factory, a guard, push and pop",
                                  "Space=open or close|Left Right=turn the page|P=pause", start,
                                  tick, draw, stop, .verify = verify});
}
