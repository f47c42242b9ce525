// The glow of the stars that are too faint to draw one by one.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled;

#include "heavens.gdshaderinc"

// About what the band has near home, in suns per square light year, and what that is drawn as.
const float BAND_GLOW = 6.0;
const float BAND_BRIGHTNESS = 0.012;

// A layer for each face of the cube, laid out as a root tile is. Outer samples lie on the edges.
uniform highp sampler2DArray glow : filter_linear, repeat_disable;
uniform mat3 galaxy_to_scene;
uniform float brightness;

varying vec2 screen;

void vertex() {
	screen = VERTEX.xy;
	POSITION = vec4(VERTEX.xy, CLIP_SPACE_FAR, 1.0);
}

void fragment() {
	vec3 direction = heavens_direction(screen, INV_PROJECTION_MATRIX, INV_VIEW_MATRIX) * galaxy_to_scene;
	vec3 size = abs(direction);
	int axis = size.x >= max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
	vec3 turned = axis == 0 ? direction.yzx : (axis == 1 ? direction.zxy : direction);
	vec2 place = 0.5 + atan(turned.xy / abs(turned.z)) * (2.0 / PI);
	int face = 2 * axis + int(turned.z < 0.0);
	float side = float(textureSize(glow, 0).x);
	vec3 colour = textureLod(glow, vec3((place * (side - 1.0) + 0.5) / side, float(face)), 0.0).rgb / BAND_GLOW;
	// As a long exposure is printed: with more contrast and colour than the eye sees, and with the brightest rolled off.
	float level = max(colour.g, 1e-6);
	colour *= colour / level;
	colour *= BAND_BRIGHTNESS * brightness * pow(level, 0.7) / (1.0 + 0.12 * pow(level, 1.55));
	ALBEDO = heavens_output(heavens_dithered(colour, FRAGCOORD.xy));
	ALPHA = 1.0;
}
