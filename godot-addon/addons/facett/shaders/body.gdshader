// A far body: an ellipsoid that is traced for each pixel, with its air.
//
// It shades baked tiles with the terrain's own functions, so that either can stand in for the other.
shader_type spatial;
render_mode blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled, skip_vertex_transform;

#define FACETT_CUT_HOLES

#include "vertex.gdshaderinc"
#include "air.gdshaderinc"
#include "frame.gdshaderinc"
#include "drape.gdshaderinc"
#include "grain.gdshaderinc"
#include "textures.gdshaderinc"
#include "surface.gdshaderinc"
#include "water.gdshaderinc"
#include "lighting.gdshaderinc"
#include "heavens.gdshaderinc"

const int BAND_COUNT = 64;
// Between these radii in pixels, a point of light turns into a disc.
const vec2 POINT_PX = vec2(0.8, 2.0);

// The scene's origin, along the body's axes.
uniform vec3 origin_m;
uniform vec3 radii_m;
// The slots of the baked tiles: each face's root, or -1 until they are in, and each slot's quadrants.
uniform int roots[6];
uniform highp sampler2D links : filter_nearest, repeat_disable;
uniform highp sampler2DArray facett_height_atlas : filter_nearest, repeat_disable;
// A root's children show within twice this, and each level within half as much again.
uniform float reach_m;
uniform vec3 mean_albedo;
uniform bool is_banded = false;
uniform vec3 bands[BAND_COUNT];
uniform float body_magnitude;
// Towards the scene's light that stands for the sun.
uniform vec3 scene_sun;

varying vec2 screen;
varying vec3 sunshine;

// The sine of the body's radius as an eye sees it. Far distances would overflow when squared.
float apparent_radius(vec3 eye_m) {
	return max(radii_m.x, max(radii_m.y, radii_m.z)) / (length(eye_m * 1e-6) * 1e6);
}

