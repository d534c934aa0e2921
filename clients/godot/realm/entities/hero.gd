class_name HeroView
extends Node3D
## Shows a hero, with their name overhead and a tunic whose color comes from that name.

const OWN_NAME_COLOR: Color = Color(1.0, 0.85, 0.46)
const TURN_SHARPNESS: float = 16.0

var entity: RealmClient.HeroEntity

@onready var _name: Label3D = %Name
@onready var _tunic: MeshInstance3D = %Tunic
@onready var _sword_arm: Node3D = %Swing


func _ready() -> void:
	entity.turns_node = false
	_name.text = entity.name
	if entity.role == ThrongEntity.Role.AVATAR:
		_name.modulate = OWN_NAME_COLOR
	var cloth: ShaderMaterial = _tunic.material_override
	cloth.set_shader_parameter(&"color", Color.from_hsv(entity.name.md5_buffer()[0] / 256.0, 0.7, 0.75))


## The heading changes at once with the keys, and the figure takes a moment to follow.
func _process(delta: float) -> void:
	quaternion = quaternion.slerp(ThrongAxes.to_quaternion(entity.orientation), 1 - exp(-TURN_SHARPNESS * delta))


func swing() -> void:
	var tween: Tween = create_tween()
	tween.tween_property(_sword_arm, "rotation:x", 2.2, 0.08)
	tween.tween_property(_sword_arm, "rotation:x", 0.0, 0.25).set_trans(Tween.TRANS_BACK)
