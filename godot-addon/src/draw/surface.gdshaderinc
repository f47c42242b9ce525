// Colours the ground by altitude, slope and latitude, and roughens it with grain fixed to the body.

uniform highp sampler2DArray normal_atlas : filter_linear, repeat_disable;
uniform sampler3D grain : filter_linear, repeat_enable;
uniform mat3 grain_turn;
// For each octave: the scene origin's place in the texture, and repeats a metre.
uniform vec4 grain_octaves[GRAIN_OCTAVES];
// The octave whose features are continents.
uniform int broadest_grain;

uniform vec3 ground_colours[4];
uniform vec4 ground_heights_m;
uniform vec3 dry_colour;
uniform vec3 cliff_colour;
uniform vec3 snow_colour;
uniform vec3 shore_colour;
uniform vec3 shallow_water_colour;
uniform vec3 deep_water_colour;
// Each is out of reach on a world that has none.
uniform float snow_line_m;
uniform float sea_level_m;

uniform int debug_view;

// Four channels of smooth noise, from -1 to 1.
vec4 grain_at(vec3 position, int octave) {
	vec4 placement = grain_octaves[clamp(octave, 0, GRAIN_OCTAVES - 1)];
	return textureLod(grain, position * placement.w + placement.xyz, 0.0) * 2.0 - 1.0;
}

// The octaves just coarser than a pixel. Each fades in and out, so none ever appears at once.
vec4 near_grain(vec3 position, float pixel_m) {
	float finest = max(log(pixel_m / FINEST_GRAIN_M) / log(GRAIN_RATIO), 0.0);
	int first = int(finest);
	float passed = fract(finest);
	return grain_at(position, first) * (1.0 - passed) + grain_at(position, first + 1) + grain_at(position, first + 2)
			+ grain_at(position, first + 3) * 0.8 + grain_at(position, first + 4) * (0.8 * passed);
}

vec4 shading_at(vec2 cells, float slot) {
	return textureLod(normal_atlas, vec3((2.0 * cells + 0.5) / float(2 * tile_cells + 1), slot), 0.0);
}

vec3 level_ground(float height_m) {
	vec3 blend = clamp((vec3(height_m) - ground_heights_m.xyz) / (ground_heights_m.yzw - ground_heights_m.xyz), 0.0, 1.0);
	return mix(mix(mix(ground_colours[0], ground_colours[1], blend.x), ground_colours[2], blend.y), ground_colours[3], blend.z);
}

vec3 debug_colour(vec3 colour, vec3 place, float level) {
	if (debug_view == 1) {
		vec3 lines = vec3(place.xy, place.x - place.y);
		vec3 pixels = abs(fract(lines + 0.5) - 0.5) / max(fwidth(lines), 1e-6);
		return mix(vec3(0.9), colour * 0.5, clamp(min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0));
	}
	if (debug_view == 2) {
		return 0.35 + 0.3 * cos(level * 2.4 + vec3(0.0, 2.1, 4.2));
	}
	return mix(vec3(0.7, 0.05, 0.05), vec3(0.05, 0.4, 0.6), place.z);
}

