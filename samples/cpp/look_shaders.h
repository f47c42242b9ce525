// The shader code that both paths share: the camera, the air, and the colours of ground and water.
// Vectors are along the body's axes, and positions are metres from the frame's origin.
#pragma once

constexpr char CAMERA_AND_AIR[] = R"(
uniform vec3 eye_m, forward, to_sun;
// To the middle of the picture's right and top edges, one metre along `forward`.
uniform vec3 to_right, to_top;
uniform int tile_cells;
uniform bool is_water;

// The air is a ball. `squash` takes the body to it.
uniform vec3 eye_in_air_m, squash;
uniform float air_radius_m, air_scale_m;
// The share of light that a metre of air stops at height 0, and the share of that which it scatters.
uniform vec3 extinction, air_albedo;

const float SUN = 3.4;

// How much of the sunlight reaches a point, by an approximation of Chapman's function.
vec3 sunlight_at(vec3 in_air_m) {
    float radius_m = length(in_air_m), sine = dot(in_air_m, to_sun) / radius_m;
    float grazing = sqrt(1.57 * air_radius_m / air_scale_m);
    float density = exp(min((air_radius_m - radius_m) / air_scale_m, 0.5));
    float path_m = air_scale_m * density * grazing / ((grazing - 1.0) * max(sine, 0.0) + 1.0);
    float lowest_m = radius_m * sqrt(1.0 - min(sine, 0.0) * min(sine, 0.0)) - air_radius_m;
    return SUN * exp(-extinction * path_m) * (sine > 0.0 ? 1.0 : smoothstep(-3.0, 1.0, (lowest_m - min(radius_m - air_radius_m, 0.0)) / (0.0012 * air_radius_m)));
}

// The light that the air adds along a ray from the eye, and the share that it lets through.
vec3 haze_along(vec3 ray, float length_m, out vec3 clarity) {
    const int STEPS = 10;
    vec3 way = normalize(ray * squash);
    float nearest_m = -dot(eye_in_air_m, way), top_m = air_radius_m + 9.0 * air_scale_m;
    float miss_m = length(eye_in_air_m + way * nearest_m);
    float half_m = sqrt(max((top_m - miss_m) * (top_m + miss_m), 0.0));
    float from_m = max(nearest_m - half_m, 0.0), to_m = min(nearest_m + half_m, length_m * length(ray * squash));
    float step_m = max(to_m - from_m, 0.0) / float(STEPS);
    vec3 haze = vec3(0.0);
    clarity = vec3(1.0);
    for (int k = 0; k < STEPS; k++) {
        vec3 at_m = eye_in_air_m + way * (from_m + (float(k) + 0.5) * step_m);
        vec3 through = exp(-extinction * step_m * exp(min((air_radius_m - length(at_m)) / air_scale_m, 0.5)));
        // The grey term stands in for light that is scattered more than once.
        vec3 light = sunlight_at(at_m);
        haze += clarity * (1.0 - through) * mix(light, light.rrr, 0.75);
        clarity *= through;
    }
    return haze * air_albedo * 0.1 * (1.0 + 0.6 * dot(ray, to_sun) * dot(ray, to_sun));
}

vec3 on_screen(vec3 light) { return pow(1.0 - exp(-2.8 * light * (light + 0.03) / (light + 0.12)), vec3(1.0 / 2.2)); }
)";

constexpr char GROUND_VERTEX[] = R"(
out vec3 position_m, haze, clarity, sunlight;

void emit(vec3 drawn_m) {
    const float NEAR_M = 0.05;
    vec3 from_eye_m = drawn_m - eye_m;
    position_m = drawn_m;
    haze = haze_along(normalize(from_eye_m), length(from_eye_m), clarity);
    sunlight = sunlight_at(eye_in_air_m + from_eye_m * squash);
    // There is no far plane. The fragment stage sets the depth.
    gl_Position = vec4(dot(from_eye_m, to_right) / dot(to_right, to_right), dot(from_eye_m, to_top) / dot(to_top, to_top),
                       -NEAR_M, dot(from_eye_m, forward));
}
)";

constexpr char GROUND_FRAGMENT[] = R"(
uniform vec3 soil, rock, steppe, grass, forest, ice, ejecta, basalt, minerals, shore, shallow_water, deep_water;
uniform float ice_staining, time_s;
uniform bool has_clamped_sea, is_plane, shows_shape;
// The noise is turned off the body's axes, and repeats, so that its origin stays small.
uniform sampler3D noise;
uniform vec3 noise_axes[3], noise_origin_m;

in vec3 position_m, haze, clarity, sunlight;
out vec4 colour;

// Four signed noises, from the finest that a pixel can show upwards.
vec4 grain(vec3 at_m, float pixel_m) {
    vec3 turned_m = at_m * mat3(noise_axes[0], noise_axes[1], noise_axes[2]) + noise_origin_m;
    float finest = max(log2(pixel_m) + 0.5, -6.0);
    vec4 sum = vec4(0.0);
    for (float k = 0.0; k < 5.0; k++) {
        float octave = floor(finest) + k, age = octave - finest + 1.0;
        float share = min(age, 1.0) * min(5.0 - age, 1.0) * clamp((9.0 - octave) / 3.0, 0.0, 1.0) / (1.0 + 0.25 * age);
        sum += share * (textureLod(noise, turned_m * exp2(-octave) / 32.0 + 0.37 * octave, 0.0) - 0.5);
    }
    return sum;
}

float ramp(float from, float to, float value) { return clamp((value - from) / (to - from), 0.0, 1.0); }

