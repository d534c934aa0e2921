extends Node3D
## The root of a spawned scene, which notes what it knew when it became ready.

var entity: ThrongEntity
var id_when_ready: int
var position_when_ready: Vector3


func _ready() -> void:
	id_when_ready = entity.id
	position_when_ready = position
