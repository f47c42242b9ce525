extends "res://support/picture_harness.gd"
## A game that does a bit of everything, lap after lap, and must end each lap as it ended the first.
##
## Two more user arguments, after the harness's own: the number of frames, and the seed.

const Town := preload("res://support/town.gd")
const Scatter := preload("res://support/scatter.gd")
const Views := preload("res://support/views.gd")

const FEWEST_LAPS := 3
const PHASE_FRAMES := 40
const FLIGHT_M_A_FRAME := 10000.0 / 60.0
const RADIUS_M := 20000.0
const HOME := Vector2(45.0, 35.0)
## Each counter, and how far it may pass its value after the first lap.
const MONITORS := {
	"objects": [Performance.OBJECT_COUNT, 0],
	"resources": [Performance.OBJECT_RESOURCE_COUNT, 0],
	"nodes": [Performance.OBJECT_NODE_COUNT, 0],
	"orphans": [Performance.OBJECT_ORPHAN_NODE_COUNT, 0],
	# The list of patches keeps the most room that it ever needed, in steps of 16 KiB.
	"texture bytes": [Performance.RENDER_TEXTURE_MEM_USED, 64 << 10],
	# A mesh smaller than this that leaks is still reported as Godot quits.
	"buffer bytes": [Performance.RENDER_BUFFER_MEM_USED, 4 << 10],
	# These two hold the renderer's own room for uploads and commands, which never shrinks.
	"video bytes": [Performance.RENDER_VIDEO_MEM_USED, 8 << 20],
	"static bytes": [Performance.MEMORY_STATIC, 1 << 20],
}

var _random := RandomNumberGenerator.new()
var _planet: FacettPlanet
var _camera: Camera3D
var _sun: DirectionalLight3D
var _place := HOME
## What is freed when the lap ends, if it is still there.
var _guests: Array = []


func test_soak_leaves_no_error_and_no_leak() -> void:
	_random.seed = int(_argument(3, "1"))
	print("seed ", _random.seed)
	# Godot draws whenever a buffer has been freed, even with its render loop off.
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	# The renderer lets go of uploads only as its frames end.
	process_frame.connect(RenderingServer.force_draw.bind(false))
	root.size = Vector2i(96, 54)
	_sun = add_light()
	_camera = add_camera()
	var home := _small_world("moonlike", "home")
	_planet = add(_small(FacettPlanet.new(), home))
	var first := {}
	var first_picture: Image
	var lap := 0
	while lap < FEWEST_LAPS or Engine.get_process_frames() < int(_argument(2, "0")):
		lap += 1
		await _lap(lap)
		var image := await _come_home(home)
		if lap == 1:
			first_picture = image
		check_picture(image, background_share(image) == 0.0, "the ground is whole")
		check_picture(image, difference(image, first_picture) < 1.0, "home looks as it did")
		image = null
		var counts := await _counts()
		print("lap %d, frame %d: %s" % [lap, Engine.get_process_frames(), counts])
		first.merge(counts)
		for name: String in MONITORS:
			var claim := "%s went from %d to %d in lap %d" % [name, first[name], counts[name], lap]
			check(counts[name] <= first[name] + MONITORS[name][1], claim)
	check(first.orphans == 0 and first["video bytes"] > 0, "the counters count, and no orphan")


func _lap(lap: int) -> void:
	var phases: Array[Callable] = [
		_hover,
		_flight,
		_teleports,
		_lens_sweep,
		_view_changes,
		_world_changes,
		_stalled_workers,
		_failing_file,
		_other_grounds,
		_stamps,
		_scatter,
		_features,
		_bodies,
	]
	while not phases.is_empty():
		var phase: Callable = phases.pop_at(_random.randi() % phases.size())
		test_name = "lap %d%s" % [lap, phase.get_method()]
		await phase.call()
		var stats := _planet.get_stats()
		check(stats.cache_bytes <= _planet.cache_mb << 20, "the cache is within its limit")
		check(stats.error.is_empty(), "the ground has an error: " + stats.error)
		_draw()
		expect_errors([])
	test_name = "lap %d" % lap


