// Generated from facett_seat.glsl, so edit that.
#ifndef FACETT_SEAT_HLSL
#define FACETT_SEAT_HLSL

// The height of the ground as it is drawn in this frame, for things that stand on it.
//
// Put it after `facett_vertex.hlsl`, and after these two functions of your own:
//   float4 facett_seat_texel(int index)                  four floats of the frame's seat table
//   float facett_seat_height(int2 vertex, int slot)   a texel of a tile's height channel

struct FacettSeat {
	// False where no patch is drawn, and then the rest is zero.
	bool is_drawn;
	float height_m;
	// In cells of the tile, and the morph weight.
	float3 tile_place;
	// Slot, parent slot, and the tile's corner in its parent.
	float4 atlas_place;
};

// Lattice units along a face's u and v, and the face, from the three floats of a packed place.
int3 facett_unpack_place(float3 floats) {
	int3 bits = ((int3)(floats));
	return int3((bits.x << 10) | (bits.z & 1023), (bits.y << 10) | ((bits.z >> 10) & 1023), bits.z >> 20);
}

// What `facett_position` takes.
int3 facett_place_point(int3 place) {
	return facett_lattice_point(place.z, 30, place.xy, ((int2)(0)), 1);
}

// The first texel of the patch that holds a place, or zero. Each node of the table spans two levels.
int facett_seat_patch(int3 place) {
	int entry = 1 + 4 * place.z;
	for (int shift = 28; shift > 4 && entry > 0; shift -= 2) {
		float4 row = facett_seat_texel(entry + ((place.y >> shift) & 3));
		entry = int(row[(place.x >> shift) & 3]);
	}
	return max(-entry, 0);
}

// Where a tile's vertex has slid to, in cells, and its morph weight. Vertices stop at `limit`.
float3 facett_seat_corner(int2 tile, int2 vertex, int2 first, int4 weights, float2 limit, int cells) {
	float weight = facett_morph_weight(weights, vertex - first, cells / 2);
	int2 corner = int2(tile.x & 1, tile.y & 1) * cells;
	float4 sources = min(((float4)(2 * facett_morph_sources(tile, vertex, cells) - corner.xyxy)), limit.xyxy);
	return float3(lerp(0.5 * (sources.xy + sources.zw), min(((float2)(vertex)), limit), weight), weight);
}

float facett_seat_corner_height(int2 tile, int2 vertex, float weight, int2 slots, int cells) {
	float own_m = facett_seat_height(vertex, slots.x);
	if (weight == 1.0) {
		return own_m;
	}
	int4 sources = facett_morph_sources(tile, vertex, cells);
	return lerp(0.5 * (facett_seat_height(sources.xy, slots.y) + facett_seat_height(sources.zw, slots.y)), own_m, weight);
}

float facett_seat_cross(float2 a, float2 b) {
	return a.x * b.y - a.y * b.x;
}

FacettSeat facett_seat(int3 place) {
	int record = facett_seat_patch(place);
	FacettSeat seat;
	seat.is_drawn = record > 0;
	seat.height_m = 0.0;
	seat.tile_place = ((float3)(0.0));
	seat.atlas_place = ((float4)(0.0));
	if (!seat.is_drawn) {
		return seat;
	}
	float4 header = facett_seat_texel(0);
	int4 address = ((int4)(facett_seat_texel(record)));
	int4 weights = ((int4)(facett_seat_texel(record + 1)));
	int cells = int(header.w);
	int shift = 30 - address.z;
	int2 tile = int2(place.x >> shift, place.y >> shift);
	int2 origin = tile * (1 << shift);
	int cell_span = (1 << shift) / cells;
	float2 at = ((float2)(place.xy - origin)) / float(cell_span);
	float2 limit = ((float2)(facett_unpack_place(header.xyz).xy - origin)) / float(cell_span);
	int2 home = (place.xy - origin) / cell_span;
	int2 first = home / (cells / 2) * (cells / 2);
	int home_side = at.x - float(home.x) < at.y - float(home.y) ? 1 : 0;

	// The first triangle holds the place, unless a vertex has slid. They slide down by at most a cell.
	float best = -1e9;
	int4 chosen = int4(home, home);
	float3 shares = float3(1.0, 0.0, 0.0);
	float3 morphs = ((float3)(1.0));
	for (int index = 0; index < 8 && best < -1e-5; index++) {
		int2 cell = min(home + int2((index >> 1) & 1, index >> 2), first + ((int2)(cells / 2 - 1)));
		int side = (index & 1) ^ home_side;
		int2 third = cell + int2(1 - side, side);
		float3 a = facett_seat_corner(tile, cell, first, weights, limit, cells);
		float3 b = facett_seat_corner(tile, cell + ((int2)(1)), first, weights, limit, cells);
		float3 c = facett_seat_corner(tile, third, first, weights, limit, cells);
		float area = facett_seat_cross(b.xy - a.xy, c.xy - a.xy);
		if (abs(area) > 1e-5) {
			float2 pair = float2(facett_seat_cross(at - a.xy, c.xy - a.xy), facett_seat_cross(b.xy - a.xy, at - a.xy)) / area;
			float3 own_shares = float3(1.0 - pair.x - pair.y, pair);
			float least = min(own_shares.x, min(pair.x, pair.y));
			if (least > best) {
				best = least;
				chosen = int4(cell, third);
				shares = own_shares;
				morphs = float3(a.z, b.z, c.z);
			}
		}
	}
	float a_m = facett_seat_corner_height(tile, chosen.xy, morphs.x, address.xy, cells);
	float b_m = facett_seat_corner_height(tile, chosen.xy + ((int2)(1)), morphs.y, address.xy, cells);
	float c_m = facett_seat_corner_height(tile, chosen.zw, morphs.z, address.xy, cells);
	seat.height_m = a_m + shares.y * (b_m - a_m) + shares.z * (c_m - a_m);
	seat.tile_place = float3(at, dot(shares, morphs));
	seat.atlas_place = float4(((float2)(address.xy)), ((float2)(int2(tile.x & 1, tile.y & 1) * cells)));
	return seat;
}

#endif
