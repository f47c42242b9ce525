// A body's air: scattering by gas and dust, and absorption by ozone.
//
// The facett_air_ functions take positions from the eye and unit directions, in the scene's axes, and give linear
// colours. The air_ functions work from the body's centre, in scale heights, with the ellipsoid stretched to a ball.

uniform bool facett_air_is_on = false;
uniform mat3 facett_air_from_scene;
// Where an eye at the scene's origin is, and the axes along which an eye's movement counts.
uniform vec3 facett_air_origin;
uniform vec3 facett_air_travel;
uniform float facett_air_radius;
// Towards the sun, in the scene's axes.
uniform vec3 facett_air_sun;
// What a white surface that faces the sun reflects.
uniform vec3 facett_air_sun_colour;
// The sun is only imagined, so no light of the scene's will bring its rays to the ground.
uniform bool facett_air_is_sun_imagined = false;
uniform bool facett_air_has_sun_shadows = false;
// Each camera's position, and what lies behind its sky: 0 an Environment, 1 black space, 2 transparency.
// Cameras that all agree share one entry.
uniform vec4 facett_air_backgrounds[16];
uniform int facett_air_background_count;
// Optical depths, straight up from the datum.
uniform vec3 facett_air_gas;
uniform vec3 facett_air_ozone;
uniform vec3 facett_air_dust;
uniform vec3 facett_air_dust_albedo;
uniform vec3 facett_air_dust_asymmetry;
uniform float facett_air_dust_height;

// The camera that is drawing, which FACETT_AIR_VIEW finds in vertex(), so that every view has its own air.
varying flat vec3 facett_air_eye;
// Where it looks if it is orthographic, in the scene's axes, or else zero; and what lies behind its sky.
varying flat vec4 facett_air_view;

#define FACETT_AIR_VIEW \
	facett_air_eye = facett_air_origin + facett_air_travel * (facett_air_from_scene * CAMERA_POSITION_WORLD); \
	facett_air_view = vec4(PROJECTION_MATRIX[2][3] == 0.0 ? -normalize(INV_VIEW_MATRIX[2].xyz) : vec3(0.0), air_background(CAMERA_POSITION_WORLD));

// Zero where the view has no Environment, to be multiplied into AO: Godot lights even the night with the clear colour.
#define facett_air_scene_ambient (facett_air_is_on && facett_air_view.w > 0.0 ? 0.0 : 1.0)

const float AIR_TOP = 11.0;
const vec2 AIR_OZONE_LAYER = vec2(1.5, 4.75);
const float AIR_GROUND_ALBEDO = 0.2;
const int AIR_HAZE_STEPS = 6;
const int AIR_SKY_STEPS = 16;
// Over a ray's steps, in square roots of scale heights. A ray that reaches less far takes fewer of them.
const float AIR_FULL_REACH = 3.3;
// Scenes are exposed for ground far paler than the real one, and a true sky would look like dusk beside it.
const float AIR_SKY_GAIN = 5.5;
const float AIR_DUSK_GAIN = 5.0;
const float AIR_ORBIT_HAZE_GAIN = 0.45;
const float AIR_NEAR_HAZE_GAIN = 1.6;
const float AIR_BRIGHTEST = 1.1;
const float AIR_AMBIENT_GAIN = 2.2;
const float AIR_VEIL = 60.0;

float air_background(vec3 camera) {
	vec4 nearest = facett_air_backgrounds[0];
	for (int index = 1; index < facett_air_background_count; index++) {
		vec4 entry = facett_air_backgrounds[index];
		nearest = distance(entry.xyz, camera) < distance(nearest.xyz, camera) ? entry : nearest;
	}
	return nearest.w;
}

vec3 air_sun() {
	return normalize(facett_air_from_scene * facett_air_sun);
}

// Of gas and dust, as shares of their vertical columns. Hollows below the datum get no thicker.
vec2 air_above(float height) {
	return exp(-max(height, 0.0) / vec2(1.0, facett_air_dust_height));
}

