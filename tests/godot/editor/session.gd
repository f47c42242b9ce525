@tool
extends "res://editor/hands.gd"
## One sitting in the real editor, in a project that has the files of maps.gd.

const Maps := preload("res://editor/maps.gd")

const HILL := "res://maps/hill.tif"
const PER_STEP_M := 512.0 / 65535.0
const SETTINGS: Array[String] = [
	"height_range_m",
	"spacing_m",
	"height_scale",
	"nodata",
	"size_px",
	"sample_type",
	"byte_order",
	"encoding",
	"crs",
	"bounds",
]


func _initialize() -> void:
	print("SESSION STARTS")
	await super()
	# As the window's own button does.
	controls(root, "EditorNode")[0].notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)


func _run(method: String) -> void:
	root.size = WINDOW_SIZE
	await wait_for_files()
	await super(method)
	while edited() != null:
		await close_scene()


## Quits with grounds in two tabs, one of them streaming.
func before_quitting() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = load(HILL)
	await new_scene("res://behind.tscn", terrain)
	var planet := await new_scene("res://front.tscn", FacettPlanet.new())
	await wait_until(func() -> bool: return planet.get_stats().tiles > 6, "some tiles")
	await look_from(Vector3(9000.0, 3000.0, 0.0), -20.0)


func test_the_preview_follows_the_editors_camera() -> void:
	var planet := await new_scene("res://preview.tscn", FacettPlanet.new())
	await look_from(Vector3(0.0, 60000.0, 0.0), -60.0)
	await settle(planet)
	var high_cell_m: float = planet.get_stats().finest_cell_m
	await look_from(Vector3(7.0, 30.0, 0.0), -12.0)
	await settle(planet)
	check(
		planet.get_stats().finest_cell_m * 50.0 < high_cell_m, "the ground is finer from low down"
	)
	EditorInterface.inspect_object(planet)
	planet.hide()
	var without := await screenshot()
	planet.show()
	await settle(planet)
	var difference: float = (await screenshot()).compute_image_metrics(without, false).mean
	check(difference > 10.0, "the ground is drawn: it changes the view by %f" % difference)
	check(editor_camera().global_position.distance_to(Vector3(7, 30, 0)) < 0.1, "the camera stays")


func test_an_inspector_change_is_applied_and_undone() -> void:
	var planet := FacettPlanet.new()
	planet.world = FacettWorld.open("moonlike")
	planet = await new_scene("res://undo.tscn", planet)
	await look_from(Vector3(0.0, 20000.0, 0.0), -80.0)
	var before_m := planet.height_at(10.0, 20.0)
	await type_in(planet.world, "seed", 7)
	await settle(planet)
	var after_m := planet.height_at(10.0, 20.0)
	check(absf(after_m - before_m) > 1.0, "the seed moves the ground")
	var patches: int = planet.get_stats().patches
	await type_in(planet, "cell_px", 10.0)
	await settle(planet)
	check(planet.get_stats().patches > patches, "the preview is finer")
	history().undo()
	history().undo()
	await settle(planet)
	check(planet.cell_px == 16.0 and planet.height_at(10.0, 20.0) == before_m, "both are undone")
	history().redo()
	check(planet.height_at(10.0, 20.0) == after_m, "the seed is redone")


func test_a_dropped_file_becomes_the_world() -> void:
	var terrain := await new_scene("res://drop.tscn", FacettTerrain.new())
	var heights_m := {
		"hill.tif": 100.25,
		"Côte 16.png": 20001 * PER_STEP_M,
		"N10E020.hgt": 771.0,
		"tiles/": 1532.5,
		"dunes.r16": 1000 * PER_STEP_M,
	}
	for file: String in heights_m:
		await drop_file("res://maps/" + file, terrain, "world")
		check_near(terrain.height_at(0.0, 0.0), heights_m[file], 0.002, file)
	await drop_file("res://maps/stack.facett", terrain, "world")
	check_near(terrain.height_at(20.8, 10.5), 1800.0, 0.002, "the world file's top layer")
	# Drops in quick succession are one action.
	while history().undo():
		await frames(3)
	check(terrain.world == null, "the drops are undone")
	terrain.world = FacettWorld.new()
	await drop_file("res://maps/binary.png", terrain.world, "source")
	check_near(terrain.height_at(0.0, 0.0), 40001 * PER_STEP_M, 0.002, "a source's height")


