// The sheet of water: the wet patches again, at the water's level.
shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#define FACETT_IS_WATER
#include "facett.gdshaderinc"

void fragment() {
	FacettSite site = facett_site();
	float cover = facett_water_cover(site);
	if (cover <= 0.0) {
		discard;
	}
	FacettLook look = facett_water_look(site, TIME);
	float facing = abs(dot(normalize(facett_from_eye), normalize(facett_body_to_scene * site.up)));
	// Light bends down into the water, so even a grazing ray goes no more than half again as far.
	float murk = 1.0 - exp(-max(site.water_depth_m, 0.0) * (0.3 + 0.5 * site.wetness) * (1.5 - 0.5 * facing));
	float mirror = facett_fresnel(look);
	float opacity = max(max(1.0 - (1.0 - murk) * (1.0 - mirror), 1.0 - look.gloss), facett_water_farness(site));
	ALPHA = opacity * cover * max(smoothstep(0.0, 0.04, site.water_depth_m), facett_water_farness(site));
	FACETT_SHADE(look)
}

void light() {
	FACETT_LIGHT
}