// The gas, dust and ozone from a radius out to space, where `rise` is the sine of the ray's elevation.
vec3 air_columns(float radius, float rise) {
	vec2 curvature = vec2(1.0, facett_air_dust_height) * (8.0 / PI / radius);
	// Chapman's function.
	vec2 columns = air_above(radius - facett_air_radius) * 2.0 / (abs(rise) + sqrt(rise * rise + curvature));
	float along = radius * rise;
	vec2 shells = facett_air_radius + AIR_OZONE_LAYER;
	vec2 half_chords = sqrt(max(along * along + (shells - radius) * (shells + radius), 0.0));
	vec2 inside = max(half_chords - max(vec2(along), -half_chords), 0.0);
	if (rise < 0.0) {
		float lowest = radius * sqrt(max(1.0 - rise * rise, 0.0));
		columns = max(4.0 * air_above(lowest - facett_air_radius) * inversesqrt(curvature) - columns, 0.0);
	}
	return vec3(columns, (inside.y - inside.x) / (AIR_OZONE_LAYER.y - AIR_OZONE_LAYER.x));
}

vec3 air_depth_to_space(float radius, float rise) {
	vec3 columns = air_columns(radius, rise);
	return facett_air_gas * columns.x + facett_air_dust * columns.y + facett_air_ozone * columns.z;
}

// The sine of the angle by which the horizon lies below level.
float air_dip(float radius) {
	return sqrt(max((radius - facett_air_radius) * (radius + facett_air_radius), 0.0)) / radius;
}

// One in sunshine, and zero in the body's shadow.
float air_unshadowed(float radius, float sun_rise, float blur) {
	return smoothstep(-blur, blur, sun_rise + air_dip(radius));
}

// The whole sky's light on level ground, as a share of the sun's. It lingers through twilight.
vec3 air_skylight(float sun_rise) {
	float twilight = 1.1 * inversesqrt(facett_air_radius);
	float day = max(sun_rise, 0.0) + twilight * log(1.0 + exp(-abs(sun_rise) / twilight));
	vec3 scattering = facett_air_gas + facett_air_dust * facett_air_dust_albedo;
	vec3 absorption = 4.5 * facett_air_ozone + facett_air_dust * (1.0 - facett_air_dust_albedo);
	return 0.55 * day * (1.0 - exp(-scattering / (day + 0.25))) * exp(-absorption / (day + 0.2));
}

// How far a ray goes to the ground, or -1. An eye in a hollow takes the ball down with it.
float air_ground_distance(vec3 start, vec3 direction) {
	float radius = length(start);
	float along = dot(start, direction);
	float level = max(radius - facett_air_radius, 0.0) * (radius + facett_air_radius);
	return along < 0.0 && along * along > level ? level / (sqrt(along * along - level) - along) : -1.0;
}

// Moves a start in space up to the air, where floats are precise again. Returns how far that was.
float air_enter(inout vec3 start, vec3 direction) {
	float top = facett_air_radius + AIR_TOP;
	float along = dot(start, direction);
	vec3 nearest = start - direction * along;
	float half_chord = sqrt(max(top * top - dot(nearest, nearest), 0.0));
	if (along >= -half_chord) {
		return 0.0;
	}
	start = nearest - direction * half_chord;
	return -along - half_chord;
}

// Light that has scattered before, which comes evenly from the sky and the ground.
vec3 air_diffuse(float sun_rise) {
	return mix(0.55, 1.2, smoothstep(0.0, 0.3, sun_rise)) * air_skylight(sun_rise) + 0.4 * AIR_GROUND_ALBEDO * max(sun_rise, 0.0);
}

// Phase functions of the cosine of a turn, times pi as Godot's lights are.
float air_gas_phase(float turn) {
	return 0.1875 * (1.0 + turn * turn);
}

