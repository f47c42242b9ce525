extends "res://support/space_harness.gd"
## An airless body's hand-over, daylight over the stars, and a gas giant.


func test_a_moon_a_day_and_a_giant() -> void:
	var system := add_system(MOON)
	await check_hand_over(system, MOON)
	await _check_day(system)
	await _check_giant(system)


## High in the planet's air, where little terrain is needed.
func _check_day(system: FacettSystem) -> void:
	system.land_on(PLANET, NAN, NAN, 3000.0)
	var stars := system.get_sky().list_stars(2.0)
	stars.sort_custom(func(a, b): return a.direction.y > b.direction.y)
	face(stars[0].direction)
	await wait_until(func(): return system.get_stats().baked_tiles > 0, "a frame")
	await wait_until(func(): return system.get_stats().is_terrain, "terrain")
	var day := await picture()
	system.get_sky().hide()
	var starless := await picture()
	system.get_sky().show()
	var centre := day.get_pixelv(day.get_size() / 2)
	check_picture(day, centre.b > centre.r + 0.1, "the sky is blue")
	check_picture(day, differing_share(day, starless) == 0.0, "daylight hides the stars")


func _check_giant(system: FacettSystem) -> void:
	var giant: Dictionary = system.list_bodies("g0:home").filter(func(b): return not b.solid)[0]
	system.jump_to(giant.address)
	var image := await settled_picture(system)
	var levels := range(50, 130).map(func(y): return image.get_pixel(root.size.x / 2, y).b)
	var steps := range(1, 80).map(func(y): return absf(levels[y] - levels[y - 1]))
	check_picture(image, steps.reduce(func(a, b): return a + b) > 0.6, "the giant has bands")
	system.get_sky().star_brightness = 100.0
	var middle := Rect2i(root.size / 2 - Vector2i(40, 40), Vector2i(80, 80))
	var starry := (await picture()).get_region(middle)
	check(difference(starry, image.get_region(middle)) == 0.0, "it hides the stars")
	await _check_surroundings(system, giant)


## The giant's pass covers more of the screen than its air does.
func _check_surroundings(system: FacettSystem, giant: Dictionary) -> void:
	var camera := root.get_camera_3d()
	camera.environment = background_environment()
	camera.fov = 90.0
	system.get_sky().hide()
	var image := await settled_picture(system)
	var radius: float = asin(giant.radius_m / system.locate(giant.address).distance_m)
	var radius_px := tan(radius) * root.size.y / 2.0
	var discs := (1.0 - background_share(image)) * root.size.x * root.size.y / (PI * radius_px ** 2)
	check_picture(image, absf(discs - 1.0) < 0.15, "the giant hides %.2f times its disc" % discs)