func _come_home(home: FacettWorld) -> Image:
	for guest: Variant in _guests:
		if is_instance_valid(guest):
			guest.queue_free()
	_guests.clear()
	_planet.world = home
	_camera.fov = 60.0
	_place = HOME
	await process_frame
	look_from(_planet, HOME, 300.0, -90.0)
	await settle(_planet)
	await frames(2)
	# The origin's shifts have turned it.
	_sun.global_basis = _camera.global_basis.rotated(_camera.global_basis.x, 0.8)
	await process_frame
	return _draw()


## The renderer frees its buffers a few frames late, and colliders outlast their bodies.
func _counts() -> Dictionary:
	var has_no_colliders := func() -> bool: return _planet.get_collision_stats().colliders == 0
	await wait_until(has_no_colliders, "the colliders to go")
	await frames(4)
	var counts := {}
	for name: String in MONITORS:
		counts[name] = int(Performance.get_monitor(MONITORS[name][0]))
	return counts


func _hover() -> void:
	look_from(_planet, _place, 2.0, -10.0)
	await settle(_planet)
	await frames(20)
	var requested: int = _planet.get_stats().requested
	for frame in PHASE_FRAMES:
		await process_frame
		check(_planet.is_settled(), "a still view is unsettled: %s" % _planet.get_stats())
	check(_planet.get_stats().requested == requested, "a still view asks for nothing")


func _flight() -> void:
	for frame in 2 * PHASE_FRAMES:
		_place.x = wrapf(_place.x + rad_to_deg(FLIGHT_M_A_FRAME / RADIUS_M), -180.0, 180.0)
		look_from(_planet, _place, 500.0, -20.0)
		await _paced_frame()


func _teleports() -> void:
	await _now_and_then(_teleport)


func _teleport() -> void:
	_place = Vector2(_random.randf_range(-180.0, 180.0), _random.randf_range(-90.0, 90.0))
	look_from(_planet, _place, pow(10.0, _random.randf_range(0.3, 5.0)), -30.0)


func _lens_sweep() -> void:
	for frame in PHASE_FRAMES:
		_camera.fov = pow(120.0, 0.5 + 0.5 * cos(TAU * frame / PHASE_FRAMES))
		await _paced_frame()


func _view_changes() -> void:
	var add_view := func() -> Node:
		var camera := Views.add(scene, Vector2i(32, 18))
		camera.projection = _random.randi() % 2 as Camera3D.ProjectionType
		camera.global_position = _camera.global_position + Vector3.UP * 100.0 * _random.randf()
		RenderingServer.viewport_set_active(camera.get_viewport().get_viewport_rid(), false)
		return camera.get_viewport()
	await _come_and_go(add_view)


func _world_changes() -> void:
	var change := func() -> void:
		_planet.world = _small_world(["marslike", "icy", "moonlike"][_random.randi() % 3])
		_planet.atmosphere_enabled = _random.randf() < 0.5
	await _now_and_then(change)
	_planet.atmosphere_enabled = false


func _stalled_workers() -> void:
	# Anything that waits for a world would wait for ever.
	await settle(_planet)
	_planet.set_workers_paused(true)
	await _now_and_then(_teleport)
	_planet.set_workers_paused(false)


func _failing_file() -> void:
	var terrain := _small(Town.terrain(_path("failing")), null)
	terrain.get_node("Town").free()
	FileAccess.open(_path("failing") + ".tif", FileAccess.WRITE).close()
	var space := _add_space(terrain)
	await wait_until(func() -> bool: return not terrain.get_stats().error.is_empty(), "the error")
	await frames(PHASE_FRAMES)
	space.free()
	var messages := _log.take()
	var names_the_file := func(message: String) -> bool: return "failing.tif" in message
	check(messages.size() in [1, 2] and messages.all(names_the_file), "errors: %s" % [messages])


