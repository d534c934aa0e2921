extends Node3D
## Shows a monster and its health. A dead one lies on its side until it respawns.

var entity: RealmClient.MonsterEntity

@onready var _figure: Node3D = %Figure
@onready var _health_bar: MeshInstance3D = %HealthBar


func _ready() -> void:
	entity.changed.connect(_refresh.unbind(1))
	_refresh()


func _refresh() -> void:
	var is_alive: bool = entity.health > 0
	var bar: ShaderMaterial = _health_bar.material_override
	bar.set_shader_parameter(&"share", float(entity.health) / entity.HEALTH_MAX)
	_health_bar.visible = is_alive
	var tween: Tween = create_tween().set_parallel()
	tween.tween_property(_figure, "rotation:z", 0.0 if is_alive else PI / 2, 0.25)
	tween.tween_property(_figure, "position", Vector3.ZERO if is_alive else Vector3(0.8, 0.35, 0), 0.25)