void vertex() {
	FACETT_AIR_VIEW
	vec3 eye_m = origin_m + CAMERA_POSITION_WORLD * facett_body_to_scene;
	float focal_px = 0.5 * abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y;
	float sine = apparent_radius(eye_m);
	float margin_px = sine * focal_px < POINT_PX.y ? heavens_glow_px(heavens_peak(body_magnitude)) : 2.0;
	sine = sine * (facett_air_is_on ? 1.0 + AIR_TOP / facett_air_radius : 1.0) + margin_px / focal_px;

	// The triangle shrinks to the part of the screen that a square round the body covers.
	vec3 centre = mat3(VIEW_MATRIX) * (facett_body_to_scene * -normalize(eye_m * 1e-6));
	vec3 across = normalize(cross(centre, abs(centre.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
	vec2 low = vec2(1.0);
	vec2 high = vec2(-1.0);
	int behind = 0;
	for (int corner = 0; corner < 4; corner++) {
		vec3 aside = across * (float(corner & 1) * 2.0 - 1.0) + cross(centre, across) * (float(corner & 2) - 1.0);
		vec4 clip = PROJECTION_MATRIX * vec4(centre * sqrt(max(1.0 - sine * sine, 0.0)) + aside * sine, 0.0);
		behind += int(clip.w <= 1e-4);
		low = min(low, clip.xy / max(clip.w, 1e-4));
		high = max(high, clip.xy / max(clip.w, 1e-4));
	}
	bool is_everywhere = sine > 0.9 || (behind > 0 && behind < 4);
	low = is_everywhere ? vec2(-1.0) : max(low, -1.0);
	high = is_everywhere ? vec2(1.0) : max(min(high, 1.0), low);
	screen = behind == 4 && (!is_everywhere || PROJECTION_MATRIX[3][3] == 1.0) ? vec2(0.0) : mix(low, high, 0.5 + 0.5 * VERTEX.xy);
	POSITION = vec4(screen, CLIP_SPACE_FAR, 1.0);
	VERTEX = vec3(0.0, 0.0, -1e6);
}

// Finds the finest baked tile that is within reach over a point of the ball.
void find_tile(vec3 point, float distance_m, out vec3 tile_place, out vec4 atlas_place) {
	vec3 size = abs(point);
	int axis = size.x >= max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
	vec3 turned = axis == 0 ? point.yzx : (axis == 1 ? point.zxy : point);
	vec2 place = clamp(0.5 + atan(turned.xy / abs(turned.z)) * (2.0 / PI), 0.0, 0.999999);
	atlas_place = vec4(vec2(float(roots[2 * axis + int(turned.z < 0.0)])), 0.0, 0.0);
	float weight = 1.0;
	for (float shown_m = 0.5 * reach_m; shown_m > distance_m; shown_m *= 0.5) {
		vec2 corner = floor(2.0 * place);
		vec4 children = texelFetch(links, ivec2(int(atlas_place.x), 0), 0);
		vec2 row = corner.y == 0.0 ? children.xy : children.zw;
		float child = corner.x == 0.0 ? row.x : row.y;
		if (child < 0.0) {
			break;
		}
		atlas_place = vec4(child, atlas_place.x, corner * float(facett_tile_cells));
		place = 2.0 * place - corner;
		weight = 1.0 - smoothstep(0.75, 1.0, distance_m / shown_m);
	}
	tile_place = vec3(place * float(facett_tile_cells), weight);
}

// Not every device filters floats.
float height_at(vec2 place, float slot) {
	ivec3 corner = ivec3(ivec2(place), int(slot));
	vec2 near = vec2(texelFetch(facett_height_atlas, corner, 0).r, texelFetch(facett_height_atlas, corner + ivec3(1, 0, 0), 0).r);
	vec2 far = vec2(texelFetch(facett_height_atlas, corner + ivec3(0, 1, 0), 0).r, texelFetch(facett_height_atlas, corner + ivec3(1, 1, 0), 0).r);
	vec2 row = mix(near, far, fract(place.y));
	return mix(row.x, row.y, fract(place.x));
}

vec4 eddies(vec3 place) {
	return textureLod(facett_grain, facett_grain_turn * place, 0.0) * 2.0 - 1.0;
}

// Winds draw eddies out along the latitudes, and the eddies fray the bands' edges.
vec3 clouds(vec3 point, float radius_px) {
	vec3 place = point * vec3(0.11, 0.11, 0.3) + mean_albedo * 97.0;
	vec3 swirl = vec3(0.0);
	float weight = 1.0;
	for (int octave = 0; octave < 6; octave++) {
		swirl += eddies(place + 0.06 * swirl).xyz * weight * smoothstep(0.5, 1.5, radius_px * 0.1 / pow(2.1, float(octave)));
		place *= vec3(2.3, 2.3, 2.1);
		weight *= 0.72;
	}
	float index = clamp(0.5 + 0.5 * point.z + 0.022 * swirl.x, 0.0, 0.9999) * float(BAND_COUNT - 1);
	return mix(bands[int(index)], bands[int(index) + 1], smoothstep(0.0, 1.0, fract(index))) * (1.0 + vec3(0.2, 0.26, 0.32) * swirl.y);
}

void fragment() {
	vec3 direction = heavens_direction(screen, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX);
	vec3 eye_m = origin_m + CAMERA_POSITION_WORLD * facett_body_to_scene;
	float radius_px = apparent_radius(eye_m) * 0.5 * abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y;
	// These are in the axes and units that make the body a unit ball.
	vec3 eye = eye_m / radii_m;
	vec3 stretched = (direction * facett_body_to_scene) * (radii_m.x / radii_m);
	vec3 ray = normalize(stretched);
	float along = -dot(eye, ray);
	vec3 nearest = cross(ray, cross(eye, ray));
	float miss = length(nearest);
	float pixel = max(length(dFdy(direction)) * abs(along), 1e-7);
	float outside_px = along > 0.0 ? (miss - 1.0) / pixel : 1e6;
	float as_disc = smoothstep(POINT_PX.x, POINT_PX.y, radius_px);
	float cover = clamp(0.5 - outside_px, 0.0, 1.0) * as_disc;

	float half_chord = sqrt(max(1.0 - miss * miss, 0.0));
	vec3 point = normalize(nearest - ray * half_chord);
	float distance_m = max(along - half_chord, 0.0) * radii_m.x / length(stretched);
	vec3 up = normalize(point * (radii_m.x / radii_m));
	facett_position_m = vec4(point * radii_m, max(facett_sea_level_m, 0.0));
	facett_up = vec4(up, 0.0);
	facett_from_eye = direction * distance_m;
	vec3 tile_place = vec3(0.0);
	vec4 atlas_place = vec4(0.0);
	bool is_baked = roots[0] >= 0;
	// Pixels just past the limb are shaded too, for their neighbours' derivatives.
	bool is_shaded = outside_px < 3.0 && as_disc > 0.0;
	vec3 level = facett_body_to_scene * up;
	vec3 in_air = direction * distance_m;
	if (is_shaded && is_baked) {
		find_tile(point, distance_m, tile_place, atlas_place);
		// High ground has less air over it.
		in_air += level * max(height_at(tile_place.xy, atlas_place.x), facett_sea_level_m);
	}
	facett_tile_place = tile_place;
	facett_atlas_place = atlas_place;
	FACETT_TAKE_AIR(in_air, is_shaded)

	FacettLook look = FacettLook(mean_albedo, up, 1.0, 0.0);
	vec3 emission = vec3(0.0);
	vec3 rays = vec3(0.0);
	if (is_shaded) {
		if (is_banded) {
			look.albedo = clouds(point, radius_px);
		} else if (is_baked) {
			FacettSite site = facett_site();
			// A disc of a few pixels would sparkle.
			float resolved = smoothstep(2.0, 8.0, radius_px);
			site.normal = normalize(mix(up, site.normal, smoothstep(8.0, 32.0, radius_px)));
			look = facett_flooded_ground(site, TIME);
			look.albedo = mix(mean_albedo, look.albedo, resolved);
		}
		emission = facett_emitted(look) * cover;
		rays = facett_air_sun_colour * facett_sunlight;
	}
	float alpha = cover;
	if (facett_air_is_on && cover < as_disc) {
		vec3 start = facett_air_eye;
		vec3 air_ray = normalize(facett_air_from_scene * direction);
		air_enter(start, air_ray);
		AirRay sky = air_march(start, air_ray, 1e9, AIR_SKY_STEPS);
		// Air that is thinner than a pixel would make a ring of dots.
		float share = (as_disc - cover) * min(radius_px * 4.0 / facett_air_radius, 1.0);
		emission += air_exposed(air_light(sky, air_ray), air_sky_gain()) * share;
		alpha += (1.0 - dot(sky.transmittance, vec3(1.0 / 3.0))) * share;
	}
	if (as_disc < 1.0) {
		// No brighter than the disc that it is about to be.
		float peak = min(heavens_peak(body_magnitude), 1.5);
		vec3 tint = mean_albedo * facett_air_sun_colour;
		emission += tint / max(max(tint.r, max(tint.g, tint.b)), 1e-6) * heavens_glow(miss / pixel, peak) * (1.0 - as_disc);
	}
	if (alpha <= 0.0 && emission == vec3(0.0)) {
		discard;
	}

	vec3 normal = facett_body_to_scene * look.normal;
	float lit = max(dot(normal, facett_air_sun), 0.0);
	// Real slopes that face the eye fill more of the picture. This adds what that does to the mean, and no contrast.
	// The mesh has only some of the slopes that shading has.
	float widening = 0.6 * clamp(dot(normal - level, direction) / min(dot(level, direction), -0.05), -1.0, 1.0);
	sunshine = rays * max(lit + widening * (lit - max(dot(level, facett_air_sun), 0.0)), 0.0);
	facett_glint = rays * facett_transmittance * (cover * look.gloss * facett_glitter(normal, facett_air_sun, -direction, look.roughness));
	vec3 albedo = look.albedo * facett_transmittance * cover;
	FACETT_OUTPUT(albedo, emission)
	NORMAL = mat3(VIEW_MATRIX) * normal;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	ALPHA = alpha;
}

// Each body has the sun in a direction of its own. It still comes in here, so that it is added as the terrain's is.
void light() {
	if (LIGHT_IS_DIRECTIONAL && dot(LIGHT, mat3(VIEW_MATRIX) * scene_sun) > 0.999) {
		FACETT_DIFFUSE(sunshine)
		SPECULAR_LIGHT += facett_glint;
	}
}
