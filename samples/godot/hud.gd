extends Label
## Shows where the camera is, the terrain's counters and the keys.

const COUNTERS := """%s   %.3f°, %.3f°   %s above the ground
%d patches   %d k triangles   level %d   cells of %s
%d tiles (%d MB)   %d wanted   %d colliders   %s   %d fps"""
const KEYS := """1: fly   2: walk   3: drive   4: sail   C: throw a crate   Tab: next world
%s   Drag: look
Arrows: sun   N: day and night   H: atmosphere   V: debug view
G: the galaxy, from a moon to another star"""

@export var planet: FacettPlanet

var world_name := ""
## The keys of whatever the player is moving.
var help := ""
var notice := ""


func _process(_delta: float) -> void:
	var place := planet.locate(get_viewport().get_camera_3d().global_position)
	if place.is_empty():
		return
	var stats := planet.get_stats()
	var values := [world_name, place.lon, place.lat, _length(place.above_ground_m)]
	values += [stats.patches, stats.triangles / 1000, stats.level, _length(stats.finest_cell_m)]
	values += [stats.tiles, stats.cache_bytes / 1e6, stats.starved]
	values += [planet.get_collision_stats().colliders]
	values += ["settled" if stats.settled else "streaming", Engine.get_frames_per_second()]
	text = COUNTERS % values + "\n\n" + KEYS % help + "\n\n" + notice


func _length(metres: float) -> String:
	return "%.1f m" % metres if metres < 1e4 else "%.0f km" % (metres / 1e3)
