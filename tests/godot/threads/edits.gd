extends "res://physics/edits.gd"
## Colliders that change under bodies, with the physics server on a thread of its own.
