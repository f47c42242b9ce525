extends "res://bench.gd"
## Prints what a planet with 100,000 scattered objects in view costs the main thread, as
## `bench.gd` does for the bare planet.

const Scatter := preload("res://support/scatter.gd")
const LEAST_IN_VIEW := 100_000

var _scatter: FacettScatter


func _prepare() -> void:
	var lods: Array[Mesh] = []
	for lod in 4:
		lods.append(Scatter.ball(15.0, Color.GREEN))
	var trees := Scatter.everywhere(6.0, lods)
	trees.scale = Vector2(0.8, 1.2)
	trees.footprint = 0.0
	trees.water_depth_m = Vector2(0.0, 1e5)
	trees.range_m = 2600.0
	trees.lod_distances_m = [45.0, 130.0, 320.0]
	_scatter = Scatter.node([trees])
	_planet.add_child(_scatter)


func _measure() -> Dictionary:
	var stats := _scatter.get_stats()
	if stats.drawn < LEAST_IN_VIEW:
		push_error("Only %d objects are in view" % stats.drawn)
		return {}
	return {
		"in_view": stats.drawn,
		"draw_calls": stats.draw_calls,
		"still_s": await _median(_still),
		"turning_s": await _median(_turning),
		"flight_p99_s": await _flight(),
		"teleport_worst_s": await _teleport_from_the_antipode(),
	}


func _is_settled() -> bool:
	return _scatter.is_settled()
