extends "res://support/scatter_harness.gd"
## Scattered objects have the light and the air of their ground.

const OWN_SHADER := """
shader_type spatial;
#include "res://addons/facett/shaders/scatter.gdshaderinc"
uniform vec3 paint;
void vertex() {
	FacettObject object = FACETT_OBJECT;
	FACETT_PLACE(object)
}
void fragment() {
	ALBEDO = paint;
	FACETT_FINISH
}
void light() {
	FACETT_OBJECT_LIGHT
}
"""


func test_rocks_need_no_set_up_cast_shadows_and_stay_put_when_the_origin_shifts() -> void:
	var sun := add_light(25.0)
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 20.0
	sun.rotation_degrees.y = 90.0
	var planet := add_planet("moonlike")
	planet.cell_px = 64.0
	var origin: FacettOrigin = add(FacettOrigin.new())
	origin.heavens = sun
	var scatter: FacettScatter = add(FacettScatter.new(), planet)
	var boulder := scatter.objects_near(Vector3.ZERO, 400.0, 2.0)[0]
	var camera := add_camera()
	var foot: Vector3 = boulder.transform.origin
	camera.look_at_from_position(foot + Vector3(0.0, 0.8, 1.0) * boulder.size_m, foot)
	var shaded := await settled_picture(scatter)
	var stats := scatter.get_stats()
	check(stats.drawn > 200 and stats.draw_calls <= 5, "few calls draw them all: %s" % stats)
	scatter.shadow_distance_m = 0.0
	var lit := await picture()
	check_picture(shaded, differing_share(shaded, lit) > 0.01, "rocks cast shadows")
	origin.shift_distance_m = 1.0
	await frames(2)
	check(camera.global_position.length() < 1.0, "the origin has shifted")
	var shifted := await picture()
	check_picture(shifted, differing_share(lit, shifted) < 0.01, "a shift changes no pixel")
	scatter.hide()
	check_picture(lit, differing_share(lit, await picture()) > 0.015, "rocks are drawn")


func test_a_users_shader_is_placed_and_hazed_and_an_unfit_one_is_refused() -> void:
	var rule := Scatter.everywhere(3000.0, [Scatter.ball(1500.0, Color.GREEN)])
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = OWN_SHADER
	material.set_shader_parameter("paint", Vector3(1.0, 0.0, 0.0))
	rule.material = material
	rule.footprint = 0.0
	var scatter := add_region([rule], 8000.0)
	look_at_one(scatter, Vector3(0.0, 6000.0, 6000.0))
	var image := await settled_picture(scatter)
	var clear := colour_at(image, Vector2(0.5, 0.47))
	check_picture(image, is_red(clear), "the shader draws it past the far plane")
	scatter.get_parent().atmosphere_enabled = true
	var hazy := colour_at(await picture(), Vector2(0.5, 0.47))
	check(hazy.b > clear.b + 0.08, "the air adds blue to %s, and gives %s" % [clear, hazy])

	rule.material = ShaderMaterial.new()
	rule.material.shader = Shader.new()
	rule.material.shader.code = "shader_type spatial;"
	scatter.reload()
	await frames(1)
	expect_errors(["built on scatter.gdshaderinc"])


func test_a_dense_forest_arrives_by_degrees_in_room_that_was_made_at_the_start() -> void:
	var rule := Scatter.everywhere(1.0, [Scatter.ball(4.0, Color.RED)])
	rule.footprint = 0.0
	var scatter := add_region([rule], 640.0)
	scatter.shadow_distance_m = 0.0
	scatter.hide()
	look_from(scatter.get_parent(), Vector2.ZERO, 500.0, -90.0)
	await settle(scatter.get_parent())
	var counts: Array[int] = []
	var texture_bytes: Array[int] = []
	var note := func() -> void:
		counts.append(scatter.get_stats().drawn)
		texture_bytes.append(_texture_bytes())
	scatter.show()
	process_frame.connect(note)
	await settle(scatter)
	process_frame.disconnect(note)
	scatter.hide()
	check(counts[-1] > 300_000, "%d objects are drawn" % counts[-1])
	var most := 0
	for frame in range(1, counts.size()):
		most = maxi(most, counts[frame] - counts[frame - 1])
	check(most <= 4096, "one frame takes %d objects" % most)
	var growth := texture_bytes[-1] - texture_bytes[2]
	check(growth < 2e6, "textures grow by %d bytes as they arrive" % growth)


func test_a_materials_maps_look_as_they_do_on_a_node() -> void:
	var slab := BoxMesh.new()
	slab.size = Vector3(6.0, 4.0, 6.0)
	var rule := Scatter.everywhere(60.0, [slab])
	var scatter := add_region([rule])
	var object := look_at_one(scatter, Vector3(0.0, 9.0, 0.01))
	var stand_in: MeshInstance3D = add(MeshInstance3D.new())
	stand_in.mesh = slab
	stand_in.global_transform = object.transform
	var material := ORMMaterial3D.new()
	material.albedo_color = Color(0.6, 0.6, 0.6)
	material.normal_enabled = true
	material.emission_enabled = true
	material.ao_enabled = true
	material.orm_texture = Scatter.flat(Color(1.0, 1.0, 0.0))
	slab.material = material
	var maps := {
		"albedo_texture": Color(0.7, 1.0, 0.8),
		"normal_texture": Color(0.9, 0.2, 0.5),
		"orm_texture": Color(0.2, 0.8, 0.6),
		"emission_texture": Color(0.6, 0.0, 0.2),
	}
	var last := Color.BLACK
	for map: String in maps:
		material.set(map, Scatter.flat(maps[map]))
		scatter.reload()
		scatter.layers = 1
		stand_in.hide()
		var image := await settled_picture(scatter)
		scatter.layers = 0
		stand_in.show()
		var own := colour_at(image, Vector2(0.5, 0.5))
		var godots := colour_at(await picture(), Vector2(0.5, 0.5))
		check(_gap(godots, last) > 0.06, "%s changes %s to %s" % [map, last, godots])
		check_picture(image, _gap(own, godots) < 0.04, "%s gives %s for %s" % [map, own, godots])
		last = godots


func _gap(a: Color, b: Color) -> float:
	return Vector3(a.r - b.r, a.g - b.g, a.b - b.b).length()


func _texture_bytes() -> int:
	# Godot counts its memory when it draws.
	RenderingServer.force_draw(false)
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
