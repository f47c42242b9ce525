extends "res://support/harness.gd"
## FacettSystem and FacettSky with no picture: addresses, frames, interest, entities and edits.

const HOME := "g0:home"
const PLANET := "g0:home:3"
const MOON := "g0:home:3:1"
const OTHER_MOON := "g0:home:2:1"
const NEIGHBOUR := "g0:near"


func add_system(address := MOON) -> FacettSystem:
	add_camera()
	var system := FacettSystem.new()
	system.address = address
	system.time_scale = 0.0
	return add(system)


func test_with_no_setup_the_origin_is_on_sunny_ground_of_the_home_planet() -> void:
	add_camera()
	var system: FacettSystem = add(FacettSystem.new())
	await frames(2)
	var place := system.get_ground().locate(Vector3.ZERO)
	check(system.get_body() == PLANET, "it is at " + system.get_body())
	check_near(place.above_ground_m, 0.0, 0.01, "the origin's height")
	check_near(place.up.y, 1.0, 1e-6, "up's y")
	check(system.get_ground().surface_at(place.lon, place.lat).water_depth_m == 0.0, "it is dry")
	var to_sun: Vector3 = system.locate(HOME).direction
	check(to_sun.y > 0.2, "the sun is up")
	check_near(system.get_sun().global_basis.z.angle_to(to_sun), 0.0, 1e-3, "the light's aim")
	check(system.time_s > 0.0, "time passes")


func test_an_address_opens_the_world_that_the_system_stands_on() -> void:
	var system := add_system()
	var alone := FacettPlanet.new()
	alone.world = FacettWorld.open(MOON)
	var height_m := system.get_ground().height_at(12.0, 34.0)
	check(alone.height_at(12.0, 34.0) == height_m and is_finite(height_m), "the heights agree")
	alone.free()


func test_the_ground_is_still_and_the_sky_turns() -> void:
	var system := add_system()
	var day_s: float = system.list_bodies().filter(func(b): return b.address == MOON)[0].day_s
	var before := system.get_ground().locate(Vector3.ZERO)
	var star: Vector3 = system.locate(NEIGHBOUR).direction
	var foreseen: Vector3 = system.locate(NEIGHBOUR, day_s / 2.0).direction
	system.time_s = day_s / 2.0
	await frames(1)
	check(system.get_ground().locate(Vector3.ZERO) == before, "the ground has not moved")
	check(system.locate(NEIGHBOUR).direction == foreseen, "the future was foreseen")
	check(foreseen.angle_to(star) > 0.3, "the stars have turned")
	check(system.locate(NEIGHBOUR, day_s).direction.angle_to(star) < 1e-3, "a day turns them once")


func test_a_change_of_frame_moves_nothing_and_keeps_true_velocities() -> void:
	var system := add_system()
	var camera := root.get_camera_3d()
	var ship: CharacterBody3D = add(CharacterBody3D.new(), camera)
	var changes := []
	system.body_changed.connect(func(address, gain): changes.append([address, gain]))
	await frames(2)
	changes.clear()
	var planet := system.locate(PLANET)
	camera.global_position += planet.direction * planet.distance_m * 0.7
	system.time_scale = 1.0
	# The origin comes along first, so that what follows is the change of frame alone.
	system.get_ground().notification(Node.NOTIFICATION_INTERNAL_PROCESS)
	var pose := camera.global_transform
	var time_s := system.time_s + 1.0 / 60.0
	var old := [PLANET, HOME, NEIGHBOUR].map(func(other): return system.locate(other, time_s))
	var closing_m_s: float = system.locate(PLANET, time_s + 0.5).distance_m
	closing_m_s -= system.locate(PLANET, time_s - 0.5).distance_m
	await frames(2)
	if not check(changes.size() == 1 and changes[0][0] == PLANET, "changes are %s" % [changes]):
		return
	check(camera.global_transform == pose, "the camera has not moved")
	for index in old.size():
		var new := system.locate([PLANET, HOME, NEIGHBOUR][index], time_s)
		check_near(
			(new.direction - old[index].direction).length(), 0.0, 1e-6, "a direction's change"
		)
		check_near(new.distance_m / old[index].distance_m, 1.0, 1e-9, "a distance's ratio")
	check(ship.velocity.length() > 100.0, "what rested by the moon moves by the planet")
	check_near(ship.velocity.distance_to(changes[0][1]), 0.0, 0.01, "the signal's error")
	check_near(-ship.velocity.dot(old[0].direction), closing_m_s, 0.01, "the radial speed")


