extends RefCounted
## A small town in metres east and north: a house, a block with a courtyard, two roads and points.

const Heightmap := preload("res://support/heightmap.gd")

const SIDE := 513
const HOUSE := 11
const BLOCK := 12
const AVENUE := 13
const TREE := 15


static func feature(id: int, tags: Dictionary, type: String, coordinates: Array) -> Dictionary:
	var geometry := {"type": type, "coordinates": coordinates}
	return {"type": "Feature", "id": id, "properties": tags, "geometry": geometry}


static func square(x: float, y: float, half: float) -> Array:
	var west := x - half
	var south := y - half
	return [[west, south], [x + half, south], [x + half, y + half], [west, y + half], [west, south]]


static func write(path: String) -> String:
	var block := [square(50, 40, 20), square(50, 40, 8)]
	var features := [
		feature(HOUSE, {"height": 12, "name": "Hôtel"}, "Polygon", [square(0, 30, 10)]),
		feature(BLOCK, {"height": "30 m"}, "Polygon", block),
		feature(AVENUE, {"highway": "primary", "width": 10}, "LineString", [[-200, 0], [200, 0]]),
		feature(14, {"highway": "footway"}, "LineString", [[-30, -100], [-30, 100]]),
		feature(TREE, {"natural": "tree"}, "Point", [-20, 20]),
		feature(16, {"amenity": "bench"}, "Point", [20, 12]),
		feature(17, {}, "Polygon", [[[0, 0], [9, 9], [9, 0], [0, 8], [0, 0]]]),
	]
	var text := JSON.stringify({"type": "FeatureCollection", "features": features})
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## A region with the town as its child. Its hills are `relief_m` high.
static func terrain(path_prefix: String, relief_m := 0.0) -> FacettTerrain:
	var row := PackedFloat32Array()
	for col in SIDE:
		row.append(relief_m * sin(col * 0.07))
	var heights_m := PackedFloat32Array()
	for line in SIDE:
		heights_m.append_array(row)
	var ground := FacettTerrain.new()
	ground.archive = 2
	ground.world = FacettWorld.open(Heightmap.write(path_prefix + ".tif", SIDE, heights_m))
	var features := FacettFeatures.new()
	features.name = "Town"
	features.crs = "local"
	features.files = [write(path_prefix + ".geojson")]
	ground.add_child(features)
	return ground
