extends "res://support/harness.gd"
## `FacettStamp`, and saving and loading stamps.

const Heightmap := preload("res://support/heightmap.gd")

const FLAT_M := 10.0


## A level region, 256 m square.
func add_flat() -> FacettTerrain:
	var heights_m := PackedFloat32Array()
	heights_m.resize(257 * 257)
	heights_m.fill(FLAT_M)
	var terrain := FacettTerrain.new()
	terrain.world = FacettWorld.open(Heightmap.write("user://stamps_flat.tif", 257, heights_m))
	return add(terrain)


func add_stamp(ground: Node, kind: int, position := Vector3.ZERO) -> FacettStamp:
	var stamp := FacettStamp.new()
	stamp.kind = kind
	stamp.position = position
	stamp.falloff_m = 2.0
	return add(stamp, ground)


func place_of(stamp: FacettStamp) -> Array:
	return [stamp.longitude, stamp.latitude, stamp.altitude_m, stamp.heading_deg]


func test_a_pad_follows_its_node_at_once_and_goes_with_it() -> void:
	var terrain := add_flat()
	var pad := add_stamp(terrain, FacettStamp.FLATTEN, Vector3(30, 14, -40))
	pad.size_m = Vector2(4, 40)
	check(terrain.height_at(30, -59) == 14.0, "it is level at the node's height, along Z")
	check(terrain.height_at(49, -40) == FLAT_M, "and narrow along X")
	pad.rotation_degrees.y = -45.0
	check(terrain.height_at(43, -53) == 14.0, "it turns with the node")
	check_near(pad.heading_deg, 45.0, 1e-4, "the heading")
	pad.scale = Vector3(1, 1, 2)
	check(terrain.height_at(56, -66) == 14.0, "it is scaled with the node")
	pad.position = Vector3(0, 7, 0)
	check(terrain.height_at(0, 0) == 7.0 and terrain.height_at(30, -40) == FLAT_M, "it moves")
	pad.longitude = 80.0
	check(terrain.height_at(80, 0) == 7.0 and pad.position.x == 80.0, "its place moves the node")
	pad.enabled = false
	check(terrain.height_at(80, 0) == FLAT_M, "it is switched off")
	pad.enabled = true
	check(terrain.height_at(80, 0) == 7.0, "and on")
	pad.free()
	check(terrain.height_at(80, 0) == FLAT_M, "the ground is as it was")


func test_stamps_apply_in_the_order_of_the_tree_and_move_with_their_group() -> void:
	var terrain := add_flat()
	var group: Node3D = add(Node3D.new(), terrain)
	add_stamp(terrain, FacettStamp.FLATTEN, Vector3(0, 20, 0))
	add_stamp(terrain, FacettStamp.RAISE).height_m = -3.0
	check(terrain.height_at(0, 0) == 17.0, "the pit is dug in the pad")
	for count in 30:
		add_stamp(group, FacettStamp.RAISE).height_m = 1.0
		if terrain.height_at(0, 0) != 17.0:
			check(false, "a stamp earlier in the tree is over the pad")
	group.position.x = 60.0
	await frames(2)
	check(terrain.height_at(60, 0) == FLAT_M + 30.0, "the group takes its stamps along")


func test_a_road_follows_a_curve_or_a_child_path() -> void:
	var terrain := add_flat()
	var road := add_stamp(terrain, FacettStamp.ROAD, Vector3(0, 12, 0))
	var path: Path3D = add(Path3D.new(), road)
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3(-50, 0, 0))
	path.curve.add_point(Vector3(50, 8, 0))
	check_near(terrain.height_at(0, 0), FLAT_M, 0.001, "a road that follows the ground")
	road.follow_ground = false
	check_near(terrain.height_at(0, 2), 16.0, 0.001, "the middle of the curve")
	path.curve.set_point_position(1, Vector3(50, 4, 0))
	check_near(terrain.height_at(0, 2), 14.0, 0.001, "the edited curve")
	path.position.z = 30.0
	await frames(2)
	check_near(terrain.height_at(0, 30), 14.0, 0.001, "the moved path")
	road.curve = path.curve
	check(terrain.height_at(0, 0) > 13.9 and terrain.height_at(0, 30) == FLAT_M, "curve wins")


