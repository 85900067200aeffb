/* What the examples share: a window on a fixed tick, keys, text, shapes and lit, skinned models.
 * None of it is part of Stance. Drawing only fills lists, so it also runs with no window. */
#ifndef KIT_H
#define KIT_H

#include <stance/clips.h>
#include <stance/figure.h>
#include <stance/stage.h>

#include <SDL_keycode.h>
#include <math.h>

#define KIT_STEP (1.0 / 60)
#define KIT_PI 3.14159265358979323846
#define KIT_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#ifdef __GNUC__
#define KIT_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define KIT_PRINTF(at)
#endif

/* ---- Running ---- */

typedef struct {
    const char *flag; /* NULL for the one argument that has none */
    const char *value_name, *help;
    const char **value;
    int most; /* above 1, it may be given so many times, and `value` is an array */
} kit_option;

typedef struct {
    const char *name, *about;
    const char *keys; /* as in "Space=jump|R=reset" */
    void (*start)(void);
    void (*tick)(void);            /* every KIT_STEP */
    void (*draw)(double fraction); /* how far the frame is between the last two ticks */
    void (*stop)(void);
    void (*verify)(void); /* the scripted run of --verify and --screenshot */
    kit_option options[4];
    /* For --lens: where `start` puts the stage, or else a lone machine. */
    stance_stage *const *stage;
    stance_machine *const *machine;
} kit_example;

int kit_run(int argc, char **argv, const kit_example *example);

/* Counts its blocks, so that a run fails if it leaves one behind. */
extern const stance_allocator kit_allocator;

_Noreturn void kit_fail(const char *format, ...) KIT_PRINTF(1);
/* These end the program with Stance's last error if the call before them was refused. */
void *kit_need(void *made);
void kit_ok(stance_result result);

/* Good until the next call. */
const char *kit_path(const char *file_in_examples);
double kit_time(void); /* seconds of ticks so far */

typedef struct {
    double began, laps[15];
    unsigned count;
} kit_timer;

void kit_begin_lap(kit_timer *timer);
void kit_end_lap(kit_timer *timer);
double kit_median_lap(const kit_timer *timer); /* of the latest, in wall-clock milliseconds */

/* ---- Keys ---- */

bool kit_pressed(SDL_Keycode key);     /* since the last tick */
bool kit_held(SDL_Keycode key);        /* a tap between two ticks counts for one */
const char *kit_next_key(void);        /* takes a press and gives its name, or NULL */
stance_vec3 kit_arrows(double length); /* on the ground; Up is -Z */

/* ---- The scripted run ---- */

void kit_hold(SDL_Keycode key, bool down);
void kit_tap(SDL_Keycode key); /* and runs one tick */
void kit_wait(double seconds);
void kit_photo(void); /* the moment that --screenshot saves */
bool kit_in(const stance_machine *machine, const char *state);
void kit_check_at(bool holds, const char *text, int line);

#define kit_check(condition) kit_check_at((condition), #condition, __LINE__)
#define kit_await(condition, seconds)                                                              \
    do {                                                                                           \
        for (double kit_end = kit_time() + (seconds); !(condition) && kit_time() < kit_end;)       \
            kit_wait(KIT_STEP);                                                                    \
        kit_check(condition);                                                                      \
    } while (0)

/* ---- Flat drawing, in pixels from the top left ---- */

enum { KIT_WIDTH = 1280, KIT_HEIGHT = 720 };

/* 0xRRGGBB. The top byte is transparency in flat drawing, and glow in the scene. */
typedef uint32_t kit_color;
#define KIT_GLOW 0xff000000u
#define KIT_PANEL 0x24121722u
enum {
    KIT_WHITE = 0xf2f4f8,
    KIT_GREY = 0x94a0b8,
    KIT_DARK = 0x121722,
    KIT_STONE = 0xa9a59e,
    KIT_BROWN = 0x7d5636,
    KIT_RED = 0xf0524a,
    KIT_GOLD = 0xffc43d,
    KIT_GREEN = 0x58c46a,
    KIT_BLUE = 0x3d8bff,
    KIT_PURPLE = 0xb07cf5
};

kit_color kit_mix(kit_color from, kit_color to, double fraction);
void kit_rect(double x, double y, double width, double height, kit_color color);
/* A line is 12 times `size` high. kit_text gives the width that it drew. */
double kit_text(double x, double y, double size, kit_color color, const char *text);
void kit_title(double y, double size, kit_color color, const char *format, ...) KIT_PRINTF(4);

/* Rows of the panel on the right. */
void kit_value(const char *label, const char *format, ...) KIT_PRINTF(2);
void kit_meter(const char *label, double fraction, kit_color color);
void kit_show_machine(const stance_machine *machine);    /* its states, locks and queue */
void kit_show_animator(const stance_animator *animator); /* what it is mixing */
/* Adds a line to the log on the left. Unlike the rest, it is not called again for each frame. */
void kit_log(kit_color color, const char *format, ...) KIT_PRINTF(2);

/* ---- The scene, in metres ---- */

typedef enum { KIT_BOX, KIT_BALL, KIT_CYLINDER, KIT_CONE, KIT_RING } kit_shape;

stance_vec3 kit_xyz(double x, double y, double z);
stance_vec3 kit_above(stance_vec3 point, double height);

/* Begins a scene: sky, sun and a tiled ground. `daylight` runs from 0 to 1. */
void kit_scene(stance_vec3 eye, stance_vec3 focus, kit_color ground, double daylight);
void kit_light(stance_vec3 position, kit_color color, double strength); /* up to four */
void kit_solid(kit_shape shape, stance_vec3 centre, stance_vec3 size, kit_color color);
void kit_placed(kit_shape shape, stance_matrix world,
                kit_color color); /* a metre across at first */
void kit_ball(stance_vec3 centre, double radius, kit_color color);
void kit_tree(double x, double z, double height, kit_color leaves);
void kit_label(stance_vec3 point, kit_color color, const char *format, ...) KIT_PRINTF(3);
void kit_bar(stance_vec3 point, double fraction, kit_color color);

/* The built-in figure. `skinning` is a pose of its skin. */
void kit_skinned(const stance_matrix *skinning, stance_placement place, kit_color shirt);
void kit_figure(const stance_animator *animator, double fraction, stance_placement place,
                kit_color shirt);
/* The same for a target, with its state over its head. */
void kit_target(const stance_stage *stage, stance_target target, double fraction, kit_color shirt);
/* For a script's MODEL line: "figure", or a glTF file. */
stance_rig *kit_load_rig(const char *path, void *data);

/* The first chart of a script in any language. With a null `model` the script names its own.
 * `clips`, which may be NULL, are added to the model. */
stance_chart *kit_load_chart(stance_stage *owner, const char *path, const char *model,
                             const stance_clip_sources *clips);
bool kit_ends_with(const char *path, const char *ending);
/* The model that kit_load_rig read first, or NULL. */
const char *kit_first_rig(void);

/* Any model's meshes, scaled to about a person's size. It lasts until the example ends. */
typedef struct kit_model kit_model;
kit_model *kit_load_model(const char *path);
void kit_draw_model(kit_model *model, const stance_animator *animator, double fraction,
                    stance_placement place);

#endif
