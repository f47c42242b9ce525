// Lights a look through the air: reddened sunlight, the sky's ambient light and reflection, and haze.

// The gloss that direct light meets. A shader that defines FACETT_IS_MATTE has none, and a varying to spare.
#ifdef FACETT_IS_MATTE
#define facett_glint vec3(0.0)
#define FACETT_SET_GLINT(value)
#else
varying vec3 facett_glint;
#define FACETT_SET_GLINT(value) facett_glint = value;
#endif

// FACETT_OUTPUT writes linear colours to ALBEDO and EMISSION. Only Compatibility needs them again in light().
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
varying vec3 facett_albedo;
varying vec3 facett_emission;
#define FACETT_OUTPUT(reflected, emitted) \
	facett_albedo = reflected; \
	facett_emission = emitted; \
	ALBEDO = facett_output_colour(facett_albedo); \
	EMISSION = facett_output_colour(facett_emission);
#define FACETT_DIFFUSE(arriving) DIFFUSE_LIGHT += arriving * facett_air_light_scale(arriving * facett_albedo, facett_emission);
#else
#define FACETT_OUTPUT(reflected, emitted) \
	ALBEDO = reflected; \
	EMISSION = emitted;
#define FACETT_DIFFUSE(arriving) DIFFUSE_LIGHT += arriving;
#endif

// Compatibility takes colours in sRGB, and the other renderers take them linear.
vec3 facett_output_colour(vec3 linear_colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return max(1.055 * pow(max(linear_colour, 0.0), vec3(1.0 / 2.4)) - 0.055, 0.0);
#else
	return linear_colour;
#endif
}

// Schlick's term. `pow` is undefined if rounding takes the cosine past one.
float facett_grazing(float cosine) {
	float away = 1.0 - clamp(cosine, 0.0, 1.0);
	return away * away * away * away * away;
}

// How much of the sky a look mirrors towards the eye. A rough sea mirrors less at its horizon.
float facett_fresnel(FacettLook look) {
	float facing = -dot(normalize(facett_from_eye), facett_body_to_scene * look.normal);
	return look.gloss * (0.02 + (0.98 - 1.1 * min(look.roughness, 0.6)) * facett_grazing(facing));
}

// What a white surface here reflects of the sky's light. `normal` is along the scene's axes.
vec3 facett_ambient(vec3 normal) {
	return facett_air_ambient_from(facett_skylight, facett_sunlight, normalize(facett_body_to_scene * facett_up.xyz), normal);
}

vec3 facett_emitted(FacettLook look) {
	vec3 normal = normalize(facett_body_to_scene * look.normal);
	vec3 light = look.albedo * facett_ambient(normal);
	if (look.gloss > 0.0) {
		vec3 up = normalize(facett_body_to_scene * facett_up.xyz);
		vec3 mirrored = normalize(reflect(normalize(facett_from_eye), normal) + up * 0.4 * look.roughness);
		light = mix(light, facett_air_sky(facett_from_eye, mirrored), facett_fresnel(look));
	}
	return light * facett_transmittance + facett_haze;
}

// Writes a look to the outputs of fragment().
#define FACETT_SHADE(look) \
	vec3 facett_reflected = look.albedo * facett_transmittance; \
	vec3 facett_glow = facett_emitted(look); \
	FACETT_OUTPUT(facett_reflected, facett_glow) \
	FACETT_SET_GLINT(facett_transmittance * look.gloss) \
	NORMAL = normalize(mat3(VIEW_MATRIX) * (facett_body_to_scene * look.normal)); \
	ROUGHNESS = look.roughness; \
	SPECULAR = facett_air_is_on ? 0.0 : 0.35 * look.gloss; \
	AO = facett_air_scene_ambient; \
	FACETT_CUT_HOLES

// Zero, where `normalize` is undefined, for a light straight behind the surface.
vec3 facett_halfway(vec3 to_light, vec3 to_eye) {
	vec3 sum = to_light + to_eye;
	return sum * inversesqrt(max(dot(sum, sum), 1e-12));
}

// The GGX distribution, times pi.
float facett_facets(vec3 normal, vec3 halfway, float spread) {
	float off = dot(cross(normal, halfway), cross(normal, halfway)) + spread * spread * dot(normal, halfway) * dot(normal, halfway);
	return spread * spread / max(off * off, 1e-12);
}

// The sun's glitter on waves: a GGX lobe with water's reflectance.
float facett_glitter(vec3 normal, vec3 to_light, vec3 to_eye, float roughness) {
	vec3 halfway = facett_halfway(to_light, to_eye);
	float reflectance = 0.02 + 0.98 * facett_grazing(dot(halfway, to_eye));
	float lit = max(dot(normal, to_light), 0.0);
	float facets = facett_facets(normal, halfway, max(roughness * roughness, 0.004));
	return min(reflectance * facets * lit / (4.0 * (lit + 0.1) * (abs(dot(normal, to_eye)) + 0.1)), 20.0);
}

// Needs the varyings that fragment() sets, so it has to come after it.
#define FACETT_LIGHT \
	vec3 rays = LIGHT_COLOR * (ATTENUATION / PI) * (LIGHT_IS_DIRECTIONAL ? facett_sunlight : vec3(1.0)); \
	vec3 diffuse = rays * max(dot(NORMAL, LIGHT), 0.0); \
	FACETT_DIFFUSE(diffuse) \
	if (facett_glint != vec3(0.0)) { \
		SPECULAR_LIGHT += rays * facett_glint * facett_glitter(NORMAL, LIGHT, VIEW, ROUGHNESS); \
	}
