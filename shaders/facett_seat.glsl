// The height of the ground as it is drawn in this frame, for things that stand on it.
// It is valid GLSL 3.30, GLSL ES 3.00 and Godot shader code. `core/src/props/seat/` has its CPU twin.
//
// Put it after `facett_vertex.glsl`, and after these two functions of your own:
//   vec4 facett_seat_texel(int index)                  four floats of the frame's seat table
//   float facett_seat_height(ivec2 vertex, int slot)   a texel of a tile's height channel

struct FacettSeat {
	// False where no patch is drawn, and then the rest is zero.
	bool is_drawn;
	float height_m;
	// In cells of the tile, and the morph weight.
	vec3 tile_place;
	// Slot, parent slot, and the tile's corner in its parent.
	vec4 atlas_place;
};

// Lattice units along a face's u and v, and the face, from the three floats of a packed place.
ivec3 facett_unpack_place(vec3 floats) {
	ivec3 bits = ivec3(floats);
	return ivec3((bits.x << 10) | (bits.z & 1023), (bits.y << 10) | ((bits.z >> 10) & 1023), bits.z >> 20);
}

// What `facett_position` takes.
ivec3 facett_place_point(ivec3 place) {
	return facett_lattice_point(place.z, 30, place.xy, ivec2(0), 1);
}

// The first texel of the patch that holds a place, or zero. Each node of the table spans two levels.
int facett_seat_patch(ivec3 place) {
	int entry = 1 + 4 * place.z;
	for (int shift = 28; shift > 4 && entry > 0; shift -= 2) {
		vec4 row = facett_seat_texel(entry + ((place.y >> shift) & 3));
		entry = int(row[(place.x >> shift) & 3]);
	}
	return max(-entry, 0);
}

// Where a tile's vertex has slid to, in cells, and its morph weight. Vertices stop at `limit`.
vec3 facett_seat_corner(ivec2 tile, ivec2 vertex, ivec2 first, ivec4 weights, vec2 limit, int cells) {
	float weight = facett_morph_weight(weights, vertex - first, cells / 2);
	ivec2 corner = ivec2(tile.x & 1, tile.y & 1) * cells;
	vec4 sources = min(vec4(2 * facett_morph_sources(tile, vertex, cells) - corner.xyxy), limit.xyxy);
	return vec3(mix(0.5 * (sources.xy + sources.zw), min(vec2(vertex), limit), weight), weight);
}

float facett_seat_corner_height(ivec2 tile, ivec2 vertex, float weight, ivec2 slots, int cells) {
	float own_m = facett_seat_height(vertex, slots.x);
	if (weight == 1.0) {
		return own_m;
	}
	ivec4 sources = facett_morph_sources(tile, vertex, cells);
	return mix(0.5 * (facett_seat_height(sources.xy, slots.y) + facett_seat_height(sources.zw, slots.y)), own_m, weight);
}

float facett_seat_cross(vec2 a, vec2 b) {
	return a.x * b.y - a.y * b.x;
}

FacettSeat facett_seat(ivec3 place) {
	int record = facett_seat_patch(place);
	FacettSeat seat;
	seat.is_drawn = record > 0;
	seat.height_m = 0.0;
	seat.tile_place = vec3(0.0);
	seat.atlas_place = vec4(0.0);
	if (!seat.is_drawn) {
		return seat;
	}
	vec4 header = facett_seat_texel(0);
	ivec4 address = ivec4(facett_seat_texel(record));
	ivec4 weights = ivec4(facett_seat_texel(record + 1));
	int cells = int(header.w);
	int shift = 30 - address.z;
	ivec2 tile = ivec2(place.x >> shift, place.y >> shift);
	ivec2 origin = tile * (1 << shift);
	int cell_span = (1 << shift) / cells;
	vec2 at = vec2(place.xy - origin) / float(cell_span);
	vec2 limit = vec2(facett_unpack_place(header.xyz).xy - origin) / float(cell_span);
	ivec2 home = (place.xy - origin) / cell_span;
	ivec2 first = home / (cells / 2) * (cells / 2);
	int home_side = at.x - float(home.x) < at.y - float(home.y) ? 1 : 0;

	// The first triangle holds the place, unless a vertex has slid. They slide down by at most a cell.
	float best = -1e9;
	ivec4 chosen = ivec4(home, home);
	vec3 shares = vec3(1.0, 0.0, 0.0);
	vec3 morphs = vec3(1.0);
	for (int index = 0; index < 8 && best < -1e-5; index++) {
		ivec2 cell = min(home + ivec2((index >> 1) & 1, index >> 2), first + ivec2(cells / 2 - 1));
		int side = (index & 1) ^ home_side;
		ivec2 third = cell + ivec2(1 - side, side);
		vec3 a = facett_seat_corner(tile, cell, first, weights, limit, cells);
		vec3 b = facett_seat_corner(tile, cell + ivec2(1), first, weights, limit, cells);
		vec3 c = facett_seat_corner(tile, third, first, weights, limit, cells);
		float area = facett_seat_cross(b.xy - a.xy, c.xy - a.xy);
		if (abs(area) > 1e-5) {
			vec2 pair = vec2(facett_seat_cross(at - a.xy, c.xy - a.xy), facett_seat_cross(b.xy - a.xy, at - a.xy)) / area;
			vec3 own_shares = vec3(1.0 - pair.x - pair.y, pair);
			float least = min(own_shares.x, min(pair.x, pair.y));
			if (least > best) {
				best = least;
				chosen = ivec4(cell, third);
				shares = own_shares;
				morphs = vec3(a.z, b.z, c.z);
			}
		}
	}
	float a_m = facett_seat_corner_height(tile, chosen.xy, morphs.x, address.xy, cells);
	float b_m = facett_seat_corner_height(tile, chosen.xy + ivec2(1), morphs.y, address.xy, cells);
	float c_m = facett_seat_corner_height(tile, chosen.zw, morphs.z, address.xy, cells);
	seat.height_m = a_m + shares.y * (b_m - a_m) + shares.z * (c_m - a_m);
	seat.tile_place = vec3(at, dot(shares, morphs));
	seat.atlas_place = vec4(vec2(address.xy), vec2(ivec2(tile.x & 1, tile.y & 1) * cells));
	return seat;
}
