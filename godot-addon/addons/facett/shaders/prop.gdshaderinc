// All that the shader of a thing on the ground needs: its seat, and the ground's haze, light and depth.
// Define FACETT_WEARS_GROUND first for the ground's palette, cover, grain and texture sets too.

#include "vertex.gdshaderinc"
#include "air.gdshaderinc"
#include "frame.gdshaderinc"

#define FACETT_CUT_HOLES

// `draw/table.rs` has the same number.
const int FACETT_TABLE_ROW_TEXELS = 256;

uniform highp sampler2D facett_seats : filter_nearest, repeat_disable;
uniform highp sampler2DArray facett_height_atlas : filter_nearest, repeat_disable;

vec4 facett_seat_texel(int index) {
	return texelFetch(facett_seats, ivec2(index % FACETT_TABLE_ROW_TEXELS, index / FACETT_TABLE_ROW_TEXELS), 0);
}

float facett_seat_height(ivec2 vertex, int slot) {
	return texelFetch(facett_height_atlas, ivec3(vertex, slot), 0).r;
}

#include "seat.gdshaderinc"
#ifdef FACETT_WEARS_GROUND
#include "drape.gdshaderinc"
#include "grain.gdshaderinc"
#include "textures.gdshaderinc"
#include "surface.gdshaderinc"
#endif
#include "lighting.gdshaderinc"

// The drawn ground's height at a packed place, or `ground_m` where none is drawn.
float facett_drawn_height(vec3 packed_place, float ground_m) {
	FacettSeat seat = facett_seat(facett_unpack_place(packed_place));
	return seat.is_drawn ? seat.height_m : ground_m;
}

// Where in the scene a height above a packed place is. `up` is along the body's axes.
vec3 facett_scene_position(vec3 packed_place, float height_m, out vec3 up) {
	return facett_body_to_scene * facett_position(facett_anchor(), facett_place_point(facett_unpack_place(packed_place)), height_m, up);
}

// Ends vertex(), for a position in the scene and `up` along the body's axes. It leaves VERTEX and NORMAL to you.
#define FACETT_PROP_VIEW(in_scene, up) \
	facett_up = vec4(up, 0.0); \
	FACETT_VIEW(in_scene, vec3(0.0))

// From 0 to 1, evenly over any few pixels. Discard where it is above a share, to fade with no sorting.
// After Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare".
float facett_dither(vec2 pixel) {
	return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
