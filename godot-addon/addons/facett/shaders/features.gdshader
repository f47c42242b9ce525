// The shader of buildings and roads. A copy of it is a good start for yours.
shader_type spatial;
render_mode skip_vertex_transform;

#include "res://addons/facett/shaders/features.gdshaderinc"

void fragment() {
	FacettPart part = facett_part();
	FacettLook look = facett_part_look(part);
	FACETT_SHADE(look)
	FACETT_HAND_OVER
}

void light() {
	FACETT_LIGHT
}
