extends "res://support/harness.gd"
## The floating origin, and where planets sit in the scene.

const MOON_DISTANCE_M := 384400000.123


func test_the_origin_follows_the_camera_and_carries_the_scene() -> void:
	var planet := _add_seated_planet()
	var camera := add_camera()
	var house: Node3D = add(MeshInstance3D.new())
	var loose: Node3D = add(Node3D.new(), house)
	loose.top_level = true
	camera.position.x = 1900.0
	await frames(2)
	check(camera.position.x == 1900.0, "nothing moves within the shift distance")
	for hop in 20:
		camera.position.x += 2500.0
		await frames(2)
	check(camera.position.length() < 0.01, "the camera is at the origin")
	check(planet.locate(camera.position).up.is_equal_approx(Vector3.UP), "+Y is still up")
	planet.place(camera, planet.get_site().x, planet.get_site().y, 2.0)
	for node: Node3D in [house, loose]:
		var height_m: float = planet.locate(node.global_position).above_ground_m
		check_near(height_m, 0.0, 0.001, "the height of a node that was left behind")


func test_an_origin_follows_its_target_and_reports_each_shift() -> void:
	add_planet()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	origin.target = add(Node3D.new())
	origin.shift_distance_m = 100.0
	var changes: Array[Transform3D] = []
	origin.shifted.connect(changes.append)
	camera.position.x = 5000.0
	await frames(2)
	check(changes.is_empty(), "the camera is not followed")
	origin.target.position.z = 150.0
	await frames(3)
	check(changes.size() == 1, "there is one shift")
	check(origin.target.position.length() < 0.001, "the target is at the origin")
	check((changes[0] * Vector3(5000, 2, 0)).distance_to(camera.position) < 0.01, "change is right")
	check_near(origin.to_unshifted(Vector3.ZERO)[2], 150.0, 0.001, "the unshifted z")
	check(origin.from_unshifted(0.0, 0.0, 150.0).length() < 0.001, "from_unshifted undoes it")
	origin.target.free()
	await frames(2)
	check(camera.position.length() < 0.01, "the camera is followed once the target is freed")


func test_a_disabled_origin_never_moves() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	origin.enabled = false
	planet.place(camera, planet.get_site().x + 1.0, planet.get_site().y, 2.0)
	await frames(2)
	check(camera.position.length() > 5e4, "the camera is far out")
	origin.enabled = true
	await frames(2)
	check(camera.position.length() < 0.01, "it shifts once enabled")


func test_a_shifted_handler_may_call_back_in() -> void:
	var planet := add_planet()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	var heights_m: Array[float] = []
	origin.shifted.connect(
		func(_change: Transform3D) -> void:
			origin.to_unshifted(Vector3.ZERO)
			heights_m.append(planet.locate(camera.position).above_ground_m)
	)
	planet.place(camera, 10.0, 10.0, 2.0)
	camera.position.y += 3000.0
	await frames(2)
	check(heights_m.size() == 2, "both shifts are reported")
	check_near(heights_m[1], 3002.0, 0.01, "the height that the handler sees")


func test_rigid_bodies_do_not_feel_a_shift() -> void:
	_add_seated_planet()
	var camera := add_camera()
	var slab := _add_box(StaticBody3D.new(), Vector3(0.0, -0.5, 0.0))
	var crate := _add_box(RigidBody3D.new(), Vector3(0.0, 0.5, 0.0))
	var bullet := _add_box(RigidBody3D.new(), Vector3(0.0, 10.0, 0.0))
	bullet.gravity_scale = 0.0
	bullet.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	bullet.linear_velocity = Vector3(6.0, 0.0, 0.0)
	await frames(30)
	var resting := slab.to_local(crate.position)
	var flying := slab.to_local(bullet.position)
	camera.position.x = 2100.0
	await frames(30)
	check(slab.position.length() > 2000.0, "the origin moved")
	check_near(slab.to_local(crate.position).distance_to(resting), 0.0, 0.01, "the crate's slip")
	check_near(slab.to_local(bullet.position).x - flying.x, 3.0, 0.02, "the bullet's flight")
	var velocity: Vector3 = slab.basis.inverse() * bullet.linear_velocity
	check(velocity.distance_to(Vector3(6.0, 0.0, 0.0)) < 1e-4, "its velocity turns with the scene")


func test_a_region_shifts_only_when_given_an_origin() -> void:
	var terrain: FacettTerrain = add(FacettTerrain.new())
	var camera := add_camera()
	camera.position.x = 3000.0
	await frames(2)
	check(camera.position.x == 3000.0, "alone, it keeps its coordinates")
	add(FacettOrigin.new())
	await frames(2)
	check(camera.position.length() < 0.01, "the origin moved")
	check_near(terrain.locate(camera.position).x, 3000.0, 0.001, "the camera's x on the region")


func test_a_centre_is_kept_in_double_precision() -> void:
	var moon := _add_moon()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	moon.place(camera, 0.0, 0.0, 2.0)
	var here := moon.locate(camera.position)
	check_near(here.above_ground_m, 2.0, 0.001, "the camera's height")
	var expected_m: float = MOON_DISTANCE_M + moon.get_radius_m() + here.height_m
	check_near(origin.to_unshifted(camera.position)[0], expected_m, 0.001, "its unshifted x")
	check(camera.basis.z.is_equal_approx(Vector3.DOWN), "north is +Y")


func test_two_planets_keep_their_distance_and_both_stream() -> void:
	var planet := add_planet()
	var moon := _add_moon()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	# The origin moves before the moon has had a frame or a call.
	planet.place(camera, -100.0, -40.0, 2.0)
	moon.place(camera, 0.0, 0.0, 2.0)
	var expected_m: float = MOON_DISTANCE_M + moon.get_radius_m() + moon.height_at(0.0, 0.0) + 2.0
	check_near(origin.to_unshifted(camera.position)[0], expected_m, 1.0, "the moon's place")
	await settle(moon)
	await settle(planet)
	check(moon.get_stats().level > planet.get_stats().level + 4, "the near one is the finer")
	planet.place(camera, -100.0, -40.0, 2.0)
	check_near(planet.locate(camera.position).above_ground_m, 2.0, 0.001, "the height at home")


func test_a_planet_that_leaves_the_tree_comes_back_where_it_was() -> void:
	var planet := add_planet()
	var camera := add_camera()
	planet.place(camera, -100.0, -40.0, 2.0)
	await settle(planet)
	planet.reparent(add(Node3D.new()))
	await settle(planet)
	check_near(planet.locate(camera.position).lon, -100.0, 1e-6, "the camera's longitude")


func _add_moon() -> FacettPlanet:
	var moon := add_planet("moonlike")
	moon.placement = 1
	moon.centre_x_m = MOON_DISTANCE_M
	return moon


## A call seats the planet at once, where frames would wait for the workers to make its rivers.
func _add_seated_planet() -> FacettPlanet:
	var planet := add_planet()
	planet.get_site()
	return planet


func _add_box(body: PhysicsBody3D, position: Vector3) -> PhysicsBody3D:
	var collider: CollisionShape3D = add(CollisionShape3D.new(), body)
	collider.shape = BoxShape3D.new()
	body.position = position
	return add(body)
