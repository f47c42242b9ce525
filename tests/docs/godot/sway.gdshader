// block: docs/scatter-in-godot.md#your-own-shader
