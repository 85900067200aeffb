/* The command line, the main loop and the scripted run. */
#include "inside.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PRESSES = 32, MAX_CATCH_UP = 15, TICKS_BETWEEN_DRAWS = 10 };

static const kit_example *running;
static const char *screenshot_path, *record_path, *replay_path;
static bool verify, with_lens, windowless;
static SDL_Keycode presses[MAX_PRESSES], holds[MAX_PRESSES];
static int press_count, presses_taken, hold_count, checks;
static long ticks;
static SDL_atomic_t live_blocks;

static void *allocate(size_t size, void *data) {
    void *block = malloc(size);
    SDL_AtomicAdd(data, block != NULL);
    return block;
}

static void release(void *block, void *data) {
    SDL_AtomicAdd(data, -1);
    free(block);
}

const stance_allocator kit_allocator = {allocate, release, &live_blocks};

void kit_fail(const char *format, ...) {
    char text[4096];
    KIT_FORMAT(text, format);
    fprintf(stderr, "%s: %s\n", running->name, text);
    exit(1);
}

void *kit_need(void *made) {
    if (!made)
        kit_fail("%s", *stance_last_error() ? stance_last_error() : "out of memory");
    return made;
}

void kit_ok(stance_result result) {
    if (!result.ok)
        kit_fail("%s", stance_last_error());
}

const char *kit_path(const char *file_in_examples) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", KIT_EXAMPLES_DIR, file_in_examples);
    FILE *file = fopen(path, "rb");
    if (file) {
        fclose(file);
        return path;
    }
    /* The project has moved since it was built. */
    char *programs = SDL_GetBasePath();
    snprintf(path, sizeof path, "%s../../../examples/%s", programs ? programs : "",
             file_in_examples);
    SDL_free(programs);
    return path;
}

