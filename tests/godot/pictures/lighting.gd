extends "res://support/picture_harness.gd"
## Godot's lights and shadows, the debug views, and what drawing costs.

const Heightmap := preload("res://support/heightmap.gd")

const RIDGE_SIZE_M := 512
const RIDGE_HEIGHT_M := 40.0


func test_a_mesh_casts_its_shadow_on_the_ground() -> void:
	var sun := add_light(90.0)
	var planet := add_planet()
	add_camera()
	look_from(planet, planet.get_site(), 10.0, -90.0)
	var roof: MeshInstance3D = add(MeshInstance3D.new())
	roof.mesh = BoxMesh.new()
	roof.scale = Vector3(6.0, 1.0, 6.0)
	planet.place(roof, planet.get_site().x, planet.get_site().y, 15.0)
	var lit := await settled_picture(planet)
	sun.shadow_enabled = true
	# Mobile gets the first frame of a new shadow wrong, on any mesh.
	await picture()
	var shaded := await picture()
	check_picture(shaded, _kept_light(lit, shaded, Vector2(0.5, 0.5)) < 0.7, "under it is dark")
	check_picture(shaded, _kept_light(lit, shaded, Vector2(0.2, 0.5)) > 0.9, "beside it is not")


func test_a_ridge_behind_the_camera_casts_its_shadow_into_view() -> void:
	add_light(25.0).shadow_enabled = true
	var terrain: FacettTerrain = add(FacettTerrain.new())
	terrain.world = FacettWorld.open(_write_ridge())
	terrain.cell_px = 4.0
	add_camera()
	look_from(terrain, Vector2(0.0, -30.0), 10.0, -30.0)
	await settled_picture(terrain)
	var shaded := await picture()
	check(terrain.get_stats().shadow_patches > 0, "some patches only cast shadows")
	terrain.cast_shadows = false
	var lit := await settled_picture(terrain)
	check_picture(shaded, _kept_light(lit, shaded, Vector2(0.5, 0.6)) < 0.8, "near ground is dark")
	check_picture(shaded, _kept_light(lit, shaded, Vector2(0.5, 0.2)) > 0.9, "far ground is lit")


func test_each_debug_view_is_its_own_picture_of_the_same_ground() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	look_from(planet, planet.get_site(), 500.0, -20.0)
	var images: Array[Image] = [await settled_picture(planet)]
	for view: int in [1, 2, 3]:
		planet.debug_view = view
		var image := await picture()
		for other in images:
			check_picture(image, differing_share(image, other) > 0.1, "view %d differs" % view)
		check(background_share(image) == background_share(images[0]), "the outline is the same")
		images.append(image)
	planet.debug_view = 0
	check(difference(await picture(), images[0]) == 0.0, "switching it off restores the picture")


func test_hiding_and_layers_apply() -> void:
	add_light()
	var planet := add_planet()
	var camera := add_camera()
	check(background_share(await settled_picture(planet)) < 0.9, "it starts visible")
	scene.hide()
	check(background_share(await picture()) == 1.0, "a hidden parent hides it")
	scene.show()
	camera.cull_mask = 2
	check(background_share(await picture()) == 1.0, "a camera on another layer misses it")
	planet.layers = 2
	check(background_share(await picture()) < 0.9, "on that layer it shows")


func test_the_ground_takes_at_most_eight_draw_calls_before_shadows() -> void:
	add_light()
	var planet := add_planet()
	add_camera()
	planet.cell_px = 4.0
	await settled_picture(planet)
	var calls := root.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
	)
	check(calls >= 1 and calls <= 8, "it takes %d" % calls)


## The share of its brightness that a spot keeps. The spot is in shares of the picture's size.
func _kept_light(lit: Image, shaded: Image, spot: Vector2) -> float:
	var pixel := Vector2i(spot * Vector2(lit.get_size()))
	return shaded.get_pixelv(pixel).get_luminance() / lit.get_pixelv(pixel).get_luminance()


## Level ground with one ridge that runs from west to east through the middle.
func _write_ridge() -> String:
	var heights_m := PackedFloat32Array()
	for row in RIDGE_SIZE_M:
		var across := (row - 0.5 * RIDGE_SIZE_M) / 6.0
		for column in RIDGE_SIZE_M:
			heights_m.append(RIDGE_HEIGHT_M * exp(-across * across))
	return Heightmap.write(output_path("tif"), RIDGE_SIZE_M, heights_m)
