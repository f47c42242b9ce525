extends SceneTree
## GDScript's side of the matrix in `bench/src/matrix`, whose `rust.rs` has the same tasks.
##
## It reads one job a line, and prints `BENCH seconds answer` for each.

const MOST_FRAMES := 200_000
const ARCHIVE_ALWAYS := 1
const ARCHIVE_NEVER := 2
const STREAM_ALWAYS := 1
const CENTRE := 1

var _world: String
var _folder: String
var _size: float
var _seed: int
var _lon: float
var _lat: float
var _places: PackedFloat64Array
var _scene: SubViewport
var _start_us: int
var _spent_us: int


func _initialize() -> void:
	await process_frame
	print("BENCH ready")
	while true:
		var job := OS.read_string_from_stdin(16384).split("\t")
		if job.size() != 7:
			break
		_read(job)
		_scene = SubViewport.new()
		_scene.own_world_3d = true
		root.add_child(_scene)
		var answer: Variant = await call("_task_" + job[0])
		_scene.free()
		await process_frame
		print("BENCH %.6f %s" % [_spent_us * 1e-6, answer])
	quit()


func _read(job: PackedStringArray) -> void:
	_world = job[1]
	_folder = job[2]
	_size = job[3].to_float()
	_seed = job[4].to_int()
	_lon = job[5].to_float()
	_lat = job[6].to_float()
	var path := _folder.path_join("places.f64")
	_places.clear()
	if FileAccess.file_exists(path):
		_places = FileAccess.get_file_as_bytes(path).to_float64_array()


func _start() -> void:
	_start_us = Time.get_ticks_usec()


## Stops the clock, and passes the answer on.
func _stop(answer: float) -> float:
	_spent_us = Time.get_ticks_usec() - _start_us
	return answer


## Stops the clock, and adds up the sizes of a packed array's values.
func _sum(values: Variant) -> float:
	var total := _stop(0.0)
	for value: float in values:
		total += absf(value)
	return total


func _add(node: Node, parent: Node = _scene) -> Node:
	parent.add_child(node)
	return node


## The scene's origin is on its ground at the job's site.
func _planet() -> FacettPlanet:
	var planet := FacettPlanet.new()
	planet.archive = ARCHIVE_NEVER
	planet.world = FacettWorld.open(_world)
	_add(planet)
	# The first height waits for the rivers.
	planet.height_at(_lon, _lat)
	return planet


## It needs no site.
func _centred_planet() -> FacettPlanet:
	var planet := FacettPlanet.new()
	planet.archive = ARCHIVE_NEVER
	planet.placement = CENTRE
	planet.world = FacettWorld.open("moonlike")
	return _add(planet)


func _camera() -> Camera3D:
	var camera := Camera3D.new()
	camera.fov = 60.0
	_scene.size = Vector2i((Vector2(16, 9) * sqrt(_size / 144.0)).round())
	return _add(camera)


## As `Descent::view_from`.
func _look_from(planet: FacettPlanet, camera: Camera3D, altitude_m: float) -> void:
	var pitch_deg := 10.0 + 80.0 * sqrt(minf(altitude_m / planet.get_radius_m(), 1.0))
	planet.place(camera, _lon, _lat, altitude_m)
	camera.rotate_object_local(Vector3.LEFT, deg_to_rad(pitch_deg))


func _task_worlds() -> float:
	var planet := _centred_planet()
	var heights_m := PackedFloat64Array()
	_start()
	for index in int(_size):
		var world := FacettWorld.new()
		world.source = "moonlike"
		world.seed = _seed + index
		planet.world = world
		heights_m.append(planet.height_at(_lon, _lat))
	return _sum(heights_m)


func _task_mosaic() -> float:
	var terrain := FacettTerrain.new()
	terrain.archive = ARCHIVE_NEVER
	_start()
	terrain.world = FacettWorld.open(_world)
	_add(terrain)
	var position := terrain.lon_lat_to_scene(_lon, _lat, 0.0)
	return _stop(absf(terrain.height_at(position.x, position.z)))


func _task_heights() -> float:
	var planet := _planet()
	_start()
	return _sum(planet.heights_at(_places))


func _task_single_heights() -> float:
	var planet := _planet()
	var heights_m := PackedFloat64Array()
	_start()
	for index in range(0, _places.size(), 2):
		heights_m.append(planet.height_at(_places[index], _places[index + 1]))
	return _sum(heights_m)


## The peer: T's 24 Perlin octaves and 12 cellular layers at the same places, in two calls each.
func _task_noise() -> float:
	var hills := _noise(FastNoiseLite.TYPE_PERLIN, 24)
	var craters := _noise(FastNoiseLite.TYPE_CELLULAR, 12)
	var points := PackedVector3Array()
	for index in range(0, _places.size(), 2):
		var turn := Vector3(deg_to_rad(_places[index + 1]), deg_to_rad(_places[index]), 0.0)
		points.append(Basis.from_euler(turn).z * 6371000.0)
	var heights_m := PackedFloat64Array()
	_start()
	for point in points:
		heights_m.append(hills.get_noise_3dv(point) + craters.get_noise_3dv(point))
	return _sum(heights_m)


