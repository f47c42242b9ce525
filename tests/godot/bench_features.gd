extends "res://bench.gd"
## Prints what a planet with a city of a million buildings costs the main thread, as `bench.gd`
## does for the bare planet.

const BUILDINGS := 1_000_000
const LEAST_DRAWN := 10_000

var _city := FacettFeatures.new()


func _prepare() -> void:
	_planet.add_child(_city)
	# The flight starts at the site, and stays over the city.
	var half_flight_m := FLIGHT_M_PER_S * FLIGHT_FRAMES / 120.0
	var lat := _site.y + rad_to_deg(half_flight_m / _planet.get_radius_m())
	_city.generate_city(_site.x, lat, BUILDINGS, maxi(_seed, 0))
	_city.wait_until_loaded()


func _measure() -> Dictionary:
	var stats := _city.get_stats()
	if stats.buildings != BUILDINGS or stats.features < LEAST_DRAWN:
		push_error("The city is not there: %s" % stats)
		return {}
	return {
		"features": stats.features,
		"meshes": stats.meshes,
		"still_s": await _median(_still),
		"turning_s": await _median(_turning),
		"flight_p99_s": await _flight(),
		"teleport_worst_s": await _teleport_back(),
	}


func _is_settled() -> bool:
	return _city.is_settled()


func _teleport_back() -> float:
	await _teleport(Vector2(_site.x - 180.0 * signf(_site.x + 1e-9), -_site.y))
	return await _teleport(_site)
