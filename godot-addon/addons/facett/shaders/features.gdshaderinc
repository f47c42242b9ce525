// Stands buildings and roads on the drawn ground, and says what each fragment is part of.
// It needs `render_mode skip_vertex_transform`.

#include "prop.gdshaderinc"

const int FACETT_WALL = 0;
const int FACETT_FLAT_ROOF = 1;
const int FACETT_PITCHED_ROOF = 2;
const int FACETT_ROAD = 3;
// The end or a bend of a road, which has no markings.
const int FACETT_ROAD_END = 4;
const int FACETT_BRIDGE = 5;

// `features/picture.rs` has the same number.
const float FACETT_SHOWN_SCALE = 1e-6;
// Shares of the distance to the eye. Only Forward+ has float depth.
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
const float FACETT_ROAD_PULL = 0.001;
const float FACETT_LAYER_PULL = 0.00002;
#else
const float FACETT_ROAD_PULL = 0.004;
const float FACETT_LAYER_PULL = 0.00005;
#endif

struct FacettPart {
	int surface;
	// Walls: along the wall, and above the floor. Roofs: along and down. Roads: right of the middle, and along.
	vec2 place_m;
	// How much of `place_m` a pixel covers.
	vec2 pixel_m;
	// Walls: length, and height to the eaves. Roofs: side, and height. Roads: width and length.
	vec2 size_m;
	// A building's storeys, or a road's marked lanes.
	float count;
	// Of a road: 0 motorway, 1 main, 2 street, 3 service, 4 track, 5 path.
	int road_class;
	// From 0 to 255, and the same for a feature at every distance.
	float seed;
	// Along the body's axes.
	vec3 normal;
	vec3 up;
};

// For walls, roofs and roads: a linear colour, and the roughness, which is negative for the built-in look.
uniform vec4 facett_coats[3];
uniform vec2 facett_coat_scales[3];
uniform sampler2D facett_wall_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
uniform sampler2D facett_roof_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;
uniform sampler2D facett_road_texture : source_color, hint_default_white, filter_linear_mipmap_anisotropic;

// The prop's unused varyings carry a part, as Compatibility has few to spare.
#define FACETT_PART_KIND facett_atlas_place
#define FACETT_PART_MEASURES facett_position_m
#define FACETT_PART_NORMAL facett_tile_place
varying flat vec2 facett_shown;

void vertex() {
	// Surface, layer, seed and count.
	vec4 kind = round(CUSTOM1 * 255.0);
	vec3 up;
	facett_scene_position(CUSTOM0.xyz, CUSTOM0.w, up);
	float rise_m = facett_drawn_height(CUSTOM0.xyz, CUSTOM0.w) - CUSTOM0.w;
	vec3 in_scene = MODEL_MATRIX[3].xyz + facett_body_to_scene * (VERTEX + up * rise_m);
	if (int(kind.x) == FACETT_ROAD || int(kind.x) == FACETT_ROAD_END) {
		// A slide towards the eye changes depth and moves no pixel. Each layer wins over those below it.
		vec3 to_eye = CAMERA_POSITION_WORLD - in_scene;
		in_scene += facett_body_to_scene * up * 0.02 + to_eye * (FACETT_ROAD_PULL + FACETT_LAYER_PULL * kind.y);
	}
	FACETT_PART_KIND = vec4(kind.x, round(CUSTOM2.w * 255.0), kind.zw);
	FACETT_PART_MEASURES = vec4(UV, UV2);
	FACETT_PART_NORMAL = CUSTOM2.xyz * 2.0 - 1.0;
	facett_shown = vec2(MODEL_MATRIX[0].y, MODEL_MATRIX[0].z) / FACETT_SHOWN_SCALE;
	VERTEX = (VIEW_MATRIX * vec4(in_scene, 1.0)).xyz;
	NORMAL = normalize(mat3(VIEW_MATRIX) * (facett_body_to_scene * FACETT_PART_NORMAL));
	FACETT_PROP_VIEW(in_scene, up)
}

// Goes last in fragment(). A mesh and those that take over from it each draw the pixels that the other leaves.
#ifdef FACETT_IS_STEADY
#define FACETT_HAND_OVER
#else
#define FACETT_HAND_OVER \
	float facett_grain = facett_dither(FRAGCOORD.xy); \
	if (facett_grain < facett_shown.x || facett_grain >= facett_shown.y) { discard; }
#endif

FacettPart facett_part() {
	vec2 place_m = FACETT_PART_MEASURES.xy;
	vec2 pixel_m = max(abs(dFdx(place_m)) + abs(dFdy(place_m)), 0.002);
	return FacettPart(int(FACETT_PART_KIND.x), place_m, pixel_m, FACETT_PART_MEASURES.zw, FACETT_PART_KIND.w, int(FACETT_PART_KIND.y),
			FACETT_PART_KIND.z, normalize(FACETT_PART_NORMAL), normalize(facett_up.xyz));
}

#include "town.gdshaderinc"

FacettLook facett_part_look(FacettPart part) {
	int coat = part.surface == FACETT_WALL ? 0 : (part.surface < FACETT_ROAD ? 1 : 2);
	vec2 uv = part.place_m * facett_coat_scales[coat] * vec2(1.0, coat == 0 ? -1.0 : 1.0);
	vec2 across = dFdx(uv);
	vec2 down = dFdy(uv);
	if (facett_coats[coat].w >= 0.0 && part.surface != FACETT_BRIDGE) {
		vec4 texel = coat == 0 ? textureGrad(facett_wall_texture, uv, across, down) :
				(coat == 1 ? textureGrad(facett_roof_texture, uv, across, down) : textureGrad(facett_road_texture, uv, across, down));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
		texel.rgb = pow(texel.rgb, vec3(2.2));
#endif
		return FacettLook(facett_coats[coat].rgb * texel.rgb, part.normal, facett_coats[coat].w, 0.0);
	}
	if (coat == 0) {
		return facett_wall_look(part);
	}
	return coat == 1 ? facett_roof_look(part) : facett_road_look(part);
}
