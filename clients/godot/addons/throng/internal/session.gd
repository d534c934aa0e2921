extends RefCounted
## Runs a client's frames, and turns the library's events into the client's signals.
##
## Any handler may free the client. The frame runs here, and not in the node, so that it can see that and stop.

# The C client's THRONG_EVENT_* kinds.
enum Kind {
	CONNECTED = 1,
	ENDED,
	TOKEN_WANTED,
	MESSAGE,
	WORLD,
	ENTERED,
	UPDATED,
	LEFT,
	GAME,
	REPLY,
	FAILURE,
	RECONCILED,
	TELEPORTED,
	CROSSED,
}
# The elements of an event, as src/event_methods.c lists them.
enum At { KIND, CODE, ENTITY, NUMBER, TICK, TEXT, PAYLOAD, AVATAR }

const Connector := preload("connector.gd")
const Library := preload("library.gd")
const Mirror := preload("mirror.gd")
const Prediction := preload("prediction.gd")
const Requests := preload("requests.gd")
const Spawner := preload("spawner.gd")

# Events go on arriving during a frame, so slow handlers could otherwise keep it from ending.
const EVENTS_PER_FRAME_MAX: int = 32768

var state: ThrongClient.State = ThrongClient.State.IDLE
## It is null if the native library is missing.
var core: RefCounted = Library.create_core()
var mirror: Mirror
var spawner: Spawner
var prediction: Prediction
var requests: Requests

var _client: ThrongClient
var _connector: Connector
var _tree: SceneTree
var _is_closed: bool = false
var _may_start_itself: bool = true
var _wants_start: bool = false
var _is_leaving: bool = false
var _avatar_id: int = 0
var _last_input_problem: String = ""


func _init(client: ThrongClient) -> void:
	_client = client
	mirror = Mirror.new(client, core)
	spawner = Spawner.new(client, core, mirror)
	prediction = Prediction.new(client, core)
	requests = Requests.new(core)
	_connector = Connector.new(client, core)


## Runs a frame before each of the tree's, paused or not. Null stops that.
func run_in(tree: SceneTree) -> void:
	if _tree != null:
		_tree.process_frame.disconnect(_run_frame)
	_tree = tree
	if _tree != null:
		_tree.process_frame.connect(_run_frame)


func start() -> void:
	_may_start_itself = false
	if state == ThrongClient.State.IDLE:
		state = ThrongClient.State.CONNECTING
		_wants_start = true
	elif _is_leaving:
		_wants_start = true


func leave() -> void:
	_may_start_itself = false
	_wants_start = false
	if core == null:
		state = ThrongClient.State.IDLE
	elif state != ThrongClient.State.IDLE and not _is_leaving:
		_is_leaving = true
		_connector.cancel()
		# The library knows of no attempt until it has been given a token or told that there is none.
		if core.call(&"leave") == Library.ERROR_STATE:
			core.call(&"no_token")
			core.call(&"leave")


func close() -> void:
	_is_closed = true
	state = ThrongClient.State.IDLE
	_connector.cancel()
	for entity: ThrongEntity in mirror.entities.values():
		mirror.remove(entity)
		spawner.despawn(entity)
		mirror.release(entity)
	if core != null:
		core.call(&"close")
	requests.close()


func _run_frame() -> void:
	if _may_start_itself and _client.connect_on_ready:
		start()
	_may_start_itself = false
	if state == ThrongClient.State.IDLE:
		return
	if core == null:
		_end(ThrongClient.EndCode.UNKNOWN, Library.MISSING, false)
		return
	for part: Callable in [
		_connect,
		prediction.update_mode,
		_poll_events,
		_send_inputs,
		spawner.check_scenes,
		spawner.fill_new_parent,
		spawner.move_all,
	]:
		if not _is_closed:
			part.call()


func _connect() -> void:
	if _wants_start and not _is_leaving:
		_wants_start = false
		_connector.begin()
	_connector.poll()


func _poll_events() -> void:
	core.call(&"update", _client.timeline)
	for count: int in EVENTS_PER_FRAME_MAX:
		var polled: Variant = core.call(&"poll")
		prediction.run_steps()
		if polled == null or _is_closed:
			break
		var event: Array = polled
		_handle(event)
		if event[At.AVATAR] != _avatar_id:
			_announce_avatar()
	_announce_avatar()


func _send_inputs() -> void:
	while core.call(&"input_due"):
		_client.input_due.emit()
		if _is_closed:
			return
		var problem: String = core.call(&"send_input", Library.plain(_client.input_fields))
		if problem != "" and problem != _last_input_problem:
			push_error("Throng: input: " + problem)
		_last_input_problem = problem
		prediction.run_steps()
		prediction.measure_move()


