// What lies at a fragment, and the ground's look: deposits layered by cover and slope, with grain.

uniform highp sampler2DArray facett_normal_atlas : filter_linear, repeat_disable;
uniform sampler2DArray facett_cover_atlas : filter_linear, repeat_disable;

uniform vec3 facett_soil;
uniform vec3 facett_rock;
uniform vec3 facett_steppe;
uniform vec3 facett_grass;
uniform vec3 facett_forest;
uniform vec3 facett_ice;
uniform vec3 facett_ejecta;
uniform vec3 facett_basalt;
uniform vec3 facett_minerals;
uniform vec3 facett_shore;
uniform float facett_ice_staining;
// One where wind and water lay rock down in beds, and zero on bare regolith.
uniform float facett_weathering;

// Vectors are along the body's axes. Shares run from 0 to 1.
struct FacettSite {
	vec3 position;
	vec3 up;
	vec3 normal;
	float height_m;
	// Negative on land, and there only down to about a metre.
	float water_depth_m;
	float vegetation;
	float ice;
	float ejecta;
	float basalt;
	float wetness;
	float minerals;
	// About how much ground one pixel spans.
	float pixel_m;
	// A draped picture's linear colour, and the share of the ground's own colour that it replaces.
	vec4 draped;
};

// Only for the fragment stage.
FacettSite facett_site() {
	// Multisampling extrapolates varyings past the triangle's edge.
	vec3 place = clamp(facett_tile_place, vec3(0.0), vec3(vec2(float(facett_tile_cells)), 1.0));
	float side = float(2 * facett_tile_cells + 1);
	vec3 own = vec3((2.0 * place.xy + 0.5) / side, facett_atlas_place.x);
	vec4 shading = textureLod(facett_normal_atlas, own, 0.0);
	vec4 cover = textureLod(facett_cover_atlas, own, 0.0);
	if (place.z < FACETT_MORPHED) {
		vec3 parent = vec3((place.xy + facett_atlas_place.zw + 0.5) / side, facett_atlas_place.y);
		shading = mix(textureLod(facett_normal_atlas, parent, 0.0), shading, place.z);
		cover = mix(textureLod(facett_cover_atlas, parent, 0.0), cover, place.z);
	}
	vec4 pairs = max((cover.zzww * 2.0 - 1.0) * vec4(1.0, -1.0, 1.0, -1.0), 0.0);
	float across_m = length(dFdx(facett_position_m.xyz));
	float along_m = length(dFdy(facett_position_m.xyz));
	float pixel_m = max(max(sqrt(across_m * along_m), 0.4 * max(across_m, along_m)), 1e-4);
	return FacettSite(facett_position_m.xyz, normalize(facett_up.xyz), normalize(shading.xyz), facett_position_m.w, shading.w,
			cover.x, cover.y, pairs.x, pairs.y, pairs.z, pairs.w, pixel_m, facett_draped(place));
}

void facett_add_lump(FacettLump lump, vec3 own_colour, float roundness, inout vec3 colour, inout vec3 tilt) {
	colour = mix(colour * (1.0 - 0.35 * lump.shade), own_colour * (0.7 + 0.7 * lump.tint), lump.cover);
	tilt += lump.outward * (roundness * lump.cover);
}

struct FacettPalette {
	vec3 soil;
	vec3 rock;
	vec3 steppe;
	vec3 grass;
	vec3 forest;
	vec3 ice;
	vec3 ejecta;
	vec3 basalt;
	vec3 minerals;
	vec3 shore;
};

// The world's own colours, or shades of the picture that is draped here.
FacettPalette facett_palette(FacettSite site) {
	site.draped.a *= 1.0 - facett_stray_sea(site.draped.rgb, site.height_m);
	return FacettPalette(
			FACETT_PAINT(site, facett_soil, 1.1),
			FACETT_PAINT(site, facett_rock, 1.0),
			FACETT_PAINT(site, facett_steppe, 1.3),
			FACETT_PAINT(site, facett_grass, 1.3),
			FACETT_PAINT(site, facett_forest, 1.0),
			FACETT_PAINT(site, facett_ice, 1.1),
			FACETT_PAINT(site, facett_ejecta, 1.0),
			FACETT_PAINT(site, facett_basalt, 1.0),
			FACETT_PAINT(site, facett_minerals, 1.1),
			FACETT_PAINT(site, facett_shore, 1.6));
}

// It takes derivatives, so it must not be in a branch that only some pixels take.
FacettMapping facett_mapping(FacettSite site, vec3 normal) {
	vec3 facing = max(abs(normal) - 0.45, 0.0);
	return FacettMapping(site.position, dFdx(site.position), dFdy(site.position), facing / dot(facing, vec3(1.0)), site.draped.a);
}

