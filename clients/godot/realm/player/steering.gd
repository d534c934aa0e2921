class_name Steering
extends Node
## Turns the movement keys into the input of each tick, and has the client predict its result.

@export var client: RealmClient
@export var camera: Camera3D


func _ready() -> void:
	client.predictor = Movement.apply
	client.predicts_fields = true
	client.input_due.connect(_fill_input)


## Turns a standing hero towards an entity.
func face(entity: ThrongEntity) -> void:
	var direction: Vector3 = entity.position_3d - client.hero_avatar.position_3d
	if not direction.is_zero_approx():
		client.input.course = ThrongAxes.heading_3d(direction)


func _fill_input() -> void:
	var keys: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var is_typing: bool = get_viewport().gui_get_focus_owner() != null
	client.input.walks = keys != Vector2.ZERO and not is_typing
	client.input.sprints = client.input.walks and Input.is_action_pressed(&"sprint")
	if client.input.walks:
		client.input.course = ThrongAxes.heading_3d(Vector3(keys.x, 0, keys.y).rotated(Vector3.UP, camera.rotation.y))
