// Runs the shipped vertex function for one vertex an invocation, as a host's vertex shader would.

layout(local_size_x = 64) in;

struct Case {
	// Tile x and y, face and level.
	ivec4 address;
	ivec4 weights;
	// The shared grid's vertex, the quadrant, and the tile's cells.
	ivec4 place;
	// Where the tile's heights and its parent's start.
	ivec4 starts;
};

layout(std430, binding = 0) readonly buffer Anchor { ivec4 integers[2]; vec4 values[6]; };
layout(std430, binding = 1) readonly buffer Cases { Case cases[]; };
layout(std430, binding = 2) readonly buffer Heights { float heights[]; };
layout(std430, binding = 3) buffer Positions { vec4 positions[]; };

vec3 position_of(int level, ivec2 tile, ivec2 vertex, int start, Case which) {
	FacettAnchor anchor = FacettAnchor(integers[0].xyz, integers[1].xyz, values[0].w, values[0].xyz, values[1].xyz,
			values[2].xyz, values[3].xyz, values[4].xyz, values[5].w, values[5].xyz);
	int cells = which.place.w;
	vec3 up;
	ivec3 point = facett_lattice_point(which.address.z, level, tile, vertex, cells);
	return facett_position(anchor, point, heights[start + vertex.y * (cells + 1) + vertex.x], up);
}

void main() {
	Case which = cases[gl_GlobalInvocationID.x];
	int cells = which.place.w;
	int level = which.address.w;
	ivec2 tile = which.address.xy;
	ivec2 cell = facett_patch_cell(which.address.z, which.place.xy);
	ivec2 own = cell + ivec2(which.place.z & 1, which.place.z >> 1) * (cells / 2);
	ivec4 sources = facett_morph_sources(tile, own, cells);
	float weight = facett_morph_weight(which.weights, cell, cells / 2);
	positions[gl_GlobalInvocationID.x] = vec4(facett_morph(
			position_of(level, tile, own, which.starts.x, which),
			position_of(max(level - 1, 0), tile / 2, sources.xy, which.starts.y, which),
			position_of(max(level - 1, 0), tile / 2, sources.zw, which.starts.y, which),
			weight), weight);
}
