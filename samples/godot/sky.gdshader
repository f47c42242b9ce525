// The glow of the air along each ray. Lengths are in scale heights.
shader_type sky;

uniform vec3 up = vec3(0.0, 1.0, 0.0);
uniform float altitude;
uniform float radius = 800.0;
uniform float air;

void sky() {
	float rise = dot(EYEDIR, up);
	float level_path = sqrt(1.57 * radius);
	// The air above the eye, along the ray or its mirror image.
	float outward = exp(-altitude) * level_path / ((level_path - 1.0) * abs(rise) + 1.0);
	float lowest = max((radius + altitude) * sqrt(max(1.0 - rise * rise, 0.0)) - radius, 0.0);
	float path = rise > 0.0 ? outward : max(2.0 * level_path * exp(-lowest) - outward, 0.0);
	vec3 nearest = normalize(up - EYEDIR * min(rise, 0.0));
	float daylight = smoothstep(-0.15, 0.25, dot(nearest, LIGHT0_DIRECTION));
	vec3 glow = vec3(0.42, 0.56, 0.8) * (1.0 - exp(-path * vec3(0.1, 0.19, 0.4)));
	float sun = smoothstep(0.99995, 0.99997, dot(EYEDIR, LIGHT0_DIRECTION));
	COLOR = glow * daylight * air + LIGHT0_COLOR * sun * 8.0;
}
