@tool
extends Node3D
## Prints the heights of every kind of file, in the editor and in the exported game alike.

const PER_STEP_M := 512.0 / 65535.0
## A ground, a place on it, and the height that maps.gd wrote there.
const PLACES := [
	["Tiff", 3.0, -5.0, 100.25 - 7.0],
	["Raw", 3.0, -5.0, (1000 - 7) * 0.25],
	["Png", 3.0, -5.0, (20001 - 7) * 0.1],
	["Odd", 3.0, -5.0, (3000 - 7) * 0.5],
	["Scripted", 3.0, -5.0, (30001 - 7) * PER_STEP_M],
	["Binary", 3.0, -5.0, (40001 - 7) * PER_STEP_M],
	["Stack", 20.5, 10.2, 771.0],
	["Stack", 20.2, 10.5, 1500.0],
	["Stack", 20.265, 10.5, 1565.0],
	["Stack", 20.6, 10.5, 1700.1],
	["Stack", 20.8, 10.5, 1800.0],
	["Stack", 20.4, 10.8, 655.35 / 2.0],
	["Png", 20.0, -20.0, 42.0],
	["Tiff", -20.0, 20.0, 655.35 / 2.0],
]


func _ready() -> void:
	_add("Scripted", FacettWorld.open("res://maps/scripted.png"))
	_add("Binary", load("res://binary.res"))
	var heights_m := PackedFloat64Array()
	var has_passed := true
	for place: Array in PLACES:
		var height_m: float = get_node(place[0]).height_at(place[1], place[2])
		heights_m.append(height_m)
		if not absf(height_m - place[3]) < 0.01:
			print("FAILED: %s is at %f m" % [place, height_m])
			has_passed = false
	if $Tiff/Town.find_feature(7).is_empty() or $Tiff/Town.get_stats().roads != 1:
		print("FAILED: the town is ", $Tiff/Town.get_stats())
		has_passed = false
	# Between pixels, and where the planet's own ground shows.
	heights_m.append($Stack.height_at(20.60013, 10.50027))
	heights_m.append($Stack.height_at(-40.0, 3.0))
	print("HEIGHTS ", heights_m.to_byte_array().hex_encode())
	if not Engine.is_editor_hint():
		has_passed = await _streams() and has_passed
	print("ALL CHECKS PASSED" if has_passed else "some checks failed")
	get_tree().quit()


func _add(title: String, world: FacettWorld) -> void:
	var terrain := FacettTerrain.new()
	terrain.name = title
	terrain.world = world
	add_child(terrain)


## Whether the workers can read the pack too.
func _streams() -> bool:
	var planet: FacettPlanet = $Stack
	for child in get_children():
		if child is FacettTerrain:
			child.free()
	planet.place($Camera, 20.6, 10.5, 300.0)
	while not planet.is_settled() and planet.get_stats().error.is_empty():
		OS.delay_msec(2)
		await get_tree().process_frame
	return planet.is_settled() and planet.get_stats().finest_cell_m < 200.0
