/* Turns a frame's lists into OpenGL calls: the sun's shadows, the scene, then the flat drawing. */
#include "gl.h"
#include "inside.h"
#include "shaders.h"

#include <stb_image.h>

enum { SHADOW_SIZE = 2048 };
enum { IMAGE_UNIT, BONE_UNIT, SHADOW_UNIT };

static GLuint depth_program, lit_program, ground_program, flat_program;
static GLuint mesh_layout, flat_layout, empty_layout, stream_buffer, bone_buffer, shadow_target;
static vec3 sun, haze;
static mat4 sun_camera;
static float range; /* from the eye to what it looks at, which sizes the shadows and the haze */

static GLuint make_program(const char *vertex, const char *fragment) {
    GLuint program = gl.CreateProgram();
    char log[1024];
    GLint ok;
    for (int i = 0; i < 2; i++) {
        GLuint shader = gl.CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *sources[] = {"#version 330 core\n", i ? fragment : vertex};
        gl.ShaderSource(shader, 2, sources, NULL);
        gl.CompileShader(shader);
        gl.GetShaderiv(shader, GL_COMPILE_STATUS, &ok);
        gl.GetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!ok)
            kit_fail("a shader did not compile: %s", log);
        gl.AttachShader(program, shader);
    }
    gl.LinkProgram(program);
    gl.GetProgramiv(program, GL_LINK_STATUS, &ok);
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    if (!ok)
        kit_fail("a shader did not link: %s", log);
    gl.UseProgram(program);
    gl.Uniform1i(gl.GetUniformLocation(program, "bones"), BONE_UNIT);
    gl.Uniform1i(gl.GetUniformLocation(program, "shadows"), SHADOW_UNIT);
    return program;
}

static GLuint make_texture(GLenum unit, GLenum kind) {
    GLuint texture;
    glGenTextures(1, &texture);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
    return texture;
}

void kit_start_renderer(void) {
    depth_program = make_program(skin_vertex_shader, depth_fragment_shader);
    lit_program = make_program(skin_vertex_shader, lit_fragment_shader);
    ground_program = make_program(ground_vertex_shader, ground_fragment_shader);
    flat_program = make_program(flat_vertex_shader, flat_fragment_shader);
    gl.GenVertexArrays(1, &mesh_layout);
    gl.GenVertexArrays(1, &flat_layout);
    gl.GenVertexArrays(1, &empty_layout);
    gl.GenBuffers(1, &stream_buffer);

    gl.GenBuffers(1, &bone_buffer);
    gl.BindBuffer(GL_TEXTURE_BUFFER, bone_buffer);
    make_texture(BONE_UNIT, GL_TEXTURE_BUFFER);
    gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, bone_buffer);

    GLuint shadows = make_texture(SHADOW_UNIT, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.GenFramebuffers(1, &shadow_target);
    gl.BindFramebuffer(GL_FRAMEBUFFER, shadow_target);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadows, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    gl.ActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void fill(GLenum kind, GLuint buffer, const kit_list *list, size_t item_size) {
    gl.BindBuffer(kind, buffer);
    gl.BufferData(kind, (GLsizeiptr)(list->count * item_size), list->items, GL_DYNAMIC_DRAW);
}

/* With no image, or one that stb cannot decode, the texture is white. */
static GLuint upload_image(const stance_image *image) {
    static const stbi_uc white[4] = {255, 255, 255, 255};
    int width = 1, height = 1;
    stbi_uc *pixels =
        image ? stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, NULL, 4)
              : NULL;
    GLuint texture = make_texture(IMAGE_UNIT, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, pixels ? width : 1, pixels ? height : 1, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, pixels ? pixels : white);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl.GenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
    return texture;
}

static void upload_mesh(kit_mesh *mesh) {
    if (!mesh->vertex_buffer) {
        gl.GenBuffers(1, &mesh->vertex_buffer);
        gl.GenBuffers(KIT_DETAILS, mesh->index_buffers);
        for (int i = 0; i < KIT_DETAILS; i++)
            fill(GL_ELEMENT_ARRAY_BUFFER, mesh->index_buffers[i], &mesh->indices[i],
                 sizeof(uint32_t));
        for (const kit_mesh *other = kit_frame.meshes; other && !mesh->texture; other = other->next)
            if (other->image == mesh->image)
                mesh->texture = other->texture;
        if (!mesh->texture)
            mesh->texture = upload_image(mesh->image);
    }
    fill(GL_ARRAY_BUFFER, mesh->vertex_buffer, &mesh->vertices, sizeof(kit_vertex));
    mesh->uploaded = true;
}

