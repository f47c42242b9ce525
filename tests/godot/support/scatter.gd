extends RefCounted
## Rules and meshes for the tests of FacettScatter.


## A rule that leaves no ground out.
static func everywhere(spacing_m: float, meshes: Array[Mesh] = []) -> FacettScatterRule:
	var rule := FacettScatterRule.new()
	rule.mesh_lods = meshes
	rule.spacing_m = spacing_m
	rule.coverage = 1.0
	rule.slope_deg = Vector2(0.0, 90.0)
	rule.scale = Vector2.ONE
	rule.sink = 0.0
	rule.color_variation = 0.0
	return rule


static func node(rules: Array[FacettScatterRule]) -> FacettScatter:
	var scatter := FacettScatter.new()
	scatter.preset_rocks = false
	scatter.rules = rules
	return scatter


static func painted(mesh: PrimitiveMesh, colour: Color) -> Mesh:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	mesh.material = material
	return mesh


static func ball(diameter_m: float, colour: Color) -> Mesh:
	var mesh := SphereMesh.new()
	mesh.radius = 0.5 * diameter_m
	mesh.height = diameter_m
	mesh.radial_segments = 12
	mesh.rings = 5
	return painted(mesh, colour)


static func flat(colour: Color) -> Texture2D:
	var image := Image.create_empty(4, 4, false, Image.FORMAT_RGB8)
	image.fill(colour)
	return ImageTexture.create_from_image(image)


static func ids(objects: Array[Dictionary]) -> Array:
	var all := objects.map(func(object: Dictionary) -> int: return object.id)
	all.sort()
	return all
