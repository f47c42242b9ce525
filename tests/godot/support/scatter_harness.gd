extends "res://support/picture_harness.gd"
## The picture harness, with a small region to scatter on.

const Scatter := preload("res://support/scatter.gd")

## The ground's own shader takes a software renderer seconds to compile.
const PLAIN_GROUND := """
shader_type spatial;
render_mode unshaded;
#include "res://addons/facett/shaders/facett.gdshaderinc"
void fragment() {
	ALBEDO = vec3(0.0, 0.0, 0.3);
}
"""

var _plain := ShaderMaterial.new()


## Godot draws a frame whenever a buffer has grown, even with its render loop off.
func settle(node: Node3D) -> void:
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	await super(node)
	RenderingServer.viewport_set_active(root.get_viewport_rid(), true)


func add_region(rules: Array[FacettScatterRule], size_m := 500.0) -> FacettScatter:
	add_light(60.0)
	add_camera()
	var path := output_path("facett")
	var text := "format = 1\npreset = 'earthlike'\nsea = false\nshape.size_m = [%s, %s]"
	FileAccess.open(path, FileAccess.WRITE).store_string(text % [size_m, size_m])
	var terrain := FacettTerrain.new()
	if _plain.shader == null:
		_plain.shader = Shader.new()
		_plain.shader.code = PLAIN_GROUND
	terrain.material = _plain
	terrain.cache_mb = 16
	terrain.world = FacettWorld.open(path)
	return add(Scatter.node(rules), add(terrain))


func look_at_one(scatter: FacettScatter, offset: Vector3) -> Dictionary:
	var object := scatter.objects_near(Vector3.ZERO, 3.0 * scatter.rules[0].spacing_m)[0]
	var foot: Vector3 = object.transform.origin
	root.get_camera_3d().look_at_from_position(foot + offset, foot, Vector3.FORWARD)
	return object


func is_red(colour: Color) -> bool:
	return colour.r > 0.6 and colour.g < 0.2 and colour.b < 0.2
