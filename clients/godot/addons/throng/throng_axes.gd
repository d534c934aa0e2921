class_name ThrongAxes
extends Object
## Converts directions and rotations between the game's axes and Godot's.
##
## In the game, z points up, an entity's own x points forward, and a heading turns from x towards y. The game's
## (x, y, z) is (x, -y) in 2D and (x, z, -y) in 3D. For positions, use [method ThrongClient.to_2d] and its relatives,
## which also apply [member ThrongClient.world_scale].

# Turns a node's forward axis, which is -Z, to +X.
const _FORWARD: Quaternion = Quaternion(0.0, -sqrt(0.5), 0.0, sqrt(0.5))


## Returns a vector of the game's in Godot's 2D axes.
static func to_2d(vector: Vector3) -> Vector2:
	return Vector2(vector.x, -vector.y)


## Returns a vector of the game's in Godot's 3D axes.
static func to_3d(vector: Vector3) -> Vector3:
	return Vector3(vector.x, vector.z, -vector.y)


## Returns a 2D vector of Godot's in the game's axes.
static func from_2d(vector: Vector2) -> Vector3:
	return Vector3(vector.x, -vector.y, 0.0)


## Returns a 3D vector of Godot's in the game's axes.
static func from_3d(vector: Vector3) -> Vector3:
	return Vector3(vector.x, -vector.z, vector.y)


## Returns the heading of a direction on the screen, such as [method Input.get_vector] gives, for an input's angle.
static func heading_2d(direction: Vector2) -> float:
	return atan2(-direction.y, direction.x)


## Returns the heading of a direction in Godot's 3D axes, for an input's angle.
static func heading_3d(direction: Vector3) -> float:
	return atan2(-direction.z, direction.x)


## Returns the rotation of a [Node3D] whose -Z faces forward and whose +Y is up, for an orientation of the game's.
static func to_quaternion(orientation: Quaternion) -> Quaternion:
	return Quaternion(orientation.x, orientation.z, -orientation.y, orientation.w) * _FORWARD


## Returns the game's orientation for the rotation of a [Node3D].
static func from_quaternion(rotation: Quaternion) -> Quaternion:
	var turn: Quaternion = rotation * _FORWARD.inverse()
	return Quaternion(turn.x, -turn.z, turn.y, turn.w)