func test_a_brush_comes_from_an_image_or_a_file() -> void:
	var terrain := add_flat()
	var values := PackedFloat32Array([0.0, 1.0, 0.5, 0.25])
	var brush := add_stamp(terrain, FacettStamp.BRUSH, Vector3(0, 50, 0))
	brush.height_m = 8.0
	brush.brush_file = Heightmap.write("user://stamps_brush.tif", 2, values)
	check_near(terrain.height_at(10, -10), FLAT_M + 8.0, 0.001, "the file's top right")
	check_near(terrain.height_at(-10, 10), FLAT_M + 4.0, 0.001, "the file's bottom left")
	values.reverse()
	brush.brush_image = Image.create_from_data(2, 2, false, Image.FORMAT_RF, values.to_byte_array())
	brush.replace_ground = true
	check_near(terrain.height_at(10, -10), 54.0, 0.001, "the image's top right")


func test_a_ray_passes_through_a_hole() -> void:
	var terrain := add_flat()
	add_stamp(terrain, FacettStamp.HOLE).roundness = 1.0
	check(terrain.raycast(Vector3(7, 50, 7), Vector3.DOWN, 100.0).is_empty(), "inside")
	check(not terrain.raycast(Vector3(7.2, 50, 7.2), Vector3.DOWN, 100.0).is_empty(), "outside")


func test_a_stamp_stays_put_across_shifts_and_new_seats() -> void:
	var planet := add_planet("moonlike")
	var camera := add_camera()
	var near := add_stamp(planet, FacettStamp.FLATTEN, Vector3(30, 2, 5))
	var grouped := add_stamp(add(Node3D.new(), planet), FacettStamp.RAISE, Vector3(-300, 0, 9))
	var far := add_stamp(planet, FacettStamp.RAISE)
	var bare_m := add_planet("moonlike").height_at(-100.123456789, 89.9)
	far.longitude = -100.123456789
	far.latitude = 89.9
	check_near(planet.height_at(-100.123456789, 89.9), bare_m + 5.0, 0.001, "the far stamp")
	check(far.altitude_m == bare_m, "a new stamp starts on the ground")
	var stamps: Array[FacettStamp] = [near, grouped, far]
	var places := stamps.map(place_of)
	for place: Vector2 in [Vector2(77, -50), Vector2(-100, 89), Vector2(3, 3)]:
		planet.place(camera, place.x, place.y, 2.0)
		await frames(2)
	check(stamps.map(place_of) == places, "shifts move no stamp")
	planet.place(camera, near.longitude, near.latitude, 0.0)
	check_near(near.global_position.distance_to(camera.global_position), 0, 0.002, "the node")
	planet.world = FacettWorld.open("marslike")
	check_near(planet.height_at(places[0][0], places[0][1]), places[0][2], 0.001, "on a new world")
	check(stamps.map(place_of) == places, "a new world moves no stamp")


func test_a_saved_scene_has_its_stamps_in_double_precision() -> void:
	var planet := add_planet("moonlike")
	var pad := add_stamp(planet, FacettStamp.FLATTEN)
	pad.name = "Pad"
	pad.owner = planet
	pad.size_m = Vector2(3, 5)
	planet.place(pad, 171.123456789012, -44.987654321098, 3.0)
	var on_bank := [171.123456789012 + 1.2e-4, -44.987654321098]
	var height_m: float = planet.callv("height_at", on_bank)
	var place := place_of(pad)
	check_near(place[0], 171.123456789012, 1e-9, "the longitude of a placed stamp")
	var rounded := add_stamp(planet, FacettStamp.HOLE)
	rounded.name = "Rounded"
	rounded.owner = planet
	rounded.longitude = Vector2(171.123456, 0).x
	planet.height_at(0, 0)
	var packed := PackedScene.new()
	packed.pack(planet)
	check(ResourceSaver.save(packed, "user://stamps.tscn") == OK, "the scene is saved")
	planet.free()
	var loaded: PackedScene = ResourceLoader.load("user://stamps.tscn", "", 0)
	planet = add(loaded.instantiate())
	check(planet.callv("height_at", on_bank) == height_m, "the bank is the same")
	for index in 4:
		check_near(place_of(planet.get_node("Pad"))[index], place[index], 1e-12, "the place")
	var single := Vector2(171.123456, 0).x
	check_near(planet.get_node("Rounded").longitude, single, 1e-12, "a longitude from a Vector2")
	var copy: FacettStamp = planet.get_node("Pad").duplicate()
	copy.position = Vector3(0, 40, 0)
	add(copy, planet)
	var site: Dictionary = planet.locate(Vector3(0, 40, 0))
	check_near(planet.height_at(site.lon, site.lat), site.height_m, 0.001, "a moved copy")


