extends "res://support/picture_harness.gd"
## Several views of one ground at once. Each must look as it does alone.

const Views := preload("res://support/views.gd")


func test_each_view_has_its_own_ground_sky_and_air() -> void:
	add(DirectionalLight3D.new()).rotation_degrees.x = -40.0
	var planet := add_planet(EARTH)
	planet.atmosphere_enabled = true
	var site := planet.get_site()
	# The origin stays with the walker, so every picture is drawn from the same coordinates.
	var origin: FacettOrigin = add(FacettOrigin.new())
	origin.target = add(Node3D.new())
	var cameras: Array[Camera3D] = []
	# The map lies apart, or it would gain the walker's finer tiles.
	for view: Array in [[4e5, -35.0, 0.0], [2.0, 0.0, 0.0], [3000.0, -90.0, 0.5]]:
		cameras.append(Views.add(scene))
		planet.place(cameras.back(), site.x + view[2], site.y, view[0])
		cameras.back().rotate_object_local(Vector3.RIGHT, deg_to_rad(view[1]))
	cameras[2].set_orthogonal(2000.0, 0.05, 100.0)
	await settled_picture(planet)
	var together := cameras.map(Views.image_of)
	for index in cameras.size():
		_draw_only(cameras, index)
		await settled_picture(planet)
		var change := difference(together[index], Views.image_of(cameras[index]))
		check_picture(together[index], change < 1.5, "view %d differs by %.2f" % [index, change])
	var top := Vector2(0.5, 0.02)
	check_picture(together[0], colour_at(together[0], top).b < 0.05, "space is black from orbit")
	check_picture(together[1], colour_at(together[1], top).b > 0.4, "the sky is blue below")


func test_views_that_face_apart_stay_whole_while_they_move() -> void:
	add_light()
	var planet := add_planet()
	var site := planet.get_site()
	var cameras: Array[Camera3D] = [Views.add(scene), Views.add(scene)]
	await settle(planet)
	for step in 6:
		for index in 2:
			planet.place(cameras[index], site.x + 0.03 * step * index, site.y, 50.0)
			cameras[index].rotate_object_local(Vector3.UP, PI * index + step)
			cameras[index].rotate_object_local(Vector3.RIGHT, -0.6)
		await picture()
		for camera in cameras:
			var image := Views.image_of(camera)
			var count := holes(image, planet, Vector2.ZERO, camera)
			check_picture(image, count == 0, "%d holes at step %d" % [count, step])


func test_a_camera_made_current_after_process_is_not_culled_for_the_last() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	var behind := add_camera()
	behind.rotation_degrees = Vector3(-30.0, 180.0, 0.0)
	await settled_picture(planet)
	behind.make_current()
	check_no_holes(draw_now(), planet, "straight after a switch")


func test_a_second_view_is_precise_while_the_first_is_far_away() -> void:
	add_light()
	var planet := add_planet()
	var site := planet.get_site()
	var walker := Views.add(scene)
	walker.fov = 10.0
	walker.rotation_degrees.x = -90.0
	add(FacettOrigin.new()).target = walker
	await settled_picture(planet)
	var alone := Views.image_of(walker)
	planet.place(add_camera(), site.x + 120.0, 0.0, 1e7)
	await settled_picture(planet)
	var change := difference(alone, Views.image_of(walker))
	check_picture(Views.image_of(walker), change < 0.3, "the picture changes by %.2f" % change)


func test_each_view_keeps_its_own_background() -> void:
	var planet := add_planet()
	planet.atmosphere_enabled = true
	var site := planet.get_site()
	var cameras: Array[Camera3D] = []
	for index in 3:
		cameras.append(Views.add(scene))
		planet.place(cameras[index], site.x, site.y, 1e6 + index)
		cameras[index].rotate_object_local(Vector3.RIGHT, PI / 2.0)
	cameras[1].environment = background_environment()
	cameras[2].get_viewport().transparent_bg = true
	await settled_picture(planet)
	var colours := cameras.map(Views.image_of).map(colour_at.bind(Vector2(0.5, 0.5)))
	check(colours[0].is_equal_approx(Color.BLACK), "space is black, not %s" % colours[0])
	check(is_background(colours[1]), "an Environment shows, not %s" % colours[1])
	check(colours[2].a < 0.01, "a transparent viewport stays so, not %s" % colours[2])


func test_a_map_reaches_the_ground_and_gets_its_range_back() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	var map := Views.add(scene)
	map.set_orthogonal(500.0, 1.0, 100.0)
	map.position.y = 5000.0
	map.rotation_degrees.x = -90.0
	await settled_picture(planet)
	var image := Views.image_of(map)
	check_picture(image, background_share(image) == 0.0, "the ground fills the map")
	map.get_viewport().render_target_update_mode = SubViewport.UPDATE_DISABLED
	await frames(2)
	check(map.far == 100.0, "the map has its own range back")


func test_players_on_opposite_sides_each_see_their_own_world() -> void:
	var cameras: Array[Camera3D] = []
	var planets: Array[FacettPlanet] = []
	for place: Vector2 in [Vector2(10.0, 20.0), Vector2(-170.0, -20.0)]:
		var camera := Views.add(scene, Vector2i(160, 90), true)
		camera.environment = background_environment()
		cameras.append(camera)
		planets.append(add(FacettPlanet.new(), camera.get_viewport()))
		planets.back().place(camera, place.x, place.y, 2.0)
	for index in 2:
		await settled_picture(planets[index])
		var image := Views.image_of(cameras[index])
		var count := holes(image, planets[index], Vector2.ZERO, cameras[index])
		check_picture(image, count == 0, "%d holes for player %d" % [count, index])


func _draw_only(cameras: Array[Camera3D], chosen: int) -> void:
	for index in cameras.size():
		var mode := SubViewport.UPDATE_ALWAYS if index == chosen else SubViewport.UPDATE_DISABLED
		cameras[index].get_viewport().render_target_update_mode = mode