void fragment() {
	// Multisampling extrapolates varyings past the triangle's edge.
	vec3 place = clamp(tile_place, vec3(0.0), vec3(vec2(float(tile_cells)), 1.0));
	vec4 own = shading_at(place.xy, atlas_place.x);
	vec4 shading = mix(shading_at((place.xy + atlas_place.zw) * 0.5, atlas_place.y), own, place.z);
	vec3 up = normalize(body_up);
	vec3 normal = normalize(shading.xyz);
	float height_m = shading.w;

	vec3 grain_position = grain_turn * body_position;
	float across_m = length(dFdx(body_position));
	float along_m = length(dFdy(body_position));
	float pixel_m = max(sqrt(across_m * along_m), 0.5 * max(across_m, along_m));
	vec4 fine = near_grain(grain_position, pixel_m);
	vec4 broad = grain_at(grain_position, broadest_grain) + 0.55 * grain_at(grain_position, broadest_grain - 1)
			+ 0.3 * grain_at(grain_position, broadest_grain - 2);

	// The sine of the latitude. A plane is temperate.
	float polar = anchor_values[0].w > 0.0 ? 0.68 : abs(up.z);
	float relief_m = ground_heights_m.w - ground_heights_m.x;
	float chilled = polar + 0.035 * broad.y + 0.004 * fine.x;
	float snow_m = snow_line_m * (1.0 - 1.12 * chilled * chilled * chilled);
	bool has_snow = snow_line_m < 1e8;
	// Belts of vegetation sink with the snow line.
	float belt_m = height_m + relief_m * (0.035 * fine.y + 0.05 * broad.z) + (has_snow ? 0.25 * (snow_line_m - snow_m) * polar : 0.0);
	float subtropics = 1.0 - smoothstep(0.05, 0.3, abs(polar - 0.42));
	float dryness = smoothstep(0.1, 1.1, 0.75 * broad.x + 0.85 * subtropics - 0.1 + 0.09 * fine.z);
	vec3 colour = mix(level_ground(belt_m), dry_colour, dryness * (sea_level_m > -1e8 ? 1.0 : 0.3));

	float depth_m = sea_level_m - height_m;
	colour = mix(colour, shore_colour, 1.0 - smoothstep(0.0004, 0.0012, (-depth_m) / relief_m + 0.0002 * fine.x + pixel_m * 2e-6));
	// Distant slopes are averages, and gentler than the cliffs within them.
	float slope = length(cross(normal, up)) * (1.0 + 0.12 * log2(1.0 + pixel_m / 8.0));
	float rock = smoothstep(0.48, 0.66, slope + 0.06 * fine.x);
	colour = mix(colour, cliff_colour, rock) * (1.0 + 0.17 * fine.w);
	float snow = has_snow ? smoothstep(-0.02, 0.02, (height_m - snow_m) / relief_m - 0.3 * subtropics + 0.03 * fine.z - 0.3 * slope * slope) : 0.0;
	snow *= 1.0 - smoothstep(0.68, 0.8, slope + 0.05 * fine.y);
	colour = mix(colour, snow_colour, snow);
	// Far off, the field's own detail reaches the pixel, and grain would only blur it.
	float bumps = mix(0.1 + 0.08 * rock, 0.04, snow) / (1.0 + 0.25 * log2(1.0 + pixel_m));
	normal = normalize(normal + bumps * (fine.xyz - normal * dot(fine.xyz, normal)));

	float water = clamp(depth_m / max(fwidth(height_m), 1e-3) + 0.5, 0.0, 1.0);
	float murk = 1.0 - exp(-max(depth_m, 0.0) / (0.0006 * relief_m));
	vec3 sea = mix(shallow_water_colour, deep_water_colour, 1.0 - exp(-max(depth_m, 0.0) / (0.09 * relief_m)));
	float ice = has_snow ? smoothstep(0.0, 0.01, -snow_m / snow_line_m - 0.04) : 0.0;
	colour = mix(colour, mix(mix(shore_colour * 0.6, sea, max(murk, min(pixel_m * 0.005, 1.0))), snow_colour, ice), water);
	normal = normalize(mix(normal, up + fine.xyz * (0.03 / (1.0 + pixel_m * 0.05)), water));

	ALBEDO = debug_view == 0 ? colour : debug_colour(colour, tile_place, tile_level);
	NORMAL = normalize(mat3(VIEW_MATRIX) * (body_to_scene * normal));
	float gloss = water * (1.0 - ice);
	ROUGHNESS = mix(1.0, mix(0.12, 0.42, clamp(0.12 * log2(1.0 + pixel_m), 0.0, 1.0)), gloss);
	SPECULAR = 0.3 * gloss;
}
