extends RefCounted
## Builds each plant's levels of detail from limbs and leafy cards, with ordinary materials.

const Textures := preload("res://forest_textures.gd")

const NEEDLES := Color(0.22, 0.3, 0.16)
const LEAVES := Color(0.27, 0.35, 0.14)
const FRONDS := Color(0.28, 0.39, 0.16)
const BLADES := Color(0.34, 0.4, 0.19)
const SPRUCE_M := 19.0
const GOLDEN_ANGLE := 2.39996


static func spruce() -> Array[Mesh]:
	var boughs := _leafy(Textures.new(NEEDLES).bough(NEEDLES))
	var bark := _woody(Textures.bark(Color(0.17, 0.13, 0.1), Color(0.42, 0.34, 0.27)))
	var outline := _surface()
	for side in 3:
		var across := Vector3.RIGHT.rotated(Vector3.UP, TAU * side / 3.0) * 4.0
		_card(outline, [Vector3.ZERO, Vector3.UP * SPRUCE_M], across, _spruce_shade)
	return [
		_spruce(190, 1.0, 9, boughs, bark),
		_spruce(84, 1.45, 5, boughs, bark),
		_spruce(34, 2.1, 3, boughs, bark),
		_mesh([outline], [_leafy(Textures.new(NEEDLES).spire(NEEDLES))]),
	]


static func beech() -> Array[Mesh]:
	var leaves := _leafy(Textures.new(LEAVES).foliage(LEAVES))
	var bark := _woody(Textures.bark(Color(0.27, 0.24, 0.17), Color(0.43, 0.4, 0.3)))
	return [
		_beech(26, 1.15, 9, leaves, bark),
		_beech(9, 1.75, 4, leaves, bark),
		_beech(3, 2.6, 3, leaves, bark),
		_beech(1, 3.3, 0, leaves, bark),
	]


static func fern() -> Array[Mesh]:
	var fronds := _leafy(Textures.new(FRONDS).frond(FRONDS))
	return [_fern(14, [0.0, 0.3, 0.6, 1.0], fronds), _fern(8, [0.0, 0.5, 1.0], fronds)]


static func grass() -> Array[Mesh]:
	var tuft := _surface()
	for side in 3:
		var across := Vector3.RIGHT.rotated(Vector3.UP, TAU * side / 3.0)
		var out := across.cross(Vector3.UP)
		_card(tuft, [out * 0.06, out * 0.2 + Vector3.UP * 0.34], across * 0.38, _open_shade)
	return [_mesh([tuft], [_leafy(Textures.new(BLADES).blades(BLADES))])]


static func _spruce(count: int, width: float, sides: int, leaves: Material, bark: Material) -> Mesh:
	var dice := _dice()
	var wood := _surface()
	var crown := _surface()
	var trunk: Array[Vector3] = [Vector3.DOWN * 0.5, Vector3.UP * 0.7, Vector3.UP * SPRUCE_M]
	_limb(wood, trunk, [0.42, 0.25, 0.01], sides)
	for index in count:
		var down := pow((index + 0.5) / count, 0.8)
		var out := Vector3.RIGHT.rotated(Vector3.UP, GOLDEN_ANGLE * index)
		var reach := (0.45 + 3.3 * down) * dice.randf_range(0.75, 1.15)
		var root := Vector3.UP * lerpf(SPRUCE_M - 0.3, 4.2, down)
		var droop := lerpf(0.55, -0.5, sqrt(down)) + dice.randf_range(-0.12, 0.12)
		var middle := root + (out + Vector3.UP * droop) * reach * 0.55
		var tip := middle + (out + Vector3.UP * (droop + 0.3)) * reach * 0.45
		var across := out.cross(Vector3.UP) * (0.12 + 0.3 * reach) * width
		across = across.rotated(out, dice.randf_range(-0.75, 0.75))
		_card(crown, [root, middle, tip], across, _spruce_shade)
	if sides > 5:
		for index in 14:
			var root := Vector3.UP * dice.randf_range(1.8, 4.6)
			var out := Vector3.RIGHT.rotated(Vector3.UP, GOLDEN_ANGLE * index)
			var tip := root + (out + Vector3.DOWN * 0.2) * dice.randf_range(0.6, 1.6)
			_limb(wood, [root, tip], [0.03, 0.006], 3)
	return _mesh([wood, crown], [bark, leaves])


