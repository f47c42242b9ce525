extends "res://support/harness.gd"
## `height_at`, `place` and `locate`, on planets and regions.

const FAR_PLACES: Array[Vector2] = [
	Vector2(45.0, 35.25), Vector2(-180.0, 0.0), Vector2(-70.0, -89.5), Vector2(12.5, 60.0)
]
const MILLIMETRE := 0.001


func test_a_new_planet_has_the_origin_on_dry_ground_with_y_up() -> void:
	var planet := add_planet()
	var origin := planet.locate(Vector3.ZERO)
	check_near(origin.above_ground_m, 0.0, MILLIMETRE, "the origin's height above the ground")
	check(planet.height_at(origin.lon, origin.lat) > 0.0, "the origin is above the sea")
	check(origin.up.is_equal_approx(Vector3.UP), "+Y is up")
	add_camera()
	await settle(planet)
	check(planet.get_stats().patches > 0, "it streams for the viewport's camera")


func test_height_at_reads_the_real_earth_with_nothing_loaded() -> void:
	var planet := FacettPlanet.new()
	planet.world = FacettWorld.open("res://../../samples/worlds/earth.tif")
	check_near(planet.height_at(88.0, 33.0), 5000.0, 500.0, "Tibet")
	check_near(planet.height_at(-150.0, 30.0), -5300.0, 700.0, "the floor of the Pacific")
	planet.free()


func test_place_is_exact_upright_and_facing_north_before_the_first_frame() -> void:
	var camera := add_camera()
	for source: String in ["earthlike", EARTH]:
		var planet := add_planet(source)
		for place in FAR_PLACES:
			check(planet.place(camera, place.x, place.y, 1.75), "place succeeds")
			_check_stands(planet, camera, place, 1.75)
			check(camera.global_basis.y.is_equal_approx(Vector3.UP), "+Y is up there")
		planet.free()


func test_place_keeps_the_scale_of_a_node() -> void:
	var planet := add_planet()
	var house: Node3D = add(Node3D.new())
	house.scale = Vector3(1.0, 2.0, 3.0)
	planet.place(house, 100.0, -20.0, 0.0)
	check(house.scale.is_equal_approx(Vector3(1.0, 2.0, 3.0)), "the scale is kept")


func test_with_no_camera_the_origin_follows_the_node_last_placed() -> void:
	var planet := add_planet()
	for place in FAR_PLACES:
		var node: Node3D = add(Node3D.new())
		planet.place(node, place.x, place.y, 0.5)
		await frames(1)
		_check_stands(planet, node, place, 0.5)


func test_a_player_takes_its_camera_along() -> void:
	var planet := add_planet()
	var player: Node3D = add(CharacterBody3D.new(), add(Node3D.new()))
	var camera := add_camera(add(Node3D.new(), player))
	for place in FAR_PLACES:
		planet.place(player, place.x, place.y, 0.0)
		await frames(1)
		_check_stands(planet, player, place, 0.0)
		_check_stands(planet, camera, place, 2.0)


func test_a_camera_inside_groups_is_placed_exactly() -> void:
	var planet := add_planet()
	var camera := add_camera(add(Node3D.new(), add(Node3D.new())))
	for place in FAR_PLACES:
		planet.place(camera, place.x, place.y, 2.0)
		await frames(1)
		_check_stands(planet, camera, place, 2.0)


func test_nodes_are_exact_on_return_from_the_antipode() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var home := Vector2(20.0, 30.0)
	var houses: Array[Node3D] = []
	for parent: Node in [scene, planet, add(Node3D.new()), add(Node.new())]:
		houses.append(add(Node3D.new(), parent))
		# The camera is still far away, so single precision cannot hold this.
		planet.place(houses.back(), home.x, home.y, 0.25)
	for trip in 3:
		planet.place(camera, home.x - 180.0, -home.y, 2.0)
		await frames(1)
		check(houses[0].global_position.length() > 1.2e7, "the houses are left behind")
		planet.place(camera, home.x, home.y, 2.0)
		for house in houses:
			_check_stands(planet, house, home, 0.25)


func test_a_group_that_was_left_behind_takes_new_nodes_exactly() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var group: Node3D = add(Node3D.new(), add(Node3D.new()))
	var tree: Node3D = add(MeshInstance3D.new(), group)
	tree.position = Vector3(3.21, 4.56, 7.89)
	var tree_height_m: float = planet.locate(tree.global_position).above_ground_m
	var houses: Array[Node3D] = []
	for place in FAR_PLACES:
		planet.place(camera, place.x, place.y, 2.0)
		houses.append(add(Node3D.new(), group))
		planet.place(houses.back(), place.x, place.y, 0.25)
		_check_stands(planet, houses.back(), place, 0.25)
	for index in FAR_PLACES.size():
		planet.place(camera, FAR_PLACES[index].x, FAR_PLACES[index].y, 2.0)
		_check_stands(planet, houses[index], FAR_PLACES[index], 0.25)
	planet.place(camera, planet.get_site().x, planet.get_site().y, 2.0)
	var height_m: float = planet.locate(tree.global_position).above_ground_m
	check_near(height_m, tree_height_m, MILLIMETRE, "the height of a node that was never placed")


func test_a_region_has_the_scenes_own_coordinates() -> void:
	var terrain: FacettTerrain = add(FacettTerrain.new())
	terrain.world = FacettWorld.open(ISLAND)
	var camera := add_camera()
	var site := terrain.get_site()
	terrain.place(camera, site.x, site.y, 0.0)
	check_near(camera.position.y, terrain.height_at(site.x, site.y), 0.3, "the height of dry land")
	terrain.place(camera, 25000.0, -15000.0, 10.0)
	await frames(2)
	check_near(camera.position.x, 25000.0, 0.01, "x")
	check_near(camera.position.z, -15000.0, 0.01, "z")
	check(camera.basis.is_equal_approx(Basis.IDENTITY), "north is -Z")
	terrain.position = Vector3(100.0, 5.0, 200.0)
	var here := terrain.locate(camera.position)
	check_near(here.x, 24900.0, 0.01, "x on a moved region")
	check_near(here.z, -15200.0, 0.01, "z on a moved region")


func test_a_new_region_needs_no_set_up() -> void:
	var terrain: FacettTerrain = add(FacettTerrain.new())
	terrain.place(add_camera(), 0.0, 0.0, 2.0)
	await settle(terrain)
	check(terrain.get_stats().patches > 0, "it has patches")


func _check_stands(planet: FacettPlanet, node: Node3D, place: Vector2, height_m: float) -> void:
	var here := planet.locate(node.global_position)
	var what := "%s at %s" % [node.get_class(), place]
	var east_deg := wrapf(here.lon - place.x, -180.0, 180.0) * cos(deg_to_rad(place.y))
	var miss_m := deg_to_rad(Vector2(east_deg, here.lat - place.y).length()) * EARTH_RADIUS_M
	check_near(miss_m, 0.0, MILLIMETRE, "the distance from its place of " + what)
	check_near(here.above_ground_m, height_m, MILLIMETRE, "the height of " + what)
	check(node.global_basis.y.is_equal_approx(here.up), what + " is upright")
	var ahead := planet.locate(node.global_position - 100.0 * node.global_basis.z)
	var north_m := deg_to_rad(ahead.lat - here.lat) * EARTH_RADIUS_M
	check_near(north_m, 100.0, 1.0, "the northing of 100 m ahead of " + what)
	check_near(wrapf(ahead.lon - here.lon, -180.0, 180.0), 0.0, 1e-5, "the heading of " + what)
