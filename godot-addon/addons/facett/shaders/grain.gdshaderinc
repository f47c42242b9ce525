// Noise and stones at every scale, fixed to the body, so that moving the origin changes no pixel.

// `draw/grain.rs` has the same numbers.
#define FACETT_GRAIN_OCTAVES 16
const float FACETT_FINEST_GRAIN_M = 0.003;
const float FACETT_GRAIN_RATIO = 3.0;

uniform highp sampler3D facett_grain : filter_linear, repeat_enable;
uniform mat3 facett_grain_turn;
// For each octave: the scene origin's place in the block of 32 texels, and blocks a metre.
uniform vec4 facett_grain_octaves[FACETT_GRAIN_OCTAVES];

// From 1 to 0. `smoothstep` is undefined with its edges reversed.
float facett_fade(float low, float high, float value) {
	return 1.0 - smoothstep(low, high, value);
}

vec3 facett_grain_place(vec3 turned, int octave) {
	vec4 placement = facett_grain_octaves[clamp(octave, 0, FACETT_GRAIN_OCTAVES - 1)];
	return turned * placement.w + placement.xyz;
}

// Four channels of smooth noise, from -1 to 1. `turned` is a body position times `facett_grain_turn`.
vec4 facett_noise(vec3 turned, int octave) {
	return textureLod(facett_grain, facett_grain_place(turned, octave), 0.0) * 2.0 - 1.0;
}

// The octaves just coarser than a pixel, and those after them. Each fades in and out.
void facett_near_noise(vec3 turned, float pixel_m, out vec4 fine, out vec4 coarse) {
	float finest = max(log(pixel_m / FACETT_FINEST_GRAIN_M) / log(FACETT_GRAIN_RATIO), 0.0);
	int first = int(finest);
	float passed = fract(finest);
	vec4 middle = facett_noise(turned, first + 2);
	fine = facett_noise(turned, first) * (1.0 - passed) + facett_noise(turned, first + 1) + middle * passed;
	coarse = middle * (1.0 - passed) + facett_noise(turned, first + 3) + facett_noise(turned, first + 4) * passed;
}

// The size of an octave's texel.
float facett_grain_m(int octave) {
	return FACETT_FINEST_GRAIN_M * pow(FACETT_GRAIN_RATIO, float(octave));
}

// A lump is gone where a pixel is this share of its octave's texel.
const float FACETT_LUMP_FADED = 0.4;

struct FacettLump {
	// How much of the pixel it covers, and of the dark ring round its foot.
	float cover;
	float shade;
	// From its middle to its edge, in body axes, and a number of its own from 0 to 1.
	vec3 outward;
	float tint;
};

// A stone, a tuft or a tree's crown: where the ground cuts a ball. A `share` of an octave's texels hold one.
FacettLump facett_lump(vec3 turned, vec3 normal, int octave, float share, float pixel_m, vec3 wobble) {
	float pixel = pixel_m * facett_grain_octaves[octave].w * 32.0;
	float presence = facett_fade(0.12, FACETT_LUMP_FADED, pixel);
	if (presence * share <= 0.0) {
		return FacettLump(0.0, 0.0, vec3(0.0), 0.0);
	}
	vec3 place = facett_grain_place(turned, octave) * 32.0;
	uvec3 cell = uvec3(ivec3(floor(place)) & ivec3(31));
	uint bits = (cell.x + 32u * cell.y + 1024u * cell.z + 32768u * uint(octave)) * 2654435761u;
	bits = (bits ^ (bits >> 15u)) * 2246822519u;
	bits ^= bits >> 13u;
	vec4 dice = vec4(uvec4(bits, bits >> 6u, bits >> 12u, bits >> 18u) & uvec4(63u)) / 63.0;
	float lot = float(bits >> 24u) / 256.0;
	float radius = (0.22 + 0.2 * dice.w) * smoothstep(0.0, 0.15, share - lot);
	vec3 offset = (fract(place) - 0.5 + (dice.xyz - 0.5) * (0.84 - 2.0 * radius) + 0.07 * wobble) * facett_grain_turn;
	float above = dot(offset, normal);
	float cut = sqrt(max(radius * radius - above * above, 0.0));
	vec3 across = offset - normal * above;
	float inside = cut - length(across);
	presence *= smoothstep(0.0, 0.08, cut);
	return FacettLump(presence * smoothstep(-pixel, pixel, inside), presence * smoothstep(-0.3 * cut - pixel, 0.0, inside),
			across / max(cut, 0.05), fract(lot * 37.0));
}
