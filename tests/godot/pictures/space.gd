extends "res://support/picture_harness.gd"
## Far bodies, the hand-over to terrain, the sun and the stars.

const PLANET := "g0:home:3"
const MOON := "g0:home:3:1"


func test_a_system_from_space_to_the_ground() -> void:
	var camera := add_camera()
	camera.fov = 40.0
	var system := FacettSystem.new()
	system.address = MOON
	system.time_scale = 0.0
	system.memory_mb = 96
	add(system)
	system.get_sky().galaxy_brightness = 0.0
	for body: String in [MOON, PLANET]:
		await _check_hand_over(system, body)
	await _check_day(system)
	await _check_stars(system)
	await _check_giant_and_sun(system)


func _check_hand_over(system: FacettSystem, body: String) -> void:
	var camera := root.get_camera_3d()
	system.land_on(body)
	var place := system.get_ground().locate(camera.global_position)
	var facts: Dictionary = system.list_bodies().filter(func(b): return b.address == body)[0]
	var focal_px := 0.5 * root.size.y / tan(deg_to_rad(camera.fov) / 2.0)
	var height_m: float = facts.relief_m * focal_px / 8.0
	var pictures: Array[Image] = []
	for share: float in [1.001, 0.999]:
		system.land_on(body, place.lon, place.lat, height_m * share - place.height_m + 2.0)
		# The limb is in the picture, with its air.
		var dip := acos(facts.radius_m / (facts.radius_m + height_m))
		camera.rotate_object_local(Vector3.RIGHT, -dip - 0.2)
		pictures.append(await settled_picture(system))
		check(system.get_stats().is_terrain == (share < 1.0), "terrain starts at 8 px on " + body)
		check(system.get_stats().cache_bytes <= 96 << 20, "all bodies fit the one budget")
	var means := pictures.map(_brightness)
	var claim := "%s has a brightness of %s far and near" % [body, means]
	print("  ", claim, ", and pixels differ by ", difference(pictures[0], pictures[1]))
	if not check_picture(
		pictures[1], means[0] > 0.1 and absf(means[1] / means[0] - 1.0) < 0.02, claim
	):
		pictures[0].save_png(output_path(body.replace(":", "_") + ".far.png"))
	check_picture(
		pictures[0], difference(pictures[0], pictures[1]) < 4.0, "pixels agree on " + body
	)


## High in the planet's air, where little terrain is needed.
func _check_day(system: FacettSystem) -> void:
	system.land_on(PLANET, NAN, NAN, 3000.0)
	var stars := system.get_sky().list_stars(2.0)
	stars.sort_custom(func(a, b): return a.direction.y > b.direction.y)
	_face(stars[0].direction)
	await wait_until(func(): return system.get_stats().baked_tiles > 0, "a frame")
	await wait_until(func(): return system.get_stats().is_terrain, "terrain")
	var day := await picture()
	system.get_sky().hide()
	var starless := await picture()
	system.get_sky().show()
	var centre := day.get_pixelv(day.get_size() / 2)
	check_picture(day, centre.b > centre.r + 0.1, "the sky is blue")
	check_picture(day, differing_share(day, starless) == 0.0, "daylight hides the stars")


func _check_stars(system: FacettSystem) -> void:
	system.jump_to("g0:near")
	var sky := system.get_sky()
	var stars := sky.list_stars(5.0, 5000)
	var home: Dictionary = stars.filter(func(star): return star.address == "g0:home")[0]
	var sizes: Array[int] = []
	for fov: float in [30.0, 2.0]:
		root.get_camera_3d().fov = fov
		_face(home.direction)
		var image := await settled_picture(system)
		var spot := image.get_region(Rect2i(image.get_size() / 2 - Vector2i(4, 4), Vector2i(8, 8)))
		sizes.append(pixels_where(spot, func(colour): return colour.g > 0.6).size())
	check(sizes[0] > 0 and sizes[0] <= 16 and sizes[1] == sizes[0], "home spans %s px" % [sizes])

	var apart := stars.filter(func(star): return star.direction.dot(_to_sun(system)) < 0.0)
	var picks := [3.0, 4.0].map(func(m): return apart.filter(func(s): return s.magnitude > m)[0])
	var lights: Array[Color] = []
	for star: Dictionary in picks:
		_face(star.direction)
		lights.append((await picture()).get_pixelv(root.size / 2).srgb_to_linear())
	var ratio: float = lights[0].g / picks[0].colour.g / (lights[1].g / picks[1].colour.g)
	check_near(ratio, pow(10.0, 0.4 * (picks[1].magnitude - picks[0].magnitude)), 0.35, "the ratio")
	var tint: float = picks[0].colour.b / picks[0].colour.r
	check_near(lights[0].b / lights[0].r, tint, 0.15 * tint, "a star's blue over its red")
	root.get_camera_3d().fov = 40.0


func _check_giant_and_sun(system: FacettSystem) -> void:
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
	system.get_sky().star_brightness = 0.0

	var camera := root.get_camera_3d()
	camera.fov = 10.0
	system.jump_to("g0:home")
	image = await picture()
	var radius: float = system.list_systems()[0].radius_m / system.locate("g0:home").distance_m
	var white := pixels_where(image, func(colour): return colour.r > 0.99 and colour.b > 0.99)
	var radius_px := radius * root.size.y / deg_to_rad(camera.fov)
	check_near(sqrt(white.size() / PI), radius_px, 1.0, "the sun's radius in pixels")


func test_a_sky_alone_has_a_band() -> void:
	var sky: FacettSky = add(FacettSky.new())
	sky.limiting_magnitude = 1.0
	sky.star_brightness = 0.0
	add_camera().fov = 30.0
	# The node's +X is towards the galaxy's centre, and its +Z is near a pole.
	_face(Vector3.RIGHT)
	await wait_until(func(): return sky.get_stats().progress > 0.1, "the rough band")
	var band := await picture()
	_face(Vector3.BACK)
	var pole := await picture()
	check_picture(band, _brightness(band) > 3.0 * _brightness(pole), "the band outshines the pole")
	_face(Vector3.RIGHT)
	sky.clear_cache()
	check(not sky.is_settled() and sky.get_stats().progress < 0.1, "it starts again")
	check_picture(band, difference(await picture(), band) < 3.0, "and shows a band meanwhile")


## Godot draws whenever a buffer has been freed, even with its render loop off.
func wait_until(condition: Callable, what: String) -> bool:
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	var is_in_time: bool = await super(condition, what)
	RenderingServer.viewport_set_active(root.get_viewport_rid(), true)
	return is_in_time


func _to_sun(system: FacettSystem) -> Vector3:
	return system.locate(system.list_systems()[0].address).direction


func _face(direction: Vector3) -> void:
	var up := Vector3.UP if absf(direction.y) < 0.9 else Vector3.BACK
	root.get_camera_3d().global_basis = Basis.looking_at(direction, up)


func _brightness(image: Image) -> float:
	var sum := 0.0
	for y in image.get_height():
		for x in image.get_width():
			sum += image.get_pixel(x, y).get_luminance()
	return sum / (image.get_width() * image.get_height())
