// Generated rocks: one ball, displaced by each variant's map, that wears the ground it lies on.
shader_type spatial;

#define FACETT_WEARS_GROUND
#define FACETT_IS_MATTE
#include "scatter.gdshaderinc"

// A layer of `Rock::map` for each variant.
uniform highp sampler2DArray facett_rock_maps : filter_linear, repeat_disable;
uniform vec3 facett_rock_centre;

// From the rock's centre along its own axes, and the height above the ground in sizes.
varying vec4 rock_place;
varying flat vec4 rock_rotation;

// Variant, random number and size.
vec3 rock_kind() {
	return vec3(floor(facett_shown.z), fract(facett_shown.z), facett_shown.w);
}

vec4 rock_map(vec3 way, float variant) {
	vec3 unit = way / dot(abs(way), vec3(1.0));
	vec2 folded = unit.xy + (step(0.0, unit.xy) * 2.0 - 1.0) * max(-unit.z, 0.0);
	float side = float(textureSize(facett_rock_maps, 0).x);
	return textureLod(facett_rock_maps, vec3(((0.5 + 0.5 * folded) * (side - 1.0) + 0.5) / side, variant), 0.0);
}

void vertex() {
	FacettObject object = FACETT_OBJECT;
	vec3 way = vec3(VERTEX.x, -VERTEX.z, VERTEX.y);
	way *= rock_map(way, float(object.variant)).w;
	rock_place = vec4(way, way.z + facett_rock_centre.z - object.sink_m / max(object.size_m, 1e-9));
	rock_rotation = object.rotation;
	way += facett_rock_centre;
	VERTEX = vec3(way.x, way.z, -way.y);
	FACETT_PLACE(object)
}

// The flake that a place lies on: a tilt of its own in xyz, and in w how far it is to the next flake.
vec4 rock_flake(vec3 place) {
	vec3 first = floor(place - 0.5);
	vec2 nearest = vec2(9.0);
	vec3 tilt = vec3(0.0);
	for (int corner = 0; corner < 8; corner++) {
		vec3 cell = first + vec3(ivec3(corner & 1, (corner >> 1) & 1, corner >> 2));
		vec4 dice = fract(texelFetch(facett_grain, ivec3(cell) & ivec3(31), 0) * 23.0) - 0.5;
		float gap = distance(cell + 0.5 + 0.7 * dice.xyz, place);
		tilt = gap < nearest.x ? 2.0 * dice.wzx : tilt;
		nearest = vec2(min(gap, nearest.x), min(max(gap, nearest.x), nearest.y));
	}
	return vec4(tilt, nearest.y - nearest.x);
}

