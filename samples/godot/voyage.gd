extends Node3D
## One unbroken flight: from a moon to its planet, on to a planet of another star, and home again.

const FlyCamera := preload("res://fly_camera.gd")

const STOPS: Array[String] = ["g0:home:3:1", "g0:home:3", "g0:near:2"]
const PAUSE_S := 6.0
const FAST_TIME := 1500.0
## At the start, the sun is this far from the planet in the moon's sky, which shows it gibbous.
const PHASE_DEG := 118.0
const COUNTERS := """%s, %s   %s   %.1f ly from home
%s   %d MB of tiles   %d systems loaded   %d fps"""
const KEYS := """Space: fly on   WASD, Q, E: fly yourself   Shift: fast   Drag: look
T: hurry time   G: back to the worlds"""

var stop := 0
var is_touring := true

var _rested_s := 0.0

@onready var system: FacettSystem = $System
@onready var _camera: FlyCamera = $Camera
@onready var _hud: Label = $Hud


func _ready() -> void:
	_camera.steered.connect(_take_over)
	system.arrived.connect(func(_address: String) -> void: _rested_s = 0.0)
	system.time_s = _gibbous_time_s()
	system.land_on(STOPS[0])


func _process(delta: float) -> void:
	_rested_s += delta
	if is_touring and not system.is_flying() and _rested_s > PAUSE_S:
		fly_on()
	_show_counters()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_SPACE:
			is_touring = true
			fly_on()
		KEY_T:
			system.time_scale = FAST_TIME + 1.0 - system.time_scale
		KEY_G:
			get_tree().change_scene_to_file("res://demo.tscn")
		KEY_ESCAPE:
			get_tree().quit()


func fly_on() -> void:
	stop = (stop + 1) % STOPS.size()
	system.fly_to(STOPS[stop])


func _take_over() -> void:
	is_touring = false
	system.stop_flying()


## Bodies are a function of time, so this looks through a month without running it.
func _gibbous_time_s() -> float:
	var best := Vector2(INF, 0.0)
	for hour in 720:
		var sun: Vector3 = system.locate("g0:home", hour * 3600.0).direction
		var planet: Vector3 = system.locate(STOPS[1], hour * 3600.0).direction
		var miss_deg := absf(rad_to_deg(sun.angle_to(planet)) - PHASE_DEG)
		best = Vector2(miss_deg, hour) if miss_deg < best.x else best
	return best.y * 3600.0


func _show_counters() -> void:
	var stats := system.get_stats()
	var distance_m: float = system.locate(stats.body).distance_m
	var values := [stats.body, "terrain" if stats.is_terrain else "ellipsoid"]
	values += ["%.0f km from its centre" % (distance_m / 1e3), system.get_position_ly().length()]
	values += ["To " + STOPS[stop] if system.is_flying() else "At rest", stats.cache_bytes / 1e6]
	values += [stats.systems, Engine.get_frames_per_second()]
	_hud.text = COUNTERS % values + "\n\n" + KEYS
