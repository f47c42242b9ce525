extends SceneTree
## Renders the gallery's star systems. Arguments: FOLDER, and optionally a regular expression.

const GIANT := "g0:home:5"
const STEP_S := 1800.0

var _voyage: Node3D = preload("res://voyage.tscn").instantiate()
var _wanted := RegEx.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_wanted.compile(arguments[1] if arguments.size() > 1 else "")
	RenderingServer.render_loop_enabled = false
	await process_frame
	root.size = Vector2i(1280, 720)
	root.add_child(_voyage)
	_voyage.set("is_touring", false)
	_voyage.get_node("Hud").call("hide")
	var camera: Camera3D = _voyage.get_node("Camera")
	var system: FacettSystem = _voyage.get_node("System")
	system.time_scale = 0.0

	await _shoot("space-moon", system)
	system.land_on("g0:home:3")
	await _shoot("space-landing", system)
	system.land_on("g0:near:2", NAN, NAN, 3.0e6)
	camera.rotate_object_local(Vector3.RIGHT, -0.9)
	await _shoot("space-other-star", system)
	system.land_on(GIANT + ":1")
	system.time_s = _when_gibbous(system)
	system.land_on(GIANT + ":1")
	camera.rotate_object_local(Vector3.RIGHT, 0.14)
	await _shoot("space-giant", system)
	quit()


func _when_gibbous(system: FacettSystem) -> float:
	var misses: Array[float] = []
	for step in 600:
		var sun: Vector3 = system.locate("g0:home", step * STEP_S).direction
		misses.append(absf(sun.angle_to(system.locate(GIANT, step * STEP_S).direction) - 2.0))
	return misses.find(misses.min()) * STEP_S


func _shoot(title: String, system: FacettSystem) -> void:
	await process_frame
	if not _wanted.search(title):
		return
	var forest: FacettScatter = system.get_node("Ground/Forest")
	while not system.is_settled() or (system.get_stats().is_terrain and not forest.is_settled()):
		await process_frame
	RenderingServer.force_draw(false)
	var path := OS.get_cmdline_user_args()[0].path_join(title + ".jpg")
	root.get_texture().get_image().save_jpg(path, 0.9)
	print(path)
