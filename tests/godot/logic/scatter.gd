extends "res://support/harness.gd"
## What scripts may ask of FacettScatter, with nothing drawn.

const Scatter := preload("res://support/scatter.gd")


func test_a_server_knows_the_same_objects_as_a_client_at_any_quality() -> void:
	var scatter: FacettScatter = add(FacettScatter.new(), add_planet("moonlike"))
	var objects := scatter.objects_near(Vector3.ZERO, 60.0)
	check(objects.size() > 100, "the moon has rocks")
	check(objects[0] == scatter.get_object(objects[0].id), "an id gives its object")
	check(scatter.get_object(-5).is_empty(), "no object has a negative id")
	var foot: Vector3 = objects[0].transform.origin
	check_near(scatter.get_parent().altitude_at(foot), 0.0, 0.3 * objects[0].size_m, "its height")
	await frames(2)
	check(scatter.is_settled() and scatter.get_stats().objects == 0, "a server streams nothing")

	scatter.density = 0.2
	scatter.range_scale = 0.2
	scatter.get_parent().cell_px = 64.0
	add_camera()
	check(not scatter.is_settled(), "a camera wants objects")
	await scatter.settled
	check(scatter.get_stats().objects > 0, "they have come")
	check(scatter.objects_near(Vector3.ZERO, 60.0) == objects, "quality changes no object")


func test_a_removed_object_stays_gone_in_a_saved_scene_and_a_stamp_file() -> void:
	var planet := add_planet("moonlike")
	var scatter: FacettScatter = add(FacettScatter.new(), planet)
	scatter.owner = planet
	var all := Scatter.ids(scatter.objects_near(Vector3.ZERO, 60.0))
	check(scatter.remove(all[0]) and not scatter.remove(all[0]), "an object is removed once")
	check(not scatter.restore(all[1]), "only a removed one comes back")
	var packed := PackedScene.new()
	packed.pack(planet)
	ResourceSaver.save(packed, output_path("tscn"))
	scatter.remove(all[1])
	check(planet.save_stamps(output_path("stamps")), "the stamps are saved")
	check(scatter.restore(all[0]) and not scatter.get_object(all[0]).is_empty(), "it is back")
	planet.free()

	planet = add(load(output_path("tscn")).instantiate())
	scatter = planet.get_child(0)
	check(Scatter.ids(scatter.objects_near(Vector3.ZERO, 60.0)) == all.slice(1), "the scene's")
	scatter.remove(all[2])
	planet.load_stamps(output_path("stamps"))
	check(Scatter.ids(scatter.objects_near(Vector3.ZERO, 60.0)) == all.slice(2), "the file's")


func test_only_the_scenes_own_removals_outlast_every_stamp_file() -> void:
	var planet := add_planet("moonlike")
	var scatter: FacettScatter = add(FacettScatter.new(), planet)
	var all := Scatter.ids(scatter.objects_near(Vector3.ZERO, 60.0))
	planet.save_stamps(output_path("empty.stamps"))
	scatter.remove(all[0])
	planet.save_stamps(output_path("stamps"))
	scatter.free()
	planet.load_stamps(output_path("stamps"))
	scatter = FacettScatter.new()
	scatter.removed_ids = [all[0]]
	add(scatter, planet)
	scatter.remove(all[1])
	planet.remove_child(scatter)
	planet.load_stamps(output_path("empty.stamps"))
	add(scatter, planet)
	check(Scatter.ids(scatter.objects_near(Vector3.ZERO, 60.0)) == all.slice(1), "what is left")


func test_stamps_and_masks_keep_objects_off() -> void:
	var terrain: FacettTerrain = add(FacettTerrain.new())
	var rule := Scatter.everywhere(3.0)
	rule.water_depth_m = Vector2(0.0, 1e4)
	var scatter: FacettScatter = add(Scatter.node([rule]), terrain)
	var spot := Vector3(100.0, 0.0, 50.0)
	check(scatter.objects_near(Vector3.ZERO, 8.0).size() > 10, "there are objects at first")
	add(FacettStamp.new(), terrain)
	check(scatter.objects_near(Vector3.ZERO, 8.0).is_empty(), "a stamp clears its area")
	rule.mask_size_m = Vector2(20.0, 20.0)
	rule.mask_longitude = spot.x
	rule.mask_latitude = spot.z
	var kept := scatter.objects_near(spot, 8.0).size()
	check(kept > 10 and scatter.objects_near(-spot, 8.0).is_empty(), "a mask holds them all")
	rule.mask_image = Image.create_empty(4, 4, false, Image.FORMAT_R8)
	check(scatter.objects_near(spot, 8.0).is_empty(), "a black picture holds none")
	rule.mask_inverted = true
	check(scatter.objects_near(spot, 8.0).size() == kept, "its inverse holds them all")


func test_a_siblings_buildings_keep_objects_off() -> void:
	var planet := add_planet("moonlike")
	var scatter: FacettScatter = add(Scatter.node([Scatter.everywhere(3.0)]), planet)
	check(scatter.objects_near(Vector3.ZERO, 8.0).size() > 10, "there are objects at first")
	var site: Dictionary = planet.locate(Vector3.ZERO)
	var ring := []
	for corner: Vector2 in [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT, Vector2.UP]:
		ring.append([site.lon + 0.001 * corner.x, site.lat + 0.001 * corner.y])
	var geometry := {"type": "Polygon", "coordinates": [ring]}
	var building := {"type": "Feature", "properties": {"building": "yes"}, "geometry": geometry}
	var path := output_path("geojson")
	FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(building, "", true, true))
	var features := FacettFeatures.new()
	features.files = [path]
	add(features, planet)
	await frames(2)
	await settle(scatter)
	check(scatter.objects_near(Vector3.ZERO, 8.0).is_empty(), "none is in the building")
	check(scatter.objects_near(Vector3.ZERO, 80.0).size() > 100, "the others stay")
	features.free()
	check(scatter.objects_near(Vector3.ZERO, 8.0).size() > 10, "they come back without it")


func test_a_wrong_setting_is_named_once_and_mending_it_is_enough() -> void:
	var lone: FacettScatter = add(FacettScatter.new())
	check(lone.objects_near(Vector3.ZERO, 10.0).is_empty() and not lone.is_settled(), "no ground")
	expect_errors(["under a FacettPlanet or FacettTerrain"])
	var rule := Scatter.everywhere(3.0, [BoxMesh.new(), BoxMesh.new()])
	var scatter: FacettScatter = add(Scatter.node([null, rule]), add_planet("moonlike"))
	var wrong := {
		"spacing_m": NAN,
		"scale": Vector2(2.0, 1.0),
		"slope_deg": Vector2(50.0, 10.0),
		"lod_distances_m": PackedFloat32Array([-1.0]),
		"color_variation": 7.0,
	}
	for property: String in wrong:
		var old: Variant = rule.get(property)
		rule.set(property, wrong[property])
		await frames(20)
		expect_errors(['rule "rule 1": ' + property])
		rule.set(property, old)
		await frames(20)
		check(scatter.get_stats().error.is_empty(), "mending %s is enough" % property)
	scatter.density = 2.0
	await frames(3)
	expect_errors(["density is 2"])
	check(scatter.objects_near(Vector3.ZERO, 1e7).is_empty(), "a continent is not listed")
	expect_errors(["radius_m"])
