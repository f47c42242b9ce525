extends SceneTree
## Renders the gallery. Arguments: FOLDER, and optionally a regular expression for names.

const PRESETS: Array[String] = ["earthlike", "moonlike", "marslike", "icy", "asteroid"]
const ALTITUDES_M := {"orbit": INF, "10km": 1e4, "300m": 300.0, "2m": 2.0}
const SIZE := Vector2i(960, 540)

var _planet: FacettPlanet
var _scatter: FacettScatter
var _camera: Camera3D
var _sun: DirectionalLight3D
var _folder := ""
var _wanted := RegEx.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_folder = arguments[0]
	_wanted.compile(arguments[1] if arguments.size() > 1 else "")
	root.size = SIZE
	# Software rendering takes seconds a frame, so frames are drawn only to be saved.
	RenderingServer.render_loop_enabled = false
	var demo: Node3D = preload("res://demo.tscn").instantiate()
	demo.set_script(null)
	demo.get_node("Hud").free()
	root.add_child(demo)
	_planet = demo.get_node("Planet")
	_scatter = demo.get_node("Planet/Forest")
	_camera = demo.get_node("Camera")
	_sun = demo.get_node("Sun")
	# The same detail as in a window of 900 lines.
	_planet.cell_px *= SIZE.y / 900.0
	await process_frame
	await _render_all()
	quit()


func _render_all() -> void:
	for preset in PRESETS:
		_planet.world = FacettWorld.open(preset)
		for label: String in ALTITUDES_M:
			await _render("%s-%s" % [preset, label], _planet.get_site(), ALTITUDES_M[label])

	_planet.world = FacettWorld.open("earthlike")
	var places := _planet.get_places()
	await _render("river-mouth", _last_of_the_river(places.largest_river_mouth), 14000.0, 50.0)
	await _render("lake", places.largest_lake, 700000.0, 60.0)
	await _render("shore", _shore_south_of(places.largest_river_mouth), 3.0, 12.0)
	await _render("dunes", _sandiest_place(), 250.0, 16.0, Vector2(-75, 16))
	await _render("sunset", _planet.get_site(), 3500.0, 4.0, Vector2(-152.0, 1.5))
	await _render_scatter()
	_planet.world = FacettWorld.open("res://../worlds/earth.facett")
	await _render("earth-orbit", _planet.get_site(), INF)
	await _render("earth-alps", _planet.get_site(), 2500.0, 8.0)
	_planet.world = FacettWorld.open("res://../worlds/blue_marble.facett")
	await _render("blue-marble", Vector2(22.0, 24.0), INF, NAN, Vector2(-50, 42))
	await _render("blue-marble-nile", Vector2(32.5, 24.0), 1.1e6, 47.0, Vector2(-75, 40))
	await _render_st_helens()


func _is_settled() -> bool:
	return _scatter.is_settled()


func _render_scatter() -> void:
	root.scaling_3d_scale = 2.0
	_planet.world = FacettWorld.open("earthlike")
	await _render("forest", _from_site(-620.0, 431.0), 1.7, -5.0, Vector2(30, 36), 16.0)
	var field := FacettScatterRule.new()
	field.spacing_m = 3.6
	field.scale = Vector2(0.4, 3.2)
	field.scale_skew = 4.0
	field.coverage = 0.85
	field.footprint = 0.8
	field.tilt = 0.8
	field.lean_deg = 20.0
	_scatter.rules.append(field)
	_planet.world = FacettWorld.open("marslike")
	await _render("boulders", _from_site(-206.0, 548.0), 1.7, 7.0, Vector2(-82, 23), -12.0)
	_scatter.rules.erase(field)
	root.scaling_3d_scale = 1.0


func _from_site(east_m: float, north_m: float) -> Vector2:
	var site := _planet.get_site()
	var metres := Vector2(east_m / cos(deg_to_rad(site.y)), north_m)
	return site + metres * rad_to_deg(1.0 / _planet.get_radius_m())


