extends Node3D
## Descends on each world in turn, until the player takes over to fly, walk, drive or sail.

const FlyCamera := preload("res://fly_camera.gd")
const Hud := preload("res://hud.gd")
const Play := preload("res://play.gd")

const WORLDS: Array[Dictionary] = [
	{"name": "earth", "source": "res://../worlds/blue_marble.facett", "sun_deg": 30.0},
	{"name": "moon", "source": "moonlike", "sun_deg": 22.0},
	{"name": "earthlike", "source": "earthlike", "sun_deg": 30.0},
	{"name": "bare-earth", "source": "res://../worlds/earth.facett", "sun_deg": 30.0},
]
const DESCENT_S := 36.0
const PAUSE_S := 4.0
const SUN_TURN_DEG_PER_S := 20.0
const DAY_LENGTH_S := 120.0
const EYE_HEIGHT_M := 2.0
const SCREENSHOT_ALTITUDES_M := {"orbit": INF, "400km": 4e5, "10km": 1e4, "300m": 300.0, "2m": 2.0}
const SCREENSHOT_KEYS := {
	"earth": {"walk": KEY_2, "drive": KEY_3, "sail": KEY_4},
	"moon": {"drive": KEY_3},
}

var _world_index := 0
var _site := Vector2.ZERO
var _is_touring := true
var _elapsed_s := 0.0

@onready var _planet: FacettPlanet = $Planet
@onready var _camera: FlyCamera = $Camera
@onready var _play: Play = $Play
@onready var _origin: FacettOrigin = $Origin
@onready var _sun: DirectionalLight3D = $Sun
@onready var _hud: Hud = $Hud


func _ready() -> void:
	get_tree().physics_interpolation = true
	_camera.steered.connect(func() -> void: _is_touring = false)
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() == 2 and arguments[0] == "--screenshots":
		_is_touring = false
		await _write_screenshots(arguments[1])
	else:
		_show_world(0)


func _process(delta: float) -> void:
	_turn_sun(delta)
	_hud.help = _play.player.HELP if _play.player else _camera.HELP
	if not _is_touring:
		return
	_elapsed_s += delta
	if _elapsed_s > DESCENT_S + PAUSE_S:
		_show_world(_world_index + 1)
	var progress := smoothstep(0.0, DESCENT_S, _elapsed_s)
	_look_from(EYE_HEIGHT_M * pow(_orbit_altitude_m() / EYE_HEIGHT_M, 1.0 - progress))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		_obey((event as InputEventKey).physical_keycode)


func _obey(key: Key) -> void:
	if key >= KEY_1 and key <= KEY_4:
		_is_touring = false
		_hud.notice = ""
	match key:
		KEY_1:
			_fly()
		KEY_2:
			_play.start_on_land(Play.WALKER)
		KEY_3:
			_play.start_on_land(Play.TRUCK)
		KEY_4:
			if not _play.start_afloat():
				_hud.notice = "This world has no water."
		KEY_C:
			_play.throw_crate()
		KEY_TAB:
			_is_touring = true
			_show_world(_world_index + 1)
		KEY_SPACE when _play.player == null:
			_is_touring = true
			_elapsed_s = 0.0
		KEY_N:
			_origin.day_length_s = DAY_LENGTH_S - _origin.day_length_s
		KEY_V:
			_planet.debug_view = (_planet.debug_view + 1) % 4
		KEY_H:
			_planet.atmosphere_enabled = not _planet.atmosphere_enabled
		KEY_G:
			get_tree().change_scene_to_file("res://voyage.tscn")
		KEY_ESCAPE:
			get_tree().quit()


func _fly() -> void:
	_camera.global_transform = get_viewport().get_camera_3d().global_transform
	_camera.make_current()
	_play.stop()


## Quits, and returns false, if the world does not open.
func _show_world(index: int) -> bool:
	_fly()
	_play.stop(true)
	_hud.notice = ""
	_world_index = index % WORLDS.size()
	var world := WORLDS[_world_index]
	_planet.world = FacettWorld.open(world.source)
	if _planet.world == null:
		get_tree().quit(1)
		return false
	_site = _planet.get_site()
	_hud.world_name = world.name
	_elapsed_s = 0.0
	# The sun stands in the site's south-west. Shifts of the origin carry it like any other node.
	_planet.place(_sun, _site.x, _site.y, 0.0)
	_sun.rotate_object_local(Vector3.UP, deg_to_rad(-72.0))
	_sun.rotate_object_local(Vector3.RIGHT, deg_to_rad(-world.sun_deg))
	_look_from(_orbit_altitude_m())
	return true


## The arrow keys raise the sun and move it round the camera's horizon.
func _turn_sun(delta: float) -> void:
	var turn := Input.get_vector("ui_right", "ui_left", "ui_up", "ui_down")
	if turn == Vector2.ZERO:
		return
	turn *= deg_to_rad(SUN_TURN_DEG_PER_S) * delta
	var up: Vector3 = _planet.up_at(get_viewport().get_camera_3d().global_position)
	_sun.global_rotate(up, turn.x)
	_sun.rotate_object_local(Vector3.RIGHT, turn.y)


func _orbit_altitude_m() -> float:
	return 1.3 * _planet.get_radius_m()


## Looks straight down from orbit, and ever more towards the northern horizon on the way down.
func _look_from(altitude_m: float) -> void:
	_planet.place(_camera, _site.x, _site.y, altitude_m)
	var steepness := pow(minf(altitude_m / _orbit_altitude_m(), 1.0), 0.25)
	_camera.rotate_object_local(Vector3.RIGHT, -deg_to_rad(lerpf(2.0, 90.0, steepness)))


func _write_screenshots(folder: String) -> void:
	# Software rendering takes seconds a frame, so frames are drawn only to be saved.
	RenderingServer.render_loop_enabled = false
	_set_drawing(false)
	for index in WORLDS.size():
		if not _show_world(index):
			return
		for label: String in SCREENSHOT_ALTITUDES_M:
			_look_from(minf(SCREENSHOT_ALTITUDES_M[label], _orbit_altitude_m()))
			if not await _save(folder.path_join("%s-%s.png" % [WORLDS[index].name, label])):
				return
		var keys: Dictionary = SCREENSHOT_KEYS.get(WORLDS[index].name, {})
		for label: String in keys:
			_obey(keys[label])
			await get_tree().create_timer(2.0, true, true).timeout
			_play.camera.trail(0.6)
			if not await _save(folder.path_join("%s-%s.png" % [WORLDS[index].name, label])):
				return
	get_tree().quit()


## Godot draws a frame whenever a buffer has grown, even with its render loop off.
func _set_drawing(is_drawing: bool) -> void:
	RenderingServer.viewport_set_active(get_viewport().get_viewport_rid(), is_drawing)


## Quits, and returns false, if it fails.
func _save(path: String) -> bool:
	while not _planet.is_settled() and _planet.get_stats().error.is_empty():
		await get_tree().process_frame
	_set_drawing(true)
	for frame in 2:
		await get_tree().process_frame
		RenderingServer.force_draw()
	_set_drawing(false)
	var image := get_viewport().get_texture().get_image()
	if not _planet.get_stats().error.is_empty() or image.save_png(path) != OK:
		get_tree().quit(1)
		return false
	print(path)
	return true
