// The user's texture sets. They are projected along the body's three axes, so cliffs do not stretch them.

const int FACETT_SOIL = 0;
const int FACETT_ROCK = 1;
const int FACETT_VEGETATION = 2;
const int FACETT_ICE = 3;
const int FACETT_SAND = 4;

struct FacettMapping {
	vec3 position;
	vec3 along_x;
	vec3 along_y;
	vec3 weights;
	// The share of a draped picture, which tints the textures.
	float draped;
};

// The node defines this only while it has a set.
#ifdef FACETT_HAS_TEXTURES
// A set's albedo, and then its normal map.
uniform sampler2DArray facett_textures : filter_linear_mipmap_anisotropic, repeat_enable;
// For each deposit: the scene origin's place in its texture, and repeats a metre, or zero if it has no set.
uniform vec4 facett_texture_places[5];
uniform int facett_texture_layers[5];

bool facett_has_set(int deposit) {
	return facett_texture_places[deposit].w > 0.0;
}

// Broad patches each take another part of the texture, so that no repeat lines up.
vec3 facett_unrepeated(vec2 uv, vec2 along_x, vec2 along_y, int layer, float patch_number) {
	vec4 shifts = sin(vec2(3.0, 7.0).xyxy * (floor(patch_number) + vec4(0.0, 0.0, 1.0, 1.0))) * 4.0;
	vec3 first = textureGrad(facett_textures, vec3(uv + shifts.xy, float(layer)), along_x, along_y).rgb;
	vec3 second = textureGrad(facett_textures, vec3(uv + shifts.zw, float(layer)), along_x, along_y).rgb;
	return mix(first, second, smoothstep(0.3, 0.7, fract(patch_number)));
}
#else
bool facett_has_set(int deposit) {
	return false;
}
#endif

// Lays `share` of a deposit over what is there: its texture set if it has one, or else `own_colour`.
void facett_lay(int deposit, vec3 own_colour, float share, FacettMapping mapping, inout vec3 colour, inout vec3 tilt) {
#ifdef FACETT_HAS_TEXTURES
	if (facett_has_set(deposit) && share > 0.0) {
		vec4 placement = facett_texture_places[deposit];
		vec3 place = mapping.position * placement.w + placement.xyz;
		int octave = int(log(2.5 / (placement.w * FACETT_FINEST_GRAIN_M)) / log(FACETT_GRAIN_RATIO));
		float patch_number = 8.0 + 5.0 * facett_noise(facett_grain_turn * mapping.position, octave).x;
		vec3 own_tilt = vec3(0.0);
		vec3 painted = own_colour;
		own_colour = vec3(0.0);
		for (int axis = 0; axis < 3; axis++) {
			vec3 u = axis == 0 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
			vec3 v = axis == 2 ? vec3(0.0, -1.0, 0.0) : vec3(0.0, 0.0, -1.0);
			if (mapping.weights[axis] > 0.0) {
				vec2 uv = vec2(dot(place, u), dot(place, v));
				vec2 along_x = vec2(dot(mapping.along_x, u), dot(mapping.along_x, v)) * placement.w;
				vec2 along_y = vec2(dot(mapping.along_y, u), dot(mapping.along_y, v)) * placement.w;
				int layer = facett_texture_layers[deposit];
				own_colour += pow(facett_unrepeated(uv, along_x, along_y, layer, patch_number), vec3(2.2)) * mapping.weights[axis];
				vec2 bump = facett_unrepeated(uv, along_x, along_y, layer + 1, patch_number).xy * 2.0 - 1.0;
				own_tilt += (u * bump.x - v * bump.y) * mapping.weights[axis];
			}
		}
#ifdef FACETT_HAS_COLOUR
		vec3 mean = pow(textureLod(facett_textures, vec3(0.5, 0.5, float(facett_texture_layers[deposit])), 16.0).rgb, vec3(2.2));
		own_colour = mix(own_colour, painted * (own_colour + 0.002) / (mean + 0.002), mapping.draped);
#endif
		tilt = mix(tilt, own_tilt, share);
	}
#endif
	colour = mix(colour, own_colour, share);
}