vec3 air_dust_phase(float turn) {
	vec3 g = facett_air_dust_asymmetry;
	vec3 lobe = inversesqrt(1.0 + g * g - 2.0 * g * turn);
	return 0.25 * (1.0 - g * g) * lobe * lobe * lobe;
}

// The light scattered into a ray, as a share of the sun's. Each part changes only slowly with the ray's direction.
struct AirRay {
	vec3 even;
	// Before dust's phase function, which is sharp.
	vec3 from_dust;
	vec3 transmittance;
};

vec3 air_light(AirRay ray, vec3 direction) {
	return ray.even + ray.from_dust * air_dust_phase(dot(direction, air_sun()));
}

AirRay air_march(vec3 start, vec3 direction, float span, int most_steps) {
	AirRay ray = AirRay(vec3(0.0), vec3(0.0), vec3(1.0));
	float top = facett_air_radius + AIR_TOP;
	float along = dot(start, direction);
	float end = min(span, sqrt(max(along * along + top * top - dot(start, start), 0.0)) - along);
	if (end <= 0.0) {
		return ray;
	}
	vec3 sun = air_sun();
	vec2 thinning = 1.0 / vec2(1.0, facett_air_dust_height);
	// Steps grow away from the ray's lowest point, where the air is. The last is cut short, so their number never shows.
	float lowest = clamp(-along, 0.0, end);
	float edge = -sqrt(lowest);
	float last = sqrt(end - lowest);
	float stride = max(last - edge, AIR_FULL_REACH) / float(most_steps);
	float behind = 0.0;
	vec3 scattered = vec3(0.0);
	float summed_sun_rise = 0.0;
	for (int index = 0; index < most_steps && edge < last; index++) {
		edge = min(edge + stride, last);
		float ahead = lowest + edge * abs(edge);
		float stretch = ahead - behind;
		float middle = 0.5 * (ahead + behind);
		behind = ahead;
		vec3 point = start + direction * middle;
		float radius = length(point);
		float height = radius - facett_air_radius;
		float sun_rise = dot(point, sun) / radius;

		// A step that climbs holds more air than its middle suggests.
		vec2 climb = thinning * (height > 0.0 ? stretch * (along + middle) / radius : 0.0);
		vec2 density = air_above(height) * thinning * (1.0 + climb * climb / 24.0);
		float from_ozone = (height - 0.5 * (AIR_OZONE_LAYER.x + AIR_OZONE_LAYER.y)) / 1.5;
		vec3 gas = facett_air_gas * density.x;
		vec3 dust = facett_air_dust * density.y;
		vec3 extinction = gas + dust + facett_air_ozone * (0.376 * exp(-from_ozone * from_ozone)) + 1e-9;
		vec3 depth = extinction * stretch;
		// The series keeps thin steps from rounding to nothing.
		vec3 stopped = mix(1.0 - exp(-depth), depth * (1.0 - 0.5 * depth), lessThan(depth, vec3(0.01)));
		vec3 seen = ray.transmittance * stopped / extinction;
		gas *= seen;
		dust *= seen * facett_air_dust_albedo;

		// The shadow's edge is as soft as the step is long, or each step would draw its own.
		float lit = air_unshadowed(radius, sun_rise, 0.008 + 0.5 * abs(stretch) / radius);
		vec3 direct = lit * exp(-air_depth_to_space(radius, sun_rise));
		ray.even += direct * gas;
		ray.from_dust += direct * dust;
		ray.transmittance *= 1.0 - stopped;
		scattered += gas + dust;
		summed_sun_rise += (gas.g + dust.g) * sun_rise;
	}
	ray.even = ray.even * air_gas_phase(dot(direction, sun)) + scattered * air_diffuse(summed_sun_rise / max(scattered.g, 1e-12));
	return ray;
}

