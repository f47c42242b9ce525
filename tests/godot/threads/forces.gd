extends "res://physics/forces.gd"
## Gravity, floating and held bodies, with the physics server on a thread of its own.


func test_the_server_has_its_own_thread() -> void:
	check(ProjectSettings.get_setting_with_override("physics/3d/run_on_separate_thread"), "it has")
