extends "res://pictures/features.gd"
## Mobile can hang if a shader that is not in its cache is used while pipelines fill Godot's pool.
## A town makes many shaders in a row.


func test_the_pool_has_one_thread() -> void:
	var threads: int = ProjectSettings.get_setting_with_override(
		"threading/worker_pool/max_threads"
	)
	check(threads == 1, "the pool has %d threads" % threads)
