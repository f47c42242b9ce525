extends "res://support/harness.gd"
## `facett_select`, `is_settled`, `settled` and `get_stats`.


func test_facett_select_foretells_what_is_drawn_once_settled() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var patches := planet.facett_select(camera)
	check(planet.get_stats().tiles == 0, "it streams nothing")
	await settle(planet)
	check(patches == planet.facett_select(camera), "what is resident does not change it")
	var visible := patches.filter(func(patch: Dictionary) -> bool: return patch.visible)
	var levels := patches.map(func(patch: Dictionary) -> int: return patch.level)
	var stats := planet.get_stats()
	check(visible.size() == stats.patches, "%d patches, %d drawn" % [visible.size(), stats.patches])
	check(levels.max() == stats.level, "the deepest level is the one drawn")


func test_settled_comes_once_for_each_arrival() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var signals: Array[bool] = []
	planet.settled.connect(func() -> void: signals.append(planet.is_settled()))
	check(not planet.is_settled(), "it starts unsettled")
	await settle(planet)
	await frames(10)
	check(signals == [true], "one signal at the start")
	planet.place(camera, -100.0, -40.0, 2.0)
	check(not planet.is_settled(), "a teleport unsettles it at once")
	await settle(planet)
	await frames(10)
	check(signals == [true, true], "one more after the teleport")


func test_is_settled_is_false_as_soon_as_the_world_or_the_quality_changes() -> void:
	var planet := add_planet()
	add_camera()
	await settle(planet)
	var patches: int = planet.get_stats().patches
	planet.cell_px = 2.0
	await settle(planet)
	check(planet.get_stats().patches > patches, "finer cells take more patches")
	planet.world = FacettWorld.open("moonlike")
	check(not planet.is_settled(), "a new world is not settled")


func test_a_settled_handler_may_call_back_in_and_free_the_node() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var id := planet.get_instance_id()
	var script := func() -> void:
		await planet.settled
		check(planet.place(camera, -100.0, -40.0, 2.0), "place works in a handler")
		await planet.settled
		planet.queue_free()
	script.call()
	await wait_until(func() -> bool: return not is_instance_id_valid(id), "the node to be freed")


func test_a_still_camera_costs_no_selection_or_request() -> void:
	var planet := add_planet()
	add_camera()
	await settle(planet)
	await frames(2)
	var before := planet.get_stats()
	await frames(60)
	var stats := planet.get_stats()
	check(stats.settled and not stats.selected and stats.starved == 0, "it holds its selection")
	check(stats.selections == before.selections, "it selects nothing")
	check(stats.requested == before.requested, "it requests nothing")
	check(stats.triangles == stats.patches * 512, "a patch is 16 by 16 cells")
	check(stats.tiles > 0 and stats.cache_bytes <= planet.cache_mb << 20, "the cache is in budget")


func test_a_change_after_still_frames_is_met_in_the_next_frame() -> void:
	var planet := add_planet("moonlike")
	var camera := add_camera()
	planet.cell_px = 64.0
	var changes: Dictionary[String, Callable] = {
		"the camera's place": camera.translate.bind(Vector3.UP),
		"the lens": camera.set_fov.bind(70.0),
		"the window's size": root.set_size.bind(Vector2i(640, 360)),
		"another camera": func() -> void: add_camera().make_current(),
		"the ground's place": planet.translate.bind(Vector3.DOWN),
		"a property": planet.set_shadow_distance_m.bind(100.0),
		"the world's seed": planet.world.set_seed.bind(7),
		"a teleport": func() -> void: planet.place(root.get_camera_3d(), 10.0, 20.0, 2.0),
		"one that leaves the camera's transform as it was":
		func() -> void: planet.place(root.get_camera_3d(), 11.0, 20.0, 2.0),
		"a stamp": func() -> void: add(FacettStamp.new(), planet),
		"another viewport": func() -> void: add_camera(add(SubViewport.new())),
	}
	for what in changes:
		await settle(planet)
		await frames(20)
		var before := planet.get_stats()
		changes[what].call()
		await frames(1)
		var stats := planet.get_stats()
		var is_met: bool = (
			stats.selections > before.selections or stats.requested > before.requested
		)
		check(is_met, "%s is noticed" % what)
	root.size = Vector2i(320, 180)


func test_a_paused_game_still_streams() -> void:
	var planet := add_planet()
	add_camera()
	var child := add(Node.new(), planet)
	paused = true
	await settle(planet)
	check(not child.can_process(), "what is under the ground's node is paused")
	paused = false


func test_a_saved_scene_keeps_its_settings_and_no_ground() -> void:
	var planet := add_planet("moonlike")
	add_camera().owner = scene
	planet.owner = scene
	planet.name = "Planet"
	planet.world.seed = 5
	planet.placement = 1
	planet.centre_y_m = -1750000.123456789
	await settle(planet)
	var packed := PackedScene.new()
	packed.pack(scene)
	var path := output_path("tscn")
	ResourceSaver.save(packed, path)
	var text := FileAccess.get_file_as_string(path)
	check(text.length() < 1000, "the file is small")
	check("terrain_version = %d" % planet.world.terrain_version in text, "it records the version")

	var copy: FacettPlanet = add(load(path).instantiate()).get_node("Planet")
	check(copy.centre_y_m == planet.centre_y_m, "the centre keeps every digit")
	check(copy.height_at(10.0, 20.0) == planet.height_at(10.0, 20.0), "the ground is the same")


func test_a_world_saved_under_another_terrain_version_says_so() -> void:
	var world := FacettWorld.open("earthlike")
	world.terrain_version = 999
	var path := output_path("tres")
	ResourceSaver.save(world, path)
	var planet := add_planet()
	planet.world = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	await frames(3)
	check(planet.world.terrain_version == 999, "the saved version is kept")
	expect_errors(["999"])


func test_default_ground_records_its_terrain_version_too() -> void:
	var current: int = FacettWorld.open("moonlike").terrain_version
	var world := FacettWorld.new()
	check(world.get_error().is_empty(), "a new world opens")
	check(world.terrain_version == current, "a world left at its defaults is stamped")
	var planet := add_planet()
	var older := add_planet()
	older.terrain_version = 999
	await frames(3)
	check(planet.terrain_version == current, "a node with no world is stamped")
	check(older.terrain_version == 999, "the saved version is kept")
	expect_errors(["999"])


func test_frames_alone_seat_a_planet_from_a_file_on_its_site() -> void:
	var planet := add_planet(EARTH)
	planet.headless_streaming = 1
	add_camera()
	await wait_until(func() -> bool: return planet.get_stats().patches > 0, "the first ground")
	check_near(planet.locate(Vector3.ZERO).above_ground_m, 0.0, 0.001, "the origin's height")
