// The sky and the sun, on a mesh that lies behind everything but the scene's background.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled;

#include "dome.gdshaderinc"
#include "heavens.gdshaderinc"

const float SUN_BRIGHTNESS = 60.0;

// Draws black space instead. It is a pass of its own, so that no body's space hides another's air.
uniform bool is_backdrop = false;
// In radians. Zero draws no sun.
uniform float sun_radius = 0.0;
// Off where a system hides the stars itself, so that its moons show by day.
uniform bool hides_stars = true;
uniform vec3 distant_ground = vec3(0.1);

void vertex() {
	DOME_VERTEX(is_backdrop)
	// A view with a background of its own gets no space: the triangle shrinks to a point.
	POSITION.xy *= is_backdrop && facett_air_view.w != 1.0 ? 0.0 : 1.0;
}

float sun_disc(vec3 direction, float pixel) {
	if (sun_radius <= 0.0) {
		return 0.0;
	}
	float angle = distance(direction, facett_air_sun);
	float disc = clamp((sun_radius - angle) / pixel + 0.5, 0.0, 1.0);
	float glare = sun_radius / max(angle, sun_radius);
	return SUN_BRIGHTNESS * disc * disc * disc + 1.5 * glare * glare * glare;
}

// The sky's light, and how much of the background it hides.
vec4 sky(vec3 offset, vec3 direction, float sun) {
	if (!facett_air_is_on) {
		return vec4(facett_air_sun_colour * sun, 0.0);
	}
	DomeRay ray = dome_ray(offset, direction);
	vec3 light = air_light(ray.air, ray.direction);
	vec3 transmittance = ray.air.transmittance;
	if (ray.ground.x > 0.5) {
		// Plain ground, where a region ends or the terrain has yet to arrive.
		float sun_rise = ray.ground.y;
		vec3 ground = distant_ground * (max(sun_rise, 0.0) + AIR_AMBIENT_GAIN * air_skylight(sun_rise));
		return vec4(air_exposed_haze(light, transmittance) + facett_air_sun_colour * ground * transmittance, 1.0);
	}
	float clear = dot(transmittance, vec3(1.0 / 3.0)) * (hides_stars ? air_unveiled(light) : 1.0);
	return vec4(air_exposed(light, air_sky_gain()) + facett_air_sun_colour * transmittance * sun, 1.0 - clear);
}

void fragment() {
	vec4 near = INV_PROJECTION_MATRIX * vec4(dome_screen(), 1.0, 1.0);
	bool is_orthographic = PROJECTION_MATRIX[3][3] == 1.0;
	vec3 offset = is_orthographic ? mat3(INV_VIEW_MATRIX) * vec3(near.xy / near.w, 0.0) : vec3(0.0);
	vec3 direction = heavens_direction(dome_screen(), INV_PROJECTION_MATRIX, INV_VIEW_MATRIX);
	float pixel = max(length(dFdy(direction)), 1e-7);
	vec4 colour = vec4(0.0, 0.0, 0.0, 1.0);
	if (!is_backdrop) {
		colour = sky(offset, direction, is_orthographic ? 0.0 : sun_disc(direction, pixel));
	}
	ALBEDO = heavens_output(heavens_dithered(colour.rgb, FRAGCOORD.xy));
	ALPHA = colour.a;
}
