extends "res://support/space_harness.gd"
## Each of space's shaders in every renderer: a body and its hand-over, stars, the sun and the band.


func test_a_planet_the_stars_and_the_sun() -> void:
	var system := add_system(PLANET)
	await check_hand_over(system, PLANET)
	await _check_stars(system)
	await _check_sun(system)


func test_a_sky_alone_has_a_band() -> void:
	var sky: FacettSky = add(FacettSky.new())
	sky.limiting_magnitude = 1.0
	sky.star_brightness = 0.0
	add_camera().fov = 30.0
	# The node's +X is towards the galaxy's centre, and its +Z is near a pole.
	face(Vector3.RIGHT)
	await wait_until(func(): return sky.get_stats().progress > 0.1, "the rough band")
	var band := await picture()
	face(Vector3.BACK)
	var pole := await picture()
	check_picture(band, brightness(band) > 3.0 * brightness(pole), "the band outshines the pole")
	face(Vector3.RIGHT)
	sky.clear_cache()
	check(not sky.is_settled() and sky.get_stats().progress < 0.1, "it starts again")
	check_picture(band, difference(await picture(), band) < 3.0, "and shows a band meanwhile")


func _check_stars(system: FacettSystem) -> void:
	system.jump_to("g0:near")
	var sky := system.get_sky()
	var stars := sky.list_stars(5.0, 5000)
	var home: Dictionary = stars.filter(func(star): return star.address == "g0:home")[0]
	var sizes: Array[int] = []
	for fov: float in [30.0, 2.0]:
		root.get_camera_3d().fov = fov
		face(home.direction)
		var image := await settled_picture(system)
		var spot := image.get_region(Rect2i(image.get_size() / 2 - Vector2i(4, 4), Vector2i(8, 8)))
		sizes.append(pixels_where(spot, func(colour): return colour.g > 0.6).size())
	check(sizes[0] > 0 and sizes[0] <= 16 and sizes[1] == sizes[0], "home spans %s px" % [sizes])

	var apart := stars.filter(func(star): return star.direction.dot(to_sun(system)) < 0.0)
	var picks := [3.0, 4.0].map(func(m): return apart.filter(func(s): return s.magnitude > m)[0])
	var lights: Array[Color] = []
	for star: Dictionary in picks:
		face(star.direction)
		lights.append((await picture()).get_pixelv(root.size / 2).srgb_to_linear())
	var ratio: float = lights[0].g / picks[0].colour.g / (lights[1].g / picks[1].colour.g)
	check_near(ratio, pow(10.0, 0.4 * (picks[1].magnitude - picks[0].magnitude)), 0.35, "the ratio")
	var tint: float = picks[0].colour.b / picks[0].colour.r
	check_near(lights[0].b / lights[0].r, tint, 0.15 * tint, "a star's blue over its red")


func _check_sun(system: FacettSystem) -> void:
	system.get_sky().star_brightness = 0.0
	var camera := root.get_camera_3d()
	camera.fov = 10.0
	system.jump_to("g0:home")
	var image := await picture()
	var radius: float = system.list_systems()[0].radius_m / system.locate("g0:home").distance_m
	var white := pixels_where(image, func(colour): return colour.r > 0.99 and colour.b > 0.99)
	var radius_px := radius * root.size.y / deg_to_rad(camera.fov)
	check_near(sqrt(white.size() / PI), radius_px, 1.0, "the sun's radius in pixels")
