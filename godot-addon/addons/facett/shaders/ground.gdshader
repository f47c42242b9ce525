// The terrain's own shader. A copy of it is a good start for yours.
shader_type spatial;

#include "res://addons/facett/shaders/facett.gdshaderinc"

uniform int facett_debug_view;

vec3 debug_colour(vec3 colour) {
	if (facett_debug_view == 1) {
		vec3 lines = vec3(facett_tile_place.xy, facett_tile_place.x - facett_tile_place.y);
		vec3 pixels = abs(fract(lines + 0.5) - 0.5) / max(fwidth(lines), 1e-6);
		return mix(vec3(0.9), colour * 0.5, clamp(min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0));
	}
	if (facett_debug_view == 2) {
		return 0.35 + 0.3 * cos(round(facett_up.w) * 2.4 + vec3(0.0, 2.1, 4.2));
	}
	return mix(vec3(0.7, 0.05, 0.05), vec3(0.05, 0.4, 0.6), facett_tile_place.z);
}

void fragment() {
	FacettLook look = facett_flooded_ground(facett_site(), TIME);
	if (facett_debug_view != 0) {
		look.albedo = debug_colour(look.albedo);
	}
	FACETT_SHADE(look)
}

void light() {
	FACETT_LIGHT
}
