extends "res://support/picture_harness.gd"
## Precision and depth, from the ground to beyond the Moon.

const STEPS := 6


func test_a_new_camera_sees_the_planet_from_the_ground_to_beyond_the_moon() -> void:
	add_light()
	var planet := add_planet()
	var camera := add_camera()
	var own := Vector2(camera.near, camera.far)
	for view: Array in [[1.0, -30.0], [1e4, -20.0], [4e5, -40.0], [2e7, -90.0], [5e8, -90.0]]:
		look_from(planet, planet.get_site(), view[0], view[1])
		var image := await settled_picture(planet)
		check_no_holes(image, planet, "from %.0f m" % view[0])
		check_picture(image, background_share(image) < 1.0, "it shows from %.0f m" % view[0])
	planet.free()
	check(Vector2(camera.near, camera.far) == own, "the camera has its own range back")


func test_a_camera_that_is_switched_away_from_gets_its_range_back() -> void:
	var planet := add_planet()
	var first := add_camera()
	await settle(planet)
	first.far = 500.0
	await frames(2)
	add_camera().make_current()
	await frames(2)
	check(first.far == 500.0 and is_equal_approx(first.near, 0.05), "it has the user's range")


func test_walking_in_millimetre_steps_moves_the_picture_smoothly() -> void:
	add_light()
	var planet := add_planet(EARTH)
	var camera := add_camera()
	camera.fov = 10.0
	look_from(planet, planet.get_site(), 2.0, 0.0)
	for out_m: float in [0.0, 1900.0]:
		camera.position = Vector3(out_m, 0.0, 0.0)
		camera.position.y += 2.0 - planet.locate(camera.position).above_ground_m
		camera.basis = Basis(Vector3.RIGHT, -PI / 2.0)
		await _check_walk(planet, camera)


func test_a_shift_of_the_origin_does_not_change_the_picture() -> void:
	add_light().shadow_enabled = true
	var planet := add_planet()
	var camera := add_camera()
	var origin: FacettOrigin = add(FacettOrigin.new())
	camera.position.x = 1500.0
	camera.position.y += 2.0 - planet.locate(camera.position).above_ground_m
	_add_marker(camera.position + Vector3(0.0, 0.0, -3.0), 0.5)
	await settled_picture(planet)
	var before := await picture()
	origin.shift_distance_m = 100.0
	var after := await picture()
	check(camera.position.length() < 0.01, "the origin moved")
	var change := difference(before, after)
	check_picture(after, change < 0.3, "the picture changes by %.2f" % change)


func test_meshes_sort_against_the_ground() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	var site := planet.get_site()
	for distance_m: float in [5.0, 100.0, 3000.0]:
		look_from(planet, site, distance_m, -90.0)
		var marker := _add_marker(Vector3.ZERO, 0.04 * distance_m)
		await settle(planet)
		for side: float in [1.0, -1.0]:
			planet.place(marker, site.x, site.y, side * 0.08 * distance_m)
			var image := await picture()
			var is_seen := not pixels_where(image, _is_marker).is_empty()
			check_picture(image, is_seen == (side > 0.0), "side %d at %d m" % [side, distance_m])
		marker.free()


func test_near_ground_hides_far_ground() -> void:
	add_light()
	var planet := add_planet(EARTH)
	var camera := add_camera()
	planet.debug_view = 2
	camera.fov = 20.0
	# Across the Alps, where ridge stands behind ridge, all of them past a new camera's far plane.
	look_from(planet, Vector2(8.0, 45.7), 2500.0, 0.0)
	var image := await settled_picture(planet)
	# A range that just fits resolves any depth, whatever the renderer.
	planet.process_mode = Node.PROCESS_MODE_DISABLED
	camera.near = 1000.0
	camera.far = 2e6
	var wrong := differing_share(image, await picture())
	check_picture(image, wrong < 0.002, "%.4f of the picture is sorted wrongly" % wrong)


func test_an_orthographic_camera_sees_the_whole_disc_and_the_ground() -> void:
	add_light()
	var planet := add_planet()
	var camera := add_camera()
	camera.set_orthogonal(4.0 * EARTH_RADIUS_M, camera.near, camera.far)
	look_from(planet, planet.get_site(), 1e7, -90.0)
	var image := await settled_picture(planet)
	var disc := PI / 16.0 * image.get_height() / image.get_width()
	var covered := 1.0 - background_share(image)
	check_picture(image, absf(covered / disc - 1.0) < 0.01, "the disc covers %.4f" % covered)
	camera.size = 200.0
	look_from(planet, planet.get_site(), 1000.0, -60.0)
	image = await settled_picture(planet)
	check_picture(image, background_share(image) == 0.0, "the ground fills a map view")


## Each step must change the picture about as much as the others, and never take it back.
func _check_walk(planet: FacettPlanet, camera: Camera3D) -> void:
	var first := await settled_picture(planet)
	var last := first
	var start := camera.position
	var changes: Array[float] = []
	for step in range(1, STEPS + 1):
		camera.position = start + Vector3(0.001 * step, 0.0, 0.0)
		var image := await picture()
		changes.append(difference(last, image))
		check(difference(first, image) > difference(first, last), "step %d moves on" % step)
		last = image
	var is_even: bool = changes.min() > 0.0 and changes.max() < 1.5 * changes.min()
	check_picture(last, is_even, "steps at %d m are even: %s" % [start.x, changes])


func _add_marker(position: Vector3, radius_m: float) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color.RED
	var marker: MeshInstance3D = add(MeshInstance3D.new())
	marker.mesh = SphereMesh.new()
	marker.material_override = material
	marker.position = position
	marker.scale = Vector3.ONE * 2.0 * radius_m
	return marker


func _is_marker(colour: Color) -> bool:
	return colour.r > 0.95 and colour.g < 0.05 and colour.b < 0.05
