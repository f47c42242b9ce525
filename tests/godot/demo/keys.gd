extends SceneTree
## Plays the project in samples/godot through its keys.

const ErrorLog := preload("../support/error_log.gd")

var _log := ErrorLog.new()
var _failures := 0
var _planet: FacettPlanet
var _play: Node
var _hud: Label


func _initialize() -> void:
	OS.add_logger(_log)
	var demo: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(demo)
	_planet = demo.get_node("Planet")
	# The truck is driven blind, and would meet a tree.
	demo.get_node("Planet/Forest").collision_enabled = false
	_play = demo.get_node("Play")
	_hud = demo.get_node("Hud")
	await _ticks(5)
	for label: String in ["1: fly", "2: walk", "3: drive", "4: sail", "C: throw"]:
		_check(label in _hud.text, "the HUD shows " + label)
	await _walk()
	await _drive()
	await _sail()
	await _pass_a_day(demo.get_node("Sun"))
	await _visit_the_moon()
	for message in _log.take():
		# Jolt says this when unpaced ticks outrun its worker threads.
		_check("number of jobs" in message, "Godot printed " + message)
	OS.remove_logger(_log)
	print("ALL CHECKS PASSED" if _failures == 0 else "%d checks failed" % _failures)
	quit(mini(_failures, 1))


func _walk() -> void:
	await _press([KEY_2], 30)
	var walker: CharacterBody3D = _play.player
	_check(walker.is_on_floor() and "Space: jump" in _hud.text, "2 stands a walker on the ground")
	_check(await _distance_m([KEY_W], 120) > 5.0, "W walks")
	_check(await _distance_m([KEY_D, KEY_SHIFT], 60) > 7.0, "Shift runs")
	await _press([KEY_SPACE], 20)
	_check(_planet.altitude_at(walker.position) > 0.5, "Space jumps")
	await _ticks(60)
	_check(walker.is_on_floor() and _play.player == walker, "it comes down again")


func _drive() -> void:
	await _press([KEY_3], 60)
	var truck: VehicleBody3D = _play.player
	_check(await _distance_m([KEY_W], 240) > 25.0, "W drives")
	var ahead := truck.basis.z
	await _press([KEY_W, KEY_A], 45)
	_check(ahead.signed_angle_to(truck.basis.z, Vector3.UP) > 0.1, "A steers left")
	await _press([KEY_SPACE], 300)
	_check(truck.linear_velocity.length() < 1.0, "Space brakes")
	_check(
		truck.basis.y.y > 0.7 and _planet.altitude_at(truck.position) > 0.5, "it is on its wheels"
	)
	_check(root.get_camera_3d().global_position.distance_to(truck.position) < 12.0, "it is in view")


func _sail() -> void:
	await _press([KEY_4], 240)
	var boat: RigidBody3D = _play.player
	_check(_play.get_child_count() == 3, "4 launches a boat and two crates")
	for body: RigidBody3D in _play.get_children():
		var above_water_m: float = _planet.locate(body.position).above_ground_m
		_check(absf(above_water_m) < 0.4, "%s floats" % body.name)
		_check(_planet.altitude_at(body.position) > 1.0, "%s is clear of the bed" % body.name)
	_check(await _distance_m([KEY_S], 180) > 10.0, "S backs the boat")
	var ahead := boat.basis.z
	await _press([KEY_D], 60)
	_check(ahead.signed_angle_to(boat.basis.z, Vector3.UP) < -0.2, "D steers right")
	await _press([KEY_C], 2)
	_check(_play.get_child_count() == 4, "C throws a crate")
	await _press([KEY_1], 2)
	_check(_play.player == null and "Space: descend" in _hud.text, "1 flies again")


func _pass_a_day(sun: DirectionalLight3D) -> void:
	var before := sun.basis.z
	await _press([KEY_N], 120)
	await _press([KEY_N], 2)
	_check(sun.basis.z.angle_to(before) > 0.02, "N moves the sun")


func _visit_the_moon() -> void:
	await _press([KEY_TAB], 2)
	await _press([KEY_4], 2)
	_check(_play.player == null and "no water" in _hud.text, "the Moon has nowhere to sail")
	await _press([KEY_3], 120)
	_check(absf(_play.player.get_gravity().length() - 1.62) < 0.02, "it has its own gravity")
	_check(await _distance_m([KEY_W], 300) > 5.0, "the truck drives there")


## Holds keys down for some ticks.
func _press(keys: Array[Key], ticks: int) -> void:
	for is_pressed: bool in [true, false]:
		for key in keys:
			var event := InputEventKey.new()
			event.keycode = key
			event.physical_keycode = key
			event.pressed = is_pressed
			Input.parse_input_event(event)
		await _ticks(ticks if is_pressed else 2)


## How far the player goes while they are held.
func _distance_m(keys: Array[Key], ticks: int) -> float:
	var start: Vector3 = _play.player.position
	await _press(keys, ticks)
	return start.distance_to(_play.player.position)


func _ticks(count: int) -> void:
	for tick in count:
		await physics_frame


func _check(condition: bool, claim: String) -> void:
	if not condition:
		_failures += 1
		print("FAILED: ", claim)
