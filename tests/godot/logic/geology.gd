extends "res://support/harness.gd"
## Facts, layers, water and cover, as scripts and the inspector reach them.


func test_a_layer_changes_the_ground_as_soon_as_it_is_edited() -> void:
	var planet := add_planet("moonlike")
	var plain_m := planet.height_at(10.0, 20.0)
	var layer := FacettLayer.new()
	layer.kind = FacettLayer.KIND_RIDGES
	planet.world.layers = [layer]
	var added_m := planet.height_at(10.0, 20.0) - plain_m
	check(absf(added_m) > 0.1, "the layer adds relief")
	layer.height_m *= 2.0
	check_near(planet.height_at(10.0, 20.0) - plain_m, 2.0 * added_m, 0.01, "twice the relief")

	var mask := FacettLayer.new()
	mask.kind = FacettLayer.KIND_MASK
	mask.size_m = 0.0
	mask.above_m = plain_m + 1000.0
	planet.world.layers = [mask, layer]
	check_near(planet.height_at(10.0, 20.0), plain_m, 0.001, "the height outside the mask")


func test_a_bad_layer_is_named_and_the_world_recovers() -> void:
	var planet := add_planet("moonlike")
	var layer := FacettLayer.new()
	layer.size_m = -5.0
	planet.world.layers = [layer]
	check(is_nan(planet.height_at(0.0, 0.0)), "there is no height")
	expect_errors(["layer 1: size_m"])
	layer.size_m = 500.0
	check(is_finite(planet.height_at(0.0, 0.0)), "it is back")


func test_facts_and_layers_are_saved_with_the_world() -> void:
	var world := FacettWorld.open("moonlike")
	world.facts = FacettFacts.new()
	world.facts.water = 0.4
	world.layers = [FacettLayer.new()]
	world.cosmetic_roughness_m = 0.5
	var path := output_path("world.tres")
	check(ResourceSaver.save(world, path) == OK, "it saves")
	var planet := add_planet()
	planet.world = world
	var height_m := planet.height_at(5.0, 5.0)
	check(planet.get_places().has("largest_river_mouth"), "a moon with water and air has rivers")
	planet.world = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check(planet.height_at(5.0, 5.0) == height_m, "it loads as the same ground")
	check(planet.get_stats().drawn_divergence_m == 0.5, "the cosmetic bound is published")


func test_queries_give_water_and_cover() -> void:
	var planet := add_planet()
	var site := planet.get_site()
	var dry := planet.surface_at(site.x, site.y)
	check(dry.water_depth_m == 0.0 and is_nan(dry.water_level_m), "the site is dry")
	check(dry.vegetation > 0.1 and dry.normal.y > 0.7, "and green, and faces up")
	var lake: Vector2 = planet.get_places().largest_lake
	var wet := planet.surface_at(lake.x, lake.y)
	check(wet.water_depth_m > 0.0, "the largest lake is wet")
	check_near(wet.water_level_m - wet.height_m, wet.water_depth_m, 0.001, "level less bed")
