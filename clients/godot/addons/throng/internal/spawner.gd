extends RefCounted
## Spawns, moves and frees the entities' nodes.

const Mirror := preload("mirror.gd")

var _client: ThrongClient
var _core: RefCounted
var _mirror: Mirror
var _scale: float = 1.0
# The Node2D or Node3D of each entity that has one. The game may have freed it.
var _nodes: Dictionary[int, Variant] = {}
# The instance ids of the spawn parents that have been replaced since the last frame, with 0 for one that was freed.
var _former_parents: Dictionary[int, bool] = {}
# The keys of the client's scenes that have been compared with a schema.
var _checked_keys: Dictionary[String, bool] = {}


func _init(client: ThrongClient, core: RefCounted, mirror: Mirror) -> void:
	_client = client
	_core = core
	_mirror = mirror
	_mirror.node_set.connect(_adopt)


## Reports, once each, the keys of the client's scenes that name no type. The game may add a key at any time.
func check_scenes() -> void:
	if _client.state != ThrongClient.State.JOINED:
		return
	for key: String in _client.scenes:
		if not _checked_keys.has(key):
			_checked_keys[key] = true
			var names: PackedStringArray = _type_names()
			if key not in names:
				push_error('Throng: scenes: the server has no type "%s"; its types are %s' % [key, ", ".join(names)])


func spawn(entity: ThrongEntity) -> void:
	var scene: PackedScene = _client.scenes.get(String(entity.type))
	var node: Node = scene.instantiate() if scene != null and _parent() != null else null
	if node != null:
		node.name = "%s_%d" % [entity.type, entity.id]
		node.set(&"entity", entity)
		entity.node = node


func despawn(entity: ThrongEntity) -> void:
	_unfollow(entity.id)
	if entity.node != null:
		entity.node.queue_free()


## Call it just before the client's spawn parent is set.
func leave_parent() -> void:
	_former_parents[_parent().get_instance_id() if _parent() != null else 0] = true


## Moves the nodes to a spawn parent that has just been set, and spawns again those that were freed with the last one.
func fill_new_parent() -> void:
	if _former_parents.is_empty():
		return
	var former_parents: Dictionary[int, bool] = _former_parents
	_former_parents = {}
	for entity: ThrongEntity in _mirror.entities.values():
		var node: Node = entity.node
		if not entity.is_in_view or _parent() == null:
			continue
		if node == null or node.is_queued_for_deletion():
			spawn(entity)
		elif node.get_parent() == null:
			_adopt(entity)
		elif node.get_parent() != _parent() and former_parents.has(node.get_parent().get_instance_id()):
			node.reparent(_parent(), false)


func move_all() -> void:
	if _scale != _client.world_scale:
		_scale = _client.world_scale
		for id: int in _nodes:
			_core.call(&"follow", id)
	var changes: Array = _core.call(&"moved")
	var moved_ids: PackedInt64Array = changes[0]
	var positions: PackedFloat64Array = changes[1]
	var turned_ids: PackedInt64Array = changes[2]
	var rotations: PackedFloat64Array = changes[3]
	_move(moved_ids, positions)
	_turn(turned_ids, rotations)


# This runs for each moving entity in each frame. So it converts axes in place, and calls a setter by name, which is
# faster than assigning to its property.
func _move(ids: PackedInt64Array, numbers: PackedFloat64Array) -> void:
	var at: int = 0
	for id: int in ids:
		var node: Variant = _nodes.get(id)
		if is_instance_valid(node):
			if node is Node3D:
				var node_3d: Node3D = node
				node_3d.set_position(Vector3(numbers[at], numbers[at + 2], -numbers[at + 1]) * _scale)
			else:
				var node_2d: Node2D = node
				node_2d.set_position(Vector2(numbers[at], -numbers[at + 1]) * _scale)
		at += 3


func _turn(ids: PackedInt64Array, numbers: PackedFloat64Array) -> void:
	var at: int = 0
	for id: int in ids:
		var node: Variant = _nodes.get(id)
		if is_instance_valid(node) and _mirror.entities[id].turns_node:
			if node is Node3D:
				var node_3d: Node3D = node
				var turn: Quaternion = Quaternion(numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4])
				node_3d.set_quaternion(ThrongAxes.to_quaternion(turn))
			else:
				var node_2d: Node2D = node
				node_2d.set_rotation(-numbers[at])
		at += 5


# Places a node that an entity has just been given, so that it is in position by its _ready. It is turned with the other
# nodes, later in the frame, so that its _ready or a handler can still turn `turns_node` off.
func _adopt(entity: ThrongEntity) -> void:
	var node: Node = entity.node
	if node is Node2D or node is Node3D:
		_nodes[entity.id] = node
		_core.call(&"follow", entity.id)
		# The node moves in each rendered frame, so interpolating it between physics frames would make it stutter.
		node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		if node is Node2D:
			node.set(&"position", entity.position_2d)
		else:
			node.set(&"position", entity.position_3d)
	else:
		_unfollow(entity.id)
	if is_instance_valid(node) and node.get_parent() == null and _parent() != null:
		_parent().add_child(node)


func _type_names() -> PackedStringArray:
	var names: Array[String] = []
	while _core.call(&"type_name", names.size()) != null:
		names.append(_core.call(&"type_name", names.size()))
	return PackedStringArray(names)


func _unfollow(id: int) -> void:
	if _nodes.erase(id):
		_core.call(&"unfollow", id)


# A spawn parent that has been freed is replaced by nothing until the game sets another.
func _parent() -> Node:
	if not is_instance_valid(_client):
		return null
	if is_instance_valid(_client.spawn_parent):
		return _client.spawn_parent
	return null if _client._has_spawn_parent else _client
