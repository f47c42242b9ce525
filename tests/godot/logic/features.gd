extends "res://support/harness.gd"
## FacettFeatures loads, counts, looks up and reports, with no picture.

const Town := preload("res://support/town.gd")


func add_town() -> FacettFeatures:
	return add(Town.terrain(output_path("town"))).get_node("Town")


func test_files_load_in_the_background_and_are_counted() -> void:
	var town := add_town()
	check(town.get_stats().is_loading, "adding the node does not wait")
	add_camera()
	await town.loaded
	var stats := town.get_stats()
	check([stats.buildings, stats.roads, stats.points] == [2, 2, 2], "the counts are %s" % stats)
	check(stats.skipped_by_cause == {"self_crossing": 1}, "the bow tie is skipped")
	await settle(town)
	check(town.get_stats().features >= 4, "they are drawn: %s" % town.get_stats())
	town.files = []
	await settle(town)
	check(town.get_stats().features == 0, "they go with their file")


func test_a_feature_is_found_by_place_and_by_id_before_any_frame() -> void:
	var town := add_town()
	var house := town.feature_at(3.0, -33.0)
	check(house.id == Town.HOUSE and house.kind == "building", "the house is %s" % house)
	check(house.tags.name == "Hôtel" and house.height_m == 12.0, "it has its tags")
	check(house.place == PackedFloat64Array([0.0, -30.0]), "its place is x and z")
	check(town.find_feature(Town.HOUSE) == house, "its id finds it")
	check(town.feature_at(100.0, 4.0).width_m == 10.0, "the avenue is as wide as it says")
	check(town.feature_at(50.0, -40.0).is_empty(), "the courtyard is open")
	check(town.feature_at(-21.0, -20.0, 2.0).id == Town.TREE, "a point is found within reach")
	check(town.find_feature(99).is_empty(), "an unknown id finds nothing")


func test_mistakes_are_named_once_and_can_be_mended() -> void:
	var town := add_town()
	var sound := town.files
	add_camera()
	town.files = ["res://absent.geojson"]
	await settle(town)
	await frames(3)
	expect_errors(["absent.geojson"])
	check("absent.geojson" in town.get_stats().error, "the stats name the file")
	town.files = sound
	town.budget = 5
	await settle(town)
	expect_errors(["budget is 5"])
	town.budget = 5000
	await settle(town)
	check(town.get_stats().error == "" and town.get_stats().features > 0, "it recovers")
	check(town.feature_at(0.0, 0.0, -1.0).is_empty(), "a negative reach is refused")
	check(add(FacettFeatures.new()).find_feature(1).is_empty(), "so is a node with no ground")
	expect_errors(["reach_m", "without a ground"])


func test_a_flight_over_a_city_keeps_to_the_budget() -> void:
	var planet := add_planet("moonlike")
	planet.cell_px = 64.0
	var camera := add_camera()
	var city: FacettFeatures = add(FacettFeatures.new(), planet)
	city.budget = 3000
	city.generate_city(10.0, 10.0, 20000)
	var most := 0
	for step in 120:
		planet.place(camera, 10.0, 9.94 + step * 0.001, 150.0)
		await process_frame
		if step % 60 == 0:
			await settle(city)
		most = maxi(most, city.get_stats().features)
	check(most > 500 and most <= 3000, "at most %d features were drawn" % most)
	check(city.get_stats().buildings == 20000, "the city is whole")
	planet.remove_child(city)
	check(city.get_stats().meshes == 0, "leaving the tree frees the meshes")
	city.free()


func test_it_can_be_moved_or_freed_at_any_moment() -> void:
	var town := add_town()
	var other := add_town()
	var ground := other.get_parent()
	add_camera()
	other.loaded.connect(other.queue_free)
	await town.loaded
	town.reparent(ground)
	await settle(town)
	check(town.get_stats().features >= 4, "it is drawn on its new ground: %s" % town.get_stats())
	check(town.find_feature(Town.HOUSE).kind == "building", "and still answers")
	town.reload()
	await process_frame
	ground.free()
	await frames(2)
	check(not is_instance_valid(town) and not is_instance_valid(other), "both have gone")
