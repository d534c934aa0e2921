class_name Targeting
extends Node3D
## Chooses the monster to fight, and marks the ground under it.

const RANGE: float = 30.0
const CLICK_RADIUS_PIXELS: float = 70.0

@export var client: RealmClient
@export var camera: Camera3D

## A living monster in view, or null.
var target: RealmClient.MonsterEntity:
	get:
		return target if target != null and target.is_in_view and target.health > 0 else null


func _process(_delta: float) -> void:
	visible = target != null
	if visible:
		position = target.position_3d


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"next_target"):
		var monsters: Array[RealmClient.MonsterEntity] = monsters_within(RANGE)
		target = null if monsters.is_empty() else monsters[(monsters.find(target) + 1) % monsters.size()]
	elif event.is_action_pressed(&"pick_target") and event is InputEventMouse:
		target = _monster_at((event as InputEventMouse).position)
	elif event.is_action_pressed(&"ui_cancel"):
		target = null


## Returns the living monsters that are so near the hero, the nearest first.
func monsters_within(meters: float) -> Array[RealmClient.MonsterEntity]:
	var monsters: Array[RealmClient.MonsterEntity] = []
	for monster: RealmClient.MonsterEntity in client.get_monster_entities():
		if monster.health > 0 and distance_to(monster) <= meters:
			monsters.append(monster)
	monsters.sort_custom(func(a: ThrongEntity, b: ThrongEntity) -> bool: return distance_to(a) < distance_to(b))
	return monsters


## Returns how far an entity is from the hero, which is infinitely far while there is no hero.
func distance_to(entity: ThrongEntity) -> float:
	return entity.position.distance_to(client.hero_avatar.position) if client.hero_avatar != null else INF


func _monster_at(pixel: Vector2) -> RealmClient.MonsterEntity:
	var best: RealmClient.MonsterEntity = null
	var best_pixels: float = CLICK_RADIUS_PIXELS
	for monster: RealmClient.MonsterEntity in monsters_within(RANGE):
		var middle: Vector3 = monster.position_3d + Vector3.UP
		var pixels: float = camera.unproject_position(middle).distance_to(pixel)
		if pixels < best_pixels and not camera.is_position_behind(middle):
			best = monster
			best_pixels = pixels
	return best
