extends "res://support/scatter_harness.gd"
## Makes the scenes and files that the docs' GDScript and shaders name, and checks what they do.

const Maps := preload("res://editor/maps.gd")

const LON := 7.91
const LAT := 46.62
const QUARRY_M := 3000.0


func _initialize() -> void:
	Maps.write_tiff("res://maps/quarry.tif", QUARRY_M)
	var corner := [LON - Maps.MIDDLE * 1e-4, LAT + Maps.MIDDLE * 1e-4]
	Maps.write_text("res://maps/quarry.tfw", "0.0001\n0\n0\n-0.0001\n%f\n%f\n" % corner)
	Maps.write_text("res://maps/quarry.prj", Maps.WGS_84)
	Scatter.flat(Color.ORANGE).get_image().save_jpg("res://maps/quarry.jpg")
	for path: String in ["res://tree.tres", "res://pine_near.res", "res://pine_far.res"]:
		ResourceSaver.save(CylinderMesh.new(), path)
	# The blocks wait for signals, and the workers need the processor more than unpaced frames do.
	process_frame.connect(OS.delay_msec.bind(1))
	super()


func test_a_first_scene() -> void:
	var game := _add_game({"Planet": _coarse_planet(), "Camera": Camera3D.new()})
	check(await game.go_to_the_earth(), "it has settled")
	_check_stands(game.get_node("Planet"), game.get_node("Camera"), 2.0)


func test_a_thread_bakes_a_navigation_mesh() -> void:
	var mesh: NavigationMesh = await _add_game({"Planet": FacettPlanet.new()}).bake()
	check(mesh.get_polygon_count() > 0, "it has polygons")


func test_files_lie_on_a_planet() -> void:
	var game := _add_game({"Planet": FacettPlanet.new()})
	check(game.stack_files().get_error().is_empty(), "it opens")
	check_near(game.get_node("Planet").height_at(LON, LAT), QUARRY_M, 0.1, "the quarry's height")


func test_players_are_placed_here_and_in_zones_of_their_own() -> void:
	var game := _add_game({"Planet": FacettPlanet.new(), "Player": CharacterBody3D.new()})
	_check_stands(game.get_node("Planet"), game.place_the_player(), 1.0)
	game.world = FacettWorld.open("moonlike")
	var player := CharacterBody3D.new()
	game.add_zone(player, LON, LAT)
	await frames(3)
	check(player.get_world_3d() != game.get_world_3d(), "the zone is a world of its own")
	check(player.global_position.length() < 2000.0, "its origin has come to the player")
	_check_stands(player.get_parent().get_child(0), player, 1.0)


func test_a_crater_is_dug_where_a_ray_hits() -> void:
	var game := _add_game({})
	game.planet = add_planet("moonlike")
	game.hit = game.planet.raycast(Vector3(30.0, 100.0, 0.0), Vector3.DOWN)
	game.dig()
	check_near(game.planet.altitude_at(game.hit.position), 2.0, 0.05, "its depth")


func test_a_town_loads_and_a_ray_names_its_building() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = FacettWorld.open("res://maps/quarry.tif")
	var game := _add_game({"Terrain": terrain})
	game.town = await game.build()
	check(game.town.get_stats().buildings == 1, "it has a building")
	var foot := terrain.lon_lat_to_scene(LON, LAT, QUARRY_M)
	terrain.prepare(foot)
	await physics_frame
	game.query = PhysicsRayQueryParameters3D.create(foot + Vector3.UP * 100.0, foot)
	check(game.name_the_building().get("collider") == game.town, "the ray hits it")


func test_pines_are_planted_and_felled() -> void:
	var planet := FacettPlanet.new()
	var game := _add_game({"Planet": planet, "Log": Node3D.new(), "Ray": RayCast3D.new()})
	game.scatter = game.plant()
	var pines: Array = game.scatter.objects_near(Vector3.ZERO, 400.0, 1.5).filter(
		func(object: Dictionary) -> bool: return object.rule == "pines"
	)
	var pine: Dictionary = pines[0]
	var foot: Vector3 = pine.transform.origin
	game.log_body = game.get_node("Log")
	game.ray = game.get_node("Ray")
	game.ray.position = foot + Vector3.UP * 20.0
	game.ray.target_position = Vector3.DOWN * 20.0
	planet.prepare(foot)
	await wait_until(func() -> bool: return game.ray.get_collider() == game.scatter, "a hit")
	check(game.fell() == pine.id and game.scatter.get_object(pine.id).is_empty(), "it is gone")
	check(game.log_body.position.is_equal_approx(foot), "the log is in its place")


func test_a_flight_reaches_another_star() -> void:
	var system := FacettSystem.new()
	system.memory_mb = 16
	var game := _add_game({"Camera": Camera3D.new(), "System": system}, "res://voyage.gd")
	check(system.get_body() == "g0:home:3:1", "it starts on the moon")
	system.get_sky().galaxy_brightness = 0.0
	await system.arrived
	check(game.system.get_body() == "g0:near:2", "it ends on the other planet")


func test_our_shaders_take_the_readers_own() -> void:
	var pole := CylinderMesh.new()
	pole.material = _material("res://sway.gdshader")
	var scatter := add_region([Scatter.everywhere(60.0, [pole])])
	var terrain: FacettTerrain = scatter.get_parent()
	terrain.material = _material("res://moss.gdshader")
	var object := look_at_one(scatter, Vector3(0.0, 4.0, 1.0))
	await settle(terrain)
	var planted := await settled_picture(scatter)
	var middle := colour_at(planted, Vector2(0.5, 0.5))
	check_picture(planted, background_share(planted) == 0.0, "the ground is drawn")
	check_picture(planted, middle.g > 1.3 * maxf(middle.r, middle.b), "the object is green")
	var uniforms := terrain.get_ground_material().shader.get_shader_uniform_list()
	check(uniforms.any(func(one: Dictionary) -> bool: return one.name == "moss"), "with moss")
	scatter.remove(object.id)
	var bare := await settled_picture(scatter)
	check_picture(bare, differing_share(planted, bare) > 0.005, "the object is not the ground")


func test_hand_overs_dither_and_objects_fade() -> void:
	var back: ColorRect = add(ColorRect.new())
	var front: ColorRect = add(ColorRect.new())
	back.color = BACKGROUND
	back.size = root.size
	front.size = root.size
	front.material = _material("res://fades.gdshader")
	var image := await picture()
	check_near(background_share(image), 0.5, 0.01, "the share that is discarded")
	var opacities := {0.3: 0.5, 0.7: 0.25, 0.9: 0.0}
	for down: float in opacities:
		check_near(colour_at(image, Vector2(0.5, down)).g, opacities[down], 0.02, "the opacity")


func _add_game(children: Dictionary, script := "res://game.gd") -> Node3D:
	var game: Node3D = load(script).new()
	for name: String in children:
		add(children[name], game).name = name
	return add(game)


func _coarse_planet() -> FacettPlanet:
	var planet := FacettPlanet.new()
	planet.cell_px = 64.0
	return planet


func _material(path: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = load(path)
	return material


func _check_stands(planet: FacettPlanet, node: Node3D, above_ground_m: float) -> void:
	var place := planet.locate(node.global_position)
	check(Vector2(place.lon, place.lat).distance_to(Vector2(LON, LAT)) < 1e-4, "it is in place")
	check_near(place.above_ground_m, above_ground_m, 0.5, "its height above the ground")
