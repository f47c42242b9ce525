extends "res://physics/support/physics_harness.gd"
## Buildings are solid, with no camera.

const Town := preload("res://support/town.gd")


func add_town() -> FacettFeatures:
	return add(Town.terrain(output_path("town"))).get_node("Town")


func test_roofs_hold_walls_stop_and_courtyards_are_open() -> void:
	var town := add_town()
	var ground: FacettTerrain = town.get_parent()
	var on_roof := add_box(Vector3(35.0, 30.6, -25.0))
	var in_courtyard := add_box(Vector3(50.0, 31.0, -40.0))
	var thrown := add_box(Vector3(0.0, 3.0, -14.0))
	thrown.linear_velocity = Vector3(0.0, 0.0, -15.0)
	town.wait_until_loaded()
	await ticks(200)
	check_near(altitude(ground, on_roof), 30.5, 0.1, "the height of the box on the roof")
	check_near(altitude(ground, in_courtyard), 0.5, 0.1, "that of the box in the courtyard")
	check(thrown.position.z > -20.0, "the wall stops a box: it is at %s" % thrown.position)

	var hit := ray(ground, Vector3(33.0, 40.0, -23.0), Vector3(33.0, 0.0, -23.0))
	check(hit.collider == town, "a ray reports the node")
	check(town.feature_of_body(hit.rid).id == Town.BLOCK, "its body names the building")
	town.collision_enabled = false
	await ticks(60)
	check(altitude(ground, on_roof) < 29.0, "a sleeping box falls when collision is turned off")
	check(town.get_stats().colliders == 0, "no collider is left")


func test_a_body_waits_for_the_files_and_rides_a_shift() -> void:
	var town := add_town()
	var ground: FacettTerrain = town.get_parent()
	var origin: FacettOrigin = add(FacettOrigin.new())
	origin.target = add(Node3D.new())
	var box := add_box(Vector3(35.0, 30.6, -25.0))
	await wait_until(ground.is_collision_ready, "the colliders")
	await ticks(20)
	origin.target.position.x += 3000.0
	await ticks(40)
	check(box.global_position.length() > 1000.0, "the origin has shifted")
	check_near(altitude(ground, box), 30.5, 0.1, "the height of the box on the roof")
	box.free()
	await ticks(300)
	check(town.get_stats().colliders == 0, "the colliders go when no body needs them")