// The header's COVER, with edges made ragged.
vec3 dry_colour(vec4 cover, float slope, float depth_m, vec4 ragged) {
    float vegetation = cover.r * (1.0 + 0.22 * ragged.x);
    float ejecta_share = max(2.0 * cover.b - 1.0, 0.0), minerals_share = max(1.0 - 2.0 * cover.a, 0.0);
    float steep = ramp(0.5, 0.7, slope + 0.08 * ragged.y);
    vec3 albedo = mix(mix(soil, minerals, minerals_share), rock, steep);
    albedo = mix(mix(albedo, basalt, max(1.0 - 2.0 * cover.b, 0.0)), ejecta, ejecta_share);
    albedo = mix(albedo, steppe, ramp(0.12, 0.3, vegetation));
    albedo = mix(mix(albedo, grass, ramp(0.3, 0.6, vegetation)), forest, ramp(0.6, 0.9, vegetation));
    albedo = mix(albedo, shore, ramp(-0.9, -0.5, depth_m + 0.15 * ragged.z - slope));
    albedo *= 1.0 + 0.55 * ragged.w;
    albedo = mix(albedo, ice, ramp(0.42, 0.58, cover.g + 0.1 * ragged.z));
    return mix(mix(albedo, minerals, ice_staining * minerals_share), ejecta, ice_staining * ejecta_share);
}

vec3 lit(vec3 albedo, vec3 normal, vec3 up) {
    vec3 skylight = 0.5 * (1.0 - exp(-3.0 * extinction * air_scale_m)) * (0.6 + 0.4 * dot(normal, up)) + 0.02;
    return albedo * (sunlight * max(dot(normal, to_sun), 0.0) + sunlight.r * 0.7 * skylight) * 0.5;
}

vec3 water_light(float depth_m, float frozen, vec3 up, vec3 ray, float pixel_m) {
    vec3 waves = grain(position_m + up * 0.3 * sin(0.3 * time_s), pixel_m).xyz * 0.07 / (1.0 + 0.1 * pixel_m);
    vec3 normal = normalize(up + waves - up * dot(waves, up));
    vec3 albedo = mix(shallow_water, deep_water, 1.0 - exp(-sqrt(max(depth_m, 0.0) / 45.0)));
    float mirror = 0.02 + 0.6 * pow(1.0 - clamp(dot(normal, -ray), 0.0, 1.0), 5.0);
    vec3 sky = 0.13 * sunlight.r * (1.0 - exp(-8.0 * extinction * air_scale_m));
    float glint = 0.12 * pow(max(dot(normal, normalize(to_sun - ray)), 0.0), 160.0);
    return mix(mix(lit(albedo, up, up), sky, mirror) + glint * sunlight, lit(0.9 * ice, up, up), frozen);
}

// `picture` is a draped colour, and the share of the palette that it replaces.
void shade(vec3 blended_normal, float depth_m, vec4 cover, vec4 picture) {
    vec3 from_eye_m = position_m - eye_m, ray = normalize(from_eye_m), normal = normalize(blended_normal);
    vec3 up = is_plane ? vec3(0.0, 0.0, 1.0) : normalize((eye_in_air_m + from_eye_m * squash) * squash);
    float pixel_m = sqrt(length(dFdx(position_m)) * length(dFdy(position_m))) + 1e-4;
    float wet = clamp(depth_m / max(fwidth(depth_m), 1e-3) + 0.5, 0.0, 1.0);
    // Logarithmic depth, because OpenGL 3.3 cannot reverse a float one. An engine should use reversed depth.
    float depth = log2(1.0 + length(from_eye_m)) / 32.0;
    gl_FragDepth = depth;
    if (is_water && depth_m <= 0.0) discard;

    // Far off, the bed is painted as the water is, so it does not matter which of the two is in front.
    float opacity = has_clamped_sea ? 1.0 : max(1.0 - exp(-0.8 * max(depth_m, 0.0)), ramp(1.0, 6.0, pixel_m));
    float flooded = is_water ? 1.0 : wet * opacity;
    vec3 light = vec3(0.0);
    if (flooded < 1.0) {
        vec4 ragged = grain(position_m, pixel_m);
        vec3 albedo = dry_colour(cover, length(cross(normal, up)), depth_m - ramp(10.0, 40.0, pixel_m), ragged);
        vec3 bumps = 0.22 * ragged.yzx;
        light = lit(mix(albedo, picture.rgb, picture.a), normalize(normal + bumps - normal * dot(bumps, normal)), up);
    }
    if (flooded > 0.0) light = mix(light, water_light(depth_m, ramp(0.56, 0.64, cover.g), up, ray, pixel_m), flooded);
    colour = vec4(on_screen(light * clarity + haze), is_water ? max(opacity, 0.3 * wet) : 1.0);
    if (shows_shape) colour = vec4(fract(depth * 32.0), 0.25 + 0.75 * depth, is_water ? 1.0 : 0.0, 1.0);
}
)";

constexpr char SKY_VERTEX[] = R"(
out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    ray = forward + to_right * corner.x + to_top * corner.y;
    gl_Position = vec4(corner, 0.0, 1.0);
}
)";

constexpr char SKY_FRAGMENT[] = R"(
in vec3 ray;
out vec4 colour;

void main() {
    vec3 clarity, way = normalize(ray);
    vec3 haze = haze_along(way, 1e12, clarity);
    colour = vec4(on_screen(haze + 20.0 * clarity * smoothstep(0.99994, 0.99997, dot(way, to_sun))), 1.0);
}
)";
