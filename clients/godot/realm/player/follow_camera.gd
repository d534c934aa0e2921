extends Camera3D
## Follows the hero. The look keys and the right mouse button turn it, and the wheel zooms.

const FOCUS_HEIGHT: float = 1.8
const RADIANS_PER_SECOND: float = 2.2
const RADIANS_PER_PIXEL: float = 0.005
const PITCH_MIN: float = -1.2
const PITCH_MAX: float = -0.05
const DISTANCE_MIN: float = 5.0
const DISTANCE_MAX: float = 20.0

@export var client: RealmClient
@export var distance: float = 11.0


func _process(delta: float) -> void:
	if get_viewport().gui_get_focus_owner() == null:
		rotation.y += Input.get_axis(&"look_right", &"look_left") * RADIANS_PER_SECOND * delta
	if client.hero_avatar != null:
		position = client.hero_avatar.position_3d + Vector3.UP * FOCUS_HEIGHT + basis.z * distance


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion != null and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		rotation.y -= motion.screen_relative.x * RADIANS_PER_PIXEL
		rotation.x = clampf(rotation.x - motion.screen_relative.y * RADIANS_PER_PIXEL, PITCH_MIN, PITCH_MAX)
	elif event.is_action_pressed(&"zoom_in"):
		distance = maxf(distance - 1, DISTANCE_MIN)
	elif event.is_action_pressed(&"zoom_out"):
		distance = minf(distance + 1, DISTANCE_MAX)
