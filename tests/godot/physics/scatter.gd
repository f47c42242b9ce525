extends "res://physics/support/physics_harness.gd"
## Scattered objects collide near anchors, with no camera.

const Scatter := preload("res://support/scatter.gd")


func test_a_box_rests_on_an_object_at_once_and_until_it_is_removed() -> void:
	var block := BoxMesh.new()
	block.size = Vector3(4.0, 4.0, 4.0)
	var terrain := add_flat()
	var scatter: FacettScatter = add(Scatter.node([Scatter.everywhere(20.0, [block])]), terrain)
	var object := scatter.objects_near(Vector3.ZERO, 50.0)[0]
	terrain.set_workers_paused(true)
	var box := add_box(object.transform.origin + Vector3.UP * 2.6)
	await ticks(90)
	check_near(box.position.y, 2.5, SLOP_M, "the height of the box")
	check(scatter.get_stats().colliders < 10, "only objects near it are solid")
	terrain.set_workers_paused(false)
	scatter.remove(object.id)
	await check_lands(terrain, box, "the box", 90)


func test_a_hit_names_its_boulder_and_small_rocks_are_not_solid() -> void:
	var planet := add_planet("moonlike")
	var scatter: FacettScatter = add(FacettScatter.new(), planet)
	scatter.collision_layer = 2
	var boulder := scatter.objects_near(Vector3.ZERO, 400.0, 2.0)[0]
	var anchor: FacettAnchor = add(FacettAnchor.new())
	var foot: Vector3 = boulder.transform.origin
	anchor.position = foot
	await wait_until(func() -> bool: return not _hit(scatter, foot).is_empty(), "the boulder")
	var hit := _hit(scatter, foot)
	check(hit.collider == scatter and scatter.id_of_collider(hit.rid) == boulder.id, "its id")
	check_near((hit.position.y - foot.y) / boulder.size_m, 0.4, 0.2, "its height in sizes")
	check(scatter.id_of_collider(RID()) == -1, "nothing else has an id")
	var small := scatter.objects_near(foot, 8.0).filter(
		func(object: Dictionary) -> bool: return object.size_m < 0.5
	)
	check(small.size() > 5, "there are small ones")
	for object: Dictionary in small:
		hit = _hit(scatter, object.transform.origin)
		check(hit.is_empty() or scatter.id_of_collider(hit.rid) != object.id, "it is not solid")
	scatter.collision_enabled = false
	await ticks(2)
	check(_hit(scatter, foot).is_empty(), "collision can be switched off")


func test_a_rules_shape_collides_in_place_of_its_mesh() -> void:
	var rule := Scatter.everywhere(30.0, [Scatter.ball(10.0, Color.GREEN)])
	rule.scale = Vector2(2.0, 2.0)
	var scatter: FacettScatter = add(Scatter.node([rule]), add_flat())
	scatter.collision_layer = 2
	var foot: Vector3 = scatter.objects_near(Vector3.ZERO, 60.0)[0].transform.origin
	add(FacettAnchor.new()).position = foot
	var trunk := CylinderShape3D.new()
	trunk.height = 6.0
	for shape: Shape3D in [trunk, trunk.get_debug_mesh().create_convex_shape(), _roof(3.0)]:
		rule.collision_shape = shape
		await ticks(10)
		await wait_until(func() -> bool: return not _hit(scatter, foot).is_empty(), "the shape")
		check_near(_hit(scatter, foot).position.y, 6.0, 0.05, "the top of a " + shape.get_class())
		check(_hit(scatter, foot + Vector3.RIGHT * 3.0).is_empty(), "the crown is not solid")


func _roof(height_m: float) -> Shape3D:
	var roof := PlaneMesh.new()
	roof.size = Vector2.ONE
	roof.center_offset = Vector3(0.1, height_m, 0.0)
	return roof.create_trimesh_shape()


func _hit(scatter: FacettScatter, foot: Vector3) -> Dictionary:
	return ray(scatter, foot + Vector3.UP * 20.0, foot, 2)