func test_a_player_who_flies_to_another_star_by_hand_arrives_in_its_system() -> void:
	var system := add_system(HOME)
	var camera := root.get_camera_3d()
	for step in 12:
		var star := system.locate(NEIGHBOUR)
		camera.global_position += star.direction * star.distance_m * 0.6
		await frames(1)
		var ratio: float = system.locate(NEIGHBOUR).distance_m / star.distance_m
		check_near(ratio, 0.4, 1e-3, "the share of the way that is left")
	check(system.get_body() == NEIGHBOUR, "it is at " + system.get_body())


func test_interest_loads_once_and_spares_what_is_held() -> void:
	var system := add_system(HOME)
	system.interest_radius_ly = 0.0
	var stars := system.list_systems(6.0)
	check(stars[0].address == HOME and stars.size() > 1, "home is nearest")
	system.update_interest(Vector3.ZERO, 6.0)
	check(system.get_loaded_systems().size() == stars.size(), "the listed systems are loaded")
	var entity := RefCounted.new()
	check(system.hold(entity, NEIGHBOUR), "it holds")
	var far := system.update_interest(Vector3(100.0, 0.0, 0.0))
	check(NEIGHBOUR in far.held and HOME in far.held, "held are %s" % far.held)
	check(far.unloaded.size() == stars.size() - 2, "the others are unloaded")
	entity = null
	await frames(2)
	check(
		NEIGHBOUR in system.update_interest(Vector3(100.0, 0.0, 0.0)).unloaded, "freeing releases"
	)


func test_a_held_node_stays_with_its_body() -> void:
	var system := add_system()
	var flag: Node3D = add(Node3D.new())
	system.land_on(MOON, 10.0, 20.0)
	system.get_ground().place(flag, 10.0001, 20.0, 1.0)
	system.hold(flag)
	system.jump_to(NEIGHBOUR)
	await frames(2)
	check(not flag.visible and not flag.can_process(), "it waits")
	check(HOME in system.get_loaded_systems(), "its system is kept")
	system.land_on(MOON, 10.0, 20.001)
	await frames(2)
	var place := system.get_ground().locate(flag.global_position)
	check(flag.visible and flag.can_process(), "it is back")
	check_near(place.lon, 10.0001, 1e-7, "its longitude")
	check_near(place.above_ground_m, 1.0, 1e-3, "its height")


func test_held_nodes_outlast_a_visit_of_no_frames_and_a_flight_from_another_star() -> void:
	var system := add_system()
	# The child is the older node.
	var rover := Node3D.new()
	var base: Node3D = add(Node3D.new())
	add(rover, base)
	system.land_on(MOON, 10.0, 20.0)
	system.get_ground().place(base, 10.0001, 20.0, 0.0)
	system.get_ground().place(rover, 10.0002, 20.0, 1.0)
	system.hold(base)
	system.hold(rover)
	system.jump_to(NEIGHBOUR)
	await frames(2)
	system.jump_to(MOON)
	system.jump_to(NEIGHBOUR)
	await frames(2)
	var visits := []
	system.body_changed.connect(func(address, _gain): visits.append(address))
	system.fly_to(MOON, 10.0, 20.001, 2.0, 1.0)
	await wait_until(func(): return not system.is_flying(), "the flight")
	await frames(2)
	check(visits[0] == HOME and visits.count(MOON) == 1, "it passes through %s" % [visits])
	check(rover.is_visible_in_tree() and rover.can_process(), "they are back")
	var place := system.get_ground().locate(rover.global_position)
	check_near(place.lon, 10.0002, 1e-6, "the rover's longitude")
	check_near(place.above_ground_m, 1.0, 0.01, "its height")