func _other_grounds() -> void:
	var add_ground := func() -> Node:
		if _random.randf() < 0.5:
			return _add_space(_small(FacettPlanet.new(), _small_world("icy")))
		var path := _path("%d" % _guests.size())
		return _add_space(_small(Town.terrain(path, 5.0), null))
	await _come_and_go(add_ground, 3)


func _stamps() -> void:
	var kinds := [FacettStamp.FLATTEN, FacettStamp.RAISE, FacettStamp.HOLE]
	var add_stamp := func() -> Node:
		var stamp := FacettStamp.new()
		stamp.kind = kinds[_guests.size() % kinds.size()]
		stamp.size_m = Vector2.ONE * _random.randf_range(10.0, 200.0)
		return _placed(add(stamp, _planet), 0.0)
	await _come_and_go(add_stamp)


func _scatter() -> void:
	var add_scatter := func() -> Node:
		var scatter := Scatter.node([Scatter.everywhere(40.0, [Scatter.ball(2.0, Color.RED)])])
		scatter.preset_rocks = _random.randf() < 0.5
		scatter.max_objects = 2000
		return add(scatter, _planet)
	look_from(_planet, _place, 2.0, -10.0)
	await _come_and_go(add_scatter, 3)


func _features() -> void:
	var add_city := func() -> Node:
		var city: FacettFeatures = add(FacettFeatures.new(), _planet)
		city.generate_city(_place.x, clampf(_place.y, -80.0, 80.0), 50, _random.randi() % 100)
		return city
	await _come_and_go(add_city, 3)


func _bodies() -> void:
	var add_box := func() -> Node:
		var body := RigidBody3D.new()
		add(CollisionShape3D.new(), body).shape = BoxShape3D.new()
		return _placed(add(body), 2.0)
	look_from(_planet, _place, 2.0, -10.0)
	await _come_and_go(add_box)


## Adds nodes. The last stays for the rest of the lap, and the others go after a few frames.
func _come_and_go(make: Callable, count := 6) -> void:
	for index in count:
		var guest: Node = make.call()
		_guests.append(guest)
		for frame in _random.randi_range(0, 2 * PHASE_FRAMES / count):
			await _paced_frame()
		if index == count - 1:
			return
		if _random.randf() < 0.5:
			guest.queue_free()
		else:
			guest.free()


func _now_and_then(change: Callable) -> void:
	for frame in PHASE_FRAMES:
		if frame == 0 or _random.randf() < 0.1:
			change.call()
		await _paced_frame()


## Leaves the workers time to make some tiles.
func _paced_frame() -> void:
	OS.delay_msec(2)
	await process_frame


func _draw() -> Image:
	RenderingServer.viewport_set_active(root.get_viewport_rid(), true)
	var image := draw_now()
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	return image


func _placed(node: Node3D, above_ground_m: float) -> Node3D:
	_planet.place(node, _place.x + _random.randf_range(0.0, 0.1), _place.y, above_ground_m)
	return node


## A ground and a camera in a `World3D` of their own.
func _add_space(ground: Node3D) -> SubViewport:
	var space: SubViewport = Views.add(scene, Vector2i(32, 18), true).get_viewport()
	RenderingServer.viewport_set_active(space.get_viewport_rid(), false)
	add(ground, space)
	return space


func _small(ground: Node3D, world: FacettWorld) -> Node3D:
	if world != null:
		ground.world = world
	ground.tile_cells = 16
	ground.cache_mb = 6
	return ground


func _small_world(preset: String, name := "guest") -> FacettWorld:
	var path := _path(name + ".facett")
	var text := "format = 1\npreset = '%s'\nseed = %d\nshape.radius_m = %s"
	FileAccess.open(path, FileAccess.WRITE).store_string(text % [preset, _random.randi(), RADIUS_M])
	return FacettWorld.open(path)


## The same in every lap.
func _path(name: String) -> String:
	return "%s.%s" % [_argument(0, "user://facett"), name]
