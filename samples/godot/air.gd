extends WorldEnvironment
## A simple sky and haze that thin out with altitude, from Godot's own environment.

const SCALE_HEIGHT_M := 8000.0
const HAZE_PER_M := 1.1e-5

@export var planet: FacettPlanet

var has_air := true

var _sky := ShaderMaterial.new()


func _ready() -> void:
	_sky.shader = preload("res://sky.gdshader")
	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _sky
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.62, 0.74, 1.0)
	environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	environment.tonemap_white = 2.0
	environment.fog_light_color = Color(0.56, 0.68, 0.86)
	environment.fog_sky_affect = 0.0


func _process(_delta: float) -> void:
	var place := planet.locate(get_viewport().get_camera_3d().global_position)
	if place.is_empty():
		return
	var altitude := maxf(place.height_m, 1.0) / SCALE_HEIGHT_M
	var nearness := 1.0 / (1.0 + pow(altitude / 100.0, 2.0))
	environment.fog_enabled = has_air
	environment.fog_density = HAZE_PER_M * nearness * (1.0 - exp(-altitude)) / altitude
	environment.ambient_light_energy = 0.02 + (0.3 * nearness if has_air else 0.0)
	_sky.set_shader_parameter("up", place.up)
	_sky.set_shader_parameter("altitude", altitude)
	_sky.set_shader_parameter("radius", planet.get_radius_m() / SCALE_HEIGHT_M)
	_sky.set_shader_parameter("air", 1.0 if has_air else 0.0)
