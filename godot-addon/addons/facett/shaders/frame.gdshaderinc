// What the ground and the things on it share: the frame's anchor, the varyings, haze and depth.

// Four steps of 24-bit depth in front of the sky.
const float FACETT_FARTHEST_DEPTH = 4.0 / 16777216.0;
// Past this morph weight, the parent tile is not read. Interpolation does not keep a weight at exactly one.
const float FACETT_MORPHED = 0.9999;

uniform int facett_tile_cells;
uniform mat3 facett_body_to_scene;
// Far below all ground in a world with no sea.
uniform float facett_sea_level_m;

uniform ivec3 facett_anchor_point;
uniform ivec3 facett_anchor_limit;
uniform vec4 facett_anchor_values[6];

// Godot keeps 15 varyings for itself and some GPUs have only 28, so no shader of ours may declare more than 13.
// From the scene's origin along the body's axes, and the height.
varying vec4 facett_position_m;
// Along the body's axes, and the tile's level.
varying vec4 facett_up;
// In cells of the tile, and the morph weight.
varying vec3 facett_tile_place;
// Slot, parent slot, and the tile's corner in its parent.
varying flat vec4 facett_atlas_place;
// Along the scene's axes.
varying vec3 facett_from_eye;
// The last components of these three are the sky's light.
varying vec4 facett_haze_and_sky;
varying vec4 facett_transmittance_and_sky;
varying vec4 facett_sunlight_and_sky;

// Multisampling extrapolates varyings past the triangle's edge, and far past it at the horizon.
#define facett_haze max(facett_haze_and_sky.rgb, 0.0)
#define facett_transmittance clamp(facett_transmittance_and_sky.rgb, 0.0, 1.0)
#define facett_sunlight clamp(facett_sunlight_and_sky.rgb, 0.0, 1.0)
#define facett_skylight max(vec3(facett_haze_and_sky.a, facett_transmittance_and_sky.a, facett_sunlight_and_sky.a), 0.0)

// `albedo` is linear, and `normal` is along the body's axes.
struct FacettLook {
	vec3 albedo;
	vec3 normal;
	float roughness;
	// How much of the fragment is a mirror of water.
	float gloss;
};

FacettAnchor facett_anchor() {
	return FacettAnchor(
			facett_anchor_point, facett_anchor_limit, facett_anchor_values[0].w, facett_anchor_values[0].xyz, facett_anchor_values[1].xyz,
			facett_anchor_values[2].xyz, facett_anchor_values[3].xyz, facett_anchor_values[4].xyz, facett_anchor_values[5].w, facett_anchor_values[5].xyz);
}

vec4 facett_projected(vec4 from_view, mat4 projection, bool is_shadow, float clip_space_far) {
	vec4 position = projection * from_view;
	// What is past the far plane is drawn just inside it. Float depth has room to keep it sorted there.
	if (!is_shadow && projection[2][3] != 0.0) {
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
		position.z = max(position.z, 0.01 * projection[3][2]);
#else
		position.z = max(position.z, mix(clip_space_far, 1.0, FACETT_FARTHEST_DEPTH) * position.w);
#endif
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// The other renderers flatten casters onto the sun's near plane. This one would clip distant hills.
	if (is_shadow && projection[3][3] == 1.0) {
		position.z = min(position.z, 0.9999);
	}
#endif
	return position;
}

// Sets the varyings of the air, for a position from the eye. It is left clear unless it `is_seen`.
#define FACETT_TAKE_AIR(from_eye, is_seen) \
	vec3 facett_passed = vec3(1.0); \
	vec3 facett_added = vec3(0.0); \
	vec3 facett_from_sun = vec3(1.0); \
	vec3 facett_from_sky = vec3(0.0); \
	if (is_seen) { \
		facett_added = facett_air_haze(from_eye, facett_passed); \
		facett_from_sun = facett_air_sunlight(from_eye); \
		facett_from_sky = facett_air_skylight(from_eye); \
	} \
	facett_haze_and_sky = vec4(facett_added, facett_from_sky.r); \
	facett_transmittance_and_sky = vec4(facett_passed, facett_from_sky.g); \
	facett_sunlight_and_sky = vec4(facett_from_sun, facett_from_sky.b);

// Ends vertex() for a position in the scene: sets POSITION, and the air of a place `rise` from it.
#define FACETT_VIEW(in_scene, rise) \
	FACETT_AIR_VIEW \
	facett_from_eye = (in_scene) - CAMERA_POSITION_WORLD; \
	vec3 facett_in_air = facett_from_eye + (rise); \
	FACETT_TAKE_AIR(facett_in_air, !IN_SHADOW_PASS) \
	POSITION = facett_projected(VIEW_MATRIX * vec4(in_scene, 1.0), PROJECTION_MATRIX, IN_SHADOW_PASS, CLIP_SPACE_FAR);