func test_a_stamp_keeps_its_place_in_a_scene_that_is_packed_or_removed_just_after_a_shift() -> void:
	var planet := add_planet("moonlike")
	var camera := add_camera()
	var pad := add_stamp(planet, FacettStamp.FLATTEN, Vector3(30, 2, 5))
	pad.owner = planet
	planet.height_at(0, 0)
	var place := place_of(pad)
	planet.place(camera, 77.0, -50.0, 2.0)
	var packed := PackedScene.new()
	packed.pack(planet)
	scene.remove_child(planet)
	for ground: FacettPlanet in [planet, packed.instantiate()]:
		add(ground).height_at(0, 0)
		for index in 4:
			check_near(place_of(ground.get_child(0))[index], place[index], 1e-12, "the place")


func test_a_game_saves_and_loads_the_stamps_that_it_has_added() -> void:
	var terrain := add_flat()
	add_stamp(terrain, FacettStamp.RAISE).owner = scene
	var pit := add_stamp(terrain, FacettStamp.RAISE)
	pit.height_m = -2.0
	check(terrain.save_stamps("user://game.stamps"), "it saves")
	add_stamp(terrain, FacettStamp.RAISE, Vector3(60, 0, 0))
	check(terrain.load_stamps("user://game.stamps"), "it loads")
	check(terrain.height_at(0, 0) == FLAT_M + 3.0, "no stamp is applied twice")
	check(terrain.height_at(60, 0) == FLAT_M and not pit.enabled, "later stamps are undone")
	add_stamp(terrain, FacettStamp.RAISE).height_m = -1.0
	terrain.save_stamps("user://game.stamps")
	var other := add_flat()
	other.load_stamps("user://game.stamps")
	check(other.height_at(0, 0) == FLAT_M - 3.0, "what was loaded is saved again")

	FileAccess.open("user://game.stamps", FileAccess.WRITE).store_string("format = 9")
	check(not other.load_stamps("user://game.stamps"), "a later format is refused")
	check(not other.save_stamps("user://missing/game.stamps"), "a missing folder is an error")
	expect_errors(["format 9", "cannot be written"])
	check(other.height_at(0, 0) == FLAT_M - 3.0, "and nothing is lost")


func test_a_spawned_scene_takes_its_stamp_along_and_is_saved_with_the_game() -> void:
	var terrain := add_flat()
	var house: Node3D = add(Node3D.new(), terrain)
	add_stamp(house, FacettStamp.FLATTEN, Vector3(0, 13, 0)).owner = house
	check(terrain.height_at(0, 0) == 13.0, "the original has its pad")
	var packed := PackedScene.new()
	packed.pack(house)
	terrain.remove_child(house)
	house.position.x = -100.0
	add(house, terrain)
	check(terrain.height_at(-100, 0) == 13.0, "a pad moves with a parent outside the tree")
	add_stamp(terrain, FacettStamp.RAISE, Vector3(100, 0, 0))
	var spawned: Node3D = add(packed.instantiate(), terrain)
	spawned.position.x = 100.0
	check(terrain.height_at(100, 0) == 13.0, "the copy's pad is under it, over earlier stamps")
	check(terrain.height_at(0, 0) == FLAT_M, "nothing is left where the original stood")
	terrain.save_stamps("user://spawned.stamps")
	var other := add_flat()
	other.load_stamps("user://spawned.stamps")
	check(other.height_at(100, 0) == 13.0, "the pad is saved")


func test_a_bad_stamp_says_why_once_and_the_others_still_apply() -> void:
	var terrain := add_flat()
	add_stamp(terrain, FacettStamp.RAISE)
	var bad := add_stamp(terrain, FacettStamp.ROAD)
	await frames(3)
	expect_errors(["curve is missing"])
	bad.kind = FacettStamp.BRUSH
	bad.brush_file = "res://missing.png"
	await frames(3)
	expect_errors(["missing.png"])
	bad.kind = FacettStamp.RAISE
	bad.falloff_m = NAN
	check(terrain.height_at(0, 0) == FLAT_M + 5.0, "the good stamp applies")
	check(bad.get_error().begins_with("falloff_m is NaN"), "the error is " + bad.get_error())
	expect_errors(["falloff_m"])
	bad.falloff_m = 1.0
	check(terrain.height_at(0, 0) == FLAT_M + 10.0 and bad.get_error() == "", "it recovers")


func test_an_edit_makes_only_its_own_tiles_again() -> void:
	var planet := add_planet("moonlike")
	add_camera()
	await settle(planet)
	var before := planet.get_stats()
	add_stamp(planet, FacettStamp.RAISE, Vector3(9, 0, -9)).height_m = 0.5
	check(not planet.is_settled(), "the edit is awaited")
	await settle(planet)
	var made: int = planet.get_stats().requested - before.requested
	check(made > 0 and made < before.tiles / 4, "%d of %d tiles are made" % [made, before.tiles])
	check(planet.get_stats().patches > 0, "the ground is drawn")
