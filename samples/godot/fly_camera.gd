extends Camera3D
## Flies freely, as fast as its height above the ground allows.

signal steered

const RADIANS_PER_PIXEL := 0.0025
const LEAST_HEIGHT_M := 1.0

@export var planet: FacettPlanet


func _process(delta: float) -> void:
	var push := Vector3(_axis(KEY_A, KEY_D), _axis(KEY_Q, KEY_E), _axis(KEY_W, KEY_S))
	if push == Vector3.ZERO:
		return
	steered.emit()
	var height_m: float = planet.locate(global_position).above_ground_m
	var speed := clampf(height_m, 4.0, 1e8) * (6.0 if Input.is_key_pressed(KEY_SHIFT) else 1.0)
	global_position += global_basis * push.normalized() * speed * delta
	var place := planet.locate(global_position)
	global_position += place.up * maxf(LEAST_HEIGHT_M - place.above_ground_m, 0.0)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion == null or motion.button_mask == 0:
		return
	steered.emit()
	global_rotate(planet.locate(global_position).up, -motion.relative.x * RADIANS_PER_PIXEL)
	rotate_object_local(Vector3.RIGHT, -motion.relative.y * RADIANS_PER_PIXEL)
	orthonormalize()


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)
