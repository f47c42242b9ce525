extends "res://support/picture_harness.gd"
## Buildings, roads and points are drawn where they are, on the ground as it is drawn.

const Town := preload("res://support/town.gd")

const OWN_SHADER := """
shader_type spatial;
render_mode skip_vertex_transform;
#include "res://addons/facett/shaders/features.gdshaderinc"
void fragment() {
	FacettLook look = FacettLook(vec3(1.0, 0.0, 0.0), facett_part().normal, 1.0, 0.0);
	FACETT_SHADE(look)
	FACETT_HAND_OVER
}
void light() {
	FACETT_LIGHT
}
"""

var _ground: FacettTerrain
var _town: FacettFeatures
var _camera: Camera3D


func coat(colour: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	return material


func is_hue(colour: Color, hue: Color) -> bool:
	var light := Vector3(colour.r, colour.g, colour.b)
	return colour.v > 0.15 and light.angle_to(Vector3(hue.r, hue.g, hue.b)) < 0.2


func check_hue(image: Image, x: float, z: float, above_m: float, hue: Color, what: String) -> void:
	var position := _ground.transform_at(x, z, above_m).origin
	var colour := image.get_pixelv(Vector2i(_camera.unproject_position(position)))
	check_picture(image, is_hue(colour, hue), "%s is %s" % [what, colour.to_html(false)])


func test_each_part_wears_its_material_near_and_far() -> void:
	add_light()
	_camera = add_camera()
	_ground = add(Town.terrain(output_path("town"), 2.0))
	_town = _ground.get_node("Town")
	_town.wall_material = coat(Color.RED)
	_town.roof_material = coat(Color.YELLOW)
	_town.road_material = coat(Color.BLUE)
	var tree := BoxMesh.new()
	tree.size = Vector3(6.0, 16.0, 6.0)
	tree.material = coat(Color.CYAN)
	_town.point_meshes = {"natural=tree": tree}
	look_from(_ground, Vector2(10.0, 45.0), 70.0, -42.0)
	var image := await settled_picture(_town)
	check_hue(image, 0.0, -20.0, 4.0, Color.RED, "the wall")
	check_hue(image, 36.0, -40.0, 30.0, Color.YELLOW, "the roof")
	check_hue(image, -20.0, -17.0, 5.0, Color.CYAN, "the tree")
	check(_town.get_stats().points_in_view == 1, "only the tree has a mesh")
	for x in range(-24, 60, 4):
		check_hue(image, x, 0.0, 0.0, Color.BLUE, "the road at %d m" % x)

	var drawn := _town.get_drawn_material()
	_town.reload()
	_camera.far = 500.0
	_camera.fov = 4.0
	look_from(_ground, Vector2(0.0, 0.0), 3000.0, -90.0)
	image = await settled_picture(_town)
	check_hue(image, 36.0, -40.0, 30.0, Color.YELLOW, "the roof past the far plane")
	check_hue(image, 100.0, 0.0, 0.0, Color.BLUE, "the road past the far plane")
	check(drawn and _town.get_drawn_material() == drawn, "reloading makes no new shaders")

	_town.material = ShaderMaterial.new()
	_town.material.shader = Shader.new()
	_town.material.shader.code = OWN_SHADER
	await process_frame
	check_hue(await settled_picture(_town), 36.0, -40.0, 30.0, Color.RED, "the user's shader")
	_town.hide()
	await process_frame
	image = await picture()
	var left := pixels_where(image, is_hue.bind(Color.RED))
	check_picture(image, left.is_empty(), "a hidden node draws nothing")
