extends "res://support/harness.gd"
## What Godot's compiler and the smallest GPUs ask of the addon's shaders.

## Godot keeps 15 for itself, and some phones have 28.
const MOST_VARYINGS := 13
const FOLDER := "res://addons/facett/shaders/"
const FEATURES := """
#define FACETT_HAS_COLOUR
#define FACETT_HAS_TEXTURES
"""


## Godot refuses a shader with more varyings than the GPU has, and Mesa has more than some.
func test_every_shader_fits_the_smallest_gpu() -> void:
	var room := 1
	# Finding this device's limit takes one error.
	Engine.print_error_messages = false
	while room < 64 and _compiles("shader_type spatial; uniform float unused;", room + 1):
		room += 1
	Engine.print_error_messages = true
	check(room >= MOST_VARYINGS and room < 64, "this device has room for %d" % room)
	for file in DirAccess.get_files_at(FOLDER):
		if file.get_extension() == "gdshader":
			var code := FEATURES + ("#define FACETT_HAS_HOLES\n" if "ground" in file else "")
			var path := FOLDER + file
			code += FileAccess.get_file_as_string(path)
			check(_compiles(code, room - MOST_VARYINGS, path), file + " fits")


## Godot writes a shader's numbers with 14 decimals, so a smaller one guards no division.
func test_no_number_is_rounded_to_zero() -> void:
	var numbers := RegEx.create_from_string(r"\b\d[\d.]*(e-?\d+)?")
	var smallest := INF
	for file in DirAccess.get_files_at(FOLDER):
		if file.get_extension() in ["gdshader", "gdshaderinc"]:
			for found in numbers.search_all(FileAccess.get_file_as_string(FOLDER + file)):
				var number := found.get_string().to_float()
				check(number == 0.0 or number >= 1e-14, "%s has %s" % [file, found.get_string()])
				smallest = minf(smallest, number if number > 0.0 else INF)
	check(smallest < 1e-6, "exponents are read")


func _compiles(code: String, more_varyings: int, path := "") -> bool:
	var shader := Shader.new()
	# Its includes may be relative to its path.
	shader.set_path_cache(path)
	for index in more_varyings:
		code += "\nvarying float filler_%d;" % index
	shader.code = code
	return not shader.get_shader_uniform_list().is_empty()
