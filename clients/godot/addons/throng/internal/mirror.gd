extends RefCounted
## The entities in view. Each refers back to the mirror, for its pose, until it has left.

signal node_set(entity: ThrongEntity)

const Library := preload("library.gd")

var entities: Dictionary[int, ThrongEntity] = {}
var client: ThrongClient

var avatar: ThrongEntity:
	get:
		return null if entities.is_empty() else entities.get(_core.call(&"avatar"))

var _core: RefCounted


func _init(owner: ThrongClient, core: RefCounted) -> void:
	client = owner
	_core = core


func add(entity: ThrongEntity) -> void:
	entity._mirror = self
	note_role(entity)
	entities[entity.id] = entity


## Gives the entity what it needs to be read without the mirror.
func remove(entity: ThrongEntity) -> void:
	entity._final_pose = drawn_pose(entity.id)
	entity._final_scale = client.world_scale
	entity._mirror = null
	entities.erase(entity.id)


## Drops the lambdas and bound callables from the signals of an entity that has left. One that refers to the entity
## would keep it from ever being freed. A plain method stays connected, since the game may still disconnect it.
func release(entity: ThrongEntity) -> void:
	for each: Signal in [entity.changed, entity.left]:
		for connection: Dictionary in each.get_connections():
			var handler: Callable = connection.callable
			if handler.is_custom():
				each.disconnect(handler)


## The library has no role for an entity that is leaving, so the entity keeps a copy.
func note_role(entity: ThrongEntity) -> void:
	entity._last_role = _core.call(&"role", entity.id)


func updated_tick_of(id: int) -> int:
	return _core.call(&"updated_tick", id)


func parent_of(id: int) -> ThrongEntity:
	return entities.get(_core.call(&"parent", id))


func drawn_pose(id: int) -> ThrongBody:
	return Library.body_of(_core.call(&"drawn_pose", id))


func latest_pose(id: int) -> ThrongBody:
	return Library.body_of(_core.call(&"latest_pose", id))


func estimate(id: int, tick: float) -> ThrongBody:
	return Library.body_of(_core.call(&"estimate", id, tick))


func anticipate(id: int, goal: Vector3, speed: float) -> bool:
	return _core.call(&"anticipate", id, goal.x, goal.y, goal.z, speed) == 0


func on_node_set(entity: ThrongEntity) -> void:
	node_set.emit(entity)
