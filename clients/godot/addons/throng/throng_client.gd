class_name ThrongClient
extends Node
## A connection to a Throng server, which shows the entities in view as nodes.
##
## Add one to a scene and press Play, and it joins a [code]throng serve[/code] on this machine. It spawns one of
## [member scenes] for each entity, moves the nodes before each frame's [method Node._process], sends
## [member input_fields] once a tick, and reconnects. It goes on while the tree is paused, and a thread keeps the
## connection alive while the main thread is busy. Make it an autoload to keep the connection across scenes.
## [codeblock]
## func _ready() -> void:
##     client.game_event.connect(func(event: ThrongEvent) -> void: print(event.name, event.fields))
##     await client.joined
##     client.input_fields.direction = ThrongAxes.heading_2d(Vector2.UP)
##     var reply: ThrongReply = await client.request(&"buy", {item = 3})
## [/codeblock]
## Use it from the main thread only.

@warning_ignore_start("unused_signal")

## Emitted when the server has accepted the connection, with the game's version. Messages can now be sent.
signal connected(server_version: int)
## Emitted when the schema has arrived. Inputs and requests can now be sent, and entities follow.
signal joined
## Emitted when a connection or an attempt has ended, after every entity has left. [param text] is for people.
## If nothing is connected to this signal, failures are printed.
signal ended(code: EndCode, text: String, will_retry: bool)
## Emitted when an entity has come into view. Its node, if it has one, is in the tree.
signal entity_entered(entity: ThrongEntity)
## Emitted when an entity's fields have changed, with their names. Motion alone does not emit it.
signal entity_updated(entity: ThrongEntity, names: Array[StringName])
## Emitted when an entity has left, just before its node is freed.
signal entity_left(entity: ThrongEntity, reason: ThrongEntity.LeaveReason)
## Emitted when [member avatar_entity] has changed. [param entity] is null when the player has lost their avatar.
signal avatar_changed(entity: ThrongEntity)
## Emitted for each event that the server's game sends.
signal game_event(event: ThrongEvent)
## Emitted once a tick, just before [member input_fields] is sent.
signal input_due
## Emitted when a snapshot has given the avatar's pose at [param tick], after the inputs up to [param input_number].
## [param correction] is how far that moved the predicted avatar, in the game's units.
signal reconciled(tick: int, input_number: int, correction: float)
## Emitted when the player is in another world. Every entity of the previous one has left.
signal teleported
## Emitted when another server of a cluster has taken the player over. The game need do nothing.
signal crossed
## Emitted for each message on one of the game's own channels.
signal message_received(channel: int, bytes: PackedByteArray)

## How far the connection has come.
enum State {
	IDLE, ## There is no connection, and none is being tried.
	CONNECTING, ## The client is fetching a token, connecting, or waiting to retry.
	CONNECTED, ## The server has accepted the connection.
	JOINED, ## The schema has arrived.
}

## Why a connection ended, or never began.
enum EndCode {
	LEFT = 1, ## The game called [method leave].
	CONNECTION_LOST, ## The connection broke.
	TIMED_OUT, ## The server fell silent.
	TOO_SLOW, ## The client could not keep up.
	KICKED, ## The game or an operator removed the player.
	SHUTDOWN, ## The server is stopping.
	REPLACED, ## The same account has connected from elsewhere.
	PROTOCOL_ERROR, ## One side sent what the other could not read.
	OVERLOADED, ## The server or the client ran out of resources.
	SERVER_FULL, ## The server has no room.
	REFUSED, ## The game refused the player.
	UPDATE_REQUIRED, ## The client is too old.
	TOKEN_REFUSED, ## The server did not accept the token.
	NO_ANSWER, ## No server answered.
	NO_TOKEN, ## The client could not get a token.
	MOVED, ## The player has moved to another server.
	WRONG_SCHEMA, ## The server lacks something that the generated code needs.
	UNKNOWN = 255, ## Any other reason, such as a missing native library.
}

## Which moment the game shows.
enum Timeline {
	INTERPOLATED = 1, ## The recent past, which is more accurate. A predicted avatar is still shown in the present.
	EXTRAPOLATED, ## The present, with corrections smoothed.
}

## How packets travel.
enum Transport {
	AUTO, ## UDP, or TCP where UDP does not get through.
	UDP, ## UDP only.
	TCP, ## TCP only.
}

## The channels that a game has unless it declares its own.
enum Channel { UNRELIABLE, SEQUENCED, RELIABLE, ORDERED, BULK }

