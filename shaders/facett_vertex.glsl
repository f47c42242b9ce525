// The vertex function of the instanced path: where a grid vertex lies, and how it morphs.
// It is valid GLSL 3.30, GLSL ES 3.00 and Godot shader code. `core/src/tile/` has its CPU twin.
//
// A position depends only on a lattice point and a height, so patches that share a vertex get the
// same bits. It is measured from one anchor under the eye, so f32 keeps millimetres on a planet.

const int FACETT_LATTICE_HALF = 536870912;
const float FACETT_RADIANS_PER_UNIT = 1.46291807926716e-9;
const int FACETT_FULL_WEIGHT = 16384;

// The fields of facett.h's struct of this name, worked out in f64 once a frame.
struct FacettLatticeAnchor {
	ivec3 point;
	ivec3 limit;
	float plane_unit_m;
	vec3 radii_m;
	vec3 direction;
	vec3 tangent_scale;
	vec3 up;
	vec3 up_scale;
	float height_m;
	vec3 offset_m;
};
// Its name in older shaders.
#define FacettAnchor FacettLatticeAnchor

// Vertex `vertex` of the tile at `tile` on a face and level, with `cells` cells a side.
ivec3 facett_lattice_point(int face, int level, ivec2 tile, ivec2 vertex, int cells) {
	int span = (2 * FACETT_LATTICE_HALF) >> level;
	ivec2 along = tile * span + vertex * (span / cells) - ivec2(FACETT_LATTICE_HALF);
	ivec3 point = ivec3(along, (face & 1) == 1 ? -FACETT_LATTICE_HALF : FACETT_LATTICE_HALF);
	return face < 2 ? point.zxy : (face < 4 ? point.yzx : point);
}

// Where in its patch a vertex of the shared grid lies. Mirrored faces transpose it, to keep the winding.
ivec2 facett_patch_cell(int face, ivec2 grid_vertex) {
	return (face & 1) == 1 ? grid_vertex.yx : grid_vertex;
}

// The two vertices of the parent tile, in xy and zw, whose midpoint a tile's vertex morphs to.
// On the border both are the lower one: an odd vertex slides, and leaves no T-junction.
ivec4 facett_morph_sources(ivec2 tile, ivec2 vertex, int cells) {
	ivec2 doubled = vertex + ivec2(tile.x & 1, tile.y & 1) * cells;
	bool is_inside = min(vertex.x, vertex.y) > 0 && max(vertex.x, vertex.y) < cells;
	return ivec4(doubled / 2, (doubled + ivec2(is_inside ? 1 : 0)) / 2);
}

// The sum is in integers, so that neighbours agree exactly along an edge.
float facett_morph_weight(ivec4 weights, ivec2 cell, int patch_cells) {
	ivec2 rows = weights.xz * (patch_cells - cell.x) + weights.yw * cell.x;
	int sum = rows.x * (patch_cells - cell.y) + rows.y * cell.y;
	return float(sum) / float(FACETT_FULL_WEIGHT * patch_cells * patch_cells);
}

// Exact at weights of 0 and 1, which `mix` need not be.
vec3 facett_morph(vec3 own, vec3 low_source, vec3 high_source, float weight) {
	return own * weight + (low_source + high_source) * 0.5 * (1.0 - weight);
}

// Taylor series, because a GPU's own sine is coarse near zero.
vec3 facett_sine(vec3 x) {
	vec3 s = x * x;
	return x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0)))));
}

vec3 facett_cosine(vec3 x) {
	vec3 s = x * x;
	return 1.0 - s / 2.0 * (1.0 - s / 12.0 * (1.0 - s / 30.0 * (1.0 - s / 56.0)));
}

// normalize(unit + change) - unit, precise however small the change is.
vec3 facett_unit_change(vec3 unit, vec3 change) {
	float growth = dot(change, 2.0 * unit + change);
	float size = sqrt(1.0 + growth);
	return (change - unit * (growth / (1.0 + size))) / size;
}

// Metres from the host's origin, along the body's axes. `up` is the datum's normal there.
vec3 facett_position(FacettLatticeAnchor anchor, ivec3 lattice_point, float height_m, out vec3 up) {
	ivec3 point = min(lattice_point, anchor.limit);
	vec3 steps = vec3(point - anchor.point);
	vec3 rise = anchor.up * (height_m - anchor.height_m);
	up = anchor.up;
	if (anchor.plane_unit_m > 0.0) {
		return steps * anchor.plane_unit_m + rise + anchor.offset_m;
	}
	// tan a - tan b = sin(a - b) / (cos a cos b), which never subtracts near-equal numbers.
	vec3 change = facett_sine(steps * FACETT_RADIANS_PER_UNIT) * anchor.tangent_scale
			/ facett_cosine(vec3(point) * FACETT_RADIANS_PER_UNIT);
	vec3 turn = facett_unit_change(anchor.direction, change);
	vec3 tilt = facett_unit_change(anchor.up, turn * anchor.up_scale);
	up += tilt;
	return turn * anchor.radii_m + tilt * height_m + rise + anchor.offset_m;
}
