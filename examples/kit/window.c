/* The window, and the picture that is drawn for it or saved. */
#include "gl.h"
#include "inside.h"

#include <SDL.h>
#include <errno.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

kit_gl gl;

static SDL_Window *window;
static SDL_GLContext context;
static int samples, picture_width, picture_height;
static GLuint drawn, resolved, buffers[3];

static bool try_window(const char *name, Uint32 flags) {
    char title[64];
    snprintf(title, sizeof title, "Stance: %s", name);
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, KIT_WIDTH,
                              KIT_HEIGHT, SDL_WINDOW_OPENGL | flags);
    context = window ? SDL_GL_CreateContext(window) : NULL;
    return context != NULL;
}

static bool has_screen(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return driver && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

static void load_call(void *field, const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    if (!address)
        kit_fail("this OpenGL has no %s", name);
    memcpy(field, &address, sizeof address);
}

void kit_open_window(const char *name, bool hidden) {
    Uint32 flags = hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
#ifdef __linux__
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 0); /* looking for one makes Wayland complain */
#endif
    bool opened = try_window(name, flags);
    if (!opened && hidden) {
        SDL_Quit();
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
        opened = try_window(name, flags);
    }
    if (!hidden && !has_screen())
        kit_fail("there is no display; try --verify or --screenshot FILE");
    if (!opened)
        kit_fail("cannot start OpenGL 3.3: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput();
#define LOAD(type, call) load_call(&gl.call, "gl" #call);
    KIT_GL_CALLS(LOAD)

    /* Smooth edges would halve the frame rate of a software renderer. */
    bool software = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL;
    samples = software && !hidden ? 0 : 4;
    gl.GenFramebuffers(1, &drawn);
    gl.GenFramebuffers(1, &resolved);
    gl.GenRenderbuffers(KIT_COUNT(buffers), buffers);
    kit_start_renderer();
}

/* The context takes every OpenGL object with it. */
void kit_close_window(void) {
    if (context) {
        SDL_GL_DeleteContext(context);
        SDL_DestroyWindow(window);
    }
    SDL_Quit();
}

static void attach(GLuint framebuffer, GLenum point, GLuint buffer, GLenum format, int count) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, count, format, picture_width,
                                      picture_height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

static void copy_picture(GLuint to, int x, int y) {
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    gl.BlitFramebuffer(0, 0, picture_width, picture_height, x, y, x + picture_width,
                       y + picture_height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* Leaves the finished picture as the framebuffer to read from. */
static void draw_picture(int width, int height) {
    if (width != picture_width || height != picture_height) {
        picture_width = width;
        picture_height = height;
        attach(drawn, GL_COLOR_ATTACHMENT0, buffers[0], GL_RGBA8, samples);
        attach(drawn, GL_DEPTH_ATTACHMENT, buffers[1], GL_DEPTH_COMPONENT24, samples);
        attach(resolved, GL_COLOR_ATTACHMENT0, buffers[2], GL_RGBA8, 0);
    }
    kit_render(drawn, width, height);
    if (samples) {
        copy_picture(resolved, 0, 0);
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    }
}

void kit_show_frame(void) {
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    double scale = fmin((double)width / KIT_WIDTH, (double)height / KIT_HEIGHT);
    draw_picture((int)ceil(KIT_WIDTH * scale), (int)ceil(KIT_HEIGHT * scale));
    copy_picture(0, (width - picture_width) / 2, (height - picture_height) / 2);
    SDL_GL_SwapWindow(window);
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

void kit_save_frame(const char *path) {
    draw_picture(KIT_WIDTH, KIT_HEIGHT);
    void *pixels = kit_need(calloc((size_t)KIT_WIDTH * KIT_HEIGHT, 3));
    glReadPixels(0, 0, KIT_WIDTH, KIT_HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        kit_fail("OpenGL reported error 0x%x", error);
    stbi_flip_vertically_on_write(1);
    FILE *file = fopen(path, "wb");
    if (!file || !stbi_write_png_to_func(write_bytes, file, KIT_WIDTH, KIT_HEIGHT, 3, pixels, 0) ||
        ferror(file) || fclose(file) != 0)
        kit_fail("cannot write %s: %s", path, strerror(errno));
    free(pixels);
}