## What [method get_gauge] measures.
enum Gauge {
	SERVER_SECONDS = 1, ## The server's clock in this frame.
	RTT_SECONDS, ## The round trip.
	JITTER_SECONDS, ## How much the round trip varies.
	LOSS, ## The share of packets that are lost, from 0 to 1.
	SENT_BYTES_PER_SECOND, ## What the client sends.
	RECEIVED_BYTES_PER_SECOND, ## What the client receives.
	ALLOWED_BYTES_PER_SECOND, ## What congestion control lets the client send.
	OVER_TCP, ## 1 over TCP, and 0 over UDP.
	CONNECTIONS, ## More than one near a cluster's frontier.
	TICK_RATE, ## Ticks a second.
	EXTENT, ## How far the world reaches from its origin, in the game's units.
	SNAPSHOT_TICK, ## The tick of the newest snapshot.
	PRESENT_TICK, ## The tick that the extrapolated timeline shows.
	INTERPOLATION_TICK, ## The tick that the interpolated timeline shows.
	CONFIRMED_INPUT, ## The number of the last input that the server has applied.
	TIMELINE, ## The [enum Timeline] in force.
}

## The parts of a schema, for generated code.
enum Section { TYPES, INPUT, EVENTS, REQUESTS, REPLIES }

## The kinds of field, for generated code.
enum FieldKind { WHOLE, REAL, FLAG, ANGLE, TEXT, LIST, BYTES, ROWS }

## The development login of a [code]throng serve[/code] on this machine.
const DEVELOPMENT_URL: String = "http://127.0.0.1:17777/dev-login"

const _Session := preload("internal/session.gd")

## Whether to connect in the first frame after the node is ready. Otherwise, call [method connect_to_server].
@export var connect_on_ready: bool = true

@export_group("Entities")
## The scene to spawn for each type of entity, by the type's name. If its root has a property named
## [code]entity[/code], that is set to the [ThrongEntity] before the root enters the tree. A key that names
## none of the server's types prints an error.
@export var scenes: Dictionary[String, PackedScene] = {}
## Where entities' nodes are added. The default is this node. After it is set, the nodes under the previous parent move
## to the new one. [member scenes] are spawned again for entities whose nodes have been freed, as by a change of scene.
@export var spawn_parent: Node:
	set(value):
		if _session != null:
			_session.spawner.leave_parent()
		spawn_parent = value
		_has_spawn_parent = value != null
## How many of Godot's units, such as pixels, make one of the game's.
@export_range(0.001, 1000.0, 0.001, "or_greater", "hide_slider") var world_scale: float = 1.0
## Which moment the game shows. It also decides when changes and events are due.
@export var timeline: Timeline = Timeline.EXTRAPOLATED

@export_group("Login")
## Where each attempt posts [member credential] to get a token. It must be https unless its host is loopback.
@export var token_url: String = DEVELOPMENT_URL
## What tells the login service who the player is. If it is empty and [member token_url] is on loopback, each running
## game gets an account of its own: godot1, godot2 and so on.
@export var credential: String = ""
## More headers for the login service, each as [code]"Name: value"[/code].
@export var token_headers: PackedStringArray = []

@export_group("Connection")
## An address to connect to in place of the token's, such as a relay's: [code]127.0.0.1:7778[/code] or
## [code][::1]:7778[/code].
@export var via: String = ""
## The client's version, which the game may refuse. 0 stands for the version that the client's code was generated from,
## or for 1 with no generated code.
@export_range(0, 1000, 1, "or_greater") var game_version: int = 0
## How packets travel.
@export var transport: Transport = Transport.AUTO
## How many times in a row to try again after a failure that may pass.
@export_range(0, 100, 1, "or_greater") var retries: int = 8

## A function to get tokens from in place of [member token_url]. It takes no arguments, may [code]await[/code], and
## returns a new token as a [PackedByteArray], or else a [String] that says why it has none.
var token_source: Callable

## A function that applies one input to the avatar, as the server's game does. The avatar then moves at once with each
## input. It is called again for each replay of an input, and must not [code]await[/code].
## [codeblock]
## func run(body: ThrongBody, input: ThrongFields, seconds: float) -> void:
##     body.velocity = Vector3.RIGHT.rotated(Vector3.BACK, input.fields.direction) * 10
##     body.position += body.velocity * seconds
## [/codeblock]
var predictor: Callable
## Whether [member predictor] also reads and changes the avatar's fields and full orientation.
var predicts_fields: bool = false

## The fields of the next input by name, which keep their values from one input to the next.
var input_fields: Dictionary = {}:
	set(value):
		# Generated code shares this dictionary, so it is never replaced.
		if not is_same(value, input_fields):
			input_fields.merge(value, true)

## How far the connection has come.
var state: State:
	get:
		return _session.state if _session != null else State.IDLE

## The entities in view by id. Do not change it.
var entities: Dictionary[int, ThrongEntity]:
	get:
		return _open().mirror.entities

## The player's own entity, or null.
var avatar_entity: ThrongEntity:
	get:
		return _session.mirror.avatar if _session != null else null

## The avatar's fields after all the inputs so far. It is empty unless [member predicts_fields] is on.
var predicted_fields: Dictionary:
	get:
		return _session.prediction.fields() if _session != null else {}

