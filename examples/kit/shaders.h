/* The kit's GLSL. Matrices arrive as Stance gives them: three rows of four. */
#ifndef KIT_SHADERS_H
#define KIT_SHADERS_H

/* clang-format off */
static const char skin_vertex_shader[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in vec4 joints;\n"
    "layout(location = 5) in vec4 weights;\n"
    "layout(location = 6) in mat3x4 world;\n"
    "layout(location = 9) in vec4 tint;\n"
    "layout(location = 10) in float first_bone;\n"
    "uniform samplerBuffer bones;\n"
    "uniform mat4 camera;\n"
    "out vec3 place, facing; out vec2 texel; out vec4 paint;\n"
    "mat3x4 bone(float joint) {\n"
    "  int at = 3 * int(first_bone + joint);\n"
    "  return mat3x4(texelFetch(bones, at), texelFetch(bones, at + 1), texelFetch(bones, at + 2));\n"
    "}\n"
    "void main() {\n"
    "  mat3x4 skin = bone(joints.x) * weights.x + bone(joints.y) * weights.y +\n"
    "                bone(joints.z) * weights.z + bone(joints.w) * weights.w;\n"
    "  place = vec4(vec4(position, 1) * skin, 1) * world;\n"
    "  mat3 m = mat3(skin) * mat3(world);\n"
    "  facing = normalize(normal * mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));\n"
    "  texel = uv;\n"
    "  paint = vec4(color.rgb * mix(vec3(1), tint.rgb, color.a), tint.a);\n"
    "  gl_Position = camera * vec4(place, 1);\n"
    "}\n";

static const char depth_fragment_shader[] = "void main() {}\n";

#define KIT_LIGHTING \
    "uniform sampler2DShadow shadows;\n" \
    "uniform mat4 sun_camera;\n" \
    "uniform vec3 sun, eye, haze, light_positions[4], light_colors[4];\n" \
    "uniform float daylight, range;\n" \
    "uniform int light_count;\n" \
    "out vec4 pixel;\n" \
    "float sunlit(vec3 p) {\n" \
    "  vec3 at = (sun_camera * vec4(p, 1)).xyz * 0.5 + 0.5;\n" \
    "  vec3 step = vec3(0.6, -0.6, 0) / float(textureSize(shadows, 0).x);\n" \
    "  float lit = texture(shadows, at + step.xxz) + texture(shadows, at + step.xyz) +\n" \
    "              texture(shadows, at + step.yxz) + texture(shadows, at + step.yyz);\n" \
    "  float edge = max(abs(at.x - 0.5), abs(at.y - 0.5));\n" \
    "  return mix(lit / 4, 1, smoothstep(0.45, 0.5, edge));\n" \
    "}\n" \
    "vec3 shade(vec3 paint, vec3 p, vec3 n) {\n" \
    "  vec3 light = mix(vec3(0.2, 0.18, 0.17), vec3(0.3, 0.37, 0.52), n.y * 0.5 + 0.5);\n" \
    "  light += vec3(0.98, 0.86, 0.66) * max(dot(n, sun), 0) * sunlit(p + n * range * 0.003);\n" \
    "  light *= daylight;\n" \
    "  for (int i = 0; i < light_count; i++) {\n" \
    "    vec3 to = light_positions[i] - p;\n" \
    "    light += light_colors[i] * max(dot(n, normalize(to)), 0) / (1 + dot(to, to));\n" \
    "  }\n" \
    "  return paint * light;\n" \
    "}\n" \
    "vec4 finish(vec3 color, float away) {\n" \
    "  return vec4(pow(mix(color, haze, smoothstep(1.4, 6.0, away / range)), vec3(1 / 2.2)), 1);\n" \
    "}\n"

static const char lit_fragment_shader[] =
    KIT_LIGHTING
    "in vec3 place, facing; in vec2 texel; in vec4 paint;\n"
    "uniform sampler2D image;\n"
    "void main() {\n"
    "  vec3 n = normalize(facing), view = normalize(eye - place);\n"
    "  vec3 base = paint.rgb * texture(image, texel).rgb;\n"
    "  float rim = pow(1 - clamp(abs(dot(n, view)), 0, 0.999), 3) * 0.1 * daylight;\n"
    "  vec3 lit = shade(base, place, n) + rim * (haze + base);\n"
    "  pixel = finish(mix(lit, base, paint.a), distance(eye, place));\n"
    "}\n";

/* The ground and the sky are one triangle over the screen, so the ground has no edge. */
static const char ground_vertex_shader[] =
    "uniform mat4 unproject;\n"
    "out vec4 far;\n"
    "void main() {\n"
    "  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0.9, 1);\n"
    "  far = unproject * gl_Position;\n"
    "  gl_Position.z = 0.99999;\n"
    "}\n";

static const char ground_fragment_shader[] =
    KIT_LIGHTING
    "in vec4 far;\n"
    "uniform vec3 ground;\n"
    "void main() {\n"
    "  vec3 ray = normalize(far.xyz / far.w - eye);\n"
    "  float away = eye.y / max(-ray.y, 0.001);\n"
    "  vec3 p = vec3(1, 0, 1) * (eye + ray * away);\n"
    "  vec2 tile = clamp((abs(fract(p.xz / 2) - 0.5) - 0.25) * 4 / fwidth(p.xz), -1, 1);\n"
    "  pixel = finish(shade(ground * (1 + 0.07 * tile.x * tile.y), p, vec3(0, 1, 0)), away);\n"
    "  pixel.rgb *= mix(vec3(1), vec3(0.5, 0.7, 0.98), smoothstep(0, 0.35, ray.y));\n"
    "}\n";

static const char flat_vertex_shader[] =
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec4 color;\n"
    "uniform mat4 camera;\n"
    "out vec4 paint;\n"
    "void main() { paint = color; gl_Position = camera * vec4(position, 0, 1); }\n";

static const char flat_fragment_shader[] =
    "in vec4 paint; out vec4 pixel;\n"
    "void main() { pixel = paint; }\n";
/* clang-format on */

#endif
