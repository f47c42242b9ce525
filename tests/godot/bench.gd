extends SceneTree
## Prints what a planet costs the main thread, as one line: `BENCH {json}`.
##
## User arguments: optionally the longitude and latitude of the site, and then the world's seed.

const SIZE := Vector2i(1600, 900)
const FRAME_US := 16667
const STILL_FRAMES := 60
const FLIGHT_FRAMES := 600
const FLIGHT_M_PER_S := 2000.0
const CALLS := 2000
const REPEATS := 5
const SETTLE_LIMIT_FRAMES := 3600

var _viewport := SubViewport.new()
var _planet := FacettPlanet.new()
var _camera := Camera3D.new()
var _site: Vector2
## Negative for the preset's own.
var _seed := -1
var _next_frame_us := 0


func _initialize() -> void:
	# The view is never drawn while it is timed. Its uploads are, so the driver's queue stays short.
	RenderingServer.render_loop_enabled = false
	_viewport.size = SIZE
	_viewport.own_world_3d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	_camera.fov = 60.0
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() > 2:
		_seed = arguments[2].to_int()
		seed(_seed)
	_planet.world = _new_world()
	_viewport.add_child(_planet)
	_viewport.add_child(_camera)
	root.add_child(_viewport)
	await process_frame
	_planet.set_process_internal(false)
	_site = _planet.get_site()
	if arguments.size() >= 2:
		_site = Vector2(arguments[0].to_float(), arguments[1].to_float())

	_prepare()
	await _teleport(_site)
	print("BENCH ", JSON.stringify(await _measure()))
	quit()


func _new_world() -> FacettWorld:
	var world := FacettWorld.open("earthlike")
	world.seed = _seed
	return world


## For a script that extends this one, to put things on the planet.
func _prepare() -> void:
	pass


func _is_settled() -> bool:
	return _planet.is_settled()


func _measure() -> Dictionary:
	return {
		"still_s": await _median(_still),
		"still_warm_s": await _median(_still_back_to_back),
		"flight_p99_s": await _flight(),
		"teleport_worst_s": await _median(_teleport_from_the_antipode),
		"height_call_s": await _median(_height_call),
		"draw_calls": _draw_calls(),
	}


## Runs one frame at 60 Hz, and returns the seconds that the node took.
func _frame() -> float:
	OS.delay_usec(maxi(_next_frame_us - Time.get_ticks_usec(), 0))
	_next_frame_us = Time.get_ticks_usec() + FRAME_US
	await process_frame
	var start_us := Time.get_ticks_usec()
	_planet.notification(Node.NOTIFICATION_INTERNAL_PROCESS)
	RenderingServer.frame_pre_draw.emit()
	var spent_us := Time.get_ticks_usec() - start_us
	RenderingServer.force_draw(false)
	return spent_us * 1e-6


## The median of several runs leaves out those that another program interrupted.
func _median(measure: Callable) -> float:
	var results: Array[float] = []
	for repeat in REPEATS:
		results.append(await measure.call())
	results.sort()
	return results[REPEATS >> 1]


func _still() -> float:
	var sum_s := 0.0
	for frame in STILL_FRAMES:
		sum_s += await _frame()
	return sum_s / STILL_FRAMES


## The same work with nothing between the frames to empty the processor's caches.
func _still_back_to_back() -> float:
	var start_us := Time.get_ticks_usec()
	for frame in CALLS:
		_planet.notification(Node.NOTIFICATION_INTERNAL_PROCESS)
		RenderingServer.frame_pre_draw.emit()
	return (Time.get_ticks_usec() - start_us) * 1e-6 / CALLS


func _flight() -> float:
	var step_deg := rad_to_deg(FLIGHT_M_PER_S / 60.0 / _planet.get_radius_m())
	var costs_s: Array[float] = []
	for frame in FLIGHT_FRAMES:
		_planet.place(_camera, _site.x, _site.y + step_deg * frame, 100.0)
		costs_s.append(await _frame())
	costs_s.sort()
	return costs_s[ceili(0.99 * FLIGHT_FRAMES) - 1]


func _teleport_from_the_antipode() -> float:
	# Dropping the tiles makes every repeat load them all.
	_planet.world = _new_world()
	await _teleport(Vector2(_site.x - 180.0 * signf(_site.x + 1e-9), -_site.y))
	return await _teleport(_site)


## Returns the cost of the worst frame until the ground has settled.
func _teleport(place: Vector2) -> float:
	var start_us := Time.get_ticks_usec()
	_planet.place(_camera, place.x, place.y, 2.0)
	var worst_s := (Time.get_ticks_usec() - start_us) * 1e-6
	worst_s += await _frame()
	for frame in SETTLE_LIMIT_FRAMES:
		if _is_settled():
			return worst_s
		worst_s = maxf(worst_s, await _frame())
	push_error("The ground did not settle")
	quit(1)
	return NAN


func _height_call() -> float:
	var places := PackedVector2Array()
	for index in CALLS:
		places.append(Vector2(randf_range(-180.0, 180.0), rad_to_deg(asin(randf_range(-1.0, 1.0)))))
	var start_us := Time.get_ticks_usec()
	for place in places:
		_planet.height_at(place.x, place.y)
	return (Time.get_ticks_usec() - start_us) * 1e-6 / CALLS


func _draw_calls() -> int:
	# Fewer pixels are shaded, for the same patches.
	_viewport.scaling_3d_scale = 0.25
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	return _viewport.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
	)


func _turning() -> float:
	var sum_s := 0.0
	for frame in STILL_FRAMES:
		_camera.rotate_object_local(Vector3.UP, TAU / STILL_FRAMES)
		sum_s += await _frame()
	return sum_s / STILL_FRAMES
