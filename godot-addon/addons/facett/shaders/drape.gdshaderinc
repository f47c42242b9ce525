// Pictures draped over the ground. The node defines FACETT_HAS_COLOUR only for a world that has them.

#ifdef FACETT_HAS_COLOUR
// sRGB, times its alpha.
uniform sampler2DArray facett_colour_atlas : filter_linear, repeat_disable;
// Of the finest picture.
uniform float facett_colour_pixel_m;

// The linear colour at a place in the tile, and the share of the ground's own colour that it replaces.
vec4 facett_draped(vec3 place) {
	float side = float(4 * facett_tile_cells + 1);
	vec3 own = vec3((4.0 * place.xy + 0.5) / side, facett_atlas_place.x);
	vec4 texel = textureLod(facett_colour_atlas, own, 0.0);
	if (place.z < FACETT_MORPHED) {
		vec3 parent = vec3((2.0 * (place.xy + facett_atlas_place.zw) + 0.5) / side, facett_atlas_place.y);
		texel = mix(textureLod(facett_colour_atlas, parent, 0.0), texel, place.z);
	}
	vec3 colour = min(texel.rgb / max(texel.a, 0.002), 1.0);
	return vec4(mix(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, lessThan(colour, vec3(0.04045))), texel.a);
}

// Zero while the picture still has detail of its own, and one where its pixels are too large to show any.
float facett_drape_blur(float pixel_m) {
	return smoothstep(1.0, 5.0, log2(facett_colour_pixel_m / pixel_m));
}

// One where a blurred picture has spilt its dark blue sea over low land, which is better off with its own colours.
float facett_stray_sea(vec3 colour, float height_m) {
	float is_blue = smoothstep(0.5, 1.1, colour.b / max(max(colour.r, colour.g), 0.002));
	return is_blue * (1.0 - smoothstep(0.02, 0.06, colour.r)) * (1.0 - smoothstep(0.3, 0.5, colour.b))
			* (1.0 - smoothstep(400.0, 1200.0, height_m - facett_sea_level_m));
}

// One of the palette's colours under the picture. `shade` keeps that deposit apart from the others.
#define FACETT_PAINT(site, own, shade) mix(own, min(site.draped.rgb * shade, 0.95), site.draped.a)
#else
vec4 facett_draped(vec3 place) {
	return vec4(0.0);
}

float facett_stray_sea(vec3 colour, float height_m) {
	return 0.0;
}

#define FACETT_PAINT(site, own, shade) own
#endif
