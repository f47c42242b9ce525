extends "res://support/picture_harness.gd"
## The sky, the haze, and how they follow the scene's sun.

const OVERHEAD := Vector2(0.5, 0.05)
const CENTRE := Vector2(0.5, 0.5)
const ORBIT_M := 8e6
## Above any summit, so that the horizon is clear.
const CRUISE_M := 9000.0


func test_the_sky_is_blue_by_day_and_dark_at_night() -> void:
	var sun := add_light()
	var planet := _add_airy_planet(2.0, 45.0)
	var day := await settled_picture(planet)
	check_picture(day, _is_blue(colour_at(day, OVERHEAD)), "the day is blue")
	var low := colour_at(day, Vector2(0.5, 0.75))
	check_picture(day, low.g > colour_at(day, OVERHEAD).g, "it pales towards the horizon")
	_aim(sun, planet, -30.0, 0.0)
	sun.get_world_3d().environment.background_color = Color.BLACK
	var night := await picture()
	check_picture(night, colour_at(night, OVERHEAD).v < 0.03, "the night is dark")
	sun.get_world_3d().environment.background_color = BACKGROUND
	night = await picture()
	check_picture(
		night, colour_at(night, OVERHEAD).b > 0.8, "the background shows through the night"
	)


func test_the_sky_is_red_towards_the_setting_sun() -> void:
	var sun := add_light()
	var planet := _add_airy_planet(CRUISE_M, 0.0)
	_aim(sun, planet, -2.5, 8.0)
	var spot := Vector2(0.5, 0.52)
	var ahead := await settled_picture(planet)
	check_picture(
		ahead, colour_at(ahead, spot).r > colour_at(ahead, spot).b + 0.15, "the glow is red"
	)
	_aim(sun, planet, -2.5, 180.0)
	var behind := await picture()
	check_picture(
		behind, colour_at(behind, spot).r < colour_at(ahead, spot).r - 0.1, "it follows the sun"
	)


func test_the_limb_glows_from_orbit_and_bare_space_is_black() -> void:
	var sun: DirectionalLight3D = add(DirectionalLight3D.new())
	var planet := _add_airy_planet(4e5, -20.0)
	_aim(sun, planet, 60.0, 180.0)
	var image := await settled_picture(planet)
	check_picture(image, colour_at(image, OVERHEAD).v == 0.0, "space is black")
	var glow := pixels_where(image, _is_blue)
	planet.atmosphere_enabled = false
	var bare := await picture()
	var clear := colour_at(bare, OVERHEAD)
	glow = glow.filter(func(pixel: Vector2i) -> bool: return bare.get_pixelv(pixel) == clear)
	var thickness := float(glow.size()) / image.get_width()
	check_picture(image, thickness > 0.5 and thickness < 8.0, "a thin glow lies past the ground")


func test_the_background_shows_all_round_a_planet() -> void:
	add_light()
	var planet := _add_airy_planet(ORBIT_M, -90.0)
	var image := await settled_picture(planet)
	planet.atmosphere_enabled = false
	var hidden := background_share(await picture()) - background_share(image)
	check_picture(image, hidden < 0.01, "the air hides %.3f of the picture" % hidden)


func test_the_night_side_is_dark() -> void:
	var sun: DirectionalLight3D = add(DirectionalLight3D.new())
	var planet := _add_airy_planet(ORBIT_M, -90.0)
	_aim(sun, planet, 0.0, 90.0)
	var image := await settled_picture(planet)
	check_picture(image, colour_at(image, Vector2(0.62, 0.5)).v > 0.15, "the east is lit")
	check_picture(image, colour_at(image, Vector2(0.38, 0.5)).v < 0.03, "the west is dark")


func test_haze_grows_with_distance_past_the_far_plane() -> void:
	add_light()
	var planet := _add_airy_planet(CRUISE_M, -30.0)
	root.get_camera_3d().far = 1000.0
	var hazy := await settled_picture(planet)
	planet.atmosphere_enabled = false
	var clear := await picture()
	var last := 0.0
	for row: float in [0.95, 0.35, 0.24]:
		var added := _row_blue(hazy, row) - _row_blue(clear, row)
		check_picture(hazy, added > last, "haze grows up to row %.2f" % row)
		last = added


