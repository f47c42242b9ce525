// Across, the dither of a hand-over. Down, the distance of a scattered object that has half arrived.
shader_type canvas_item;

void fragment() {
	float dither = UV.x;
	vec2 shown = vec2(0.25, 0.75);
	// block: docs/features.md#the-budget-and-hand-overs

	float size_m = 2.0, range_per_size = 40.0, distance_m = 100.0 * UV.y;
	float clock_s = 3.25, arrived_s = 3.0, fade_s = 0.5;
	// block: docs/scatter.md#drawing
	COLOR = vec4(vec3(opacity), 1.0);
}
