extends SceneTree
## Runs each `test_` method in a fresh scene. Any error or warning that it did not expect fails it.
##
## User arguments: a path prefix for saved files, and optionally part of a test's name.

const ErrorLog := preload("res://support/error_log.gd")

const EARTH := "res://../../samples/worlds/earth.facett"
const ISLAND := "res://../../samples/worlds/island.facett"
const EARTH_RADIUS_M := 6371000.0
const WAIT_LIMIT_MS := 60000

var scene: Node3D
var test_name := ""

var _log := ErrorLog.new()
var _checks := 0
var _failures := 0


func _initialize() -> void:
	OS.add_logger(_log)
	# Software rendering is slow, so frames are drawn only to be checked.
	RenderingServer.render_loop_enabled = false
	await process_frame
	# A headless window ignores the project's size.
	root.size = Vector2i(320, 180)
	var only := _argument(1, "")
	for method in get_method_list():
		if method.name.begins_with("test_") and (only.is_empty() or only in method.name):
			await _run(method.name)
	await before_quitting()
	expect_errors([])
	OS.remove_logger(_log)
	var has_passed := _failures == 0 and _checks > 0
	print("ALL CHECKS PASSED" if has_passed else "%d of %d checks failed" % [_failures, _checks])
	quit(0 if has_passed else 1)


## Leaves the tree as the engine finds it when it quits.
func before_quitting() -> void:
	await process_frame


func check(condition: bool, claim: String) -> bool:
	_checks += 1
	if not condition:
		_failures += 1
		print("FAILED %s: %s" % [test_name, claim])
	return condition


func check_near(value: float, expected: float, tolerance: float, what: String) -> bool:
	var claim := "%s is %s, not within %s of %s" % [what, value, tolerance, expected]
	return check(absf(value - expected) <= tolerance, claim)


## Since the last call, exactly one error or warning has been printed for each of these phrases.
func expect_errors(phrases: Array[String]) -> void:
	var messages := _log.take()
	var is_expected := messages.size() == phrases.size()
	for index in mini(messages.size(), phrases.size()):
		is_expected = is_expected and phrases[index] in messages[index]
	if not is_expected or not phrases.is_empty():
		check(is_expected, "expected errors %s, got %s" % [phrases, messages.slice(0, 4)])


func add(node: Node, parent: Node = scene) -> Node:
	parent.add_child(node)
	return node


func add_planet(source := "") -> FacettPlanet:
	var planet := FacettPlanet.new()
	if not source.is_empty():
		planet.world = FacettWorld.open(source)
	return add(planet)


func add_camera(parent: Node = scene) -> Camera3D:
	var camera := Camera3D.new()
	camera.position.y = 2.0
	return add(camera, parent)


func frames(count: int) -> void:
	for frame in count:
		await process_frame


func wait_until(condition: Callable, what: String) -> bool:
	var deadline_ms := Time.get_ticks_msec() + WAIT_LIMIT_MS
	while not condition.call() and Time.get_ticks_msec() < deadline_ms:
		# Frames are not paced, and the workers need the processor more.
		OS.delay_msec(1)
		await process_frame
	var is_in_time := check(Time.get_ticks_msec() < deadline_ms, "timed out waiting for " + what)
	if not is_in_time:
		# What follows would only wait as long again.
		quit(1)
	return is_in_time


func settle(ground: Node3D) -> void:
	await wait_until(ground.is_settled, "the ground to settle")


func output_path(suffix: String) -> String:
	return "%s.%s.%s" % [_argument(0, "user://facett"), test_name, suffix]


func _argument(index: int, default: String) -> String:
	var arguments := OS.get_cmdline_user_args()
	return arguments[index] if index < arguments.size() else default


func _run(method: String) -> void:
	test_name = method.trim_prefix("test_")
	var start_ms := Time.get_ticks_msec()
	var checks_before := _checks
	scene = add(Node3D.new(), root)
	await call(method)
	# A test may end inside a signal of one of the scene's nodes.
	await process_frame
	scene.free()
	await process_frame
	check(_checks > checks_before, "it checked nothing")
	expect_errors([])
	print("%s (%d ms)" % [test_name, Time.get_ticks_msec() - start_ms])
