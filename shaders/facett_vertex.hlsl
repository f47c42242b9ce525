// Generated from facett_vertex.glsl, so edit that.
#ifndef FACETT_VERTEX_HLSL
#define FACETT_VERTEX_HLSL

// The vertex function of the instanced path: where a grid vertex lies, and how it morphs.
//
// A position depends only on a lattice point and a height, so patches that share a vertex get the
// same bits. It is measured from one anchor under the eye, so f32 keeps millimetres on a planet.

static const int FACETT_LATTICE_HALF = 536870912;
static const float FACETT_RADIANS_PER_UNIT = 1.46291807926716e-9;
static const int FACETT_FULL_WEIGHT = 16384;

// The fields of facett.h's struct of this name, worked out in f64 once a frame.
struct FacettLatticeAnchor {
	int3 point_;
	int3 limit;
	float plane_unit_m;
	float3 radii_m;
	float3 direction;
	float3 tangent_scale;
	float3 up;
	float3 up_scale;
	float height_m;
	float3 offset_m;
};

// Vertex `vertex` of the tile at `tile` on a face and level, with `cells` cells a side.
int3 facett_lattice_point(int face, int level, int2 tile, int2 vertex, int cells) {
	int span = (2 * FACETT_LATTICE_HALF) >> level;
	int2 along = tile * span + vertex * (span / cells) - ((int2)(FACETT_LATTICE_HALF));
	int3 point_ = int3(along, (face & 1) == 1 ? -FACETT_LATTICE_HALF : FACETT_LATTICE_HALF);
	return face < 2 ? point_.zxy : (face < 4 ? point_.yzx : point_);
}

// Where in its patch a vertex of the shared grid lies. Mirrored faces transpose it, to keep the winding.
int2 facett_patch_cell(int face, int2 grid_vertex) {
	return (face & 1) == 1 ? grid_vertex.yx : grid_vertex;
}

// The two vertices of the parent tile, in xy and zw, whose midpoint a tile's vertex morphs to.
// On the border both are the lower one: an odd vertex slides, and leaves no T-junction.
int4 facett_morph_sources(int2 tile, int2 vertex, int cells) {
	int2 doubled = vertex + int2(tile.x & 1, tile.y & 1) * cells;
	bool is_inside = min(vertex.x, vertex.y) > 0 && max(vertex.x, vertex.y) < cells;
	return int4(doubled / 2, (doubled + ((int2)(is_inside ? 1 : 0))) / 2);
}

// The sum is in integers, so that neighbours agree exactly along an edge.
float facett_morph_weight(int4 weights, int2 cell, int patch_cells) {
	int2 rows = weights.xz * (patch_cells - cell.x) + weights.yw * cell.x;
	int sum = rows.x * (patch_cells - cell.y) + rows.y * cell.y;
	return float(sum) / float(FACETT_FULL_WEIGHT * patch_cells * patch_cells);
}

// Exact at weights of 0 and 1, which `mix` need not be.
float3 facett_morph(float3 own, float3 low_source, float3 high_source, float weight) {
	return own * weight + (low_source + high_source) * 0.5 * (1.0 - weight);
}

// Taylor series, because a GPU's own sine is coarse near zero.
float3 facett_sine(float3 x) {
	float3 s = x * x;
	return x * (1.0 - s / 6.0 * (1.0 - s / 20.0 * (1.0 - s / 42.0 * (1.0 - s / 72.0 * (1.0 - s / 110.0)))));
}

float3 facett_cosine(float3 x) {
	float3 s = x * x;
	return 1.0 - s / 2.0 * (1.0 - s / 12.0 * (1.0 - s / 30.0 * (1.0 - s / 56.0)));
}

// normalize(unit + change) - unit, precise however small the change is.
float3 facett_unit_change(float3 unit, float3 change) {
	float growth = dot(change, 2.0 * unit + change);
	float size = sqrt(1.0 + growth);
	return (change - unit * (growth / (1.0 + size))) / size;
}

// Metres from the host's origin, along the body's axes. `up` is the datum's normal there.
float3 facett_position(FacettLatticeAnchor anchor, int3 lattice_point, float height_m, out float3 up) {
	int3 point_ = min(lattice_point, anchor.limit);
	float3 steps = ((float3)(point_ - anchor.point_));
	float3 rise = anchor.up * (height_m - anchor.height_m);
	up = anchor.up;
	if (anchor.plane_unit_m > 0.0) {
		return steps * anchor.plane_unit_m + rise + anchor.offset_m;
	}
	// tan a - tan b = sin(a - b) / (cos a cos b), which never subtracts near-equal numbers.
	float3 change = facett_sine(steps * FACETT_RADIANS_PER_UNIT) * anchor.tangent_scale
			/ facett_cosine(((float3)(point_)) * FACETT_RADIANS_PER_UNIT);
	float3 turn = facett_unit_change(anchor.direction, change);
	float3 tilt = facett_unit_change(anchor.up, turn * anchor.up_scale);
	up += tilt;
	return turn * anchor.radii_m + tilt * height_m + rise + anchor.offset_m;
}

#endif
