// block: docs/materials.md#your-own-shader