// A bright sky hides the stars behind it, though it lets their light through.
float air_unveiled(vec3 light) {
	return exp(-AIR_VEIL * (light.r + light.g + light.b));
}

// One for an eye in the air, and zero for one far above it.
float air_nearness() {
	return 1.0 / (1.0 + 0.3 * max(length(facett_air_eye) - facett_air_radius, 0.0));
}

// How far an eye under a setting sun has opened.
float air_adaptation() {
	float dusk = 1.0 - smoothstep(-0.16, 0.2, dot(normalize(facett_air_eye), air_sun()));
	return 1.0 + AIR_DUSK_GAIN * dusk * dusk * air_nearness();
}

float air_sky_gain() {
	return AIR_SKY_GAIN * air_adaptation();
}

// Brightens dim light most, as an eye that adapts would, and keeps the glare from clipping.
vec3 air_exposed(vec3 light, float gain) {
	float level = gain * mix(light.g, max(light.r, light.b), 0.6);
	return facett_air_sun_colour * light * (gain / (1.0 + level / AIR_BRIGHTEST));
}

// The ground stays clear from orbit, haze gives it depth from nearer, and thick haze meets the sky at the horizon.
vec3 air_exposed_haze(vec3 light, vec3 transmittance) {
	float opacity = 1.0 - max(transmittance.r, transmittance.g);
	float nearness = air_nearness();
	float thin_gain = mix(AIR_ORBIT_HAZE_GAIN, AIR_NEAR_HAZE_GAIN, nearness * nearness * nearness * nearness);
	return air_exposed(light, mix(thin_gain, air_sky_gain(), opacity * opacity * mix(opacity, 1.0, nearness)));
}

// The light that the air adds between the eye and a position, and the share of that position's own light that arrives.
vec3 facett_air_haze(vec3 position, out vec3 transmittance) {
	transmittance = vec3(1.0);
	if (!facett_air_is_on) {
		return vec3(0.0);
	}
	vec3 gaze = facett_air_view.xyz;
	vec3 ray = gaze == vec3(0.0) ? position : gaze * dot(position, gaze);
	vec3 start = facett_air_eye + facett_air_from_scene * (position - ray);
	ray = facett_air_from_scene * ray;
	float span = max(length(ray), 1e-12);
	ray /= span;
	span -= air_enter(start, ray);
	AirRay haze = air_march(start, ray, span, AIR_HAZE_STEPS);
	transmittance = haze.transmittance;
	return air_exposed_haze(air_light(haze, ray), transmittance);
}

// The share of the sun's light that reaches a position. The scene's light has the colour of a sun overhead.
vec3 facett_air_sunlight(vec3 position) {
	if (!facett_air_is_on) {
		return vec3(1.0);
	}
	vec3 point = facett_air_eye + facett_air_from_scene * position;
	float radius = length(point);
	float sun_rise = dot(point, air_sun()) / radius;
	vec3 depth = air_depth_to_space(radius, sun_rise) - facett_air_gas - facett_air_dust - facett_air_ozone;
	// Dust turns light only a little, so much of what it scatters still comes from near the sun.
	return air_unshadowed(radius, sun_rise, 0.008) * exp(-0.7 * max(depth, 0.0));
}

// What level white ground at a position reflects of the sky's light, as a share of the sun's.
vec3 facett_air_skylight(vec3 position) {
	if (!facett_air_is_on) {
		return vec3(0.0);
	}
	vec3 sky = air_skylight(dot(normalize(facett_air_eye + facett_air_from_scene * position), air_sun())) * air_adaptation();
	// Clouds and pale ground, which are not drawn, make real shade less blue than a clear sky.
	return mix(sky, sky.ggg, 0.25) * AIR_AMBIENT_GAIN / (0.08 + 14.0 * sky.g);
}

