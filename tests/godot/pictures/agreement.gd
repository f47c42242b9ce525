extends "res://support/picture_harness.gd"
## The three renderers draw roughly the same pictures.
##
## A process has one renderer, so this script runs itself in Forward+ to get that one's pictures.

const REFERENCE := "forward_plus"
const VIEWS := {
	"2m": [2.0, -5.0], "10km": [1e4, -15.0], "400km": [4e5, -35.0], "orbit": [8e6, -90.0]
}


func test_the_renderers_agree_from_the_ground_to_orbit() -> void:
	var renderer := RenderingServer.get_current_rendering_method()
	if renderer != REFERENCE:
		_draw_references()
	add_light()
	var planet := add_planet(EARTH)
	add_camera()
	for label: String in VIEWS:
		look_from(planet, planet.get_site(), VIEWS[label][0], VIEWS[label][1])
		var image := await settled_picture(planet)
		var path := output_path(label + ".png")
		check_picture(image, background_share(image) < 0.9, "it shows at " + label)
		if renderer == REFERENCE:
			image.save_png(path)
			continue
		var reference := Image.load_from_file(path)
		check_picture(image, difference(image, reference) < 2.0, "the colours agree at " + label)
		check_picture(image, differing_share(image, reference) < 0.01, "pixels agree at " + label)


func _draw_references() -> void:
	var arguments := ["--path", ProjectSettings.globalize_path("res://"), "--audio-driver", "Dummy"]
	arguments += ["--rendering-method", REFERENCE, "--script", get_script().resource_path, "--"]
	var output := []
	arguments += Array(OS.get_cmdline_user_args())
	var status := OS.execute(OS.get_executable_path(), arguments, output, true)
	check(status == 0, "Forward+ draws its pictures: %s" % output)
