// Stands in for a StandardMaterial3D or ORMMaterial3D on scattered meshes. A copy of it is a good start for yours.
// The node defines the FACETT_ names that are tested here from the material's settings.
shader_type spatial;
#ifdef FACETT_CULLS_NOTHING
render_mode cull_disabled;
#endif
#ifdef FACETT_CULLS_FRONT
render_mode cull_front;
#endif
#ifdef FACETT_IS_PIXELATED
#define FILTER filter_nearest_mipmap
#else
#define FILTER filter_linear_mipmap_anisotropic
#endif

#include "res://addons/facett/shaders/scatter.gdshaderinc"

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, FILTER;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;
uniform float alpha_scissor_threshold = 0.5;
uniform float roughness = 1.0;
uniform float metallic;
uniform float metallic_specular = 0.5;
uniform vec3 backlight : source_color;
// How much each object's colour differs from the next.
uniform float colour_variation;
#ifdef FACETT_HAS_NORMAL_MAP
uniform sampler2D normal_texture : hint_normal, FILTER;
uniform float normal_scale = 1.0;
#endif
#ifdef FACETT_HAS_MAPS
// Occlusion, roughness and metalness, and the channel that each is read from.
uniform sampler2D ao_texture : hint_default_white, FILTER;
uniform sampler2D roughness_texture : hint_default_white, FILTER;
uniform sampler2D metallic_texture : hint_default_white, FILTER;
uniform vec4 channels[3];
#endif
#ifdef FACETT_HAS_EMISSION
uniform vec3 emission : source_color;
uniform float emission_energy_multiplier = 1.0;
uniform sampler2D emission_texture : source_color, hint_default_black, FILTER;
uniform int emission_operator;
#endif

void vertex() {
	FacettObject object = FACETT_OBJECT;
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	vec4 own = vertex_color_use_as_albedo ? COLOR : vec4(1.0);
	vec2 lots = fract(object.random * vec2(1.0, 64.0)) * 2.0 - 1.0;
	vec3 tint = (1.0 + colour_variation * lots.x) * (1.0 + colour_variation * lots.y * vec3(0.7, 0.0, -0.7));
	COLOR = vec4(facett_output_colour(pow(own.rgb, vec3(vertex_color_is_srgb ? 2.2 : 1.0)) * tint), own.a);
	FACETT_PLACE(object)
}

void fragment() {
	vec4 colour = albedo_color * texture(albedo_texture, UV) * COLOR;
	ALBEDO = colour.rgb;
	ROUGHNESS = roughness;
	METALLIC = metallic;
	SPECULAR = metallic_specular;
	BACKLIGHT = backlight;
#ifdef FACETT_HAS_NORMAL_MAP
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef FACETT_HAS_MAPS
	AO = dot(texture(ao_texture, UV), channels[0]);
	ROUGHNESS *= dot(texture(roughness_texture, UV), channels[1]);
	METALLIC *= dot(texture(metallic_texture, UV), channels[2]);
#endif
#ifdef FACETT_HAS_EMISSION
	vec3 glow = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission + glow : emission * glow) * emission_energy_multiplier;
#endif
#ifdef FACETT_IS_UNSHADED
	EMISSION = ALBEDO;
	ALBEDO = vec3(0.0);
	SPECULAR = 0.0;
#endif
#ifdef FACETT_IS_CUT_OUT
	// Mipmaps average leaves away, so a distant cut-out is let grow.
	vec2 texels = fwidth(UV) * vec2(textureSize(albedo_texture, 0));
	if (colour.a * (1.0 + 0.12 * log2(max(min(texels.x, texels.y), 1.0))) < alpha_scissor_threshold) {
		discard;
	}
#endif
	FACETT_FINISH
}

void light() {
	FACETT_OBJECT_LIGHT
}