## The crater's breach from the north.
func _render_st_helens() -> void:
	if _wanted.search("st-helens") == null:
		return
	var file := OS.get_environment("FACETT_TEST_DATA").path_join("mount_st_helens.tif")
	if not FileAccess.file_exists(file):
		print("st-helens is left as it is: FACETT_TEST_DATA has no mount_st_helens.tif")
		return
	var survey := FacettFileLayer.new()
	survey.file = file
	survey.detail = true
	_planet.world = FacettWorld.open("res://../worlds/earth.facett")
	_planet.world.elevation = [survey]
	# A cold climate keeps the invented forest off the blast zone.
	_planet.world.facts = FacettFacts.new()
	_planet.world.facts.temperature_k = 279.5
	_camera.fov = 29.0
	await _render("st-helens", Vector2(-122.187, 46.252), 900.0, 1.5, Vector2(-105, 20), 180.0)


## The nearest water to a river's mouth that still stands above the sea.
func _last_of_the_river(mouth: Vector2) -> Vector2:
	for ring in range(1, 200):
		for step in 8 * ring:
			var place := mouth + Vector2.from_angle(TAU * step / (8 * ring)) * ring * 0.005
			var surface := _planet.surface_at(place.x, place.y)
			if surface.water_level_m > 0.01 and surface.water_depth_m > 8.0:
				return place
	return mouth


func _shore_south_of(wet: Vector2) -> Vector2:
	var dry := wet
	while _planet.surface_at(dry.x, dry.y).water_depth_m > 0.0:
		dry.y -= 0.0001
	return dry


func _sandiest_place() -> Vector2:
	for lat in range(18, 32):
		for lon in range(-180, 180):
			var surface := _planet.surface_at(lon, lat)
			if (
				surface.minerals > 0.999
				and surface.water_depth_m == 0.0
				and surface.vegetation < 0.01
			):
				return Vector2(lon, lat)
	return _planet.get_site()


## `pitch_deg` is below the horizon. `sun_deg` is a heading east of south, and an elevation.
func _render(
	title: String,
	place: Vector2,
	altitude_m: float,
	pitch_deg := NAN,
	sun_deg := Vector2(-75, 24),
	heading_deg := 0.0
) -> void:
	if _wanted.search(title) == null:
		return
	var orbit_m := 1.25 * _planet.get_radius_m()
	altitude_m = minf(altitude_m, orbit_m)
	_planet.place(_camera, place.x, place.y, altitude_m)
	if is_nan(pitch_deg):
		pitch_deg = lerpf(4.0, 90.0, pow(altitude_m / orbit_m, 0.25))
	_camera.rotate_object_local(Vector3.UP, -deg_to_rad(heading_deg))
	_camera.rotate_object_local(Vector3.RIGHT, -deg_to_rad(pitch_deg))
	if altitude_m > 5000.0 and altitude_m < orbit_m / 4.0:
		# Steps back, so that the place is in the middle of the picture.
		var back := Vector3(_camera.global_basis.z.x, 0.0, _camera.global_basis.z.z).normalized()
		_camera.global_position += back * altitude_m / tan(deg_to_rad(pitch_deg))
	_planet.place(_sun, place.x, place.y, 0.0)
	_sun.rotate_object_local(Vector3.UP, deg_to_rad(sun_deg.x))
	_sun.rotate_object_local(Vector3.RIGHT, -deg_to_rad(sun_deg.y + 16.0 * altitude_m / orbit_m))

	# Godot draws a frame whenever a buffer has grown, even with its render loop off.
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	while not _is_settled() and _planet.get_stats().error.is_empty():
		await process_frame
	await process_frame
	RenderingServer.viewport_set_active(root.get_viewport_rid(), true)
	RenderingServer.force_draw()
	var path := _folder.path_join(title + ".jpg")
	root.get_texture().get_image().save_jpg(path, 0.7)
	print(path)
