extends "res://support/harness.gd"
## `producer`, and the tile archive.

enum { AUTO, ALWAYS, OFF }


## Settles a new planet on the archive at `path`, frees it, and returns its counters.
func visit(source: String, archive: int, path: String) -> Dictionary:
	var planet := add_planet(source)
	planet.archive = archive
	planet.archive_path = path
	await settle(planet)
	var stats := planet.get_stats()
	planet.free()
	return stats


func unused_path() -> String:
	var path := "user://%s.db" % test_name
	DirAccess.remove_absolute(path)
	return path


func test_a_second_start_on_an_elevation_file_reads_its_tiles() -> void:
	add_camera()
	var path := unused_path()
	var cold := await visit(EARTH, AUTO, path)
	check(cold.archive_hits == 0 and cold.archive_misses > 0, "the first start makes its tiles")
	var warm := await visit(EARTH, AUTO, path)
	check(
		warm.archive_hits > 0 and warm.patches == cold.patches, "the second reads the same ground"
	)
	var without := await visit(EARTH, OFF, path)
	check(without.archive_hits + without.archive_misses == 0, "Off reads nothing")
	check(DirAccess.remove_absolute(path) == OK, "the archive is under user://")


func test_generated_ground_is_archived_only_when_asked() -> void:
	add_camera()
	var path := unused_path()
	await visit("moonlike", AUTO, path)
	check(not FileAccess.file_exists(path), "Auto makes no file")
	await visit("moonlike", ALWAYS, path)
	check(DirAccess.remove_absolute(path) == OK, "Always does")


func test_another_file_is_kept_and_costs_one_warning() -> void:
	add_camera()
	var path := unused_path()
	FileAccess.open(path, FileAccess.WRITE).store_string("a saved game")
	await visit("moonlike", ALWAYS, path)
	expect_errors(["not a tile archive"])
	check(FileAccess.get_file_as_string(path) == "a saved game", "the file is as it was")
	DirAccess.remove_absolute(path)


func test_changing_the_source_keeps_the_tiles_and_a_bad_one_is_told_once() -> void:
	var planet := add_planet()
	add_camera()
	await settle(planet)
	var before := planet.get_stats()
	check(planet.producer == 0 and before.producer == "cpu", "the CPU is the default")
	planet.archive_path = ""
	await frames(3)
	expect_errors(["archive_path"])
	planet.archive = OFF
	planet.producer = 2
	await frames(3)
	var after := planet.get_stats()
	check(after.error == "" and after.requested == before.requested, "nothing is made again")