// How much paler or darker the bed of rock at a site is. Thin beds fade first.
float facett_banding(FacettSite site, vec3 turned) {
	vec2 seen = (1.0 - smoothstep(vec2(6.0, 0.6), vec2(25.0, 2.5), vec2(site.pixel_m))) * facett_weathering;
	float banding = 0.0;
	if (seen.x > 0.0) {
		float bed_m = site.height_m + 6.0 * facett_noise(turned, 9).x;
		banding = (textureLod(facett_grain, vec3(bed_m / 400.0, 0.3, 0.6), 0.0).x - 0.5) * seen.x;
		if (seen.y > 0.0) {
			banding += (textureLod(facett_grain, vec3(bed_m / 40.0, 0.7, 0.1), 0.0).y - 0.5) * seen.y;
		}
	}
	return banding;
}

FacettLook facett_mapped_look(FacettSite site, FacettMapping mapping) {
	FacettPalette palette = facett_palette(site);
	vec3 turned = facett_grain_turn * site.position;
	vec4 fine;
	vec4 coarse;
	facett_near_noise(turned, site.pixel_m, fine, coarse);
	// Far off, the field's own detail reaches the pixel, and grain would only muddy it.
	float octaves_off = log2(1.0 + site.pixel_m);
	float near = 1.0 / (1.0 + 0.16 * octaves_off);
	vec4 ragged = (0.6 * fine + coarse) * near;

	// Distant slopes are averages, and gentler than the cliffs within them.
	float slope = length(cross(site.normal, site.up)) * (1.0 + 0.07 * log2(1.0 + site.pixel_m / 8.0));
	float rock = smoothstep(0.54, 0.62, slope + 0.07 * ragged.x - 0.16 * site.vegetation - 0.25 * site.minerals * site.minerals * site.minerals);
	rock = mix(smoothstep(0.25, 0.7, slope), rock, facett_weathering);
	float growth = site.vegetation + (0.085 * ragged.y + 0.03 * fine.z) * min(site.vegetation * 6.0, 1.0);
	float plants = smoothstep(0.14, 0.28, growth) * (1.0 - rock);
	float woods = smoothstep(0.66, 0.74, growth) * plants;
	float ice = smoothstep(0.44, 0.54, site.ice + 0.09 * ragged.z) * (1.0 - 0.9 * rock * smoothstep(0.62, 0.75, slope + 0.06 * fine.x));
	float sand = smoothstep(0.82, 0.98, site.minerals) * facett_weathering;
	// A beach needs water near, and level ground.
	float beach = smoothstep(-0.95, -0.6, site.water_depth_m + 0.12 * ragged.w - 1.2 * slope) * facett_fade(10.0, 40.0, site.pixel_m);
	plants *= 1.0 - beach;

	vec3 tilt = fine.xyz * mix(0.16, 0.05, sand) * near + coarse.xyz * 0.06 * near;
	vec3 colour = vec3(0.0);
	vec3 earth = mix(palette.soil, palette.minerals, clamp(site.minerals * (1.0 + 0.3 * ragged.w * (1.0 - sand)), 0.0, 1.0));
	facett_lay(FACETT_SOIL, earth * (1.0 + (0.16 - 0.12 * sand) * fine.w * near + 0.06 * coarse.w), 1.0, mapping, colour, tilt);
	facett_lay(FACETT_SAND, mix(colour, palette.shore * (1.0 + 0.08 * fine.w), beach), max(beach, sand), mapping, colour, tilt);

	if (rock > 0.0) {
		float banding = facett_banding(site, turned);
		float joints = smoothstep(0.0, 0.22, abs(coarse.w + 0.35 * fine.w));
		vec3 stone = mix(palette.rock, palette.soil * 0.8, clamp(0.25 + 0.9 * banding + 0.2 * coarse.y, 0.0, 1.0));
		tilt += (fine.xyz * 0.14 + sign(coarse.xyz) * min(abs(coarse.xyz) * 4.0, 1.0) * 0.12) * rock * near * facett_weathering;
		facett_lay(FACETT_ROCK, stone * (1.0 + 0.24 * fine.w * near + 0.5 * banding) * mix(1.0, 0.62 + 0.42 * joints, near * facett_weathering), rock, mapping, colour, tilt);
	}
	colour = mix(colour, palette.basalt * (1.0 + 0.18 * fine.w * near), clamp(site.basalt * (1.0 + 0.25 * ragged.x), 0.0, 1.0) * (1.0 - sand));
	colour = mix(colour, palette.ejecta * (1.0 + 0.12 * fine.w * near), site.ejecta * (1.0 - facett_weathering * 0.6));
	vec3 pebble = mix(mix(palette.rock, colour, 0.55), palette.rock * 1.25, plants) * (1.0 + 0.25 * fine.w);

	if (plants > 0.0) {
		vec3 green = mix(palette.steppe, palette.grass, smoothstep(0.28, 0.56, growth + 0.1 * coarse.z * near));
		// Blades and their shadows, straw, and tufts.
		green *= 1.0 + (0.42 * fine.w + 0.1 * coarse.w) * near;
		green = mix(green, palette.steppe * 1.15, smoothstep(0.45, 0.9, fine.y + 0.3 * coarse.x) * 0.55 * near * near);
		vec3 green_tilt = tilt + fine.zxy * 0.2 * near;
		facett_add_lump(facett_lump(turned, site.normal, 5, 0.45, site.pixel_m, 2.0 * fine.xyz), mix(palette.grass, palette.forest, 0.3) * (1.0 + 0.6 * fine.w), 0.3, green, green_tilt);
		// Crowns from above, and the forest's floor from within.
		float canopy = smoothstep(0.03, 0.25, site.pixel_m);
		// Haze would leave a distant forest as dark and blue as the sea, so its sunlit leaves are made more of.
		vec3 leaves = mix(palette.forest, palette.grass, 0.28 * smoothstep(1.0, 5.0, octaves_off) * (1.0 - site.draped.a));
		green = mix(green, leaves * (1.0 + (0.5 * fine.w + 0.2 * coarse.w) * near), woods * mix(0.45, 1.0, canopy));
		green_tilt += fine.yzx * 0.3 * woods * near;
		float trees = smoothstep(0.4, 0.75, growth + 0.12 * coarse.x) * canopy;
		facett_add_lump(facett_lump(turned, site.normal, 8, trees * 1.15, site.pixel_m, fine.xyz), palette.forest * (1.25 + 0.6 * fine.w), 0.9, green, green_tilt);
		tilt = mix(tilt, green_tilt, plants);
		facett_lay(FACETT_VEGETATION, green, plants, mapping, colour, tilt);
	}
	if (site.pixel_m < FACETT_LUMP_FADED * facett_grain_m(6) && !facett_has_set(FACETT_SOIL)) {
		float stony = (0.5 + 0.3 * facett_noise(turned, 7).w + 0.6 * site.ejecta) * (1.0 - 0.93 * plants) * (1.0 - sand) * (1.0 - 0.7 * beach) * (1.0 - 0.7 * rock);
		for (int octave = 3; octave < 7; octave++) {
			facett_add_lump(facett_lump(turned, site.normal, octave, stony * (1.25 - 0.17 * float(octave)), site.pixel_m, coarse.xyz + 0.4 * fine.xyz), pebble, 0.75, colour, tilt);
		}
	}

	if (ice > 0.0) {
		vec3 frost = mix(mix(palette.ice, palette.soil, site.basalt * facett_ice_staining), palette.minerals, site.minerals * facett_ice_staining * (1.0 + 0.2 * ragged.w));
		frost = mix(frost, palette.ejecta, site.ejecta * facett_ice_staining) * (1.0 + (0.03 + 0.07 * facett_ice_staining) * fine.w * near);
		// An old shell is frosted in patches, and smooth and blue between them.
		float shell = facett_ice_staining * near * (1.0 - site.draped.a);
		float bare = smoothstep(-0.3, 0.9, coarse.y + 0.35 * fine.z + 1.5 * slope) * shell;
		frost *= mix(1.0 + vec3(0.1, 0.22, 0.36) * shell, vec3(0.66, 0.9, 1.14), bare);
		tilt *= 1.0 - ice * (0.7 - 0.4 * facett_ice_staining + 0.3 * bare);
		facett_lay(FACETT_ICE, frost, ice, mapping, colour, tilt);
	}
	// Ground darkens where it is wet.
	colour *= 1.0 - 0.4 * max(smoothstep(-0.25, -0.02, site.water_depth_m), 0.4 * site.wetness) * (1.0 - ice);
	// From orbit the slopes of a worn range average out, so what is left of them is steepened.
	tilt -= site.up * (clamp(min(length(mapping.along_x), length(mapping.along_y)) / 1200.0 - 2.0, 0.0, 10.0) * facett_weathering);
#ifdef FACETT_HAS_COLOUR
	// Where the picture is sharp it is left alone, and grain comes in as it blurs.
	float sharp = site.draped.a * (1.0 - facett_drape_blur(site.pixel_m));
	colour = mix(colour, site.draped.rgb, sharp);
	tilt *= 1.0 - sharp;
#endif
	return FacettLook(max(colour, 0.0), normalize(site.normal + tilt - site.normal * dot(tilt, site.normal)), 1.0, 0.0);
}

// Only for the fragment stage.
FacettLook facett_ground_look(FacettSite site) {
	return facett_mapped_look(site, facett_mapping(site, site.normal));
}
