extends "res://support/picture_harness.gd"
## Runs in an empty project into which the addon's zip has been unpacked.


func test_a_new_planet_is_drawn_with_its_rocks() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	look_from(planet, planet.get_site(), 1.2e7, -90.0)
	var image := await settled_picture(planet)
	var share := background_share(image)
	check_picture(image, share > 0.5 and share < 0.95, "a disc is drawn")
	check_no_holes(image, planet, "from orbit")

	planet.world = FacettWorld.open("moonlike")
	look_from(planet, planet.get_site(), 2.0, -15.0)
	var bare := await settled_picture(planet)
	check_no_holes(bare, planet, "from 2 m")
	await settle(add(FacettScatter.new(), planet))
	check_picture(bare, difference(bare, await picture()) > 0.0, "rocks are drawn")
