// The air along the ray of every pixel, for a pass that draws `SkyPass::dome`'s grid.
//
// Round an eye in the air the grid is a dome, with its rings crowded at the horizon, and only its vertices march.
// For any other eye it is one quad. Each pixel then marches, but only those of the limb meet air and no ground.

#include "air.gdshaderinc"

// `draw/sky.rs` has the same two numbers.
const int DOME_COLUMNS = 48;
const int DOME_ROWS = 96;
// This ring and the one before it both lie on the horizon: that one ends on the ground, and this one in space.
const int DOME_FIRST_SKY_RING = 17;

struct DomeRay {
	// In the air's axes.
	vec3 direction;
	AirRay air;
	// One if it ends on the ground, and the sine of the sun's elevation there.
	vec2 ground;
};

varying vec4 dome_clip;
varying vec3 dome_even;
varying vec3 dome_from_dust;
varying vec3 dome_transmittance;
varying vec2 dome_ground;

bool dome_is_round_eye() {
	return facett_air_is_on && facett_air_view.xyz == vec3(0.0) && length(facett_air_eye) < facett_air_radius + AIR_TOP;
}

// `to_ground` is negative for a ray that misses it.
DomeRay dome_marched(vec3 start, vec3 direction, float to_ground) {
	AirRay air = air_march(start, direction, to_ground < 0.0 ? 1e9 : to_ground, AIR_SKY_STEPS);
	return DomeRay(direction, air, to_ground < 0.0 ? vec2(0.0) : vec2(1.0, dot(normalize(start + direction * to_ground), air_sun())));
}

DomeRay dome_vertex_ray(ivec2 vertex) {
	float radius = length(facett_air_eye);
	vec3 up = facett_air_eye / radius;
	float horizon = -air_dip(radius);
	bool is_sky = vertex.y >= DOME_FIRST_SKY_RING;
	int rings = is_sky ? DOME_ROWS - DOME_FIRST_SKY_RING : DOME_FIRST_SKY_RING - 1;
	int ring = is_sky ? vertex.y - DOME_FIRST_SKY_RING : rings - vertex.y;
	float rise = horizon + ((is_sky ? 1.0 : -1.0) - horizon) * float(ring * ring) / float(rings * rings);
	// The poles and the seam must close exactly.
	float width = ring == rings ? 0.0 : sqrt(max(1.0 - rise * rise, 0.0));
	float bearing = float(vertex.x % DOME_COLUMNS) * (TAU / float(DOME_COLUMNS));
	vec3 side = normalize(cross(up, abs(up.z) < 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
	vec3 direction = up * rise + (side * cos(bearing) + cross(up, side) * sin(bearing)) * width;
	float to_ground = radius * max(-rise - sqrt(max(rise * rise - horizon * horizon, 0.0)), 0.0);
	return dome_marched(facett_air_eye, direction, is_sky ? -1.0 : to_ground);
}

// All of vertex(). Any mesh with a corner at or below zero fills the screen if it `is_flat`.
#define DOME_VERTEX(is_flat) \
	FACETT_AIR_VIEW \
	DomeRay dome = DomeRay(vec3(0.0), AirRay(vec3(0.0), vec3(0.0), vec3(1.0)), vec2(0.0)); \
	vec4 clip = vec4(step(0.5, VERTEX.xy) * 4.0 - 1.0, 0.0, 1.0); \
	if (!(is_flat) && dome_is_round_eye()) { \
		dome = dome_vertex_ray(ivec2(VERTEX.xy)); \
		clip = PROJECTION_MATRIX * vec4(mat3(VIEW_MATRIX) * normalize(inverse(facett_air_from_scene) * dome.direction), 0.0); \
	} \
	dome_clip = clip; \
	dome_even = dome.air.even; \
	dome_from_dust = dome.air.from_dust; \
	dome_transmittance = dome.air.transmittance; \
	dome_ground = dome.ground; \
	POSITION = vec4(clip.xy, CLIP_SPACE_FAR * clip.w, clip.w);

// From -1 to 1.
vec2 dome_screen() {
	return dome_clip.xy / dome_clip.w;
}

// A pixel's ray, which starts `offset` from the eye. Both vectors are in the scene's axes.
DomeRay dome_ray(vec3 offset, vec3 direction) {
	vec3 ray = normalize(facett_air_from_scene * direction);
	if (dome_is_round_eye()) {
		// Multisampling extrapolates varyings past the triangle's edge.
		return DomeRay(ray, AirRay(max(dome_even, 0.0), max(dome_from_dust, 0.0), clamp(dome_transmittance, 0.0, 1.0)), dome_ground);
	}
	vec3 start = facett_air_eye + facett_air_from_scene * offset;
	air_enter(start, ray);
	return dome_marched(start, ray, air_ground_distance(start, ray));
}
