extends "res://support/harness.gd"
## The harness, with bodies, ticks and ground of a known form.

const Heightmap := preload("res://support/heightmap.gd")
const Walker := preload("res://physics/support/walker.gd")

## The most that an engine lets a resting body sink.
const SLOP_M := 0.04
const FLAT_SIDE := 513


func before_quitting() -> void:
	await physics_frame
	var is_jolt := "Jolt" in root.world_3d.direct_space_state.get_class()
	check(is_jolt != OS.has_feature("godot_physics"), "the engine is the one that was asked for")
	await super()


func ticks(count: int) -> void:
	for tick in count:
		await physics_frame


## A region 512 m wide, level at a height of 0.
func add_flat(parent: Node = scene) -> FacettTerrain:
	var heights_m := PackedFloat32Array()
	heights_m.resize(FLAT_SIDE * FLAT_SIDE)
	var terrain := FacettTerrain.new()
	terrain.archive = 2
	terrain.world = FacettWorld.open(Heightmap.write(output_path("tif"), FLAT_SIDE, heights_m))
	return add(terrain, parent)


func write_world(text: String) -> FacettWorld:
	var path := output_path("facett")
	FileAccess.open(path, FileAccess.WRITE).store_string("format = 1\n" + text)
	return FacettWorld.open(path)


## A viewport with a `World3D`, and so a physics space and an origin, of its own.
func add_space() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	return add(viewport)


func add_shaped(body: CollisionObject3D, shape: Shape3D, position: Vector3, parent: Node) -> Node:
	var collider: CollisionShape3D = add(CollisionShape3D.new(), body)
	collider.shape = shape
	body.position = position
	return add(body, parent)


## A cube with sides of 1 m.
func add_box(position := Vector3(0.0, 2.0, 0.0), parent: Node = scene) -> RigidBody3D:
	return add_shaped(RigidBody3D.new(), BoxShape3D.new(), position, parent)


## A capsule 2 m tall, with its origin in the middle.
func add_walker(position := Vector3(0.0, 2.0, 0.0), parent: Node = scene) -> Walker:
	return add_shaped(Walker.new(), CapsuleShape3D.new(), position, parent)


func ray(ground: Node3D, from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return ground.get_world_3d().direct_space_state.intersect_ray(query)


func altitude(ground: Node3D, node: Node3D) -> float:
	return ground.altitude_at(node.global_position)


## Runs some ticks, in which a box must stay above the ground, and after which it must be on it.
func check_lands(ground: Node3D, box: RigidBody3D, what: String, count := 150) -> void:
	var lowest_m := INF
	for tick in count:
		await physics_frame
		lowest_m = minf(lowest_m, altitude(ground, box))
	check(lowest_m > 0.0, "%s went down to %s m" % [what, lowest_m])
	check_near(altitude(ground, box), 0.7, 0.3, "the height at the end of " + what)
