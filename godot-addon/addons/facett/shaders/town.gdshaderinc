// The built-in walls, roofs and roads. Every pattern is averaged over its pixel, so none shimmers.

// Plaster, stone, brick and concrete, in linear colour.
const vec3 TOWN_WALLS[12] = {
	vec3(0.54, 0.43, 0.27), vec3(0.58, 0.52, 0.41), vec3(0.55, 0.32, 0.12), vec3(0.50, 0.25, 0.17),
	vec3(0.58, 0.42, 0.18), vec3(0.60, 0.57, 0.50), vec3(0.36, 0.31, 0.24), vec3(0.56, 0.36, 0.24),
	vec3(0.33, 0.13, 0.07), vec3(0.50, 0.42, 0.33), vec3(0.40, 0.39, 0.36), vec3(0.58, 0.47, 0.27)
};
const vec3 TOWN_SHUTTERS[4] = { vec3(0.05, 0.13, 0.08), vec3(0.16, 0.08, 0.04), vec3(0.16, 0.24, 0.28), vec3(0.45, 0.44, 0.40) };
const vec3 TOWN_TRIM = vec3(0.64, 0.61, 0.54);

// After Hoskins, "Hash without Sine".
float town_hash(vec2 key) {
	vec3 mixed = fract(key.xyx * 0.1031);
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.x + mixed.y) * mixed.z);
}

// From -0.5 to 0.5 for each cell of a grid, and 0 once the cells are too small to see.
float town_cell(vec2 at, vec2 pixel, float seed) {
	return (town_hash(floor(at) + vec2(seed * 7.0, seed)) - 0.5) * (1.0 - smoothstep(0.25, 0.8, max(pixel.x, pixel.y)));
}

// The same, smoothed.
float town_stain(vec2 at, vec2 pixel) {
	vec2 cell = floor(at);
	vec2 share = smoothstep(0.0, 1.0, at - cell);
	float low = mix(town_hash(cell), town_hash(cell + vec2(1.0, 0.0)), share.x);
	float high = mix(town_hash(cell + vec2(0.0, 1.0)), town_hash(cell + vec2(1.0)), share.x);
	return (mix(low, high, share.y) - 0.5) * (1.0 - smoothstep(0.3, 1.0, max(pixel.x, pixel.y)));
}

// The share of a pixel that lies between two values.
float town_band(float at, float pixel, float low, float high) {
	return (clamp(at + 0.5 * pixel, low, high) - clamp(at - 0.5 * pixel, low, high)) / pixel;
}

// The same for a band that repeats at every whole number.
float town_stripes(float at, float pixel, float low, float high) {
	vec2 ends = fract(at) + vec2(-0.5, 0.5) * pixel;
	vec2 sums = floor(ends) * (high - low) + clamp(fract(ends), low, high);
	return mix((sums.y - sums.x) / pixel, high - low, smoothstep(0.35, 0.7, pixel));
}

// A rectangle in each cell, centred across it.
float town_panes(vec2 at, vec2 pixel, float half_width, float low, float high) {
	return town_stripes(at.x, pixel.x, 0.5 - half_width, 0.5 + half_width) * town_stripes(at.y, pixel.y, low, high);
}

