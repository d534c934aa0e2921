extends Node3D
## Shows the damage of each blow in view, and what the hero gains.

const FLOATING_TEXT: PackedScene = preload("floating_text.tscn")
const POPUPS_MAX: int = 64
const HEIGHT: float = 2.2
const MONSTER_HURT_COLOR: Color = Color(1.0, 0.88, 0.3)
const HERO_HURT_COLOR: Color = Color(1.0, 0.4, 0.35)
const GAIN_COLOR: Color = Color(0.7, 1.0, 0.6)

@export var client: RealmClient


func _ready() -> void:
	client.struck.connect(_show_damage)


func show_gain(text: String) -> void:
	_show(client.hero_avatar, text, GAIN_COLOR)


func _show_damage(blow: RealmClient.StruckEvent) -> void:
	var victim: ThrongEntity = client.entities.get(blow.target)
	_show(victim, str(blow.damage), HERO_HURT_COLOR if victim is RealmClient.HeroEntity else MONSTER_HURT_COLOR)


func _show(over: ThrongEntity, text: String, color: Color) -> void:
	if over == null or get_child_count() >= POPUPS_MAX:
		return
	var popup: Label3D = FLOATING_TEXT.instantiate()
	popup.text = text
	popup.modulate = color
	popup.position = over.position_3d + Vector3.UP * HEIGHT
	add_child(popup)
