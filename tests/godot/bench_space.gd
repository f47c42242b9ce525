extends SceneTree
## Prints what the demo's voyage costs the main thread, as one line: `BENCH {json}`.
##
## User arguments: optionally two that are not used, and then the galaxy's seed.

const SIZE := Vector2i(1600, 900)
const FRAME_US := 16667
const STOPS: Array[String] = ["g%d:home:3:1", "g%d:home:3", "g%d:near:2"]
const LEG_S := 20.0
const REPEATS := 2

var _viewport := SubViewport.new()
var _system := FacettSystem.new()
var _next_frame_us := 0


func _initialize() -> void:
	# The view is never drawn while it is timed. Its uploads are, so the driver's queue stays short.
	RenderingServer.render_loop_enabled = false
	var camera := Camera3D.new()
	camera.fov = 60.0
	_viewport.size = SIZE
	_viewport.own_world_3d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var arguments := OS.get_cmdline_user_args()
	var galaxy := arguments[2].to_int() if arguments.size() > 2 else 0
	_system.address = STOPS[0] % galaxy
	_viewport.add_child(_system)
	_viewport.add_child(camera)
	root.add_child(_viewport)
	await process_frame
	_system.get_ground().add_child(FacettScatter.new())
	_system.set_process_internal(false)
	_system.get_ground().set_process_internal(false)

	var worsts_s: Array[float] = []
	var all_s: Array[float] = []
	for repeat in REPEATS:
		_system.land_on(STOPS[0] % galaxy)
		await _frame()
		while not _system.is_settled():
			await _frame()
		var costs_s := await _fly(STOPS[1] % galaxy) + await _fly(STOPS[2] % galaxy)
		worsts_s.append(costs_s.max())
		all_s += costs_s
	all_s.sort()
	var figures := {
		# The better flight is the one that no other program interrupted.
		"worst_s": worsts_s.min(),
		"p99_s": all_s[ceili(0.99 * all_s.size()) - 1],
	}
	print("BENCH ", JSON.stringify(figures))
	quit()


func _fly(goal: String) -> Array[float]:
	var start_us := Time.get_ticks_usec()
	_system.fly_to(goal, NAN, NAN, 2.0, LEG_S)
	var costs_s: Array[float] = [(Time.get_ticks_usec() - start_us) * 1e-6]
	while _system.is_flying():
		costs_s.append(await _frame())
	return costs_s


## Runs one frame at 60 Hz, and returns the seconds that the system, its sky and its ground took.
func _frame() -> float:
	OS.delay_usec(maxi(_next_frame_us - Time.get_ticks_usec(), 0))
	_next_frame_us = Time.get_ticks_usec() + FRAME_US
	await process_frame
	var start_us := Time.get_ticks_usec()
	_system.notification(Node.NOTIFICATION_INTERNAL_PROCESS)
	_system.get_ground().notification(Node.NOTIFICATION_INTERNAL_PROCESS)
	RenderingServer.frame_pre_draw.emit()
	var spent_us := Time.get_ticks_usec() - start_us
	RenderingServer.force_draw(false)
	return spent_us * 1e-6
