extends Label
## Shows where the camera is, and the terrain's counters.

const COUNTERS := """%s   %.3f°, %.3f°   %s above the ground
%d patches   %d k triangles   level %d   cells of %s
%d tiles (%d MB)   %d wanted   %s   %d fps"""
const KEYS := """Drag: look   WASD QE: fly   Shift: fast   Space: descend   Tab: world
Arrows: sun   H: atmosphere   V: debug view"""

@export var planet: FacettPlanet

var world_name := ""


func _process(_delta: float) -> void:
	var place := planet.locate(get_viewport().get_camera_3d().global_position)
	if place.is_empty():
		return
	var stats := planet.get_stats()
	var values := [world_name, place.lon, place.lat, _length(place.above_ground_m)]
	values += [stats.patches, stats.triangles / 1000, stats.level, _length(stats.finest_cell_m)]
	values += [stats.tiles, stats.cache_bytes / 1e6, stats.starved]
	values += ["settled" if stats.settled else "streaming", Engine.get_frames_per_second()]
	text = COUNTERS % values + "\n" + KEYS


func _length(metres: float) -> String:
	return "%.1f m" % metres if metres < 1e4 else "%.0f km" % (metres / 1e3)