func test_the_import_dock_has_every_setting() -> void:
	var path := "res://maps/scripted.png"
	var settings := ConfigFile.new()
	settings.set_value("remap", "importer", "facett.world")
	settings.save(path + ".import")
	EditorInterface.get_resource_filesystem().reimport_files([path])
	var terrain := FacettTerrain.new()
	terrain.world = load(path)
	terrain = await new_scene("res://import.tscn", terrain)
	check_near(terrain.height_at(0.0, 0.0), 30001 * PER_STEP_M, 0.001, "a PNG's height")
	settings.load(path + ".import")
	check(Array(settings.get_section_keys("params")) == SETTINGS, "the settings are offered")
	settings.set_value("params", "height_scale", 0.01)
	settings.save(path + ".import")
	EditorInterface.get_resource_filesystem().reimport_files([path])
	check_near(terrain.height_at(0.0, 0.0), 300.01, 0.001, "the reimported height")


func test_a_file_changed_on_disk_is_picked_up() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = FacettWorld.open("res://maps/tiles")
	terrain = await new_scene("res://watch.tscn", terrain)
	var before_m := terrain.height_at(-3000.0, 0.0)
	Maps.write_grid("res://maps/tiles/west.asc", 20.2, 11500)
	root.propagate_notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
	await wait_for_files()
	check_near(terrain.height_at(-3000.0, 0.0), before_m + 10000.0, 0.01, "an ignored tile")
	terrain.world = load(HILL)
	check_near(terrain.height_at(0.0, 0.0), 100.25, 0.001, "the first height")
	Maps.write_tiff(HILL, 300.5)
	EditorInterface.get_resource_filesystem().reimport_files([HILL])
	check_near(terrain.height_at(0.0, 0.0), 300.5, 0.001, "an imported file")


func test_warnings_say_what_to_do_and_go_when_it_is_done() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = FacettWorld.open(HILL)
	terrain = await new_scene("res://warnings.tscn", terrain, false)
	await _expect_tip("Add a DirectionalLight3D")
	add(DirectionalLight3D.new(), edited())
	await _expect_tip("DirectionalLight3D", false)
	terrain.world.source = "res://maps/none.tif"
	await _expect_tip("correct its Source")
	check("none.tif" in dock_tips(), "the file is named")
	expect_errors(["none.tif"])
	terrain.world.source = ProjectSettings.globalize_path(HILL)
	await _expect_tip("Copy it into the project")
	terrain.world.source = HILL
	terrain.tile_cells = 33
	await _expect_tip("tile_cells is 33")
	terrain.tile_cells = 32
	await _expect_tip("warning", false)
	# It is printed a second time if the world opens late.
	var errors := _log.take()
	check(not errors.is_empty(), "the error is printed")
	check(errors.all(func(text: String) -> bool: return "tile_cells" in text), "and no other")


func test_features_are_previewed_and_warn_until_they_are_set_up() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = FacettWorld.open(HILL)
	terrain = await new_scene("res://features.tscn", terrain)
	var features: FacettFeatures = add(FacettFeatures.new(), terrain)
	features.owner = edited()
	await _expect_tip("Add a GeoJSON")
	features.files = ["res://maps/houses.geojson"]
	features.crs = "local"
	await look_from(Vector3(0.0, 150.0, 60.0), -40.0)
	await wait_until(func() -> bool: return features.get_stats().features == 1, "the house")
	await _expect_tip("warning", false)


func test_a_saved_scene_holds_nothing_generated() -> void:
	var planet := await new_scene("res://saved.tscn", FacettPlanet.new())
	await drop_file("res://maps/stack.facett", planet, "world")
	EditorInterface.inspect_object(edited().get_node("Camera"))
	await look_from(Vector3(5000.0, 4000.0, 0.0), -45.0)
	await settle(planet)
	EditorInterface.save_scene_as("res://saved.tscn", false)
	var text := FileAccess.get_file_as_string("res://saved.tscn")
	var keys := RegEx.create_from_string("(?m)^\\[?\\w+").search_all(text)
	var found := " ".join(keys.map(func(key: RegExMatch) -> String: return key.get_string()))
	var expected := "[gd_scene [ext_resource [node [node world [node [node transform"
	check(found.replace(" terrain_version", "") == expected, "the scene has no more than " + text)


