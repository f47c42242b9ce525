// The look of water. The sheet and the bed under it paint distant water alike, so it cannot z-fight.

const float FACETT_FAR_WATER_PIXEL_M = 6.0;

uniform vec3 facett_shallow_water;
uniform vec3 facett_deep_water;
// Whether the ground is held to the sea, and there is no sheet.
uniform bool facett_is_sea_clamped;

// How much of the pixel is water. Only for the fragment stage.
float facett_water_cover(FacettSite site) {
	return clamp(site.water_depth_m / max(fwidth(site.water_depth_m), 1e-3) + 0.5, 0.0, 1.0);
}

// One where water is too far off to be seen through.
float facett_water_farness(FacettSite site) {
	return facett_is_sea_clamped ? 1.0 : smoothstep(1.0, FACETT_FAR_WATER_PIXEL_M, site.pixel_m);
}

FacettLook facett_water_look(FacettSite site, float time_s) {
	float depth_m = max(site.water_depth_m, 0.0);
	vec3 turned = facett_grain_turn * site.position;
	vec3 swell = facett_grain_turn * cross(site.up, vec3(0.5, 0.3, 0.8));
	vec3 tilt = vec3(0.0);
	float unseen = 0.0;
	float texel_m = facett_grain_m(2);
	for (int octave = 3; octave < 9; octave++) {
		texel_m *= FACETT_GRAIN_RATIO;
		float seen = 1.0 - smoothstep(0.5, 2.0, site.pixel_m / texel_m);
		// Long waves need depth, travel faster, and are stretched along their crests.
		float steepness = 0.075 * smoothstep(-0.1, 0.25, depth_m / texel_m);
		if (seen > 0.0) {
			vec3 drift = (swell * (float(octave & 1) * 1.5 - 0.5) + facett_grain_turn * site.up * 0.5) * (time_s * sqrt(texel_m));
			vec4 wave = facett_noise(turned + drift, octave);
			tilt += (wave.xyz * 0.6 + (swell * facett_grain_turn) * wave.w * 1.2) * steepness * seen;
		}
		unseen += steepness * (1.0 - seen);
	}
	vec3 colour = mix(facett_shallow_water, facett_deep_water, 1.0 - exp(-sqrt(depth_m / 45.0)));
	// Rivers and lakes carry silt.
	colour = mix(colour, mix(facett_shallow_water, facett_soil, 0.3) * 0.8, 0.8 * site.wetness);
	colour = mix(colour, facett_shore * 0.5, exp(-depth_m / 0.9) * facett_water_farness(site) * facett_fade(20.0, 200.0, site.pixel_m));

	float foam = 0.0;
	if (depth_m < 0.32 && site.pixel_m < 2.0) {
		vec4 froth = facett_noise(turned + swell * time_s * 0.2, 4) + facett_noise(turned, 6);
		float surf = 0.1 + 0.07 * sin(time_s * 1.1 + depth_m * 9.0 + froth.x * 2.0);
		foam = facett_fade(0.0, surf, depth_m + 0.07 * froth.y) * facett_fade(0.5, 2.0, site.pixel_m) * (1.0 - site.wetness) * 0.55;
	}
	// Only the edge of the ice is near enough to open water for noise to break it into floes.
	float floes = site.ice;
	if (abs(floes - 0.6) < 0.22) {
		floes += 0.1 * (facett_noise(turned, 14).x + 0.6 * facett_noise(turned, 13).y + 0.4 * facett_noise(turned, 11).z);
	}
	float frozen = smoothstep(0.58, 0.62, floes);
#ifdef FACETT_HAS_COLOUR
	// A picture has ice only where it is bright.
	frozen *= mix(1.0, smoothstep(0.1, 0.4, site.draped.g), site.draped.a);
#endif
	float solid = max(foam, frozen);
	colour = mix(colour, facett_ice * 0.9, solid);
#ifdef FACETT_HAS_COLOUR
	// Once the picture blurs, its coast would bleed into the water, which takes its own colour back.
	colour = mix(colour, site.draped.rgb, site.draped.a * (1.0 - facett_drape_blur(site.pixel_m)));
#endif
	return FacettLook(colour, normalize(site.up + (tilt - site.up * dot(tilt, site.up)) * (1.0 - solid)),
			mix(0.1 + 0.5 * unseen, 1.0, solid), 1.0 - solid);
}

// The ground's look, with the water that lies on it. Only for the fragment stage.
FacettLook facett_flooded(FacettLook look, FacettSite site, float time_s) {
	float cover = facett_water_cover(site);
	if (cover <= 0.0) {
		return look;
	}
	// Water takes the red first.
	look.albedo = mix(facett_deep_water, look.albedo, exp(-max(site.water_depth_m, 0.0) * vec3(0.35, 0.09, 0.07)));
	float share = cover * facett_water_farness(site);
	if (share <= 0.0) {
		return look;
	}
	FacettLook water = facett_water_look(site, time_s);
	return FacettLook(mix(look.albedo, water.albedo, share), normalize(mix(look.normal, water.normal, share)),
			mix(look.roughness, water.roughness, min(share * 4.0, 1.0)), water.gloss * share);
}

// `facett_flooded` of `facett_ground_look`, which it skips where water hides all of the ground.
FacettLook facett_flooded_ground(FacettSite site, float time_s) {
	FacettMapping mapping = facett_mapping(site, site.normal);
	FacettLook look = FacettLook(vec3(0.0), site.up, 1.0, 0.0);
	if (facett_water_cover(site) * facett_water_farness(site) < 1.0) {
		look = facett_mapped_look(site, mapping);
	}
	return facett_flooded(look, site, time_s);
}