## Each of its branches ends in `cards` cards. With no `sides` it has no wood.
static func _beech(cards: int, card_m: float, sides: int, leaves: Material, bark: Material) -> Mesh:
	var shape := _dice()
	var dice := _dice()
	var wood := _surface()
	var crown := _surface()
	var trunk: Array[Vector3] = [
		Vector3.DOWN * 0.5, Vector3.UP * 0.8, Vector3(0.2, 5.0, 0.1), Vector3(-0.1, 14.0, 0.0)
	]
	_limb(wood, trunk, [0.55, 0.32, 0.26, 0.03], sides)
	for branch in 17:
		var rise := branch / 16.0
		var out := Vector3.RIGHT.rotated(Vector3.UP, GOLDEN_ANGLE * branch)
		var reach := 4.6 * sqrt(1.02 - pow(1.3 * rise - 0.3, 2.0)) * shape.randf_range(0.8, 1.15)
		var root := trunk[2].lerp(trunk[3], 0.85 * rise - 0.08)
		var tip := out * reach + Vector3.UP * lerpf(6.0, 15.0, rise)
		if sides > 3:
			var elbow := root.lerp(tip, 0.5) + out * 0.3
			_limb(wood, [root, elbow, tip], [0.13 - 0.07 * rise, 0.06, 0.015], sides - 1)
		for card in cards:
			var centre := tip + _direction(dice) * Vector3(1.0, 0.7, 1.0) * (2.9 - 0.8 * card_m)
			var facing := (_direction(dice) + out * 0.6 + Vector3.UP * 0.4).normalized()
			var along := facing.cross(_direction(dice)).normalized() * card_m
			_card(crown, [centre - along, centre + along], facing.cross(along), _beech_shade)
	return _mesh([wood, crown], [bark, leaves]) if sides > 0 else _mesh([crown], [leaves])


static func _fern(count: int, joints: Array[float], leaves: Material) -> Mesh:
	var dice := _dice()
	var fronds := _surface()
	for index in count:
		var out := Vector3.RIGHT.rotated(Vector3.UP, GOLDEN_ANGLE * index)
		var reach := dice.randf_range(0.45, 0.9)
		var spine: Array[Vector3] = []
		for along in joints:
			spine.append(out * reach * along + Vector3.UP * along * (1.7 - along * (0.6 + reach)))
		_card(fronds, spine, out.cross(Vector3.UP) * 0.17, _open_shade)
	return _mesh([fronds], [leaves])


## A shade is a normal and a brightness. Leaves are lit as the whole crown is, and darker inside it.
static func _spruce_shade(point: Vector3) -> Plane:
	var out := Vector3(point.x, 0.0, point.z)
	var depth := out.length() / (0.5 + 0.21 * (SPRUCE_M - point.y))
	var brightness := lerpf(0.45, 1.1, minf(depth, 1.0)) * lerpf(0.75, 1.1, point.y / SPRUCE_M)
	return Plane((out.normalized() + Vector3.UP * 0.7).normalized(), brightness)


static func _beech_shade(point: Vector3) -> Plane:
	var out := point - Vector3.UP * 9.0
	var brightness := lerpf(0.4, 1.05, minf(out.length() / 6.5, 1.0)) * (1.0 + 0.03 * out.y)
	return Plane((out.normalized() + Vector3.UP * 0.4).normalized(), brightness)


static func _open_shade(point: Vector3) -> Plane:
	return Plane((point * 0.5 + Vector3.UP).normalized(), minf(0.7 + 1.2 * point.y, 1.05))


## A strip along a spine. It has two fronts, as a back would have its normal turned inwards.
static func _card(
	surface: SurfaceTool, spine: Array[Vector3], across: Vector3, shade: Callable
) -> void:
	for joint in spine.size() - 1:
		for corner: int in [0, 1, 2, 2, 1, 3, 2, 1, 0, 3, 1, 2]:
			var along := joint + (corner >> 1)
			var point := spine[along] + across * (2 * (corner & 1) - 1)
			var light: Plane = shade.call(point)
			surface.set_normal(light.normal)
			surface.set_color(Color(Color.WHITE * light.d * 0.9, 1.0))
			surface.set_uv(Vector2(corner & 1, 1.0 - along / (spine.size() - 1.0)))
			surface.add_vertex(point)


static func _limb(
	surface: SurfaceTool, spine: Array[Vector3], radii: Array[float], sides: int
) -> void:
	var axis := spine[0].direction_to(spine[-1])
	var first := axis.cross(Vector3(0.6, 0.0, 0.8)).normalized()
	for joint in spine.size() - 1:
		for side in sides:
			for corner: int in [0, 2, 1, 1, 2, 3]:
				var along := joint + (corner >> 1)
				var turns := float(side + (corner & 1)) / sides
				var out := first.rotated(axis, TAU * turns)
				surface.set_normal(out)
				surface.set_uv(Vector2(2.0 * turns, 0.22 * spine[along].distance_to(spine[0])))
				surface.add_vertex(spine[along] + out * radii[along])


static func _direction(dice: RandomNumberGenerator) -> Vector3:
	return Vector3(dice.randfn(), dice.randfn(), dice.randfn()).normalized()


static func _dice() -> RandomNumberGenerator:
	var dice := RandomNumberGenerator.new()
	dice.seed = 5
	return dice


static func _surface() -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	return surface


static func _mesh(surfaces: Array[SurfaceTool], materials: Array[Material]) -> Mesh:
	var mesh := ArrayMesh.new()
	for index in surfaces.size():
		surfaces[index].index()
		surfaces[index].set_material(materials[index])
		surfaces[index].commit(mesh)
	return mesh


static func _woody(texture: Texture2D) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_texture = texture
	material.metallic_specular = 0.1
	return material


static func _leafy(texture: Texture2D) -> StandardMaterial3D:
	var material := _woody(texture)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.vertex_color_use_as_albedo = true
	material.backlight_enabled = true
	material.backlight = Color(0.5, 0.52, 0.35)
	return material
