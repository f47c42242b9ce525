extends "res://support/scatter_harness.gd"
## Scattered objects are drawn where they are said to be, on the drawn ground, and never pop.


func test_a_users_mesh_is_drawn_at_its_transform_until_it_is_removed() -> void:
	var wedge := PrismMesh.new()
	wedge.size = Vector3(3.0, 5.0, 1.0)
	wedge.left_to_right = 0.0
	var rule := Scatter.everywhere(60.0, [Scatter.painted(wedge, Color.RED)])
	rule.scale = Vector2(0.5, 1.5)
	rule.lean_deg = 30.0
	var scatter := add_region([rule])
	var object := look_at_one(scatter, Vector3(0.0, 7.0, 4.0))
	var drawn := await settled_picture(scatter)
	check_picture(drawn, pixels_where(drawn, is_red).size() > 200, "the mesh is drawn")
	scatter.remove(object.id)
	var gone := await settled_picture(scatter)
	check_picture(gone, pixels_where(gone, is_red).is_empty(), "a removed object is gone")
	var stand_in: MeshInstance3D = add(MeshInstance3D.new())
	stand_in.mesh = wedge
	stand_in.global_transform = object.transform
	var share := differing_share(drawn, await picture())
	check_picture(drawn, share < 0.002, "a node at its transform looks the same")


func test_objects_sit_on_ground_that_is_drawn_far_from_the_true_one() -> void:
	var rule := Scatter.everywhere(12.0, [Scatter.ball(2.0, Color.RED)])
	var scatter := add_region([rule], 4000.0)
	var terrain: FacettTerrain = scatter.get_parent()
	terrain.patch_budget = 24
	terrain.tile_cells = 16
	look_from(terrain, Vector2(310.0, 170.0), 70.0, -90.0)
	var seated := await settled_picture(scatter)
	check(terrain.get_stats().finest_cell_m > 30.0, "the ground is coarse")
	var count := pixels_where(seated, is_red).size()
	rule.sink = -1.0
	var raised := pixels_where(await settled_picture(scatter), is_red).size()
	check_picture(seated, count > 300 and count > 0.55 * raised, "none is buried")
	rule.sink = 1.3
	var sunk := await settled_picture(scatter)
	check_picture(sunk, pixels_where(sunk, is_red).is_empty(), "none floats")


func test_levels_of_detail_blend_and_objects_fade_by_arrival_and_distance() -> void:
	var rule := Scatter.everywhere(
		100.0, [Scatter.ball(6.0, Color.RED), Scatter.ball(6.0, Color.GREEN)]
	)
	rule.lod_distances_m = [20.0]
	rule.range_m = 40.0
	var scatter := add_region([rule])
	var foot: Vector3 = look_at_one(scatter, Vector3(0.0, 16.0, 0.01)).transform.origin
	await settle(scatter)
	for expected: Vector3 in [
		Vector3(16.0, 1.0, 0.0),
		Vector3(18.5, 0.5, 0.5),
		Vector3(25.0, 0.0, 1.0),
		Vector3(35.0, 0.0, 0.5),
		Vector3(41.0, 0.0, 0.0)
	]:
		root.get_camera_3d().global_position.y = foot.y + expected.x
		var shares := _middle_shares(await picture())
		var is_right := shares.distance_to(Vector2(expected.y, expected.z)) < 0.1
		check(is_right, "red and green are %s at %s m" % [shares, expected.x])

	var other: SubViewport = add(SubViewport.new())
	other.size = Vector2i(320, 180)
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_camera(other).look_at_from_position(foot + Vector3.UP * 16.0, foot, Vector3.FORWARD)
	root.get_camera_3d().global_position.y = foot.y + 25.0
	check(_middle_shares(await picture()) == Vector2(0.0, 1.0), "each view has its own level")
	check(_middle_shares(other.get_texture().get_image()) == Vector2(1.0, 0.0), "and the other")
	other.free()

	root.get_camera_3d().global_position.y = foot.y + 16.0
	scatter.hide()
	await frames(1)
	scatter.show()
	await wait_until(func() -> bool: return scatter.get_stats().drawn > 0, "the object")
	check(_middle_shares(draw_now()).x < 0.2, "it starts out clear")
	await frames(14)
	check_near(_middle_shares(draw_now()).x, 0.5, 0.2, "its share half-way through the fade")


func test_generated_rocks_are_drawn_and_wear_the_grounds_texture_sets() -> void:
	var rule := Scatter.everywhere(60.0)
	rule.scale = Vector2(4.0, 4.0)
	var scatter := add_region([rule])
	look_at_one(scatter, Vector3(0.0, 7.0, 4.0))
	var stony := await settled_picture(scatter)
	var stone := FacettTextureSet.new()
	stone.deposit = FacettTextureSet.DEPOSIT_ROCK
	stone.albedo = Scatter.flat(Color.RED)
	var terrain: FacettTerrain = scatter.get_parent()
	terrain.texture_sets = [stone]
	var red := await settled_picture(scatter)
	var is_ruddy := func(colour: Color) -> bool: return colour.r > 2.0 * (colour.g + colour.b)
	var gain := pixels_where(red, is_ruddy).size() - pixels_where(stony, is_ruddy).size()
	check_picture(red, gain > 200, "a texture set reddens %d pixels of it" % gain)
	scatter.hide()
	check_picture(stony, differing_share(stony, await picture()) > 0.02, "a rock is drawn")


func _is_green(colour: Color) -> bool:
	return colour.g > 0.8 and colour.r < 0.2 and colour.b < 0.2


## The red and the green share of the picture's middle.
func _middle_shares(image: Image) -> Vector2:
	var middle := image.get_region(Rect2i(image.get_size() / 2 - Vector2i(5, 5), Vector2i(10, 10)))
	var counts := [pixels_where(middle, is_red).size(), pixels_where(middle, _is_green).size()]
	return Vector2(counts[0], counts[1]) / 100.0
