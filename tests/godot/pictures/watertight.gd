extends "res://support/picture_harness.gd"
## No background shows through the ground, whatever has or has not arrived.

const CUBE_CORNER := Vector2(45.0, 35.264)
const CUBE_EDGE := Vector2(45.0, 10.0)
const DRY_SPHERE := 'format = 1\npreset = "earthlike"\nsea = false\n'
const ISLAND_SIZE_M := Vector2(60000.0, 36000.0)
const DESCENT_PICTURES := 16
const FRAMES_PER_PICTURE := 12


func test_a_descent_over_a_cube_corner_shows_no_hole() -> void:
	# A sea there would be too flat to crack.
	var path := output_path("facett")
	FileAccess.open(path, FileAccess.WRITE).store_string(DRY_SPHERE)
	await _descend(add_planet(path), CUBE_CORNER, 8e6)


func test_a_descent_over_a_cube_edge_of_the_ellipsoid_shows_no_hole() -> void:
	await _descend(add_planet(EARTH), CUBE_EDGE, 8e6)


func test_a_descent_to_an_oblong_region_shows_no_hole() -> void:
	var terrain: FacettTerrain = add(FacettTerrain.new())
	terrain.world = FacettWorld.open(ISLAND)
	await _descend(terrain, terrain.get_site(), 4e4, ISLAND_SIZE_M)


func test_a_camera_turned_by_a_tween_leaves_no_hole() -> void:
	add_light()
	var planet := add_planet()
	var camera := add_camera()
	look_from(planet, planet.get_site(), 3000.0, -30.0)
	await settle(planet)
	# Tweens run after every `_process`, and this one turns 90 degrees a frame.
	var tween := create_tween()
	tween.tween_property(camera, "rotation:y", TAU, 4.0 / 60.0)
	for frame in 3:
		var before := camera.rotation.y
		check_no_holes(await picture(), planet, "in frame %d of the turn" % frame)
		check(absf(camera.rotation.y - before) > 1.0, "the camera turns")
	tween.kill()


func test_a_small_budget_and_cache_leave_no_hole() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	look_from(planet, planet.get_site(), 5000.0, -30.0)
	await settle(planet)
	for setting: Array in [["patch_budget", 200], ["cache_mb", 4], ["tile_cells", 16]]:
		planet.set(setting[0], setting[1])
		await frames(1)
		check_no_holes(await settled_picture(planet), planet, "with %s %d" % setting)
		check(planet.get_stats().coarsened, "the ground says that it is coarsened")


func test_changing_world_in_mid_stream_draws_only_the_new_one() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	var expected := await settled_picture(planet)
	for source: String in ["moonlike", EARTH, "earthlike"]:
		planet.world = FacettWorld.open(source)
		await _stream_a_little(planet)
	var image := await settled_picture(planet)
	check_picture(image, difference(image, expected) < 0.05, "the first world looks as it did")


func test_freeing_the_node_in_mid_stream_leaves_nothing() -> void:
	add_light()
	var planet := add_planet()
	add_camera().position.y = 5000.0
	await _stream_a_little(planet)
	check(background_share(draw_now()) < 0.9, "the ground was drawn")
	planet.free()
	var image := await picture()
	check_picture(image, background_share(image) == 1.0, "nothing is left")


func before_quitting() -> void:
	test_name = "quitting_in_mid_stream_exits_cleanly"
	scene = add(Node3D.new(), root)
	add_light()
	add_camera()
	await _stream_a_little(add_planet())


func _stream_a_little(planet: FacettPlanet) -> void:
	await frames(2)
	await wait_until(func() -> bool: return planet.get_stats().patches > 0, "the first patches")
	await picture()
	check(planet.get_stats().pending > 0, "tiles are still on their way")


func _descend(ground: Node3D, place: Vector2, start_m: float, size_m := Vector2.ZERO) -> void:
	add_light()
	var camera := add_camera()
	look_from(ground, place, start_m, -90.0)
	await settle(ground)
	ground.requests_per_frame = 1
	var steps := DESCENT_PICTURES * FRAMES_PER_PICTURE
	var starved_pictures := 0
	for step in range(1, steps + 1):
		var altitude_m := start_m * pow(2.0 / start_m, float(step) / steps)
		# Any lower, and the eye could be under ground that is still coarse.
		var is_clear := func() -> bool:
			return ground.get_stats().finest_cell_m < altitude_m or ground.is_settled()
		await wait_until(is_clear, "ground fine enough for %.0f m" % altitude_m)
		look_from(ground, place, altitude_m, 0.0)
		camera.rotate_object_local(Vector3.UP, 0.05 * step)
		var steepness := sqrt(altitude_m / start_m)
		camera.rotate_object_local(Vector3.RIGHT, -deg_to_rad(lerpf(35.0, 90.0, steepness)))
		await process_frame
		if step % FRAMES_PER_PICTURE == 0:
			check_no_holes(draw_now(), ground, "at %.0f m" % altitude_m, size_m)
			starved_pictures += int(ground.get_stats().starved > 0)
	check(2 * starved_pictures > DESCENT_PICTURES, "tiles were late in most pictures")
	check_no_holes(await settled_picture(ground), ground, "once settled", size_m)
