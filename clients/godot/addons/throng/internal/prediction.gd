extends RefCounted
## Runs the game's predictor for each step that the library asks for.

enum Mode { OFF, POSE, ENTITY }
# The elements of a step, as src/action_methods.c lists them.
enum At { POSE, SECONDS, NUMBER, IS_REPLAY, INPUT, FIELDS }

const Library := preload("library.gd")

var _client: ThrongClient
var _core: RefCounted
var _mode: Mode = Mode.OFF
var _last_problem: String = ""
var _last_body: ThrongBody


func _init(client: ThrongClient, core: RefCounted) -> void:
	_client = client
	_core = core


## Takes up a change of the client's predictor.
func update_mode() -> void:
	var mode: Mode = Mode.OFF
	if _client.predictor.is_valid():
		mode = Mode.ENTITY if _client.predicts_fields else Mode.POSE
	if mode != _mode:
		_mode = mode
		_core.call(&"predict", mode)
		run_steps()


func run_steps() -> void:
	while _mode != Mode.OFF:
		var step: Variant = _core.call(&"next_step")
		if step == null:
			return
		var elements: Array = step
		_run(elements)


func body() -> ThrongBody:
	var found: ThrongBody = Library.body_of(_core.call(&"predicted_pose")) if _mode != Mode.OFF else null
	if found != null:
		found.fields = fields()
	return found


func fields() -> Dictionary:
	return _core.call(&"predicted_fields") if _mode == Mode.ENTITY else {}


## Returns how far the predicted avatar has moved since the last call.
func measure_move() -> float:
	var before: ThrongBody = _last_body
	_last_body = Library.body_of(_core.call(&"predicted_pose")) if _mode != Mode.OFF else null
	if before == null or _last_body == null:
		return 0.0
	return Vector3(_last_body.x - before.x, _last_body.y - before.y, _last_body.z - before.z).length()


func _run(step: Array) -> void:
	var pose: PackedFloat64Array = step[At.POSE]
	var moved: ThrongBody = Library.body_of(pose)
	var orientation: Quaternion = moved.orientation
	moved.input_number = step[At.NUMBER]
	moved.is_replay = step[At.IS_REPLAY]
	moved.fields = step[At.FIELDS]
	_call_predictor(moved, step)
	var next: PackedFloat64Array = [
		moved.x, moved.y, moved.z, moved.velocity_x, moved.velocity_y, moved.velocity_z, moved.heading
	]
	# A Quaternion has fewer bits than the library's, which would take the rounding for a turn.
	if moved.orientation == orientation:
		next.append_array(pose.slice(next.size()))
	else:
		next.append_array([moved.orientation.x, moved.orientation.y, moved.orientation.z, moved.orientation.w])
	var problem: String = _core.call(&"finish_step", next, moved.has_jumped, Library.plain(moved.fields))
	if problem != "" and problem != _last_problem and is_instance_valid(_client):
		_last_problem = problem
		push_error("Throng: predictor: " + problem)


# An error in a call ends the function that made it, so this function does nothing else.
func _call_predictor(moved: ThrongBody, step: Array) -> void:
	if _client.predictor.is_valid():
		var input: ThrongFields = _client._make_input()
		input.fields = step[At.INPUT]
		_client.predictor.call(moved, input, step[At.SECONDS])
