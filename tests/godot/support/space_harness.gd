extends "res://support/picture_harness.gd"
## What the pictures of a FacettSystem share.

const PLANET := "g0:home:3"
const MOON := "g0:home:3:1"


func add_system(address: String) -> FacettSystem:
	add_camera().fov = 40.0
	var system := FacettSystem.new()
	system.address = address
	system.time_scale = 0.0
	system.memory_mb = 96
	add(system)
	system.get_sky().galaxy_brightness = 0.0
	return system


func check_hand_over(system: FacettSystem, body: String) -> void:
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
	var means := pictures.map(brightness)
	var claim := "%s has a brightness of %s far and near" % [body, means]
	print("  ", claim, ", and pixels differ by ", difference(pictures[0], pictures[1]))
	if not check_picture(
		pictures[1], means[0] > 0.1 and absf(means[1] / means[0] - 1.0) < 0.02, claim
	):
		pictures[0].save_png(output_path(body.replace(":", "_") + ".far.png"))
	check_picture(
		pictures[0], difference(pictures[0], pictures[1]) < 4.0, "pixels agree on " + body
	)


## Godot draws whenever a buffer has been freed, even with its render loop off.
func wait_until(condition: Callable, what: String) -> bool:
	RenderingServer.viewport_set_active(root.get_viewport_rid(), false)
	var is_in_time: bool = await super(condition, what)
	RenderingServer.viewport_set_active(root.get_viewport_rid(), true)
	return is_in_time


func to_sun(system: FacettSystem) -> Vector3:
	return system.locate(system.list_systems()[0].address).direction


func face(direction: Vector3) -> void:
	var up := Vector3.UP if absf(direction.y) < 0.9 else Vector3.BACK
	root.get_camera_3d().global_basis = Basis.looking_at(direction, up)


func brightness(image: Image) -> float:
	var sum := 0.0
	for y in image.get_height():
		for x in image.get_width():
			sum += image.get_pixel(x, y).get_luminance()
	return sum / (image.get_width() * image.get_height())
