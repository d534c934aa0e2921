class_name ThrongBody
extends ThrongFields
## The avatar as a [member ThrongClient.predictor] sees it.
##
## Everything here is in the game's own axes and units, so that a predictor reads like the server's code.
## [member ThrongFields.fields] is empty unless [member ThrongClient.predicts_fields] is on.

## The position's x, with the server's 64 bits of precision.
var x: float
## The position's y.
var y: float
## The position's z, which points up.
var z: float
## The velocity's x, in units a second.
var velocity_x: float
## The velocity's y.
var velocity_y: float
## The velocity's z.
var velocity_z: float
## In radians from the x axis towards the y axis.
var heading: float
## The full rotation, for a type that has one. A predictor may change it if [member ThrongClient.predicts_fields] is on.
var orientation: Quaternion
## Set this where the server's game calls [code]jumpTo[/code], so that the avatar is not drawn on the way.
var has_jumped: bool
## The number of the input that is being applied, from 1.
var input_number: int
## Whether this input has been applied before. Play a sound or an effect only when it has not.
var is_replay: bool

## [member x], [member y] and [member z] as a vector, which has 32 bits of precision.
var position: Vector3:
	get:
		return Vector3(x, y, z)
	set(value):
		x = value.x
		y = value.y
		z = value.z

## The velocity as a vector.
var velocity: Vector3:
	get:
		return Vector3(velocity_x, velocity_y, velocity_z)
	set(value):
		velocity_x = value.x
		velocity_y = value.y
		velocity_z = value.z
