// Places the shared grid on each patch, and hands the fragment stage its place in the atlas.

// `draw/mod.rs` has the same number.
const int FACETT_PATCH_ROW_TEXELS = 768;

// Three texels a patch: tile x, tile y, level + 32 face + 256 quadrant, slot; parent slot; weights.
uniform highp sampler2D facett_patches : filter_nearest, repeat_disable;
#ifdef FACETT_IS_WATER
#define FACETT_LEVELS facett_water_atlas
#else
#define FACETT_LEVELS facett_height_atlas
#endif
uniform highp sampler2DArray FACETT_LEVELS : filter_nearest, repeat_disable;
// Where the visible patches, the shadow casters and the wet patches start. A grid's z says which it draws.
uniform ivec3 facett_list_starts;

// The node defines this only for a world with holes. FACETT_CUT_HOLES goes last in fragment(), after all derivatives.
#ifdef FACETT_HAS_HOLES
uniform highp sampler2DArray facett_hole_atlas : filter_nearest, repeat_disable;
// How far inside a hole. It is linear across each triangle, as colliders and rays take it.
varying float facett_hole_m;
#define FACETT_CUT_HOLES if (facett_hole_m > 0.0) { discard; }
#else
#define FACETT_CUT_HOLES
#endif

vec4 facett_patch_texel(int index) {
	return texelFetch(facett_patches, ivec2(index % FACETT_PATCH_ROW_TEXELS, index / FACETT_PATCH_ROW_TEXELS), 0);
}

void vertex() {
	FacettAnchor anchor = facett_anchor();
	int record = 3 * (INSTANCE_ID + facett_list_starts[int(VERTEX.z)]);
	ivec4 address = ivec4(facett_patch_texel(record));
	int parent_slot = int(facett_patch_texel(record + 1).x);
	int level = address.z & 31;
	int face = (address.z >> 5) & 7;
	ivec2 tile = address.xy;
	ivec2 cell = facett_patch_cell(face, ivec2(VERTEX.xy));
	ivec2 own = cell + ivec2((address.z >> 8) & 1, address.z >> 9) * (facett_tile_cells / 2);
	ivec4 sources = facett_morph_sources(tile, own, facett_tile_cells);
	float weight = facett_morph_weight(ivec4(facett_patch_texel(record + 2)), cell, facett_tile_cells / 2);

	// A root has no parent, and its weight is always 1.
	int parent_level = max(level - 1, 0);
	ivec3 point = facett_lattice_point(face, level, tile, own, facett_tile_cells);
	ivec3 low_point = facett_lattice_point(face, parent_level, tile / 2, sources.xy, facett_tile_cells);
	ivec3 high_point = facett_lattice_point(face, parent_level, tile / 2, sources.zw, facett_tile_cells);
	vec3 up;
	vec3 low_up;
	vec3 high_up;
	vec3 heights_m = vec3(texelFetch(FACETT_LEVELS, ivec3(own, address.w), 0).r,
			texelFetch(FACETT_LEVELS, ivec3(sources.xy, parent_slot), 0).r, texelFetch(FACETT_LEVELS, ivec3(sources.zw, parent_slot), 0).r);
	vec3 position = facett_position(anchor, point, heights_m.x, up);
	vec3 low = facett_position(anchor, low_point, heights_m.y, low_up);
	vec3 high = facett_position(anchor, high_point, heights_m.z, high_up);
	position = facett_morph(position, low, high, weight);
	up = facett_morph(up, low_up, high_up, weight);
	facett_position_m = vec4(position, mix(0.5 * (heights_m.y + heights_m.z), heights_m.x, weight));
	facett_up = vec4(up, float(level));
#ifdef FACETT_HAS_HOLES
	vec2 parent_holes_m = vec2(texelFetch(facett_hole_atlas, ivec3(sources.xy, parent_slot), 0).r, texelFetch(facett_hole_atlas, ivec3(sources.zw, parent_slot), 0).r);
	facett_hole_m = mix(0.5 * (parent_holes_m.x + parent_holes_m.y), texelFetch(facett_hole_atlas, ivec3(own, address.w), 0).r, weight);
#endif

	// Shading slides with the vertex, and stops with it at the edge of a plane.
	vec2 corner = vec2(ivec2(tile.x & 1, tile.y & 1) * facett_tile_cells);
	vec2 place = mix(vec2(sources.xy + sources.zw) - corner, vec2(own), weight);
	vec2 to_limit = vec2(anchor.limit.xy - point.xy) / float((2 * FACETT_LATTICE_HALF / facett_tile_cells) >> level);
	facett_tile_place = vec3(anchor.plane_unit_m > 0.0 ? min(place, vec2(own) + to_limit) : place, weight);
	facett_atlas_place = vec4(float(address.w), float(parent_slot), corner);

	VERTEX = facett_body_to_scene * position;
	NORMAL = normalize(facett_body_to_scene * up);
	// The air ends at the sea. A bed that was hazier than its water would show where depth cannot sort the two.
	FACETT_VIEW(VERTEX, facett_body_to_scene * up * max(facett_sea_level_m - facett_position_m.w, 0.0))
}
