// All that the shader of a FacettScatterRule's mesh needs. `scatter_standard.gdshader` shows how to use it.

render_mode skip_vertex_transform;

#include "prop.gdshaderinc"

// `scatter/picture/` has the same numbers.
const int FACETT_BLOCK_OBJECTS = 16;
const int FACETT_ROW_OBJECTS = 64;
const int FACETT_PAGE_OBJECTS = 1024;
const float FACETT_LOD_BLEND = 0.15;
const float FACETT_FADE_SHARE = 0.25;

// Three texels an object: packed place and height; rotation; size, sink, variant and random number, and region.
uniform highp sampler2DArray facett_objects : filter_nearest, repeat_disable;
// A texel for each mesh: where its visible and its shadow lists start, whether they name blocks, and the shadows' reach.
// Then a texel for each region: its range in sizes, and the width and start of its part of the dither. Then the lists.
uniform highp sampler2D facett_lists : filter_nearest, repeat_disable;
uniform int facett_mesh;
// The distances, in an object's sizes, at which this mesh takes over and gives way.
uniform vec2 facett_lod_span;
// From the mesh's own units to those of an object one metre in size.
uniform float facett_mesh_scale;

// The part of the dither's range that this mesh draws; the object's variant plus its random number; and its size.
varying flat vec4 facett_shown;

struct FacettObject {
	// Empty if the object has faded out, or if another level of detail draws it.
	vec2 shown;
	ivec3 place;
	float height_m;
	// From the scene's origin along the body's axes, before the object is seated.
	vec3 position;
	vec3 up;
	// A quaternion, from the object's own axes (+Z up) to the body's.
	vec4 rotation;
	float size_m;
	float sink_m;
	int variant;
	// From 0 to 1, and its own for good.
	float random;
};

vec4 facett_list_texel(int index) {
	return texelFetch(facett_lists, ivec2(index % FACETT_TABLE_ROW_TEXELS, index / FACETT_TABLE_ROW_TEXELS), 0);
}