func test_a_flight_that_loses_its_player_says_so() -> void:
	var system := add_system(HOME)
	system.fly_to(NEIGHBOUR)
	root.get_camera_3d().free()
	await frames(2)
	expect_errors(["player"])
	check(not system.is_flying(), "it has ended")


func test_the_games_edits_stay_on_top_of_the_scenes() -> void:
	var system := add_system()
	var ground := system.get_ground()
	var rocks: FacettScatter = add(FacettScatter.new(), ground)
	await frames(2)
	var rock: int = rocks.objects_near(Vector3.ZERO, 80.0)[0].id
	rocks.removed_ids = [rock]
	system.save_folder = _empty_folder()
	check(rocks.get_object(rock).is_empty(), "the scene's rock is gone whatever is loaded")
	_raise(ground, scene).kind = FacettStamp.FLATTEN
	var pad_m := ground.height_at(10.0, 20.0)
	for visit in 2:
		_raise(ground, null)
		system.jump_to(HOME)
		check(system.save_edits(), "it saves")
		system.land_on(MOON, 10.0, 20.0)
		check_near(ground.height_at(10.0, 20.0) - pad_m, 7.0 * (visit + 1), 0.01, "the mound")


func test_the_sky_is_never_settled_on_another_places_stars() -> void:
	var system := add_system(HOME)
	var sky := system.get_sky()
	sky.galaxy_brightness = 0.0
	sky.limiting_magnitude = 2.0
	for address: String in [NEIGHBOUR, "g1:home"]:
		await frames(1)
		await settle(sky)
		system.jump_to(address)
		check(not sky.is_settled(), "it starts on " + address)
	check(sky.get_stats().stars == 0, "another galaxy's stars are not drawn")
	sky.limiting_magnitude = NAN
	await wait_until(func(): return sky.is_settled() or sky.get_stats().error != "", "an error")
	check(not sky.is_settled() and sky.get_stats().error != "", "the error lasts")
	expect_errors(["magnitude"])


func test_stamps_and_removed_rocks_come_back_with_their_body() -> void:
	var folder := _empty_folder()
	var system := add_system()
	system.save_folder = folder
	var ground := system.get_ground()
	var rocks: FacettScatter = add(FacettScatter.new(), ground)
	system.land_on(OTHER_MOON, 10.0, 20.0)
	var other_m := ground.height_at(10.0, 20.0)
	system.land_on(MOON, 10.0, 20.0)
	var bare_m := ground.height_at(10.0, 20.0)
	_raise(ground, null)
	await frames(2)
	var rock: int = rocks.objects_near(Vector3(0.0, 0.0, 80.0), 40.0)[0].id
	check(rocks.remove(rock), "a rock is removed")

	system.land_on(OTHER_MOON, 10.0, 20.0)
	check(ground.height_at(10.0, 20.0) == other_m, "another body has no stamp")
	check(rocks.removed_ids.is_empty(), "and has lost no rock")
	system.jump_to(NEIGHBOUR)
	await frames(2)
	for source: String in ["memory", "the folder", "nothing"]:
		system.land_on(MOON, 10.0, 20.0)
		await frames(1)
		var is_kept := source != "nothing"
		check_near(
			ground.height_at(10.0, 20.0) - bare_m, 7.0 * int(is_kept), 0.01, "from " + source
		)
		check(rocks.get_object(rock).is_empty() == is_kept, "the rock from " + source)
		if source == "memory":
			check(system.save_edits(), "it saves")
		system.save_folder = folder if source == "memory" else ""


func test_a_scenes_own_stamp_is_only_on_the_body_that_it_starts_on() -> void:
	var system := add_system()
	var ground := system.get_ground()
	var bare_m := ground.height_at(10.0, 20.0)
	_raise(ground, scene)
	check_near(ground.height_at(10.0, 20.0) - bare_m, 7.0, 0.01, "the rise")
	system.land_on(OTHER_MOON, 10.0, 20.0)
	system.land_on(OTHER_MOON, 40.0, 20.0)
	var other := FacettPlanet.new()
	other.world = FacettWorld.open(OTHER_MOON)
	check(ground.height_at(10.0, 20.0) == other.height_at(10.0, 20.0), "it is not elsewhere")
	other.free()
	system.land_on(MOON)
	check_near(ground.height_at(10.0, 20.0) - bare_m, 7.0, 0.01, "the rise on returning")


