extends "res://gallery.gd"
## Renders the gallery's towns. Arguments: FOLDER, and optionally a regular expression for names.
##
## FACETT_TEST_DATA names a folder with the SRTM tiles and OpenStreetMap extracts named below.

const Trees := preload("res://forest_trees.gd")
const MORNING := Vector2(15, 32)

var _features := FacettFeatures.new()


func _render_all() -> void:
	var beech := Trees.beech()
	_features.point_meshes = {"natural=tree": beech[1]}
	_scatter.preset_rocks = false
	_planet.add_child(_features)

	if _visit("regional/N43E007.hgt", "vector/monaco.osm.gz"):
		_plant(beech, Vector2(0.3, 0.55), Vector2(0.0, 40.0))
		await _shoot("monaco-20km", Vector2(7.424, 43.738), 20000.0, 70.0, MORNING, 0.0, 14.0)
		await _shoot("monaco-harbour", Vector2(7.4335, 43.7315), 300.0, 13.0, MORNING, -66.0, 42.0)
		await _shoot("monaco-roofs", Vector2(7.4209, 43.7322), 95.0, 22.0, MORNING, -40.0, 50.0)
		await _shoot("monaco-street", Vector2(7.41922, 43.73506), 1.8, -8.0, Vector2(50, 42), 213.0)
	if _visit("regional/N42E001.hgt", "vector/andorra.osm.pbf"):
		_plant(Trees.spruce(), Vector2(0.45, 0.9), Vector2(14.0, 42.0))
		await _shoot(
			"andorra-20km", Vector2(1.56, 42.525), 20000.0, 62.0, Vector2(15, 48), 0.0, 16.0
		)
		await _shoot("andorra-valley", Vector2(1.5755, 42.5305), 130.0, 9.0, MORNING, 48.0, 45.0)


## Lays an elevation tile on the Earth, and the features on that.
func _visit(elevation: String, extract: String) -> bool:
	var folder := OS.get_environment("FACETT_TEST_DATA")
	for file: String in [elevation, extract]:
		if not FileAccess.file_exists(folder.path_join(file)):
			print("Some pictures are left as they are: FACETT_TEST_DATA has no ", file)
			return false
	var survey := FacettFileLayer.new()
	survey.file = folder.path_join(elevation)
	# SRTM has the sea at 0 m, and the Earth under it has the sea's bed.
	survey.nodata = 0.0
	survey.feather_m = 60.0
	_planet.world = FacettWorld.open("res://../worlds/earth.facett")
	_planet.world.elevation = [survey]
	_features.files = [folder.path_join(extract)]
	return true


## The trees keep off the roads and buildings by themselves.
func _plant(lods: Array[Mesh], scale: Vector2, slope_deg: Vector2) -> void:
	var trees := FacettScatterRule.new()
	trees.mesh_lods = lods
	trees.lod_distances_m = [45.0, 130.0, 320.0]
	trees.scale = scale
	trees.slope_deg = slope_deg
	trees.spacing_m = 12.0
	trees.vegetation = Vector2(0.5, 1.0)
	trees.clump_m = 200.0
	trees.coverage = 0.5
	trees.footprint = 0.5
	trees.color_variation = 0.22
	trees.range_m = 2500.0
	_scatter.rules = [trees]


func _shoot(
	title: String,
	place: Vector2,
	altitude_m: float,
	pitch_deg: float,
	sun_deg: Vector2,
	heading_deg: float,
	fov_deg := 60.0
) -> void:
	_camera.fov = fov_deg
	_sun.directional_shadow_max_distance = clampf(10.0 * altitude_m, 200.0, 2500.0)
	await _render(title, place, altitude_m, pitch_deg, sun_deg, heading_deg)


func _is_settled() -> bool:
	return _features.is_settled() and super()
