extends Node3D
## Swings a figure's limbs by how far it has moved.

const RADIANS_PER_METER: float = 2.4
const FULL_SWING_SPEED: float = 3.0

## Each limb swings against the one before it.
@export var limbs: Array[Node3D]

var _phase: float = 0.0
var _swing: float = 0.0

@onready var _last_position: Vector3 = global_position


func _process(delta: float) -> void:
	var distance: float = global_position.distance_to(_last_position)
	_last_position = global_position
	_phase = fmod(_phase + distance * RADIANS_PER_METER, TAU)
	_swing = move_toward(_swing, minf(distance / delta / FULL_SWING_SPEED, 1.0), delta * 6.0)
	for index: int in limbs.size():
		limbs[index].rotation.x = sin(_phase + index * PI) * _swing * 0.8