func test_tabs_and_reopening_leak_nothing() -> void:
	var terrain := FacettTerrain.new()
	terrain.world = load(HILL)
	await new_scene("res://a.tscn", terrain)
	await new_scene("res://b.tscn", FacettPlanet.new())
	var grounds: Array[WeakRef] = []
	var texture_bytes: Array[int] = []
	for turn in 3:
		for path: String in ["res://a.tscn", "res://b.tscn"]:
			var ground := await open_scene(path)
			await look_from(Vector3(0.0, 3e4 if ground is FacettPlanet else 400.0, 0.0), -89.0)
			await settle(ground)
			check(ground.get_stats().patches > 0, "%s is shown on turn %d" % [path, turn])
			grounds.append(weakref(ground))
			EditorInterface.reload_scene_from_path(path)
			# Leaves it while its tiles are on their way.
			await frames(3)
		await settle(edited().get_node("Ground"))
		await screenshot()
		texture_bytes.append(
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
		)
	check(grounds.all(func(old: WeakRef) -> bool: return old.get_ref() == null), "old grounds go")
	check(texture_bytes[2] < texture_bytes[1] + 1e6, "so do their textures: %s" % [texture_bytes])


func test_scatter_is_previewed_and_follows_the_inspector() -> void:
	var terrain := await new_scene("res://scatter.tscn", FacettTerrain.new())
	var rule := FacettScatterRule.new()
	var paint := StandardMaterial3D.new()
	rule.mesh_lods = [BoxMesh.new()]
	rule.material = paint
	rule.scale = Vector2(5.0, 6.0)
	rule.coverage = 1.0
	var scatter := FacettScatter.new()
	scatter.preset_rocks = false
	scatter.rules = [rule]
	terrain.add_child(scatter)
	scatter.owner = edited()
	var object := scatter.objects_near(Vector3.ZERO, 1000.0)[0]
	await look_from(object.transform.origin + Vector3.UP * 40.0, -89.0)
	await settle(scatter)
	var white := await screenshot()
	paint.albedo_color = Color.RED
	await frames(2)
	var difference: float = (await screenshot()).compute_image_metrics(white, false).mean
	check(difference > 0.5, "a material's edit changes the view by %f" % difference)
	scatter.remove(object.id)
	EditorInterface.save_scene()
	var saved := FileAccess.get_file_as_string("res://scatter.tscn")
	check("removed_ids = PackedInt64Array(%d)" % object.id in saved, "a removal is saved")


func test_every_class_has_help_and_an_icon() -> void:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/facett/facett.gdextension")
	for title in ClassDB.get_class_list():
		if not title.begins_with("Facett") or not ClassDB.can_instantiate(title):
			continue
		if ClassDB.class_get_api_type(title) == ClassDB.API_EDITOR_EXTENSION:
			continue
		var icon: String = "res://addons/facett/" + manifest.get_value("icons", title, "")
		check(ResourceLoader.exists(icon, "Texture2D"), title + " has an icon")
		var lines := (await help_page(title)).split("\n", false)
		check(lines.size() > 5, title + " has a page")
		for index in lines.size():
			if "currently no description" in lines[index]:
				check(false, "%s describes %s" % [title, lines[index - 1]])
	check("black and white" in await help_page("FacettWorld"), "the help is the source's")
	await new_scene("res://icon.tscn", FacettPlanet.new())
	check(dock_row().get_icon(0).resource_path.ends_with("planet.svg"), "the dock shows the icon")


func _expect_tip(phrase: String, is_shown := true) -> void:
	await wait_until(
		func() -> bool: return (phrase in dock_tips()) == is_shown,
		"the warning '%s' to %s" % [phrase, "show" if is_shown else "go"]
	)
