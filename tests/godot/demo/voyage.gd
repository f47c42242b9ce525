extends SceneTree
## Flies the demo's voyage, from its key to the ground of another star's planet.

const ErrorLog := preload("../support/error_log.gd")

const PACE := 4.0
const WAIT_LIMIT_MS := 120000

var _log := ErrorLog.new()
var _failures := 0


func _initialize() -> void:
	OS.add_logger(_log)
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await scene_changed
	var key := InputEventKey.new()
	key.physical_keycode = KEY_G
	key.pressed = true
	root.push_input(key)
	await scene_changed
	await process_frame
	await process_frame
	var voyage := current_scene
	var system: FacettSystem = voyage.system
	_check_standing(system, voyage.STOPS[0])
	Engine.time_scale = PACE
	for leg in 2:
		await _fly(system, voyage.STOPS[leg + 1])
		_check_standing(system, voyage.STOPS[leg + 1])
	_check(current_scene == voyage, "one scene lasts throughout")
	_check(system.get_position_ly().length() > 3.0, "it ends light years from home")
	for message in _log.take():
		_check("number of jobs" in message, "Godot printed " + message)
	OS.remove_logger(_log)
	print("ALL CHECKS PASSED" if _failures == 0 else "%d checks failed" % _failures)
	quit(mini(_failures, 1))


## The demo leaves by itself. No frame may turn, or near either end, by a jump.
func _fly(system: FacettSystem, goal: String) -> void:
	var ends: Array[String] = [system.get_body(), goal]
	var deadline_ms := Time.get_ticks_msec() + WAIT_LIMIT_MS
	while system.get_stats().flight == 0.0 and Time.get_ticks_msec() < deadline_ms:
		OS.delay_msec(1)
		await process_frame
	var last := _sightings(system, ends)
	var worst := Vector2.ZERO
	var lowest_m := INF
	while system.is_flying():
		await process_frame
		var now := _sightings(system, ends)
		for end in 2:
			worst.x = maxf(worst.x, now[end].direction.angle_to(last[end].direction))
			worst.y = maxf(worst.y, absf(log(now[end].distance_m / last[end].distance_m)))
		last = now
		var place := system.get_ground().locate(root.get_camera_3d().global_position)
		lowest_m = minf(lowest_m, place.get("above_ground_m", INF))
	print(
		(
			"To %s: worst turn %.3f, worst step %.3f, lowest %.2f m"
			% [goal, worst.x, worst.y, lowest_m]
		)
	)
	_check(worst.x < 0.04 * PACE, "the picture turns smoothly")
	_check(worst.y < 0.15 * PACE, "distances change smoothly")
	_check(lowest_m > 1.9, "it stays above the ground")


## With directions as the camera has them.
func _sightings(system: FacettSystem, addresses: Array[String]) -> Array[Dictionary]:
	var sightings: Array[Dictionary] = []
	for address in addresses:
		sightings.append(system.locate(address))
		sightings[-1].direction *= root.get_camera_3d().global_basis
	return sightings


func _check_standing(system: FacettSystem, address: String) -> void:
	var camera := root.get_camera_3d()
	var place := system.get_ground().locate(camera.global_position)
	_check(system.get_body() == address, "%s is %s" % [system.get_body(), address])
	_check(absf(place.get("above_ground_m", INF) - 2.0) < 0.01, "it stands on " + address)
	_check(place.get("up", Vector3.ZERO).y > 0.9999 and camera.global_basis.y.y > 0.9999, "upright")
	_check(system.get_sun().global_basis.z.y > 0.1, "in daylight")


func _check(condition: bool, claim: String) -> void:
	if not condition:
		_failures += 1
		print("FAILED: ", claim)