static void attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset) {
    gl.EnableVertexAttribArray(index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer */
    gl.VertexAttribPointer(index, count, type, type != GL_FLOAT, (GLsizei)stride, (void *)offset);
}

/* Attributes from `first` on, of so many floats each, packed one after another. */
static void float_attributes(GLuint first, const GLint *counts, size_t stride, GLuint divisor) {
    for (size_t offset = 0; *counts; offset += (size_t)*counts++ * sizeof(float)) {
        attribute(first, *counts, GL_FLOAT, stride, offset);
        gl.VertexAttribDivisor(first++, divisor);
    }
}

static void draw_meshes(void) {
    gl.BindVertexArray(mesh_layout);
    for (kit_mesh *mesh = kit_frame.meshes; mesh; mesh = mesh->next)
        for (int i = 0; i < KIT_DETAILS; i++) {
            if (mesh->instances[i].count == 0)
                continue;
            if (!mesh->uploaded)
                upload_mesh(mesh);
            glBindTexture(GL_TEXTURE_2D, mesh->texture);
            gl.BindBuffer(GL_ARRAY_BUFFER, mesh->vertex_buffer);
            float_attributes(0, (GLint[]){3, 3, 2, 4, 4, 4, 0}, sizeof(kit_vertex), 0);
            fill(GL_ARRAY_BUFFER, stream_buffer, &mesh->instances[i], sizeof(kit_instance));
            float_attributes(6, (GLint[]){4, 4, 4, 4, 1, 0}, sizeof(kit_instance), 1);
            gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->index_buffers[i]);
            gl.DrawElementsInstanced(GL_TRIANGLES, (GLsizei)mesh->indices[i].count, GL_UNSIGNED_INT,
                                     NULL, (GLsizei)mesh->instances[i].count);
        }
}

static void set_matrix(GLuint program, const char *name, mat4 matrix) {
    gl.UniformMatrix4fv(gl.GetUniformLocation(program, name), 1, GL_FALSE, matrix[0]);
}

static void use_lighting(GLuint program) {
    gl.UseProgram(program);
    set_matrix(program, "sun_camera", sun_camera);
    gl.Uniform3fv(gl.GetUniformLocation(program, "sun"), 1, sun);
    gl.Uniform3fv(gl.GetUniformLocation(program, "haze"), 1, haze);
    gl.Uniform3fv(gl.GetUniformLocation(program, "eye"), 1, kit_frame.eye);
    gl.Uniform1f(gl.GetUniformLocation(program, "daylight"), kit_frame.daylight);
    gl.Uniform1f(gl.GetUniformLocation(program, "range"), range);
    gl.Uniform1i(gl.GetUniformLocation(program, "light_count"), kit_frame.light_count);
    gl.Uniform3fv(gl.GetUniformLocation(program, "light_positions"), KIT_MAX_LIGHTS,
                  kit_frame.light_positions[0]);
    gl.Uniform3fv(gl.GetUniformLocation(program, "light_colors"), KIT_MAX_LIGHTS,
                  kit_frame.light_colors[0]);
}

static void draw_shadows(void) {
    range = fmaxf(glm_vec3_distance(kit_frame.eye, kit_frame.focus), 6);
    glm_vec3_normalize_to((vec3){-0.55f, 0.75f, 0.5f}, sun);
    glm_vec3_scale((vec3){0.56f, 0.68f, 0.82f}, kit_frame.daylight * kit_frame.daylight, haze);
    mat4 view, projection;
    float reach = 1.4f * range;
    glm_look(kit_frame.focus, (vec3){-sun[0], -sun[1], -sun[2]}, GLM_YUP, view);
    glm_ortho(-reach, reach, -reach, reach, -3 * reach, 3 * reach, projection);
    glm_mat4_mul(projection, view, sun_camera);

    gl.BindFramebuffer(GL_FRAMEBUFFER, shadow_target);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    gl.UseProgram(depth_program);
    set_matrix(depth_program, "camera", sun_camera);
    draw_meshes();
    glDisable(GL_DEPTH_TEST);
}

/* The ground comes last, so that a software renderer shades only what shows of it. */
static void draw_scene(void) {
    glEnable(GL_DEPTH_TEST);
    use_lighting(lit_program);
    set_matrix(lit_program, "camera", kit_frame.camera);
    draw_meshes();

    mat4 unproject;
    glm_mat4_inv_precise(kit_frame.camera, unproject);
    use_lighting(ground_program);
    set_matrix(ground_program, "unproject", unproject);
    gl.Uniform3fv(gl.GetUniformLocation(ground_program, "ground"), 1, kit_frame.ground);
    gl.BindVertexArray(empty_layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_DEPTH_TEST);
}

static void draw_flat(void) {
    mat4 camera;
    glm_ortho(0, KIT_WIDTH, KIT_HEIGHT, 0, -1, 1, camera);
    gl.UseProgram(flat_program);
    set_matrix(flat_program, "camera", camera);
    gl.BindVertexArray(flat_layout);
    fill(GL_ARRAY_BUFFER, stream_buffer, &kit_frame.corners, sizeof(kit_corner));
    attribute(0, 2, GL_FLOAT, sizeof(kit_corner), offsetof(kit_corner, x));
    attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(kit_corner), offsetof(kit_corner, color));
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)kit_frame.corners.count);
    glDisable(GL_BLEND);
}

void kit_render(unsigned framebuffer, int width, int height) {
    if (kit_frame.has_scene) {
        fill(GL_TEXTURE_BUFFER, bone_buffer, &kit_frame.bones, sizeof(stance_matrix));
        draw_shadows();
    }
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    glClearColor(0.13f, 0.16f, 0.25f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (kit_frame.has_scene)
        draw_scene();
    draw_flat();
}
