extends "res://bench.gd"
## Prints what a frame costs to draw with a plain material, with ours, and with ours and the air.
##
## All three draw the same patches through the same vertex function.

const DRAWN_SIZE := Vector2i(640, 360)
## The altitude in metres, and the pitch below the horizon in degrees.
const VIEWS := {"orbit": Vector2(8e6, 90.0), "10km": Vector2(1e4, 20.0), "2m": Vector2(2.0, 6.0)}
const LOOKS: Array[String] = ["plain", "material", "air"]
## A GPU's timings are read back this many frames late, at most.
const TIMING_LAG_FRAMES := 4
const PLAIN_SHADER := """
shader_type spatial;
#include "res://addons/facett/shaders/facett.gdshaderinc"
void fragment() {
	ALBEDO = vec3(0.2);
}
"""

var _sun := DirectionalLight3D.new()
var _plain := Shader.new()
var _ours: Shader
var _has_gpu_clock := true


func _prepare() -> void:
	_viewport.size = DRAWN_SIZE
	_viewport.add_child(_sun)
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_plain.code = PLAIN_SHADER
	# A software driver stamps the time before its threads have drawn.
	_has_gpu_clock = RenderingServer.get_video_adapter_type() != RenderingDevice.DEVICE_TYPE_CPU
	RenderingServer.viewport_set_measure_render_time(_viewport.get_viewport_rid(), true)
	RenderingServer.viewport_set_update_mode(
		root.get_viewport_rid(), RenderingServer.VIEWPORT_UPDATE_DISABLED
	)


func _measure() -> Dictionary:
	_ours = _planet.get_ground_material().shader
	var figures := {"device": RenderingServer.get_video_adapter_name()}
	for view: String in VIEWS:
		await _look_from(VIEWS[view])
		for repeat in REPEATS + 1:
			for look in LOOKS:
				await _wear(look)
				var spent_s := _draw_s()
				var key := "%s_%s_s" % [view, look]
				# The first draw compiles shaders. Of the others, the least was disturbed least.
				figures[key] = minf(figures[key], spent_s) if repeat > 0 else INF
	figures["clock"] = "gpu" if _has_gpu_clock else "wall"
	return figures


func _look_from(view: Vector2) -> void:
	_planet.place(_camera, _site.x, _site.y, view.x)
	_camera.rotate_object_local(Vector3.RIGHT, -deg_to_rad(view.y))
	_planet.place(_sun, _site.x, _site.y, 0.0)
	_sun.rotate_object_local(Vector3.UP, deg_to_rad(-75.0))
	_sun.rotate_object_local(Vector3.RIGHT, deg_to_rad(-35.0))
	for frame in SETTLE_LIMIT_FRAMES:
		await _frame()
		if _is_settled():
			return
	push_error("The ground did not settle")
	quit(1)


func _wear(look: String) -> void:
	# Setting the node's `material` would compile ours again each time.
	_planet.get_ground_material().shader = _plain if look == "plain" else _ours
	# A debug view has no sheet of water, which is part of our material's cost.
	_planet.debug_view = int(look == "plain")
	_planet.atmosphere_enabled = look == "air"
	await _frame()


## By the GPU's own clock if it has one, and otherwise until the picture has been read back.
func _draw_s() -> float:
	var start_us := Time.get_ticks_usec()
	_viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	_viewport.get_texture().get_image()
	var wall_s := (Time.get_ticks_usec() - start_us) * 1e-6
	var kind := Viewport.RENDER_INFO_TYPE_VISIBLE
	if _viewport.get_render_info(kind, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME) == 0:
		push_error("facett: no ground was drawn")
	for frame in TIMING_LAG_FRAMES:
		RenderingServer.force_draw(false)
	var rid := _viewport.get_viewport_rid()
	var gpu_s := RenderingServer.viewport_get_measured_render_time_gpu(rid) * 1e-3
	_has_gpu_clock = _has_gpu_clock and gpu_s > 0.0 and gpu_s <= wall_s
	return gpu_s if _has_gpu_clock else wall_s
