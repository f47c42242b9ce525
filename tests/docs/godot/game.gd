extends Node3D
## The docs' GDScript, with the variables that it takes for granted.

var planet: FacettPlanet
var world: FacettWorld
var town: FacettFeatures
var scatter: FacettScatter
var hit: Dictionary
var query: PhysicsRayQueryParameters3D
var ray: RayCast3D
var log_body: Node3D

# block: docs/views.md#players-far-apart


func go_to_the_earth() -> bool:
	# block: docs/godot.md#a-first-scene
	return $Planet.is_settled()


func bake() -> NavigationMesh:
	# block: docs/godot.md#threads
	return mesh


func stack_files() -> FacettWorld:
	# block: docs/editor.md#layers-and-pictures
	return $Planet.world


func place_the_player() -> Node3D:
	# block: docs/physics.md#physics-in-godot
	return $Player


func dig() -> FacettStamp:
	# block: docs/edits.md#in-godot
	return crater


func build() -> FacettFeatures:
	# block: docs/features-in-godot.md#buildings-and-roads-in-godot
	return town


func name_the_building() -> Dictionary:
	# block: docs/features-in-godot.md#methods-and-signals
	return hit


func plant() -> FacettScatter:
	# block: docs/scatter-in-godot.md#scatter-in-godot
	return scatter


func fell() -> int:
	# block: docs/scatter-in-godot.md#colliders
	return id
