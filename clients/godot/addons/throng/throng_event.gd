class_name ThrongEvent
extends ThrongFields
## An event that the server's game has sent. See [signal ThrongClient.game_event].

## The event's name in the schema.
var name: StringName
## The tick at which the game sent it.
var tick: int
