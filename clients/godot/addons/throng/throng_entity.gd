class_name ThrongEntity
extends ThrongFields
## An entity in the player's view.
##
## It is safe to keep. Once it has left, it has its final fields and pose. If it comes back into view, it is a new
## object with the same [member id].

@warning_ignore_start("unused_signal")

## Emitted when fields have changed, with their names. Motion alone does not emit it.
signal changed(names: Array[StringName])
## Emitted when the entity has left, just before its [member node] is freed.
signal left(reason: LeaveReason)

## What an entity is to this player.
enum Role {
	OTHERS, ## It is another player's, or nobody's.
	OWNED, ## The player owns it.
	AVATAR, ## It is the player's own entity.
}

## Why an entity left.
enum LeaveReason {
	DESPAWNED = 1, ## The game removed it.
	OUT_OF_VIEW, ## The player can no longer see it.
	TELEPORTED, ## The player has gone to another world.
	DISCONNECTED, ## The connection has ended.
}

const _Mirror := preload("internal/mirror.gd")
const _META: StringName = &"_throng_entity"

## The entity's id, which is the same on the server and on every client.
var id: int
## The name of its type in the schema.
var type: StringName
## Whether the client turns [member node] as well as moving it.
var turns_node: bool = true:
	set(value):
		turns_node = value
		if value and _mirror != null:
			_mirror.on_node_set(self)

## The node that shows the entity, or null. It comes from [member ThrongClient.scenes], or the game sets it.[br]
## The client adds a node with no parent to [member ThrongClient.spawn_parent], moves it if it is a [Node2D] or a
## [Node3D], and frees it when the entity leaves. A node that is replaced becomes the game's to free, so set this to
## null in [signal left] to keep the node for an animation. A node shows one entity at a time, so giving it to this one
## takes it from any other. A node that is given to an entity which has already left is freed.
var node: Node:
	get:
		return _node if is_instance_valid(_node) else null
	set(value):
		if is_instance_valid(_node):
			_node.remove_meta(_META)
		if value != null:
			var former: ThrongEntity = value.get_meta(_META) if value.has_meta(_META) else null
			# A duplicate of a node has its metadata too.
			if former != null and former.node == value:
				former.node = null
			value.set_meta(_META, self)
		_node = value
		if _mirror != null:
			_mirror.on_node_set(self)
		elif value != null and id != 0:
			value.queue_free()

## Whether the entity is still in view.
var is_in_view: bool:
	get:
		return _mirror != null

## What the entity is to this player. Once it has left, this is the last role that the client noted.
var role: Role:
	get:
		if _mirror != null:
			_mirror.note_role(self)
		return _last_role

## The tick of the newest news of the entity, or 0 once it has left.
var updated_tick: int:
	get:
		return _mirror.updated_tick_of(id) if _mirror != null else 0

## The entity that this one is attached to, or null if there is none in view.
var parent: ThrongEntity:
	get:
		return _mirror.parent_of(id) if _mirror != null else null

## Where the entity is drawn in this frame, in the game's axes and units.
var position: Vector3:
	get:
		return _pose().position

## In the game's axes, and its units a second.
var velocity: Vector3:
	get:
		return _pose().velocity

## In radians from the game's x axis towards its y axis.
var heading: float:
	get:
		return _pose().heading

## The full rotation in the game's axes. For a type that has none, it is a turn by the heading.
var orientation: Quaternion:
	get:
		return _pose().orientation

## [member position] in Godot's 2D axes, scaled by [member ThrongClient.world_scale].
var position_2d: Vector2:
	get:
		return ThrongAxes.to_2d(position) * _scale()

## [member position] in Godot's 3D axes, scaled by [member ThrongClient.world_scale].
var position_3d: Vector3:
	get:
		return ThrongAxes.to_3d(position) * _scale()

## [member velocity] in Godot's 2D axes, scaled by [member ThrongClient.world_scale].
var velocity_2d: Vector2:
	get:
		return ThrongAxes.to_2d(velocity) * _scale()

## [member velocity] in Godot's 3D axes, scaled by [member ThrongClient.world_scale].
var velocity_3d: Vector3:
	get:
		return ThrongAxes.to_3d(velocity) * _scale()

var _node: Node
var _mirror: _Mirror
var _final_pose: ThrongBody
var _last_role: Role = Role.OTHERS
var _final_scale: float = 1.0


## Returns the entity that a node shows, or that its nearest ancestor does, such as for a collider that a ray has hit.
## Returns null if there is none.
static func of(descendant: Node) -> ThrongEntity:
	while descendant != null and not descendant.has_meta(_META):
		descendant = descendant.get_parent()
	return descendant.get_meta(_META) if descendant != null else null


## Returns the pose at the newest snapshot's tick, or null if the entity has left.
func get_latest_pose() -> ThrongBody:
	return _mirror.latest_pose(id) if _mirror != null else null


## Returns the dead-reckoned pose at any tick, with no smoothing, or null if the entity has left.
func estimate(tick: float) -> ThrongBody:
	return _mirror.estimate(id, tick) if _mirror != null else null


## Starts drawing a unit on its way to a goal that the player has just ordered, before the server confirms the order.
## The goal and the speed are in the game's axes and units. Returns false if the entity has left or they are not valid.
func anticipate(goal: Vector3, speed: float) -> bool:
	return _mirror != null and _mirror.anticipate(id, goal, speed)


func _pose() -> ThrongBody:
	var pose: ThrongBody = _mirror.drawn_pose(id) if _mirror != null else _final_pose
	return pose if pose != null else ThrongBody.new()


func _scale() -> float:
	return _mirror.client.world_scale if _mirror != null else _final_scale


func _to_string() -> String:
	return "%s %d" % [type, id]
