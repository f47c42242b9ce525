// The sheet of water: the wet patches again, at the water's level.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#define FACETT_IS_WATER
#include "facett.gdshaderinc"

// A user's own ground shader may leave the bed dry.
uniform bool facett_is_bed_flooded = true;

void fragment() {
	FacettSite site = facett_site();
	float cover = facett_water_cover(site);
	// The bed is painted as this sheet would be, and stands in for it where the two are within a pixel, short of the horizon.
	float narrowest_m = min(length(dFdx(site.position)), length(dFdy(site.position)));
	bool is_spare = narrowest_m > max(max(site.water_depth_m, 2.0 * FACETT_FAR_WATER_PIXEL_M), 0.3 * site.pixel_m);
	if (cover <= 0.0 || facett_is_bed_flooded && is_spare) {
		discard;
	} else {
		FacettLook look = facett_water_look(site, TIME);
		float facing = abs(dot(normalize(facett_from_eye), normalize(facett_body_to_scene * site.up)));
		// Light bends down into the water, so even a grazing ray goes no more than half again as far.
		float murk = 1.0 - exp(-max(site.water_depth_m, 0.0) * (0.3 + 0.5 * site.wetness) * (1.5 - 0.5 * facing));
		float mirror = facett_fresnel(look);
		float opacity = max(max(1.0 - (1.0 - murk) * (1.0 - mirror), 1.0 - look.gloss), facett_water_farness(site));
		ALPHA = opacity * cover * max(smoothstep(0.0, 0.04, site.water_depth_m), facett_water_farness(site));
		FACETT_SHADE(look)
	}
}

void light() {
	FACETT_LIGHT
}
