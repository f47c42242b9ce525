@tool
extends "res://support/harness.gd"
## Works the editor's own controls, as a user's hands would.

const WINDOW_SIZE := Vector2i(1280, 800)


func edited() -> Node3D:
	return EditorInterface.get_edited_scene_root()


func editor_camera() -> Camera3D:
	return EditorInterface.get_editor_viewport_3d(0).get_camera_3d()


func wait_for_files() -> void:
	var files := EditorInterface.get_resource_filesystem()
	await frames(3)
	await wait_until(func() -> bool: return not files.is_scanning(), "the scan")
	await frames(3)


## Saves and opens a scene of a ground, a sun and a camera, and returns the ground.
func new_scene(path: String, ground: Node3D, has_sun := true) -> Node3D:
	var top := Node3D.new()
	top.name = "Main"
	var children := {"Ground": ground, "Camera": Camera3D.new()}
	if has_sun:
		children.Sun = DirectionalLight3D.new()
		children.Sun.rotation_degrees = Vector3(-25.0, 60.0, 0.0)
	for title: String in children:
		add(children[title], top).name = title
		children[title].owner = top
	var packed := PackedScene.new()
	packed.pack(top)
	ResourceSaver.save(packed, path)
	top.free()
	return await open_scene(path)


func open_scene(path: String) -> Node3D:
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("3D")
	await frames(5)
	return edited().get_node("Ground")


func close_scene() -> void:
	EditorInterface.close_scene()
	await frames(5)


func look_from(position: Vector3, pitch_deg: float) -> void:
	editor_camera().global_transform = Transform3D(
		Basis(Vector3.RIGHT, deg_to_rad(pitch_deg)), position
	)
	await frames(3)


func controls(under: Node, type: String) -> Array[Node]:
	return under.find_children("*", type, true, false)


func inspector_row(object: Object, property: StringName) -> EditorProperty:
	if EditorInterface.get_inspector().get_edited_object() != object:
		EditorInterface.inspect_object(object)
		await frames(5)
	for row: EditorProperty in controls(EditorInterface.get_inspector(), "EditorProperty"):
		if row.get_edited_property() == property and row.get_edited_object() == object:
			return row
	return null


func type_in(object: Object, property: StringName, value: Variant) -> void:
	(await inspector_row(object, property)).emit_changed(property, value)
	await frames(3)


func drop_file(path: String, object: Object, property: StringName) -> void:
	var row := await inspector_row(object, property)
	var fields := controls(row, "EditorResourcePicker") + controls(row, "LineEdit")
	row.force_drag({"type": "files", "files": PackedStringArray([path])}, null)
	var motion := InputEventMouseMotion.new()
	motion.position = fields[0].get_global_rect().get_center()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	root.warp_mouse(motion.position)
	await frames(3)
	root.push_input(motion)
	var release := InputEventMouseButton.new()
	release.position = motion.position
	release.button_index = MOUSE_BUTTON_LEFT
	root.push_input(release)
	await frames(5)


func history() -> UndoRedo:
	var histories := EditorInterface.get_editor_undo_redo()
	return histories.get_history_undo_redo(histories.get_object_history_id(edited()))


## The ground's row in the scene dock.
func dock_row() -> TreeItem:
	var tree: Tree = controls(controls(root, "SceneTreeDock")[0], "SceneTreeEditor")[0].get_child(0)
	return tree.get_root().get_child(0)


## What the buttons beside the ground and its children say, among which are its warnings.
func dock_tips() -> String:
	var tips := PackedStringArray()
	for row: TreeItem in [dock_row()] + dock_row().get_children():
		for index in row.get_button_count(0):
			tips.append(row.get_button_tooltip_text(0, index))
	return RegEx.create_from_string("\\s+").sub(" ".join(tips), " ", true)


func help_page(title: String) -> String:
	var scripts := EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + title)
	await frames(5)
	for page: Control in controls(scripts, "EditorHelp"):
		if page.name == title:
			return controls(page, "RichTextLabel")[0].get_parsed_text()
	return ""


## Saves the whole window, and returns the 3D view.
func screenshot() -> Image:
	for frame in 2:
		await process_frame
		RenderingServer.force_draw()
	root.get_texture().get_image().save_png(output_path("png"))
	return EditorInterface.get_editor_viewport_3d(0).get_texture().get_image()
