// Places the shared grid on each patch, and hands the fragment stage its place in the atlas.

// Four steps of 24-bit depth in front of the sky.
const float FARTHEST_DEPTH = 4.0 / 16777216.0;

// Three texels a patch: tile x, tile y, level + 32 face + 256 quadrant, slot; parent slot; weights.
uniform highp sampler2D patches : filter_nearest, repeat_disable;
uniform highp sampler2DArray height_atlas : filter_nearest, repeat_disable;
uniform int tile_cells;
// Shadow casters follow the visible patches in `patches`. Their grid has z = 1.
uniform int first_caster;
uniform mat3 body_to_scene;

uniform ivec3 anchor_point;
uniform ivec3 anchor_limit;
uniform vec4 anchor_values[6];

// From the scene's origin, along the body's axes.
varying vec3 body_position;
varying vec3 body_up;
// In cells of the tile, and the morph weight.
varying vec3 tile_place;
// Slot, parent slot, and the tile's corner in its parent.
varying flat vec4 atlas_place;
varying flat float tile_level;

vec4 patch_texel(int index) {
	return texelFetch(patches, ivec2(index % PATCH_ROW_TEXELS, index / PATCH_ROW_TEXELS), 0);
}

void vertex() {
	FacettAnchor anchor = FacettAnchor(
			anchor_point, anchor_limit, anchor_values[0].w, anchor_values[0].xyz, anchor_values[1].xyz,
			anchor_values[2].xyz, anchor_values[3].xyz, anchor_values[4].xyz, anchor_values[5].w, anchor_values[5].xyz);
	int record = 3 * (INSTANCE_ID + int(VERTEX.z) * first_caster);
	ivec4 address = ivec4(patch_texel(record));
	int parent_slot = int(patch_texel(record + 1).x);
	int level = address.z & 31;
	int face = (address.z >> 5) & 7;
	ivec2 tile = address.xy;
	ivec2 cell = facett_patch_cell(face, ivec2(VERTEX.xy));
	ivec2 own = cell + ivec2((address.z >> 8) & 1, address.z >> 9) * (tile_cells / 2);
	ivec4 sources = facett_morph_sources(tile, own, tile_cells);
	float weight = facett_morph_weight(ivec4(patch_texel(record + 2)), cell, tile_cells / 2);

	// A root has no parent, and its weight is always 1.
	int parent_level = max(level - 1, 0);
	ivec3 point = facett_lattice_point(face, level, tile, own, tile_cells);
	ivec3 low_point = facett_lattice_point(face, parent_level, tile / 2, sources.xy, tile_cells);
	ivec3 high_point = facett_lattice_point(face, parent_level, tile / 2, sources.zw, tile_cells);
	vec3 up;
	vec3 low_up;
	vec3 high_up;
	vec3 position = facett_position(anchor, point, texelFetch(height_atlas, ivec3(own, address.w), 0).r, up);
	vec3 low = facett_position(anchor, low_point, texelFetch(height_atlas, ivec3(sources.xy, parent_slot), 0).r, low_up);
	vec3 high = facett_position(anchor, high_point, texelFetch(height_atlas, ivec3(sources.zw, parent_slot), 0).r, high_up);
	body_position = facett_morph(position, low, high, weight);
	body_up = facett_morph(up, low_up, high_up, weight);

	// Shading slides with the vertex, and stops with it at the edge of a plane.
	vec2 corner = vec2(ivec2(tile.x & 1, tile.y & 1) * tile_cells);
	vec2 place = mix(vec2(sources.xy + sources.zw) - corner, vec2(own), weight);
	vec2 to_limit = vec2(anchor.limit.xy - point.xy) / float((2 * FACETT_LATTICE_HALF / tile_cells) >> level);
	tile_place = vec3(anchor.plane_unit_m > 0.0 ? min(place, vec2(own) + to_limit) : place, weight);
	atlas_place = vec4(float(address.w), float(parent_slot), corner);
	tile_level = float(level);

	VERTEX = body_to_scene * body_position;
	NORMAL = normalize(body_to_scene * body_up);
	POSITION = PROJECTION_MATRIX * (VIEW_MATRIX * vec4(VERTEX, 1.0));
	// Ground past the far plane is drawn just inside it. Float depth has room to keep it sorted there.
	if (!IN_SHADOW_PASS && PROJECTION_MATRIX[3][3] == 0.0) {
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
		POSITION.z = max(POSITION.z, 0.01 * PROJECTION_MATRIX[3][2]);
#else
		POSITION.z = max(POSITION.z, mix(CLIP_SPACE_FAR, 1.0, FARTHEST_DEPTH) * POSITION.w);
#endif
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// The other renderers flatten casters onto the sun's near plane. This one would clip distant hills.
	if (IN_SHADOW_PASS && PROJECTION_MATRIX[3][3] == 1.0) {
		POSITION.z = min(POSITION.z, 0.9999);
	}
#endif
}
