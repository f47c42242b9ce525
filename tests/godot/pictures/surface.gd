extends "res://support/picture_harness.gd"
## Water, and the textures and shaders that a user puts in place of the ground's own look.

const CENTRE := Vector2(0.5, 0.5)
const OWN_SHADER := """
shader_type spatial;
#include "res://addons/facett/shaders/facett.gdshaderinc"
uniform vec3 paint;
void fragment() {
	FacettSite site = facett_site();
	FacettLook look = FacettLook(paint, site.normal, 1.0, 0.0);
	FACETT_SHADE(look)
}
void light() {
	FACETT_LIGHT
}
"""


func test_water_is_a_sheet_that_hides_what_is_deep_and_not_what_floats() -> void:
	add_light(60.0)
	var planet := add_planet()
	add_camera()
	var sea := _deep_sea(planet)
	look_from(planet, sea, 20.0, -90.0)
	var box: MeshInstance3D = add(MeshInstance3D.new())
	box.mesh = BoxMesh.new()
	box.scale = Vector3.ONE * 4.0
	box.material_override = StandardMaterial3D.new()
	box.material_override.albedo_color = Color.RED
	planet.place(box, sea.x, sea.y, 0.0)
	var afloat := await settled_picture(planet)
	check_picture(afloat, _is_red(colour_at(afloat, CENTRE)), "a floating box shows")
	var open := colour_at(afloat, Vector2(0.1, 0.1))
	check_picture(afloat, open.b > open.r and not is_background(open), "the sea is blue")
	planet.place(box, sea.x, sea.y, -40.0)
	var sunk := await picture()
	check_picture(sunk, not _is_red(colour_at(sunk, CENTRE)), "a sunken one does not")

	look_from(planet, sea, 2.0, 0.0)
	var level := await settled_picture(planet)
	check_near(background_share(level), 0.5, 0.02, "the sky's share over a level sea")


func test_the_sea_does_not_z_fight_from_orbit() -> void:
	add_light(60.0)
	var planet := add_planet()
	var camera := add_camera()
	look_from(planet, planet.get_places().largest_river_mouth, 6e5, -60.0)
	var before := await settled_picture(planet)
	camera.global_position += Vector3(3.0, 7.0, 2.0)
	var after := await settled_picture(planet)
	check_picture(after, differing_share(before, after) < 0.001, "a nudge changes nothing")


func test_a_texture_set_takes_the_place_of_its_deposit() -> void:
	var planet := _add_moon()
	var plain := await settled_picture(planet)
	var checks := Image.create_empty(8, 8, false, Image.FORMAT_RGB8)
	checks.fill(Color.RED)
	checks.fill_rect(Rect2i(0, 0, 4, 4), Color(0.4, 0.0, 0.0))
	var soil := FacettTextureSet.new()
	soil.deposit = FacettTextureSet.DEPOSIT_SOIL
	soil.albedo = ImageTexture.create_from_image(checks)
	planet.texture_sets = [soil]
	var textured := await picture()
	var red_share := pixels_where(textured, _is_red).size() / (textured.get_data_size() / 4.0)
	check_picture(textured, red_share > 0.3, "level ground is red, not %.2f of it" % red_share)
	soil.size_m = 0.7
	check(differing_share(textured, await picture()) > 0.05, "its size counts")
	planet.texture_sets = []
	check(difference(plain, await picture()) < 0.1, "taking it away brings the plain ground back")


func test_a_users_shader_draws_the_ground_and_keeps_its_uniforms() -> void:
	var planet := _add_moon()
	var plain := await settled_picture(planet)
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = OWN_SHADER
	material.set_shader_parameter("paint", Vector3(0.8, 0.0, 0.0))
	planet.material = material
	var painted := await picture()
	check_picture(painted, _is_red(colour_at(painted, CENTRE)), "the ground has the user's colour")
	check(material.get_shader_parameter("facett_patches") == null, "no tile is put in the material")
	planet.get_ground_material().set_shader_parameter("paint", Vector3(0.0, 0.8, 0.0))
	check(colour_at(await picture(), CENTRE).g > 0.3, "a uniform can change")
	planet.material = null
	check(difference(plain, await picture()) < 0.1, "taking it away brings the plain ground back")


func _add_moon() -> FacettPlanet:
	add_light(70.0)
	var planet := add_planet("moonlike")
	add_camera()
	look_from(planet, planet.get_site(), 2.0, -60.0)
	return planet


func _deep_sea(planet: FacettPlanet) -> Vector2:
	for lon in range(-180, 180, 5):
		if planet.surface_at(lon, 0.0).water_depth_m > 1000.0:
			return Vector2(lon, 0.0)
	check(false, "the equator crosses a deep sea")
	return Vector2.ZERO


func _is_red(colour: Color) -> bool:
	return colour.r > 0.2 and colour.r > 1.6 * maxf(colour.g, colour.b)
