extends Node
## Plays the realm's client with key and mouse events. It is an autoload, and the first argument is the token URL.

var _held: Dictionary[Key, bool] = {}

@onready var realm: Node = get_node("/root/Realm")
@onready var client: RealmClient = realm.get_node("Client")
@onready var camera: Camera3D = realm.get_node("Camera")
@onready var targeting: Targeting = realm.get_node("Targeting")


func _ready() -> void:
	client.token_url = OS.get_cmdline_user_args()[0]
	Engine.max_fps = 60
	_play()


func _play() -> void:
	pass


func until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func hold(key: Key, is_down: bool, character: int = 0) -> void:
	if _held.get(key, false) != is_down:
		_held[key] = is_down
		var event: InputEventKey = InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.unicode = character
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()


func tap(key: Key, character: int = 0) -> void:
	hold(key, true, character)
	hold(key, false)


func click(at: Vector2, button: MouseButton, is_double: bool = false) -> void:
	for is_down: bool in [true, false]:
		var event: InputEventMouseButton = InputEventMouseButton.new()
		event.position = at
		event.button_index = button
		event.pressed = is_down
		event.double_click = is_double and is_down
		get_viewport().push_input(event, true)


func say(line: String) -> void:
	tap(KEY_ENTER)
	for character: String in line:
		tap(KEY_SPACE if character == " " else KEY_X, character.unicode_at(0))
	tap(KEY_ENTER)


## Holds the movement keys that lead to an entity, or none once it is near or null. Returns whether it is near.
func approach(entity: ThrongEntity, meters: float = 2.0) -> bool:
	var is_near: bool = entity != null and targeting.distance_to(entity) < meters
	var way: Vector3 = Vector3.ZERO
	if entity != null and not is_near:
		way = (entity.position_3d - client.hero_avatar.position_3d).normalized().rotated(Vector3.UP, -camera.rotation.y)
	hold(KEY_W, way.z < -0.38)
	hold(KEY_S, way.z > 0.38)
	hold(KEY_A, way.x < -0.38)
	hold(KEY_D, way.x > 0.38)
	return is_near


## Walks to whatever a function finds, and holds a key there, until a condition is met.
func work(find: Callable, key: Key, is_done: Callable) -> void:
	while not is_done.call():
		var entity: ThrongEntity = find.call()
		hold(key, approach(entity))
		await get_tree().process_frame
	approach(null)
	hold(key, false)


func nearest(is_wanted: Callable) -> ThrongEntity:
	var best: ThrongEntity = null
	for entity: ThrongEntity in client.entities.values():
		if is_wanted.call(entity) and (best == null or targeting.distance_to(entity) < targeting.distance_to(best)):
			best = entity
	return best


func monster() -> ThrongEntity:
	if targeting.target == null:
		tap(KEY_TAB)
	return targeting.target if targeting.target != null else targeting.monsters_within(INF).pop_front()


func own_spoils() -> ThrongEntity:
	return nearest(func(it: ThrongEntity) -> bool: return it.type == &"spoils" and it.role == ThrongEntity.Role.OWNED)


func deposit(item: int) -> ThrongEntity:
	return nearest(
		func(it: ThrongEntity) -> bool: return it.type == &"node" and it.fields.item == item and it.fields.count > 0
	)


func count_of(item: int) -> int:
	var count: int = 0
	for stack: RealmClient.HeroBagRow in client.hero_avatar.bag:
		count += stack.count if stack.item == item else 0
	return count


func kill_and_loot() -> void:
	var gold: int = client.hero_avatar.gold
	await work(monster, KEY_SPACE, func() -> bool: return own_spoils() != null)
	await work(own_spoils, KEY_F, func() -> bool: return client.hero_avatar.gold > gold)


func gather(item: int) -> void:
	var count: int = count_of(item)
	await work(deposit.bind(item), KEY_F, func() -> bool: return count_of(item) > count)
