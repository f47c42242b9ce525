extends FacettScatter
## Plants a forest among the world's own rocks, with meshes and levels of detail of its own.

const Trees := preload("res://forest_trees.gd")


func _init() -> void:
	var spruces := _tree_rule("spruces", Trees.spruce(), 7.0, 0.3)
	spruces.scale = Vector2(0.45, 1.25)
	spruces.coverage = 0.7

	var beeches := _tree_rule("beeches", Trees.beech(), 15.0, 0.35)
	beeches.scale = Vector2(0.6, 1.2)
	beeches.seed = 1
	beeches.coverage = 0.45

	var ferns := _rule("ferns", Trees.fern(), 1.7)
	ferns.scale = Vector2(0.5, 1.3)
	ferns.seed = 2
	ferns.clump_m = 18.0
	ferns.coverage = 0.5
	ferns.tilt = 0.6
	ferns.range_m = 90.0
	ferns.lod_distances_m = [14.0]
	ferns.collision_enabled = false

	var grass := _rule("grass", Trees.grass(), 0.42)
	grass.vegetation = Vector2(0.25, 1.0)
	grass.scale = Vector2(0.6, 1.3)
	grass.clump_m = 7.0
	grass.coverage = 0.8
	grass.footprint = 0.0
	grass.tilt = 0.8
	grass.range_m = 42.0
	grass.cast_shadows = false
	grass.collision_enabled = false
	rules = [spruces, beeches, ferns, grass]


func _rule(title: String, meshes: Array[Mesh], spacing_m: float) -> FacettScatterRule:
	var rule := FacettScatterRule.new()
	rule.name = title
	rule.mesh_lods = meshes
	rule.spacing_m = spacing_m
	rule.vegetation = Vector2(0.55, 1.0)
	rule.ice = Vector2(0.0, 0.4)
	rule.slope_deg = Vector2(0.0, 36.0)
	rule.color_variation = 0.22
	return rule


func _tree_rule(
	title: String, meshes: Array[Mesh], spacing_m: float, trunk_radius_m: float
) -> FacettScatterRule:
	var rule := _rule(title, meshes, spacing_m)
	rule.clump_m = 160.0
	rule.footprint = 0.2
	rule.lean_deg = 3.0
	rule.range_m = 2200.0
	rule.lod_distances_m = [45.0, 130.0, 320.0]
	var trunk := CylinderShape3D.new()
	trunk.radius = trunk_radius_m
	trunk.height = 20.0
	rule.collision_shape = trunk
	return rule
