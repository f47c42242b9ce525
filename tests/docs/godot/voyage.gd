extends Node3D

# block: docs/space-in-godot.md#space-in-godot