func test_a_sun_that_comes_later_is_followed() -> void:
	var planet := _add_airy_planet(2.0, 45.0)
	var image := await settled_picture(planet)
	check_picture(image, _is_blue(colour_at(image, OVERHEAD)), "with no light it is day")
	var elsewhere: SubViewport = add(SubViewport.new())
	elsewhere.own_world_3d = true
	add(DirectionalLight3D.new(), elsewhere).light_color = Color.RED
	check(difference(await picture(), image) == 0.0, "another world's light is ignored")
	var sun: DirectionalLight3D = add(DirectionalLight3D.new())
	_aim(sun, planet, 45.0, 0.0)
	image = await picture()
	check_picture(image, colour_at(image, CENTRE).get_luminance() > 0.95, "the disc is drawn")
	sun.light_color = Color.RED
	image = await picture()
	check_picture(image, colour_at(image, OVERHEAD).b < 0.05, "the sky takes its colour")
	sun.hide()
	image = await picture()
	check_picture(image, colour_at(image, OVERHEAD).v < 0.03, "a hidden sun leaves night")
	sun.free()
	image = await picture()
	check_picture(image, _is_blue(colour_at(image, OVERHEAD)), "a freed one is forgotten")


func test_switching_it_off_restores_the_background() -> void:
	add_light()
	var planet := _add_airy_planet(2.0, 20.0)
	planet.atmosphere_enabled = false
	var plain := await settled_picture(planet)
	check_picture(plain, is_background(colour_at(plain, OVERHEAD)), "it starts as the background")
	planet.atmosphere_enabled = true
	check(background_share(await picture()) == 0.0, "the sky covers it")
	planet.atmosphere_enabled = false
	check(difference(await picture(), plain) == 0.0, "nothing of the air is left")


func test_an_airless_world_has_none() -> void:
	add_light()
	var planet := _add_airy_planet(2.0, 20.0, "moonlike")
	var image := await settled_picture(planet)
	planet.atmosphere_enabled = false
	check_picture(image, difference(await picture(), image) == 0.0, "there is no sky or haze")


func test_the_sky_stays_behind_meshes_in_either_projection() -> void:
	add_light()
	var planet := _add_airy_planet(CRUISE_M, 45.0)
	var camera := root.get_camera_3d()
	var box: MeshInstance3D = add(MeshInstance3D.new(), camera)
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.albedo_color = Color.GREEN
	box.mesh = BoxMesh.new()
	box.material_override = paint
	box.position.z = -3000.0
	box.scale *= 300.0
	camera.size = 2000.0
	for projection: int in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection as Camera3D.ProjectionType
		var image := await settled_picture(planet)
		check_picture(
			image, colour_at(image, CENTRE).b < 0.05, "the box is clear in %d" % projection
		)
		var sky := colour_at(image, OVERHEAD)
		check_picture(image, sky.b > sky.r and sky.g > 0.1, "there is sky in %d" % projection)


func test_a_region_has_a_sky() -> void:
	add_light()
	var terrain: FacettTerrain = add(FacettTerrain.new())
	terrain.atmosphere_enabled = true
	add_camera()
	look_from(terrain, Vector2.ZERO, 500.0, 0.0)
	var image := await settled_picture(terrain)
	check_picture(image, _is_blue(colour_at(image, OVERHEAD)), "it is blue")
	check_picture(image, background_share(image) == 0.0, "nothing shows past its edge")


func _add_airy_planet(altitude_m: float, pitch_deg: float, source := "") -> FacettPlanet:
	var planet := add_planet(source)
	planet.atmosphere_enabled = true
	add_camera()
	look_from(planet, planet.get_site(), altitude_m, pitch_deg)
	return planet


## The bearing is clockwise from north, where the camera faces.
func _aim(sun: Node3D, planet: FacettPlanet, elevation_deg: float, bearing_deg: float) -> void:
	planet.place(sun, planet.get_site().x, planet.get_site().y, 0.0)
	sun.rotate_object_local(Vector3.UP, deg_to_rad(180.0 - bearing_deg))
	sun.rotate_object_local(Vector3.RIGHT, deg_to_rad(-elevation_deg))


func _is_blue(colour: Color) -> bool:
	return colour.b > 0.4 and colour.b > colour.g + 0.1 and colour.g > colour.r


func _row_blue(image: Image, row: float) -> float:
	var sum := 0.0
	for x in image.get_width():
		sum += image.get_pixel(x, int(row * image.get_height())).b
	return sum / image.get_width()
