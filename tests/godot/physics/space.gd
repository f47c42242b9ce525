extends "res://physics/support/physics_harness.gd"
## The body that one stands on is solid and pulls, whichever it is.

const MOONS: Array[String] = ["g0:home:3:1", "g0:home:2:2"]


func test_each_body_has_its_own_ground_and_gravity() -> void:
	add_camera()
	var system := FacettSystem.new()
	system.address = MOONS[0]
	add(system)
	var crates: Array[RigidBody3D] = []
	var places := []
	for moon in MOONS:
		system.land_on(moon)
		var crate := _add_crate(root.get_camera_3d().global_position + Vector3.DOWN)
		system.hold(crate)
		crates.append(crate)
		await ticks(12)
		var facts: Dictionary = system.list_bodies().filter(func(b): return b.address == moon)[0]
		check_near(-crate.get_gravity().y / facts.gravity_m_s2, 1.0, 0.05, "gravity's ratio")
		await ticks(400)
		places.append(system.get_ground().locate(crate.global_position))
		# From lying flat to standing on a corner.
		check_near(places[-1].above_ground_m, 0.4, 0.14, "the crate's height on " + moon)
	system.land_on(MOONS[0], places[0].lon, places[0].lat)
	await ticks(60)
	var back := system.get_ground().locate(crates[0].global_position)
	check_near(back.height_m, places[0].height_m, 0.05, "the first crate's height on returning")
	check(crates[0].can_process() and not crates[1].can_process(), "only that one is simulated")


func _add_crate(position: Vector3) -> RigidBody3D:
	var crate := RigidBody3D.new()
	var hull := CollisionShape3D.new()
	hull.shape = BoxShape3D.new()
	hull.shape.size = Vector3.ONE * 0.6
	crate.add_child(hull)
	crate.position = position
	return add(crate)