// `facett_air_ambient`, for a place whose skylight and sunlight are known.
vec3 facett_air_ambient_from(vec3 skylight, vec3 sunlight, vec3 up, vec3 normal) {
	if (!facett_air_is_on) {
		return vec3(0.0);
	}
	vec3 from_below = 0.3 * skylight + AIR_GROUND_ALBEDO * 0.5 * max(dot(up, facett_air_sun), 0.0);
	vec3 light = mix(from_below, skylight, 0.5 + 0.5 * dot(up, normal));
	if (facett_air_is_sun_imagined) {
		light += sunlight * max(dot(normal, facett_air_sun), 0.0);
	}
	return facett_air_sun_colour * light;
}

// What a white surface with this normal reflects of the sky's light.
vec3 facett_air_ambient(vec3 position, vec3 normal) {
	if (!facett_air_is_on) {
		return vec3(0.0);
	}
	vec3 up = normalize((facett_air_eye + facett_air_from_scene * position) * facett_air_from_scene);
	return facett_air_ambient_from(facett_air_skylight(position), facett_air_sunlight(position), up, normal);
}

// The sky's radiance from a position, without the sun's disc. A direction below the horizon gets the horizon's.
vec3 facett_air_sky(vec3 position, vec3 direction) {
	if (!facett_air_is_on) {
		return vec3(0.0);
	}
	vec3 start = facett_air_eye + facett_air_from_scene * position;
	float radius = length(start);
	vec3 up = start / radius;
	vec3 ray = normalize(facett_air_from_scene * direction);
	ray = normalize(ray + up * max(0.002 - dot(ray, up), 0.0));
	float rise = dot(ray, up);
	vec3 columns = air_columns(radius, max(rise, 0.0));
	vec3 gas = facett_air_gas * columns.x;
	vec3 dust = facett_air_dust * columns.y;
	vec3 depth = gas + dust + 1e-9;
	dust *= facett_air_dust_albedo;
	// One point is lit for the whole ray: a little way up, or nearer where the air is too thick to see so far.
	float reach = 0.6 / (sqrt(rise * rise + 0.6 / radius) + rise) / (1.0 + 0.5 * depth.g);
	vec3 point = start + ray * reach;
	radius = length(point);
	vec3 sun = air_sun();
	float sun_rise = dot(point, sun) / radius;
	float turn = dot(ray, sun);
	vec3 to_sun = air_columns(radius, sun_rise);
	vec3 sun_depth = facett_air_gas * to_sun.x + facett_air_dust * to_sun.y + 1e-3;
	vec3 lit = air_unshadowed(radius, sun_rise, 0.03) * exp(-facett_air_ozone * to_sun.z);
	vec3 stopped = 1.0 - exp(-depth);
	// Dust lies low. A clear ray also shows the gas above it, which has the mean of the sunlight at every height.
	vec3 low = exp(-sun_depth);
	vec3 high = mix((1.0 - low) / sun_depth, low, stopped * stopped);
	vec3 source = lit * (high * gas * air_gas_phase(turn) + low * dust * air_dust_phase(turn)) + air_diffuse(sun_rise) * (gas + dust);
	vec3 light = source * stopped / depth;
	// From orbit the brightened sky would wash the seas out.
	return air_exposed(light, mix(1.0, air_sky_gain(), air_nearness()));
}

vec3 air_to_srgb(vec3 colour) {
	return mix(1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, 12.92 * colour, lessThan(colour, vec3(0.0031308)));
}

// What to scale the sun's light by in light(), where the surface reflects `lit` of it and has the linear `emission`.
// Compatibility adds a light that casts shadows in sRGB, which would wash out all that is hazy.
vec3 facett_air_light_scale(vec3 lit, vec3 emission) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	if (facett_air_is_on && facett_air_has_sun_shadows) {
		vec3 added = max(air_to_srgb(emission + lit) - air_to_srgb(emission), 0.0);
		return pow((added + 0.055) / 1.055, vec3(2.4)) / max(lit, 1e-3);
	}
#endif
	return vec3(1.0);
}
