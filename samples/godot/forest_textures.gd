extends RefCounted
## Paints the forest's leaves and bark, so that the demo needs no picture files.

const SIDE := 256

var _image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGBA8)
var _dice := RandomNumberGenerator.new()


## Clear pixels have the leaves' colour, so that filtering draws no dark rim.
func _init(colour: Color) -> void:
	_image.fill(Color(colour, 0.0))
	_dice.seed = 1


## A spray of needles that grows from the middle of the bottom edge.
func bough(colour: Color) -> ImageTexture:
	for step in 34:
		var along := 0.06 + 0.027 * step
		var reach := 0.56 * minf(0.4 + 2.4 * along, 1.0) * pow(1.0 - along, 0.75)
		var side := 1.0 if step % 2 == 0 else -1.0
		var root := Vector2(0.5, 1.0 - along)
		var way := Vector2.UP.rotated(side * _dice.randf_range(0.8, 1.05))
		var tip := root + way * reach * _dice.randf_range(0.8, 1.1)
		for shoot in int(reach * 16.0):
			var from := root.lerp(tip, _dice.randf_range(0.2, 0.85))
			_twig(from, from + way.rotated(0.7 if shoot % 2 == 0 else -0.7) * 0.09, colour)
		_twig(root, tip, colour)
	_twig(Vector2(0.5, 0.9), Vector2(0.5, 0.03), colour)
	return _texture()


## A round cluster of broad leaves.
func foliage(colour: Color) -> ImageTexture:
	for twig in 15:
		var way := Vector2.from_angle(TAU * twig / 15.0 + _dice.randf_range(-0.2, 0.2))
		var tip := Vector2(0.5, 0.5) + way * _dice.randf_range(0.25, 0.42)
		_stroke(Vector2(0.5, 0.5), tip, 1.0, Color(0.2, 0.16, 0.1))
		for leaf in 13:
			var root := tip.lerp(Vector2(0.5, 0.5), pow(_dice.randf(), 1.4) * 0.9)
			var end := root + way.rotated(_dice.randf_range(-1.6, 1.6)) * 0.075
			_leaf(root, end, 9.0, _varied(colour, 0.22))
	return _texture()


## A fern's frond, from the middle of the bottom edge.
func frond(colour: Color) -> ImageTexture:
	for step in 44:
		var along := 0.14 + 0.019 * step
		var reach := 0.56 * minf(along * 3.2, 1.0) * pow(1.0 - along, 0.6)
		var root := Vector2(0.5, 1.0 - along)
		var tip := root + Vector2(1.0 if step % 2 == 0 else -1.0, -0.12) * reach
		_leaf(root, tip, 7.0, _varied(colour, 0.12))
	_stroke(Vector2(0.5, 1.0), Vector2(0.5, 0.02), 3.0, colour.darkened(0.2))
	return _texture()


## Blades that stand on the bottom edge.
func blades(colour: Color) -> ImageTexture:
	for blade in 70:
		var root := Vector2(_dice.randf_range(0.2, 0.8), 1.0)
		var lean := (root.x - 0.5) * 0.35 + _dice.randf_range(-0.09, 0.09)
		var height := _dice.randf_range(0.35, 0.98)
		var own := _varied(colour.lerp(Color(0.56, 0.52, 0.27), pow(_dice.randf(), 4.0)), 0.16)
		for step in 8:
			var next := root + Vector2(lean * step / 28.0, -height / 8.0)
			_stroke(root, next, 4.0 - 0.4 * step, own.darkened(0.25 - step / 28.0))
			root = next
	return _texture()


## The outline of a whole conifer.
func spire(colour: Color) -> ImageTexture:
	_stroke(Vector2(0.5, 1.0), Vector2(0.5, 0.1), 9.0, Color(0.2, 0.16, 0.12))
	for limb in 330:
		var down := 0.8 * sqrt(_dice.randf())
		var reach := 0.58 * down * _dice.randf_range(-1.0, 1.0)
		var root := Vector2(0.5, down)
		var tip := root + Vector2(reach, 0.02 + 0.1 * absf(reach))
		_leaf(root, tip, 3.0 + 5.0 * down, _varied(colour, 0.25).darkened(0.3 * down))
	return _texture()


static func bark(dark: Color, pale: Color) -> ImageTexture:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.16
	var grey := noise.get_seamless_image(128, 128)
	var image := Image.create_empty(128, 128, false, Image.FORMAT_RGB8)
	for pixel in 128 * 128:
		var at := Vector2i(pixel & 127, pixel >> 7)
		image.set_pixelv(at, dark.lerp(pale, smoothstep(0.2, 0.75, grey.get_pixelv(at).r)))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func _varied(colour: Color, spread: float) -> Color:
	return Color(colour * _dice.randf_range(1.0 - spread, 1.0 + spread), 1.0)


func _twig(from: Vector2, to: Vector2, colour: Color) -> void:
	var own := _varied(colour, 0.18)
	var count := int(from.distance_to(to) * 70.0)
	for needle in count:
		var along := float(needle) / count
		var root := from.lerp(to, along)
		var way := from.direction_to(to).rotated(0.8 if needle % 2 == 0 else -0.8)
		_stroke(root, root + way * 0.026, 2.0, Color(own * (0.8 + 0.45 * along), 1.0))
	_stroke(from, to, 2.0, own.darkened(0.25))


func _leaf(root: Vector2, tip: Vector2, width_px: float, colour: Color) -> void:
	for step in 6:
		var width := width_px * sin(PI * (step + 1.0) / 6.6)
		_stroke(root.lerp(tip, step / 6.0), root.lerp(tip, (step + 1) / 6.0), width, colour)


func _stroke(from: Vector2, to: Vector2, width_px: float, colour: Color) -> void:
	var steps := ceili(from.distance_to(to) * SIDE / maxf(0.4 * width_px, 1.0))
	var size := Vector2i.ONE * maxi(roundi(width_px), 1)
	for step in steps:
		var centre := from.lerp(to, float(step) / steps) * SIDE
		_image.fill_rect(Rect2i(Vector2i(centre - size * 0.5), size), colour)


func _texture() -> ImageTexture:
	_image.generate_mipmaps()
	return ImageTexture.create_from_image(_image)