static double wall_clock(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

void kit_begin_lap(kit_timer *timer) {
    timer->began = wall_clock();
}

void kit_end_lap(kit_timer *timer) {
    timer->laps[timer->count++ % KIT_COUNT(timer->laps)] = 1000 * (wall_clock() - timer->began);
}

static int compare_laps(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double kit_median_lap(const kit_timer *timer) {
    kit_timer sorted = *timer;
    size_t count = SDL_min(sorted.count, KIT_COUNT(sorted.laps));
    qsort(sorted.laps, count, sizeof *sorted.laps, compare_laps);
    return sorted.laps[count / 2];
}

double kit_time(void) {
    return (double)ticks * KIT_STEP;
}

static int find_key(const SDL_Keycode *keys, int count, SDL_Keycode key) {
    while (--count >= 0 && keys[count] != key)
        continue;
    return count;
}

bool kit_pressed(SDL_Keycode key) {
    return find_key(presses, press_count, key) >= 0;
}

bool kit_held(SDL_Keycode key) {
    return find_key(holds, hold_count, key) >= 0 || kit_pressed(key);
}

const char *kit_next_key(void) {
    return presses_taken < press_count ? SDL_GetKeyName(presses[presses_taken++]) : NULL;
}

stance_vec3 kit_arrows(double length) {
    int x = kit_held(SDLK_RIGHT) - kit_held(SDLK_LEFT), z = kit_held(SDLK_DOWN) - kit_held(SDLK_UP);
    double scale = x && z ? length / sqrt(2) : length;
    return kit_xyz(x * scale, 0, z * scale);
}

void kit_hold(SDL_Keycode key, bool down) {
    int at = find_key(holds, hold_count, key);
    if (!down && at >= 0)
        holds[at] = holds[--hold_count];
    if (down && at < 0 && hold_count < MAX_PRESSES && press_count < MAX_PRESSES)
        holds[hold_count++] = presses[press_count++] = key;
}

static void run_tick(void) {
    running->tick();
    press_count = presses_taken = 0;
    ticks++;
}

static void draw_frame(double fraction) {
    kit_begin_frame();
    running->draw(fraction);
    kit_draw_overlay(running);
}

/* It draws now and then, so that a check of the run covers the drawing code too. */
void kit_wait(double seconds) {
    for (long left = lround(seconds / KIT_STEP); left > 0; left--) {
        run_tick();
        if (ticks % TICKS_BETWEEN_DRAWS == 0)
            draw_frame(0.5);
    }
}

void kit_tap(SDL_Keycode key) {
    kit_hold(key, true);
    kit_hold(key, false);
    kit_wait(KIT_STEP);
}

void kit_photo(void) {
    draw_frame(1);
    if (screenshot_path)
        kit_save_frame(screenshot_path);
}

bool kit_in(const stance_machine *machine, const char *state) {
    return stance_machine_is_active(machine, state);
}

void kit_check_at(bool holds_now, const char *text, int line) {
    if (!holds_now)
        kit_fail("line %d, tick %ld: expected %s", line, ticks, text);
    checks++;
}

static bool read_events(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool down = event.type == SDL_KEYDOWN;
        if (event.type == SDL_QUIT || (down && event.key.keysym.sym == SDLK_ESCAPE))
            return false;
        if (down || event.type == SDL_KEYUP)
            kit_hold(event.key.keysym.sym, down);
    }
    return true;
}

static void play(void) {
    double last = wall_clock(), owed = 1; /* in ticks */
    bool held = false;                    /* by the Lens, so there is no motion to draw between */
    while (read_events()) {
        double now = wall_clock();
        owed = fmin(owed + (now - last) / KIT_STEP, MAX_CATCH_UP);
        last = now;
        while (owed >= 1) {
            held = !kit_begin_tick();
            if (!held)
                run_tick();
            owed -= 1;
        }
        if (!windowless) {
            draw_frame(held ? 1 : owed);
            kit_show_frame();
        }
        SDL_Delay(1); /* a driver may ignore the request to wait for the screen */
    }
}

static void print_usage(FILE *to) {
    fprintf(to, "Usage: %s [OPTION...]\n%s\n\n", running->name, running->about);
    for (int i = 0; i < KIT_COUNT(running->options) && running->options[i].value; i++) {
        const kit_option *option = &running->options[i];
        int width = option->flag ? fprintf(to, "  %s %s", option->flag, option->value_name)
                                 : fprintf(to, "  %s", option->value_name);
        fprintf(to, "%*s%s\n", 21 - width, "", option->help);
    }
    fputs("  --verify           play a scripted run with no window, and check what happens\n"
          "  --screenshot FILE  save a PNG picture of that run\n",
          to);
    if (running->stage || running->machine)
        fputs("  --lens             print an address at which to pause, rewind and steer the game\n"
              "  --windowless       play in real time with no window, until Ctrl+C\n",
              to);
    if (running->stage)
        fputs("  --record FILE      write a recording of the game\n"
              "  --replay FILE      play a recording, and check that nothing differs\n",
              to);
}

/* Where the value of this flag goes, or with NULL that of a bare argument. */
static const char **find_value(const char *flag) {
    if (flag && strcmp(flag, "--screenshot") == 0)
        return &screenshot_path;
    if (flag && strcmp(flag, "--record") == 0)
        return &record_path;
    if (flag && strcmp(flag, "--replay") == 0)
        return &replay_path;
    for (int i = 0; i < KIT_COUNT(running->options); i++) {
        const char *own = running->options[i].flag;
        if (own && flag ? strcmp(own, flag) != 0 : own != flag)
            continue;
        int used = 0;
        while (used + 1 < running->options[i].most && running->options[i].value[used])
            used++;
        if (used > 0 && running->options[i].value[used])
            kit_fail("%s can be given at most %d times", flag, used + 1);
        return running->options[i].value + used;
    }
    return NULL;
}

static void read_arguments(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i], *flag = word[0] == '-' ? word : NULL;
        const char **value = find_value(flag);
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_usage(stdout);
            exit(0);
        } else if (strcmp(word, "--verify") == 0) {
            verify = true;
        } else if (strcmp(word, "--lens") == 0) {
            with_lens = true;
        } else if (strcmp(word, "--windowless") == 0) {
            windowless = true;
        } else if (value && (flag ? ++i < argc : !*value)) {
            *value = argv[i];
        } else {
            fprintf(stderr, "%s: \"%s\" %s\n", running->name, word,
                    value && flag ? "needs a value" : "is not understood");
            print_usage(stderr);
            exit(2);
        }
    }
}

int kit_run(int argc, char **argv, const kit_example *example) {
    running = example;
    read_arguments(argc, argv);
    example->start();
    if (record_path)
        kit_record(example, record_path);
    if (windowless)
        SDL_Init(SDL_INIT_EVENTS); /* which turns Ctrl+C into an event */
    else if (screenshot_path || !(verify || replay_path))
        kit_open_window(example->name, screenshot_path != NULL);
    if (with_lens)
        kit_open_lens(example);
    if (replay_path)
        kit_replay(example, replay_path);
    else if (screenshot_path || verify)
        example->verify();
    else
        play();
    kit_end_debugging(example);
    example->stop();
    kit_close_window();
    kit_free_models();
    kit_free_drawing();
    if (SDL_AtomicGet(&live_blocks) != 0)
        kit_fail("%d blocks of memory were not freed", SDL_AtomicGet(&live_blocks));
    if (verify)
        printf("%s: %d checks passed in %ld ticks, and nothing leaked\n", example->name, checks,
               ticks);
    return 0;
}