FacettLook facett_wall_look(FacettPart part) {
	vec2 place_m = part.place_m;
	float style = town_hash(vec2(part.seed, 3.0));
	float storeys = max(part.count, 1.0);
	bool is_modern = style < 0.06 * (storeys - 2.0);
	vec3 wall = TOWN_WALLS[int(town_hash(vec2(part.seed, 11.0)) * 11.99)];
	wall = is_modern ? mix(wall, TOWN_TRIM, 0.35) : wall;
	wall *= 1.0 + 0.24 * town_stain(place_m * vec2(0.5, 0.12) + part.seed, part.pixel_m * 0.5) + 0.06 * town_stain(place_m * 6.0, part.pixel_m * 6.0);

	// Whole bays along the wall, and whole storeys up it.
	float bays = floor(part.size_m.x / mix(2.6, 3.4, town_hash(vec2(part.seed, 5.0))));
	vec2 cell_m = vec2(part.size_m.x / max(bays, 1.0), part.size_m.y / storeys);
	vec2 at = place_m / max(cell_m, 0.01);
	vec2 pixel = part.pixel_m / max(cell_m, 0.01);
	float has_bays = bays > 0.0 && cell_m.y > 2.0 ? 1.0 : 0.0;
	bool has_shops = storeys > 2.0 && town_hash(vec2(part.seed, 17.0)) < 0.6;
	float street = has_shops ? town_band(at.y, pixel.y, 0.0, 1.0) : 0.0;
	float rooms = has_bays * (town_band(at.y, pixel.y, 0.0, storeys) - street);
	float room = town_cell(at, pixel, part.seed);
	vec3 accent = TOWN_SHUTTERS[int(town_hash(vec2(part.seed, 23.0)) * 3.99)];

	float half_width = is_modern ? 0.42 : 0.19;
	vec2 span = is_modern ? vec2(0.3, 0.86) : vec2(0.26, 0.8);
	float glass = rooms * town_panes(at, pixel, half_width, span.x, span.y);
	float lintel = rooms * town_panes(at, pixel, half_width, span.y - 0.07, span.y);
	float bars = rooms * town_panes(at, pixel, 0.009, span.x, span.y);
	float railing = 0.0;
	vec3 albedo = wall;
	if (is_modern) {
		albedo = mix(albedo, TOWN_TRIM, rooms * town_stripes(at.y, pixel.y, 0.0, 0.26));
		albedo *= 1.0 - 0.45 * rooms * town_stripes(at.y, pixel.y, 0.88, 1.0);
	} else {
		float slats = 0.8 + 0.4 * town_stripes(place_m.y * 11.0, part.pixel_m.y * 11.0, 0.0, 0.5);
		albedo = mix(albedo, TOWN_TRIM, rooms * max(town_panes(at, pixel, 0.225, 0.215, 0.85), 0.5 * town_stripes(at.y, pixel.y, 0.0, 0.05)));
		albedo *= 1.0 - 0.35 * rooms * town_panes(at, pixel, 0.225, 0.185, 0.215);
		if (style > 0.5) {
			albedo = mix(albedo, accent * slats, rooms * town_panes(at, pixel, 0.35, span.x, span.y));
		}
		// Iron railings, on some buildings.
		railing = town_hash(vec2(part.seed, 31.0)) < 0.45 ? rooms * town_band(at.y, pixel.y, 1.0, storeys) : 0.0;
		railing *= town_panes(at, pixel, 0.26, 0.215, 0.45) * max(town_stripes(place_m.x * 8.0, part.pixel_m.x * 8.0, 0.0, 0.25), town_stripes(at.y, pixel.y, 0.43, 0.45));
		bars += rooms * town_panes(at, pixel, half_width, 0.61, 0.628);
	}

	// Shop windows under a fascia.
	albedo *= 1.0 - 0.18 * street * (1.0 + 1.5 * town_stripes(place_m.y * 2.2, part.pixel_m.y * 2.2, 0.0, 0.07));
	street *= has_bays;
	albedo = mix(albedo, accent * (1.0 + room), street * town_panes(at, pixel, 0.41, 0.1, 0.92));
	glass += street * town_panes(at, pixel, 0.38, 0.14, 0.76);

	// Some rooms have their curtains drawn.
	vec3 inside = mix(vec3(0.018, 0.026, 0.036), vec3(0.2, 0.19, 0.16), 0.08 + 2.0 * max(room - 0.22, 0.0));
	albedo = mix(albedo, inside * (1.0 - 0.8 * lintel / max(glass, 0.01)), glass);
	bars = min(bars, glass);
	albedo = mix(albedo, TOWN_TRIM * 0.8, bars);
	albedo = mix(albedo, vec3(0.015), railing);

	// Masonry where the ground falls away, and a cornice with its shadow.
	vec2 course = place_m * vec2(1.1, 2.2);
	course.x += 0.5 * floor(course.y);
	vec2 course_pixel = part.pixel_m * vec2(1.1, 2.2);
	vec3 masonry = mix(wall, vec3(0.36, 0.33, 0.28), 0.7) * (1.0 + 0.3 * town_cell(course, course_pixel, part.seed));
	masonry *= 0.65 + 0.35 * town_panes(course, course_pixel, 0.48, 0.04, 0.96);
	albedo = mix(masonry, albedo, clamp((place_m.y - 0.3) / part.pixel_m.y + 0.5, 0.0, 1.0));
	// The street hides some of the sky from the foot of a wall.
	albedo *= mix(0.78, 1.0, smoothstep(-1.0, 6.0, place_m.y));
	float under_eaves_m = part.size_m.y - place_m.y;
	albedo = mix(albedo, TOWN_TRIM, town_band(under_eaves_m, part.pixel_m.y, 0.0, 0.22));
	albedo *= 1.0 - 0.4 * town_band(under_eaves_m, part.pixel_m.y, 0.22, 0.4);
	return FacettLook(albedo, part.normal, mix(0.9, 0.12, glass), glass - bars);
}

