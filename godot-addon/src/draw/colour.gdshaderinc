// Compatibility takes ALBEDO in sRGB, and the other renderers take it linear.
vec3 as_albedo(vec3 linear_colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(max(linear_colour, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0);
#else
	return linear_colour;
#endif
}
