extends Node
## Attacks, loots and gathers while their keys are held. The server decides what comes of each request.

signal gained(text: String)
signal failed(reason: String)

## RealmSchema.REACH.
const REACH: float = 3.0

# How long each action keeps the hero busy. A blow and a harvest take a little more than the server demands.
const ATTACK_SECONDS: float = 1.0
const GATHER_SECONDS: float = 2.1
const PICK_UP_SECONDS: float = 0.3

@export var client: RealmClient
@export var targeting: Targeting
@export var steering: Steering

var _busy_seconds: float = 0.0


func _process(delta: float) -> void:
	_busy_seconds -= delta
	if _busy_seconds > 0 or client.hero_avatar == null or get_viewport().gui_get_focus_owner() != null:
		return
	if Input.is_action_pressed(&"attack") or Input.is_action_just_pressed(&"attack"):
		await _attack()
	elif Input.is_action_pressed(&"interact") or Input.is_action_just_pressed(&"interact"):
		await _interact()


func _attack() -> void:
	if targeting.target == null:
		targeting.target = targeting.monsters_within(Targeting.RANGE).pop_front()
	var monster: RealmClient.MonsterEntity = targeting.target
	if monster != null and targeting.distance_to(monster) <= REACH:
		_swing_at(monster, ATTACK_SECONDS)
		_report(await client.request_attack(monster.id))


## Loot comes before trees and ore.
func _interact() -> void:
	var deposit: RealmClient.NodeEntity = null
	for entity: ThrongEntity in client.entities.values():
		if targeting.distance_to(entity) > REACH:
			continue
		if entity is RealmClient.SpoilsEntity and entity.role == ThrongEntity.Role.OWNED:
			var spoils: RealmClient.SpoilsEntity = entity
			await _pick_up(spoils, "%s, +%d gold" % [_describe(spoils.item, spoils.count), spoils.gold])
			return
		if entity is RealmClient.DroppedEntity:
			var dropped: RealmClient.DroppedEntity = entity
			await _pick_up(dropped, _describe(dropped.item, dropped.count))
			return
		if entity is RealmClient.NodeEntity and (entity as RealmClient.NodeEntity).count > 0:
			if deposit == null or targeting.distance_to(entity) < targeting.distance_to(deposit):
				deposit = entity
	if deposit != null:
		_swing_at(deposit, GATHER_SECONDS)
		_report(await client.request_gather(deposit.id), _describe(deposit.item, 1))


func _pick_up(loot: ThrongEntity, gain: String) -> void:
	_busy_seconds = PICK_UP_SECONDS
	_report(await client.request_pick_up(loot.id), gain)


func _swing_at(entity: ThrongEntity, seconds: float) -> void:
	_busy_seconds = seconds
	steering.face(entity)
	(client.hero_avatar.node as HeroView).swing()


func _report(reply: ThrongReply, gain: String = "") -> void:
	if not reply.ok:
		failed.emit(reply.error)
	elif not gain.is_empty():
		gained.emit(gain)


func _describe(item: int, count: int) -> String:
	return "+%d %s" % [count, Items.name_of(item)]