vec3 facett_rotated(vec4 rotation, vec3 vector) {
	return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// From 0 short of `end` to 1 at it.
float facett_approach(float value, float end, float share) {
	return clamp(1.0 - (end - value) / max(share * end, 1e-9), 0.0, 1.0);
}

FacettObject facett_object(int copy, vec3 eye, bool is_shadow) {
	vec4 lists = facett_list_texel(facett_mesh);
	int run = lists.z > 0.0 ? FACETT_BLOCK_OBJECTS : 1;
	int entry = int(is_shadow ? lists.y : lists.x) + copy / run;
	vec4 entries = facett_list_texel(entry >> 2);
	int index = int(entries[entry & 3]) + copy % run;
	ivec3 texel = ivec3(3 * (index % FACETT_ROW_OBJECTS), (index % FACETT_PAGE_OBJECTS) / FACETT_ROW_OBJECTS, index / FACETT_PAGE_OBJECTS);
	vec4 where = texelFetch(facett_objects, texel, 0);
	vec4 rotation = texelFetch(facett_objects, texel + ivec3(1, 0, 0), 0);
	vec4 what = texelFetch(facett_objects, texel + ivec3(2, 0, 0), 0);
	vec4 region = facett_list_texel(int(what.w));

	ivec3 place = facett_unpack_place(where.xyz);
	vec3 up;
	vec3 position = facett_position(facett_anchor(), facett_place_point(place), where.w, up);
	float distance_m = distance(facett_body_to_scene * position, eye) / length(facett_body_to_scene[0]);
	float sizes = distance_m / max(what.x, 1e-9);
	float presence = what.x > 0.0 ? region.y * (1.0 - facett_approach(sizes, region.x, FACETT_FADE_SHARE)) : 0.0;
	presence *= is_shadow ? 1.0 - facett_approach(distance_m, lists.w, FACETT_FADE_SHARE) : 1.0;
	vec2 shown = vec2(facett_approach(sizes, facett_lod_span.y, FACETT_LOD_BLEND), facett_approach(sizes, facett_lod_span.x, FACETT_LOD_BLEND));
	return FacettObject(region.z + shown * presence, place, where.w, position, up, rotation, what.x, what.y, int(what.z), fract(what.z));
}

// A direction of the mesh, which has +Y up, along the scene's axes.
vec3 facett_scene_direction(FacettObject object, vec3 direction) {
	return facett_body_to_scene * facett_rotated(object.rotation, vec3(direction.x, -direction.z, direction.y));
}

// The object that this vertex belongs to. Only for vertex().
#define FACETT_OBJECT facett_object(INSTANCE_ID, MAIN_CAM_INV_VIEW_MATRIX[3].xyz, IN_SHADOW_PASS)

// Ends vertex(): stands the mesh on the drawn ground.
#define FACETT_PLACE(object) \
	POSITION = vec4(2.0, 2.0, 2.0, 1.0); \
	facett_shown = vec4(object.shown, float(object.variant) + object.random, object.size_m); \
	if (object.shown.y > object.shown.x) { \
		FacettSeat facett_under = facett_seat(object.place); \
		vec3 facett_offset = vec3(VERTEX.x, -VERTEX.z, VERTEX.y) * (facett_mesh_scale * object.size_m) - vec3(0.0, 0.0, object.sink_m); \
		facett_offset = facett_rotated(object.rotation, facett_offset); \
		facett_offset += object.up * (facett_under.is_drawn ? facett_under.height_m - object.height_m : 0.0); \
		facett_position_m = vec4(object.position + facett_offset, object.height_m + dot(facett_offset, object.up)); \
		facett_tile_place = facett_under.tile_place; \
		facett_atlas_place = facett_under.is_drawn ? facett_under.atlas_place : vec4(-1.0); \
		vec3 facett_in_scene = facett_body_to_scene * facett_position_m.xyz; \
		FACETT_PROP_VIEW(facett_in_scene, object.up) \
		VERTEX = (VIEW_MATRIX * vec4(facett_in_scene, 1.0)).xyz; \
		NORMAL = normalize(mat3(VIEW_MATRIX) * facett_scene_direction(object, NORMAL)); \
		FACETT_PLACE_TANGENTS(object) \
	}

// Define FACETT_HAS_NORMAL_MAP before this file if the shader writes NORMAL_MAP.
#ifdef FACETT_HAS_NORMAL_MAP
#define FACETT_PLACE_TANGENTS(object) \
	TANGENT = normalize(mat3(VIEW_MATRIX) * facett_scene_direction(object, TANGENT)); \
	BINORMAL = normalize(mat3(VIEW_MATRIX) * facett_scene_direction(object, BINORMAL));
#else
#define FACETT_PLACE_TANGENTS(object)
#endif

#define FACETT_FADE \
	float facett_lot = facett_dither(FRAGCOORD.xy); \
	if (facett_lot < facett_shown.x || facett_lot >= facett_shown.y) { discard; }

// The inverse of `facett_output_colour`.
vec3 facett_input_colour(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045)));
#else
	return colour;
#endif
}

// Ends fragment(): gives what you have written the sky's light and the haze, and fades it.
#define FACETT_FINISH \
	vec3 facett_own = facett_input_colour(ALBEDO); \
	vec3 facett_sky = facett_ambient(mat3(INV_VIEW_MATRIX) * NORMAL) * AO; \
	vec3 facett_reflected = facett_own * facett_transmittance; \
	vec3 facett_glow = (facett_own * facett_sky + facett_input_colour(EMISSION)) * facett_transmittance + facett_haze; \
	vec3 facett_gloss = mix(vec3(0.16 * SPECULAR * SPECULAR), facett_own, METALLIC); \
	FACETT_OUTPUT(facett_reflected, facett_glow) \
	FACETT_SET_GLINT(facett_gloss * facett_transmittance) \
	AO *= facett_air_scene_ambient; \
	FACETT_FADE

// A GGX lobe.
float facett_highlight(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
	float spread = max(roughness * roughness, 0.004);
	float facets = facett_facets(normal, facett_halfway(to_light, to_eye), spread);
	float lit = max(dot(normal, to_light), 0.0);
	float facing = abs(dot(normal, to_eye));
	return min(facets * lit * 0.5 / max(mix(2.0 * lit * facing, lit + facing, spread), 1e-3), 200.0);
}

// All of light().
#define FACETT_OBJECT_LIGHT \
	vec3 rays = LIGHT_COLOR * (ATTENUATION / PI) * (LIGHT_IS_DIRECTIONAL ? facett_sunlight : vec3(1.0)); \
	vec3 diffuse = rays * mix(vec3(max(dot(NORMAL, LIGHT), 0.0)), vec3(1.0), BACKLIGHT); \
	FACETT_DIFFUSE(diffuse) \
	SPECULAR_LIGHT += rays * facett_glint * facett_highlight(NORMAL, LIGHT, VIEW, ROUGHNESS);
