extends SceneTree
## Prints what 64 anchors at 10 m/s cost the main thread, as one line: `BENCH {json}`.
##
## The figure is a whole headless frame, with the physics engine's share and this script's.
## User arguments: optionally the longitude and latitude of the site, and then the world's seed.

const ANCHORS := 64
const SPEED_M_S := 10.0
## So that no two share a collider.
const SPACING_M := 200.0
const TICK_US := 16667
const WARM_TICKS := 180
const TICKS := 300


func _initialize() -> void:
	var planet := FacettPlanet.new()
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() > 2:
		planet.world = FacettWorld.open("earthlike")
		planet.world.seed = arguments[2].to_int()
	root.add_child(planet)
	await process_frame
	if arguments.size() >= 2:
		var start := Node3D.new()
		root.add_child(start)
		planet.place(start, arguments[0].to_float(), arguments[1].to_float(), 0.0)
	var anchors: Array[FacettAnchor] = []
	var paths: Array[Curve3D] = []
	for index in ANCHORS:
		paths.append(_path(planet, index))
		anchors.append(FacettAnchor.new())
		anchors[index].position = paths[index].get_point_position(0)
		root.add_child(anchors[index])

	var spent_us := 0
	for tick in WARM_TICKS + TICKS:
		var start_us := Time.get_ticks_usec()
		for index in ANCHORS:
			anchors[index].position = paths[index].samplef(tick / 60.0)
		await process_frame
		var cost_us := Time.get_ticks_usec() - start_us
		spent_us += cost_us if tick >= WARM_TICKS else 0
		OS.delay_usec(maxi(TICK_US - cost_us, 0))
	var figures := planet.get_collision_stats()
	figures.tick_s = spent_us * 1e-6 / TICKS
	print("BENCH ", JSON.stringify(figures))
	quit()


## A point a second, 1 m above the ground.
func _path(planet: FacettPlanet, index: int) -> Curve3D:
	var start := Vector3(index % 8 - 3.5, 0.0, (index >> 3) - 3.5) * SPACING_M
	var velocity := Vector3.FORWARD.rotated(Vector3.UP, 2.4 * index) * SPEED_M_S
	var path := Curve3D.new()
	for second in ceili((WARM_TICKS + TICKS) / 60.0) + 1:
		var point := start + velocity * second
		path.add_point(point + Vector3.UP * (1.0 - planet.altitude_at(point)))
	for point in path.point_count - 1:
		# Handles a third of the way along make the speed even.
		var third := (path.get_point_position(point + 1) - path.get_point_position(point)) / 3.0
		path.set_point_out(point, third)
		path.set_point_in(point + 1, -third)
	return path
