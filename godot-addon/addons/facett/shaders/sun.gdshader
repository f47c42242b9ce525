// A system's star, and the daylight that hides the stars behind it. Bodies and the nearest air are drawn over both.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled;

#include "dome.gdshaderinc"
#include "heavens.gdshaderinc"

const float DISC_BRIGHTNESS = 60.0;

// In radians.
uniform float sun_radius;
uniform float sun_magnitude;
uniform vec3 sun_colour;
// Less than 1 in an eclipse, which brings the stars out.
uniform float unshadowed;

void vertex() {
	DOME_VERTEX(false)
}

void fragment() {
	vec3 direction = heavens_direction(dome_screen(), INV_PROJECTION_MATRIX, INV_VIEW_MATRIX);
	float pixel = max(length(dFdy(direction)), 1e-7);
	float angle = distance(direction, facett_air_sun);
	float past_px = (angle - 2.0 * sin(0.5 * sun_radius)) / pixel;
	float disc = clamp(0.5 - past_px, 0.0, 1.0) * smoothstep(1.0, 2.0, sun_radius / pixel);
	float glare = sun_radius / max(angle, sun_radius);
	float level = max(DISC_BRIGHTNESS * disc * disc * disc + 0.8 * glare * glare * glare * smoothstep(1.0, 2.0, sun_radius / pixel),
			min(heavens_glow(angle / (pixel * heavens_scale(VIEWPORT_SIZE)), heavens_peak(sun_magnitude)), DISC_BRIGHTNESS));
	vec3 light = sun_colour * level;
	float hidden = 0.0;
	if (facett_air_is_on) {
		DomeRay ray = dome_ray(vec3(0.0), direction);
		vec3 transmittance = ray.air.transmittance;
		hidden = 1.0 - air_unveiled(unshadowed * air_light(ray.air, ray.direction));
		// The air's own pass dims every colour alike.
		light *= transmittance / max(dot(transmittance, vec3(1.0 / 3.0)), 1e-6);
	}
	ALBEDO = heavens_output(heavens_dithered(light, FRAGCOORD.xy));
	ALPHA = hidden;
}
