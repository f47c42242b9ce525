// Lights a look through the air: reddened sunlight, the sky's ambient light and reflection, and haze.

// The gloss that direct light meets, and then what the fragment emits.
varying vec3 facett_glint;
varying vec3 facett_emission;
varying vec3 facett_albedo;

// Compatibility takes colours in sRGB, and the other renderers take them linear.
vec3 facett_output_colour(vec3 linear_colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(max(linear_colour, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0);
#else
	return linear_colour;
#endif
}

// How much of the sky a look mirrors towards the eye. A rough sea mirrors less at its horizon.
float facett_fresnel(FacettLook look) {
	float facing = clamp(-dot(normalize(facett_from_eye), facett_body_to_scene * look.normal), 0.0, 1.0);
	return look.gloss * (0.02 + (0.98 - 1.1 * min(look.roughness, 0.6)) * pow(1.0 - facing, 5.0));
}

vec3 facett_emitted(FacettLook look) {
	vec3 normal = normalize(facett_body_to_scene * look.normal);
	vec3 light = look.albedo * facett_air_ambient(facett_from_eye, normal);
	if (look.gloss > 0.0) {
		vec3 up = normalize(facett_body_to_scene * facett_up.xyz);
		vec3 mirrored = normalize(reflect(normalize(facett_from_eye), normal) + up * 0.4 * look.roughness);
		light = mix(light, facett_air_sky(facett_from_eye, mirrored), facett_fresnel(look));
	}
	return light * facett_transmittance + facett_haze;
}

// Writes a look to the outputs of fragment().
#define FACETT_SHADE(look) \
	facett_albedo = look.albedo * facett_transmittance; \
	facett_emission = facett_emitted(look); \
	facett_glint = facett_transmittance * look.gloss; \
	ALBEDO = facett_output_colour(facett_albedo); \
	EMISSION = facett_output_colour(facett_emission); \
	NORMAL = normalize(mat3(VIEW_MATRIX) * (facett_body_to_scene * look.normal)); \
	ROUGHNESS = look.roughness; \
	SPECULAR = facett_air_is_on ? 0.0 : 0.35 * look.gloss; \
	AO = facett_air_scene_ambient; \
	FACETT_CUT_HOLES

// The sun's glitter on waves: a GGX lobe with water's reflectance.
float facett_glitter(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
	vec3 halfway = normalize(to_light + to_eye);
	float spread = max(roughness * roughness, 0.004);
	float off = dot(cross(normal, halfway), cross(normal, halfway)) + spread * spread * dot(normal, halfway) * dot(normal, halfway);
	float reflectance = 0.02 + 0.98 * pow(1.0 - max(dot(halfway, to_eye), 0.0), 5.0);
	float lit = max(dot(normal, to_light), 0.0);
	return min(reflectance * spread * spread / (off * off) * lit / (4.0 * (lit + 0.1) * (abs(dot(normal, to_eye)) + 0.1)), 20.0);
}

// Needs the varyings that fragment() sets, so it has to come after it.
#define FACETT_LIGHT \
	vec3 rays = LIGHT_COLOR * (ATTENUATION / PI) * (LIGHT_IS_DIRECTIONAL ? facett_sunlight : vec3(1.0)); \
	vec3 diffuse = rays * max(dot(NORMAL, LIGHT), 0.0); \
	vec3 scale = facett_air_light_scale(diffuse * facett_albedo, facett_emission); \
	DIFFUSE_LIGHT += diffuse * scale; \
	SPECULAR_LIGHT += rays * facett_glint * facett_glitter(NORMAL, LIGHT, VIEW, ROUGHNESS);
