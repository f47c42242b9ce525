extends Camera3D
## Flies freely, as fast as its height above the ground allows.

signal steered

const Keys := preload("res://keys.gd")

const HELP := "WASD, Q, E: fly   Shift: fast   Space: descend"
const RADIANS_PER_PIXEL := 0.0025
const LEAST_HEIGHT_M := 1.0
const OPEN_SPACE_M := 1e8

@export var planet: FacettPlanet


func _process(delta: float) -> void:
	var push := Vector3(Keys.axis(KEY_A, KEY_D), Keys.axis(KEY_Q, KEY_E), Keys.axis(KEY_W, KEY_S))
	if push == Vector3.ZERO or not current:
		return
	steered.emit()
	var speed := (
		clampf(_place().above_ground_m, 4.0, OPEN_SPACE_M)
		* (6.0 if Keys.is_down(KEY_SHIFT) else 1.0)
	)
	global_position += global_basis * push.normalized() * speed * delta
	var place := _place()
	global_position += place.up * maxf(LEAST_HEIGHT_M - place.above_ground_m, 0.0)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if not current or motion == null or motion.button_mask == 0:
		return
	steered.emit()
	global_rotate(_place().up, -motion.relative.x * RADIANS_PER_PIXEL)
	rotate_object_local(Vector3.RIGHT, -motion.relative.y * RADIANS_PER_PIXEL)
	orthonormalize()


## A FacettSystem's ground has no world at a gas giant or between planets.
func _place() -> Dictionary:
	var place := planet.locate(global_position)
	return place if place else {"above_ground_m": OPEN_SPACE_M, "up": global_basis.y}