var _has_spawn_parent: bool = false
var _session: _Session


# A subclass's _ready or _process would replace this class's, but every class gets each notification.
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and not Engine.is_editor_hint():
		_open().run_in(get_tree())
	elif what == NOTIFICATION_EXIT_TREE and _session != null:
		_session.run_in(null)
		# If the scene is being freed, this is the last moment at which the nodes of those who await are all there.
		_session.requests.fail_all("the client left the tree")
	elif what == NOTIFICATION_PREDELETE and _session != null:
		_session.close()


## Starts to connect in the next frame, or as soon as a connection that is being left has ended. It does nothing if the
## client is already connecting or connected.
func connect_to_server() -> void:
	_open().start()


## Disconnects and stops retrying. Messages already sent get a moment to arrive, and then [signal ended] follows.
## Freeing the node disconnects at once.
func leave() -> void:
	_open().leave()


## Sends a request, and returns its answer to [code]await[/code]. Fields that are left out have their default values.
## A request that cannot be sent fails at once, and one that waits fails if the connection ends or the node leaves
## the tree.
## [codeblock]
## var reply: ThrongReply = await client.request(&"buy", {item = 3})
## print(reply.fields.price if reply.ok else reply.error)
## [/codeblock]
func request(request_name: StringName, fields: Dictionary = {}) -> ThrongReply:
	return await _request_into(ThrongReply.new(), request_name, fields)


## Queues a message on a [enum Channel], or on one that the game declares. Returns [constant OK],
## [constant ERR_UNAVAILABLE] with no connection, [constant ERR_BUSY] if the channel is full, or
## [constant ERR_INVALID_PARAMETER] if the message is too long or there is no such channel.
func send_message(channel: int, bytes: PackedByteArray) -> Error:
	if state < State.CONNECTED:
		return ERR_UNAVAILABLE
	match _session.core.call(&"send", channel, bytes):
		0:
			return OK
		_Session.Library.ERROR_STATE:
			return ERR_UNAVAILABLE
		_Session.Library.ERROR_FULL:
			return ERR_BUSY
	return ERR_INVALID_PARAMETER


## Returns how many bytes on a channel are waiting to be sent or acknowledged.
func get_queued_bytes(channel: int) -> int:
	var count: int = _session.core.call(&"queued_bytes", channel) if state >= State.CONNECTED else 0
	return maxi(count, 0)


## Returns a measurement of the connection or the world, or 0 while there is nothing to measure.
func get_gauge(gauge: Gauge) -> float:
	return _session.core.call(&"gauge", gauge) if state >= State.CONNECTED else 0.0


## Returns the entities in view that are of one type.
func get_entities_of(type: StringName) -> Array[ThrongEntity]:
	var found: Array[ThrongEntity] = []
	for entity: ThrongEntity in entities.values():
		if entity.type == type:
			found.append(entity)
	return found


## Returns the avatar's pose after all the inputs so far, with no smoothing, or null with no avatar or no predictor.
func get_predicted_body() -> ThrongBody:
	return _open().prediction.body()


## Returns a position of the game's as one in 2D, relative to [member spawn_parent].
func to_2d(game_position: Vector3) -> Vector2:
	return ThrongAxes.to_2d(game_position) * world_scale


## Returns a position of the game's as one in 3D, relative to [member spawn_parent].
func to_3d(game_position: Vector3) -> Vector3:
	return ThrongAxes.to_3d(game_position) * world_scale


## Returns a 2D position, such as the mouse's, as one of the game's.
func from_2d(point: Vector2) -> Vector3:
	return ThrongAxes.from_2d(point) / world_scale


## Returns a 3D position as one of the game's.
func from_3d(point: Vector3) -> Vector3:
	return ThrongAxes.from_3d(point) / world_scale


func _open() -> _Session:
	if _session == null:
		_session = _Session.new(self)
	return _session


# Generated code calls or overrides the functions from here on.


func _request_into(reply: ThrongReply, request_name: StringName, fields: Dictionary) -> ThrongReply:
	var answered: Signal = _open().requests.send(reply, request_name, fields)
	if not answered.is_null():
		await answered
	return reply


# Each is [Section, declaration, field, column, FieldKind], with "" for a name that does not apply.
func _requirements() -> Array[Array]:
	return []


func _default_version() -> int:
	return 1


func _make_entity(_type: StringName) -> ThrongEntity:
	return ThrongEntity.new()


func _make_event(_event_name: StringName) -> ThrongEvent:
	return ThrongEvent.new()


func _make_input() -> ThrongFields:
	return ThrongFields.new()


func _emit_entered(_entity: ThrongEntity) -> void:
	pass


func _emit_updated(_entity: ThrongEntity, _names: Array[StringName]) -> void:
	pass


func _emit_left(_entity: ThrongEntity, _reason: ThrongEntity.LeaveReason) -> void:
	pass


func _emit_event(_event: ThrongEvent) -> void:
	pass
