extends "res://support/harness.gd"
## Draws frames against a magenta background, and measures them.

const BACKGROUND := Color.MAGENTA


## The sky would hide the background, so a ground starts without its atmosphere.
func add(node: Node, parent: Node = scene) -> Node:
	if node is FacettPlanet or node is FacettTerrain:
		node.set("atmosphere_enabled", false)
	return super(node, parent)


func background_environment() -> Environment:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKGROUND
	return environment


## A sun that stands `elevation_deg` above the horizon, behind a camera that faces -Z.
func add_light(elevation_deg := 40.0) -> DirectionalLight3D:
	var surroundings: WorldEnvironment = add(WorldEnvironment.new())
	surroundings.environment = background_environment()
	surroundings.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	surroundings.environment.ambient_light_color = Color(0.25, 0.25, 0.25)
	surroundings.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var sun: DirectionalLight3D = add(DirectionalLight3D.new())
	sun.rotation_degrees.x = -elevation_deg
	return sun


func look_from(ground: Node3D, place: Vector2, altitude_m: float, pitch_deg: float) -> void:
	var camera := root.get_camera_3d()
	ground.place(camera, place.x, place.y, altitude_m)
	camera.rotate_object_local(Vector3.RIGHT, deg_to_rad(pitch_deg))


## Lets the scene run one frame, and draws it.
func picture() -> Image:
	await process_frame
	return draw_now()


func draw_now() -> Image:
	RenderingServer.force_draw(false)
	var image := root.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image


func settled_picture(ground: Node3D) -> Image:
	await settle(ground)
	return await picture()


func check_picture(image: Image, condition: bool, claim: String) -> bool:
	if not check(condition, claim):
		var path := output_path(claim.validate_filename().replace(" ", "_").left(60) + ".png")
		image.save_png(path)
		print("  see ", path)
	return condition


## `spot` runs from 0 to 1 across and down the picture.
func colour_at(image: Image, spot: Vector2) -> Color:
	return image.get_pixelv(Vector2i(spot * Vector2(image.get_size())))


func is_background(colour: Color) -> bool:
	return colour.r > 0.95 and colour.g < 0.05 and colour.b > 0.95


## The pixels whose colour passes a test.
func pixels_where(image: Image, test: Callable) -> Array[Vector2i]:
	var pixels: Array[Vector2i] = []
	for y in image.get_height():
		for x in image.get_width():
			if test.call(image.get_pixel(x, y)):
				pixels.append(Vector2i(x, y))
	return pixels


func background_share(image: Image) -> float:
	return float(pixels_where(image, is_background).size()) / (image.get_data_size() / 4.0)


## The mean difference of a colour channel, from 0 to 255.
func difference(a: Image, b: Image) -> float:
	var first := a.get_data()
	var second := b.get_data()
	var sum := 0
	for index in first.size():
		sum += absi(first[index] - second[index])
	return sum / (0.75 * first.size())


## Counts background pixels in directions where there must be ground. A region needs a sea.
func holes(
	image: Image, ground: Node3D, region_size_m := Vector2.ZERO, camera := root.get_camera_3d()
) -> int:
	var eye := camera.global_position
	var here: Dictionary = ground.locate(eye)
	# The margin covers an ellipsoid's flattening, deep basins and the chords of coarse cells.
	var core_m: float = 0.995 * ground.get_radius_m()
	var limb := cos(asin(core_m / (ground.get_radius_m() + here.height_m)))
	var region := Rect2(-0.499 * region_size_m, 0.998 * region_size_m)
	var count := 0
	for pixel in pixels_where(image, is_background):
		var centre := Vector2(pixel) + Vector2(0.5, 0.5)
		if region.has_area():
			# Far water is drawn on its bed, so a wet edge may lie a pixel off.
			var is_inside := func(step: Vector2) -> bool:
				var ray := camera.project_ray_normal(centre + step)
				var at_sea_level := eye - ray * (eye.y / ray.y)
				return ray.y < 0.0 and region.has_point(Vector2(at_sea_level.x, at_sea_level.z))
			count += int([Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT].all(is_inside))
		else:
			count += int(-camera.project_ray_normal(centre).dot(here.up) > limb)
	return count


func check_no_holes(image: Image, ground: Node3D, when: String, size_m := Vector2.ZERO) -> bool:
	var count := holes(image, ground, size_m)
	return check_picture(image, count == 0, "%d holes %s" % [count, when])


## The share of pixels that differ plainly.
func differing_share(a: Image, b: Image) -> float:
	var count := 0
	for y in a.get_height():
		for x in a.get_width():
			var change := a.get_pixel(x, y) - b.get_pixel(x, y)
			count += int(Vector3(change.r, change.g, change.b).length() > 0.05)
	return float(count) / (a.get_width() * a.get_height())