FacettLook facett_roof_look(FacettPart part) {
	float tone = town_hash(vec2(part.seed, 29.0));
	float stain = 0.3 * town_stain(part.place_m * 0.35 + part.seed, part.pixel_m * 0.35);
	vec3 albedo;
	if (part.surface == FACETT_PITCHED_ROOF) {
		albedo = tone < 0.82 ? mix(vec3(0.2, 0.06, 0.03), vec3(0.37, 0.15, 0.075), tone / 0.82) : vec3(0.085, 0.09, 0.1);
		vec2 tile = part.place_m * vec2(3.4, 2.4);
		vec2 pixel = part.pixel_m * vec2(3.4, 2.4);
		albedo *= (0.6 + 0.55 * town_panes(tile, pixel, 0.38, 0.0, 0.88)) * (1.0 + 0.4 * town_cell(tile, pixel, part.seed));
	} else {
		albedo = tone < 0.22 ? vec3(0.28, 0.13, 0.08) : mix(vec3(0.07, 0.07, 0.075), vec3(0.3, 0.275, 0.24), tone);
		vec2 sheet = part.place_m * 0.22;
		vec2 pixel = part.pixel_m * 0.22;
		float chance = town_cell(sheet, pixel, part.seed);
		albedo *= (0.75 + 0.25 * town_panes(sheet, pixel, 0.485, 0.015, 0.985)) * (1.0 + 0.14 * chance);
		// Skylights and vents.
		float fitting = smoothstep(0.36, 0.4, abs(chance));
		albedo = mix(albedo, chance > 0.0 ? vec3(0.55) : vec3(0.05, 0.07, 0.09), fitting * town_panes(sheet, pixel, 0.16, 0.3, 0.55));
	}
	return FacettLook(albedo * (1.0 + stain), part.normal, 0.85, 0.0);
}

FacettLook facett_road_look(FacettPart part) {
	vec2 place_m = part.place_m;
	vec2 pixel_m = part.pixel_m;
	float wear = 0.22 * town_stain(place_m * vec2(0.9, 0.15), pixel_m * vec2(0.9, 0.15)) + 0.25 * town_stain(place_m * 30.0, pixel_m * 30.0);
	float half_m = 0.5 * part.size_m.x;
	vec3 albedo = vec3(0.06, 0.06, 0.064);
	if (part.surface == FACETT_BRIDGE) {
		albedo = vec3(0.4, 0.39, 0.36);
	} else if (part.road_class == 4 || (part.road_class == 5 && half_m < 0.7)) {
		albedo = vec3(0.22, 0.17, 0.11);
	} else if (part.road_class == 5) {
		vec2 flag = place_m * 2.0;
		albedo = vec3(0.25, 0.23, 0.2) * (1.0 + 0.2 * town_cell(flag, pixel_m * 2.0, 0.0));
		albedo *= 0.7 + 0.3 * town_panes(flag, pixel_m * 2.0, 0.475, 0.025, 0.975);
	} else if (part.surface == FACETT_ROAD && part.count > 0.0) {
		float lane_m = part.size_m.x / part.count;
		float lane = (place_m.x + half_m) / lane_m;
		float lines = town_stripes(lane + 0.5, pixel_m.x / lane_m, 0.5 - 0.07 / lane_m, 0.5 + 0.07 / lane_m);
		lines *= town_band(lane, pixel_m.x / lane_m, 0.5, max(part.count - 0.5, 0.5)) * town_stripes(place_m.y / 7.0, pixel_m.y / 7.0, 0.0, 0.42);
		float edges = part.road_class <= 1 ? town_band(abs(place_m.x), pixel_m.x, half_m - 0.4, half_m - 0.27) : 0.0;
		albedo *= 1.1 - 0.2 * town_stripes(lane * 2.0, pixel_m.x * 2.0 / lane_m, 0.3, 0.7) * 0.5;
		albedo = mix(albedo, vec3(0.62, 0.62, 0.58), max(lines, edges));
	}
	return FacettLook(albedo * (1.0 + wear), part.normal, 0.9, 0.0);
}
