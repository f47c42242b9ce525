// What the sky, the stars, the galaxy, the sun and far bodies share. All lie behind everything but the scene's background.

// The brightest pixel of a star of magnitude zero.
const float HEAVENS_ZERO_PEAK = 4.5;
// Light is in proportion up to this peak, about magnitude -2. A sun's would flood the picture.
const float HEAVENS_KNEE = 30.0;
const float HEAVENS_HALO = 0.04;
const float HEAVENS_FAINTEST = 0.0005;

// The direction of a point of the screen in the scene's axes. The near plane, because the far one unprojects badly.
vec3 heavens_direction(vec2 on_screen, mat4 inverse_projection, mat4 inverse_view) {
	vec4 near = inverse_projection * vec4(on_screen, 1.0, 1.0);
	// In stereo, the projection also holds the eye's offset.
	vec4 eye = inverse_projection[2];
	return normalize(mat3(inverse_view) * (eye.w == 0.0 ? vec3(0.0, 0.0, -1.0) : near.xyz / near.w - eye.xyz / eye.w));
}

// How many pixels stand for one of a point's glow. On a fine screen, single pixels would be too small to see.
float heavens_scale(vec2 viewport_px) {
	return max(viewport_px.y / 640.0, 1.0);
}

float heavens_peak(float magnitude) {
	float peak = HEAVENS_ZERO_PEAK * exp2(-1.3287712 * magnitude);
	return min(peak, HEAVENS_KNEE * pow(peak / HEAVENS_KNEE, 0.2));
}

// How many pixels away the glow of a point of light ends.
float heavens_glow_px(float peak) {
	return max(1.5 * pow(peak * HEAVENS_HALO / HEAVENS_FAINTEST, 1.0 / 3.0), 2.0);
}

// A point of light, `px` pixels away: a sharp core, and the eye's halo.
float heavens_glow(float px, float peak) {
	float halo = inversesqrt(1.0 + px * px / 2.25);
	return peak * exp(-1.4 * px * px) + max(peak * HEAVENS_HALO * halo * halo * halo - HEAVENS_FAINTEST, 0.0);
}

// Compatibility takes colours in sRGB.
vec3 heavens_output(vec3 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return mix(1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, 12.92 * colour, lessThan(colour, vec3(0.0031308)));
#else
	return colour;
#endif
}

// Hides the steps of the screen's 8 bits, and of Mobile's 10 linear ones.
vec3 heavens_dithered(vec3 colour, vec2 pixel) {
	float noise = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
	vec3 quantum = sqrt(max(colour, 0.0)) / 128.0;
#if CURRENT_RENDERER == RENDERER_MOBILE
	quantum = max(quantum, min(2.0 * colour, 2.0 / 1023.0));
#endif
	return max(colour + noise * quantum, 0.0);
}
