// Places the vertices of one patch of 17 by 17, as a host's vertex shader would.

#include "facett_vertex.hlsl"

// A FacettLatticeAnchor, then a patch's face, level, x, y, quadrant and weights.
RWStructuredBuffer<int> words : register(u0);
// The tile's, then its parent's.
RWStructuredBuffer<float> heights_m : register(u1);
RWStructuredBuffer<float4> positions : register(u2);

static const int CELLS = 32, SIDE = CELLS + 1, PATCH = 27;

int3 integers(int at) { return int3(words[at], words[at + 1], words[at + 2]); }

float3 position_of(int level, int2 tile, int2 vertex, int start) {
	FacettLatticeAnchor anchor;
	anchor.point_ = integers(1);
	anchor.limit = integers(4);
	anchor.plane_unit_m = asfloat(words[7]);
	anchor.radii_m = asfloat(integers(8));
	anchor.direction = asfloat(integers(11));
	anchor.tangent_scale = asfloat(integers(14));
	anchor.up = asfloat(integers(17));
	anchor.up_scale = asfloat(integers(20));
	anchor.height_m = asfloat(words[23]);
	anchor.offset_m = asfloat(integers(24));
	float3 up;
	int3 lattice_point = facett_lattice_point(words[PATCH], level, tile, vertex, CELLS);
	return facett_position(anchor, lattice_point, heights_m[start + vertex.y * SIDE + vertex.x], up);
}

[numthreads(17, 17, 1)]
void main(uint3 id : SV_DispatchThreadID) {
	int level = words[PATCH + 1], quadrant = words[PATCH + 4];
	int2 tile = integers(PATCH + 2).xy;
	int2 cell = facett_patch_cell(words[PATCH], int2(id.xy));
	int2 own = cell + int2(quadrant & 1, quadrant >> 1) * (CELLS / 2);
	int4 sources = facett_morph_sources(tile, own, CELLS);
	float weight = facett_morph_weight(int4(integers(PATCH + 5), words[PATCH + 8]), cell, CELLS / 2);
	float3 low = position_of(max(level - 1, 0), tile / 2, sources.xy, SIDE * SIDE);
	float3 high = position_of(max(level - 1, 0), tile / 2, sources.zw, SIDE * SIDE);
	positions[id.y * 17 + id.x] = float4(facett_morph(position_of(level, tile, own, 0), low, high, weight), weight);
}