FacettLook rock_look(FacettSite site, vec3 normal, float tone) {
	FacettPalette palette = facett_palette(site);
	vec3 turned = facett_grain_turn * site.position;
	vec4 fine;
	vec4 coarse;
	facett_near_noise(turned, site.pixel_m, fine, coarse);
	vec3 lots = fract(rock_kind().y * vec3(1.0, 16.0, 256.0));
	// Blotches and beds keep their share of the rock, whatever its size.
	vec3 own = rock_place.xyz + 7.0 * lots;
	float is_resolved = facett_fade(0.02, 0.12, site.pixel_m / rock_kind().z);
	vec4 blotches = textureLod(facett_grain, own * 0.17, 0.0) * 2.0 - 1.0;
	vec4 mottle = (textureLod(facett_grain, own * 0.7, 0.0) * 2.0 - 1.0) * is_resolved;
	float bed = dot(rock_place.xyz, vec3(lots.yz - 0.5, 0.8)) + 0.02 * blotches.x;
	float beds = (textureLod(facett_grain, vec3(bed * 0.9, lots.xy), 0.0).x - 0.5) * lots.z * is_resolved * facett_weathering;
	float rise = dot(normal, site.up);
	float above = rock_place.w + 0.035 * blotches.y + 0.015 * mottle.x;

	FacettMapping mapping = facett_mapping(site, normal);
	vec3 earth = mix(mix(palette.soil, palette.minerals, site.minerals), palette.basalt, site.basalt);
	earth = mix(earth, palette.ejecta, site.ejecta * (1.0 - facett_weathering * 0.6));
	vec3 stone = mix(palette.rock * 1.2, earth, clamp(0.1 + 0.3 * lots.x + 0.25 * blotches.z + 0.8 * beds, 0.0, 1.0));
	stone = mix(mix(stone, palette.basalt * 1.2, 0.8 * site.basalt), palette.ejecta, 0.6 * site.ejecta * (1.0 - facett_weathering));
	stone *= 1.0 + 0.2 * fine.w + 0.05 * coarse.w + 0.1 * mottle.w + 0.1 * blotches.w + 0.5 * beds;
	vec3 tilt = 0.13 * fine.xyz + 0.05 * mottle.xyz;
	// Faces have spalled in flakes, and larger stones have cracked between some of them.
	float pixel = site.pixel_m / rock_kind().z;
	float flakes = 4.0;
	for (int octave = 0; octave < 3 && pixel * flakes < 0.2; octave++) {
		float strength = facett_fade(0.08, 0.2, pixel * flakes);
		vec4 flake = rock_flake(own * vec3(flakes, flakes, 1.8 * flakes) + 0.22 * mottle.xyz + 0.03 * fine.xyz);
		float is_open = smoothstep(0.0, 0.5, octave == 0 ? blotches.z + 0.3 * mottle.y : blotches.w + mottle.x - 0.6);
		float crack = facett_fade(0.0, 0.018 + 1.5 * pixel * flakes, flake.w) * is_open * min(rock_kind().z, 1.0);
		tilt += flake.xyz * (0.21 - 0.03 * float(octave)) * strength * smoothstep(0.0, 0.06, flake.w);
		stone *= 1.0 + strength * (0.07 * flake.y - 0.6 * crack);
		flakes *= 2.9;
	}
	vec3 colour = vec3(0.0);
	facett_lay(FACETT_ROCK, stone, 1.0, mapping, colour, tilt);
	colour *= tone * (0.82 + 0.36 * lots.y);

	// Dust settles on top and splashes up from below. Lichen and moss take its place where plants grow.
	float life = smoothstep(0.1, 0.5, site.vegetation) * step(0.0, -site.water_depth_m);
	float dust = max(0.45 * smoothstep(0.6, 1.0, rise + 0.25 * mottle.y), 0.75 * facett_fade(0.0, 0.1, above)) * (1.0 - 0.7 * life);
	colour = mix(colour, earth * (1.0 + 0.16 * fine.w), dust);
	float lichen = smoothstep(0.3, 0.42, 0.6 * mottle.z + 0.5 * blotches.x + 0.25 * fine.y) * life * is_resolved;
	colour = mix(colour, (palette.rock + 0.6 * palette.steppe) * (1.15 + 0.3 * fine.z), 0.6 * lichen);
	float damp = 0.3 * rise + 0.55 * blotches.y + 0.25 * mottle.x + 0.12 * fine.x + 0.7 * facett_fade(0.0, 0.12, above) + 0.5 * (lots.x - 0.5);
	float moss = smoothstep(0.0, 0.22, damp - mix(1.2, 0.3, site.vegetation)) * life;
	facett_lay(FACETT_VEGETATION, mix(palette.grass, palette.steppe, 0.2) * (0.85 + 0.4 * fine.w), 0.9 * moss, mapping, colour, tilt);
	float snow = smoothstep(0.4, 0.55, site.ice) * smoothstep(0.45, 0.7, rise + 0.2 * blotches.x + 0.08 * fine.z + facett_ice_staining);
	facett_lay(FACETT_ICE, palette.ice * mix(1.0, tone * (0.9 + 0.1 * mottle.w), facett_ice_staining), snow, mapping, colour, tilt);

	// The ground hides the sky from a rock's foot, and water darkens it.
	colour *= mix(0.55, 1.0, smoothstep(-0.02, 0.1, above));
	colour *= 1.0 - 0.4 * smoothstep(-0.25, -0.02, site.water_depth_m - rock_place.w * rock_kind().z) * (1.0 - snow);
	return FacettLook(max(colour, 0.0), normalize(normal + tilt - normal * dot(tilt, normal)), 1.0, 0.0);
}

void fragment() {
	FacettSite site = facett_site();
	if (facett_atlas_place.x < 0.0) {
		site = FacettSite(site.position, site.up, site.up, site.height_m, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, site.pixel_m, vec4(0.0));
	}
	vec3 surface = rock_map(rock_place.xyz, rock_kind().x).xyz;
	FacettLook look = rock_look(site, facett_rotated(rock_rotation, normalize(surface)), length(surface));
	FACETT_SHADE(look)
	FACETT_FADE
}

void light() {
	FACETT_LIGHT
}
