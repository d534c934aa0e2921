extends Node3D
## Shows a monster's spoils or a dropped item. A coin spins over what the player may take.

const RADIANS_PER_SECOND: float = 3.0

var entity: ThrongEntity

@onready var _coin: Node3D = %Coin


func _ready() -> void:
	_coin.visible = entity is RealmClient.DroppedEntity or entity.role == ThrongEntity.Role.OWNED


func _process(delta: float) -> void:
	_coin.rotate_y(RADIANS_PER_SECOND * delta)
