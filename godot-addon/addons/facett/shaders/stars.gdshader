// One small square for each star. Stars have positions, so they pass by on the way to another.
shader_type spatial;
render_mode unshaded, blend_add, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled;

#include "heavens.gdshaderinc"

// `draw/table.rs` has the same number.
const int ROW_TEXELS = 256;

// Two texels a star: its position in light years and its magnitude, both from where the list was made; its colour.
uniform highp sampler2D stars : filter_nearest, repeat_disable;
uniform mat3 galaxy_to_scene;
// Where the eye is now, and the star that is drawn as a sun instead.
uniform vec3 eye_ly;
uniform vec3 sun_ly;
uniform float limiting_magnitude;
uniform float brightness;

varying flat vec4 light;
varying vec2 offset_px;

void vertex() {
	ivec2 texel = ivec2(2 * INSTANCE_ID % ROW_TEXELS, 2 * INSTANCE_ID / ROW_TEXELS);
	vec4 star = texelFetch(stars, texel, 0);
	vec3 towards = star.xyz - eye_ly;
	float magnitude = star.w + 1.50515 * log2(length(towards) / length(star.xyz));
	float peak = heavens_peak(magnitude) * brightness * (1.0 - smoothstep(-0.25, 0.0, magnitude - limiting_magnitude));
	light = vec4(texelFetch(stars, texel + ivec2(1, 0), 0).rgb, peak);
	offset_px = VERTEX.xy * heavens_glow_px(peak);
	vec4 centre = PROJECTION_MATRIX * vec4(mat3(VIEW_MATRIX) * (galaxy_to_scene * normalize(towards)), 0.0);
	bool is_shown = centre.w > 0.01 && distance(star.xyz, sun_ly) > 1e-3;
	POSITION = vec4(is_shown ? centre.xy / centre.w + 2.0 * heavens_scale(VIEWPORT_SIZE) * offset_px / VIEWPORT_SIZE : vec2(0.0), CLIP_SPACE_FAR, 1.0);
}

void fragment() {
	ALBEDO = heavens_output(light.rgb * heavens_glow(length(offset_px), light.a));
}