func test_leaving_frees_the_tiles_and_a_tour_keeps_nothing() -> void:
	var system := add_system()
	var ground := system.get_ground()
	ground.headless_streaming = 1
	await wait_until(func(): return ground.get_stats().tiles > 6, "tiles")
	check(ground.get_stats().pending > 0, "work is in flight")
	system.jump_to(PLANET)
	await frames(2)
	check(system.get_stats().cache_bytes == 0 and ground.get_stats().pending == 0, "all is freed")
	for star in system.list_systems(14.0):
		system.jump_to(star.address)
		await frames(1)
	system.jump_to(HOME)
	await frames(2)
	check(system.get_stats().worlds == 0, "no world is open")
	check(system.get_stats().systems <= system.list_systems(7.5).size(), "only near systems are")


func test_the_sky_lists_what_the_star_sees() -> void:
	var sky: FacettSky = add(FacettSky.new())
	var stars := sky.list_stars(4.0)
	check(stars.size() > 100 and stars[0].magnitude < stars[-1].magnitude, "they are in order")
	check(stars.all(func(star): return star.address != HOME), "its own star is not among them")
	sky.address = NEIGHBOUR
	check(
		sky.list_stars(4.0).any(func(star): return star.address == HOME), "home is, from next door"
	)


func test_bad_input_is_named_and_changes_nothing() -> void:
	var system := add_system()
	var giant: String = system.list_bodies().filter(func(body): return not body.solid)[0].address
	check(not system.land_on("g0:hom:3") and not system.land_on("g0:home:40"), "no such bodies")
	check(not system.land_on(giant) and not system.land_on(MOON, 0.0, 91.0), "no such ground")
	check(not system.fly_to("g1:home:3") and not system.fly_to(MOON, 0, 0, 2, -1.0), "no flight")
	check(not system.save_edits() and system.update_interest(Vector3.ZERO, NAN).is_empty(), "nor")
	expect_errors(
		[
			"g0:hom:3",
			"g0:home:40",
			"gas giant",
			"91",
			"galaxy 0",
			"duration_s",
			"save_folder",
			"radius"
		]
	)
	check(system.get_body() == MOON and not system.is_flying(), "it is where it was")
	system.address = "nowhere"
	expect_errors(["nowhere"])
	check(
		system.jump_to(giant) and system.get_ground().locate(Vector3.ZERO).is_empty(), "no ground"
	)
	await frames(3)


func test_it_outlives_its_parts_and_comes_back_to_the_tree() -> void:
	var system := add_system()
	system.land_on(OTHER_MOON, 10.0, 20.0)
	scene.remove_child(system)
	await frames(1)
	add(system)
	await frames(2)
	var place := system.get_ground().locate(root.get_camera_3d().global_position)
	check_near(place.above_ground_m, 2.0, 0.01, "the camera's height on coming back")
	system.player = add(Node3D.new())
	for part: Node in [system.player, system.get_sky(), system.get_sun(), system.get_ground()]:
		part.free()
		await frames(1)
	check(system.land_on(MOON) and system.get_ground() == null, "it goes on without them")
	await frames(1)


func _empty_folder() -> String:
	var folder := output_path("saves")
	for file in DirAccess.get_files_at(folder) if DirAccess.dir_exists_absolute(folder) else []:
		DirAccess.remove_absolute(folder.path_join(file))
	return folder


func _raise(ground: FacettPlanet, owner_node: Node) -> FacettStamp:
	var stamp := FacettStamp.new()
	stamp.kind = FacettStamp.RAISE
	stamp.height_m = 7.0
	stamp.longitude = 10.0
	stamp.latitude = 20.0
	add(stamp, ground).owner = owner_node
	return stamp