func _noise(type: FastNoiseLite.NoiseType, octaves: int) -> FastNoiseLite:
	var noise := FastNoiseLite.new()
	noise.seed = _seed
	noise.noise_type = type
	noise.fractal_octaves = octaves
	noise.frequency = 2e-7 * 2.0 ** (24 - octaves)
	return noise


func _task_file_heights() -> float:
	var planet := _centred_planet()
	_start()
	planet.world = FacettWorld.open(_world)
	return _sum(planet.heights_at(_places))


func _task_surfaces() -> float:
	var planet := _planet()
	_start()
	return _sum(planet.surfaces_at(_places).height_m)


func _task_rays() -> float:
	var planet := _planet()
	var distances_m := PackedFloat64Array()
	_start()
	for index in range(0, _places.size(), 2):
		var from := planet.lon_lat_to_scene(_places[index], _places[index + 1], 2e4)
		var to := planet.lon_lat_to_scene(_places[index], _places[index + 1] + 0.5, 0.0)
		distances_m.append(planet.raycast(from, to - from).distance_m)
	return _sum(distances_m)


func _task_triangles() -> float:
	var planet := _planet()
	var half := Vector3(_size, 200.0, _size)
	_start()
	return _stop(planet.triangles_in(AABB(-half, 2.0 * half)).size() / 3.0)


func _task_select() -> float:
	var planet := _planet()
	var camera := _camera()
	_look_from(planet, camera, 2.0)
	# The first call measures the ground.
	var count := planet.facett_select(camera).size()
	_start()
	for index in 20:
		count = planet.facett_select(camera).size()
	return _stop(count)


func _task_descent() -> float:
	return await _descend(_planet())


func _task_archive() -> float:
	var planet := _planet()
	planet.archive_path = _folder.path_join("tiles.db")
	planet.archive = ARCHIVE_ALWAYS
	var patches := await _descend(planet)
	return patches if planet.get_stats().archive_hits > 0 else 0.0


func _descend(planet: FacettPlanet) -> float:
	var camera := _camera()
	planet.headless_streaming = STREAM_ALWAYS
	_start()
	for step in range(10, -1, -1):
		_look_from(planet, camera, 2.0 * 4.0 ** step)
		for frame in MOST_FRAMES:
			await process_frame
			if planet.is_settled():
				break
			OS.delay_usec(200)
	return _stop(planet.get_stats().patches if planet.is_settled() else 0.0)


func _task_colliders() -> float:
	var planet := _planet()
	_start()
	return _stop(
		planet.get_collision_stats().colliders if planet.prepare(Vector3.ZERO, _size) else 0.0
	)


func _task_stamps() -> float:
	var planet := _planet()
	_start()
	for index in range(0, _places.size(), 2):
		var mound := FacettStamp.new()
		mound.kind = FacettStamp.RAISE
		mound.size_m = Vector2(4.0, 4.0)
		mound.roundness = 1.0
		mound.falloff_m = 2.0
		mound.height_m = 100.0
		planet.add_child(mound)
		mound.longitude = _places[index]
		mound.latitude = _places[index + 1]
	return _sum(planet.heights_at(_places))


func _task_stamp_file() -> float:
	var planet := _planet()
	_start()
	planet.load_stamps(_folder.path_join("mounds.stamps"))
	return _sum(planet.heights_at(_places))


func _task_rocks() -> float:
	var scatter: FacettScatter = _add(FacettScatter.new(), _planet())
	_start()
	var rocks := scatter.objects_near(Vector3.ZERO, _size)
	return _stop(rocks.size())


func _task_city() -> float:
	var city: FacettFeatures = _add(FacettFeatures.new(), _planet())
	_start()
	city.generate_city(_lon, _lat, int(_size), _seed)
	city.wait_until_loaded()
	return _stop(city.get_stats().buildings)


func _task_geojson() -> float:
	return _read_town("town.geojson")


func _task_osm() -> float:
	return _read_town("town.osm")


func _read_town(file: String) -> float:
	var town: FacettFeatures = _add(FacettFeatures.new(), _planet())
	_start()
	town.files = [_folder.path_join(file)]
	town.wait_until_loaded()
	return _stop(town.get_stats().buildings)


func _system() -> FacettSystem:
	var system := FacettSystem.new()
	system.address = "g%d:home" % _seed
	system.interest_radius_ly = 0.0
	_add(system)
	system.list_bodies()
	return system


func _task_systems() -> float:
	var system := _system()
	var bodies := 0
	_start()
	for star: Dictionary in system.list_systems(_size):
		bodies += system.list_bodies(star.address).size()
	return _stop(bodies)


func _task_interest() -> float:
	var system := _system()
	_start()
	return _stop(system.update_interest(Vector3(0.0, 200.0, 0.0), _size).loaded.size())


func _task_sky() -> float:
	var sky := FacettSky.new()
	sky.address = "g%d:home" % _seed
	_add(sky)
	_start()
	var stars := sky.list_stars(_size, 50_000)
	return _stop(stars.size())