func _handle(event: Array) -> void:
	var id: int = event[At.ENTITY]
	var number: int = event[At.NUMBER]
	var text: String = event[At.TEXT]
	var fields: Dictionary = event[At.PAYLOAD] if event[At.KIND] != Kind.MESSAGE else {}
	match event[At.KIND]:
		Kind.UPDATED:
			_on_updated(mirror.entities[id], fields)
		Kind.ENTERED:
			_on_entered(id, text, fields)
		Kind.LEFT:
			var reason: ThrongEntity.LeaveReason = event[At.CODE]
			_on_left(mirror.entities[id], reason, fields)
		Kind.RECONCILED:
			_client.reconciled.emit(event[At.TICK], number, prediction.measure_move())
		Kind.GAME:
			var tick: int = event[At.TICK]
			_on_game_event(text, tick, fields)
		Kind.REPLY, Kind.FAILURE:
			var ok: bool = event[At.KIND] == Kind.REPLY
			requests.answer(number, ok, fields, text)
		Kind.MESSAGE:
			_client.message_received.emit(event[At.CODE], event[At.PAYLOAD])
		Kind.CONNECTED:
			state = ThrongClient.State.CONNECTED
			_client.connected.emit(event[At.CODE])
		Kind.WORLD:
			state = ThrongClient.State.JOINED
			_client.input_fields.merge(fields)
			_client.joined.emit()
		Kind.ENDED:
			var code: ThrongClient.EndCode = event[At.CODE]
			_on_ended(code, text, number != 0)
		Kind.TOKEN_WANTED:
			_connector.begin()
		Kind.TELEPORTED:
			_client.teleported.emit()
		Kind.CROSSED:
			_client.crossed.emit()


func _on_entered(id: int, type: StringName, fields: Dictionary) -> void:
	var entity: ThrongEntity = _client._make_entity(type)
	entity.id = id
	entity.type = type
	entity.fields = fields
	mirror.add(entity)
	spawner.spawn(entity)
	if not _is_closed:
		_client.entity_entered.emit(entity)
	if not _is_closed:
		_client._emit_entered(entity)


func _on_updated(entity: ThrongEntity, changed: Dictionary) -> void:
	if changed.is_empty():
		return
	var names: Array[StringName] = []
	names.assign(changed.keys())
	entity.fields.merge(changed, true)
	entity.changed.emit(names)
	if not _is_closed:
		_client.entity_updated.emit(entity, names)
	if not _is_closed:
		_client._emit_updated(entity, names)


func _on_left(entity: ThrongEntity, reason: ThrongEntity.LeaveReason, fields: Dictionary) -> void:
	entity.fields.merge(fields, true)
	mirror.remove(entity)
	entity.left.emit(reason)
	if not _is_closed:
		_client.entity_left.emit(entity, reason)
	if not _is_closed:
		_client._emit_left(entity, reason)
	spawner.despawn(entity)
	mirror.release(entity)


func _on_game_event(name: StringName, tick: int, fields: Dictionary) -> void:
	var event: ThrongEvent = _client._make_event(name)
	event.name = name
	event.tick = tick
	event.fields = fields
	_client.game_event.emit(event)
	if not _is_closed:
		_client._emit_event(event)


func _announce_avatar() -> void:
	var avatar: ThrongEntity = mirror.avatar
	var id: int = avatar.id if avatar != null else 0
	if id != _avatar_id and not _is_closed:
		for each: int in [_avatar_id, id]:
			if mirror.entities.has(each):
				mirror.note_role(mirror.entities[each])
		_avatar_id = id
		_client.avatar_changed.emit(avatar)


func _on_ended(code: ThrongClient.EndCode, text: String, will_retry: bool) -> void:
	if _connector.failure != "":
		_end(ThrongClient.EndCode.NO_TOKEN, _connector.failure, will_retry)
	else:
		_end(code, text, will_retry)


func _end(code: ThrongClient.EndCode, text: String, will_retry: bool) -> void:
	_wants_start = _wants_start and _is_leaving
	_is_leaving = false
	_connector.cancel()
	state = ThrongClient.State.CONNECTING if will_retry or _wants_start else ThrongClient.State.IDLE
	if core == null or (code != ThrongClient.EndCode.LEFT and not _client.ended.has_connections()):
		if will_retry:
			push_warning("Throng: %s (trying again)" % text)
		else:
			push_error("Throng: " + text)
	_client.ended.emit(code, text, will_retry)
