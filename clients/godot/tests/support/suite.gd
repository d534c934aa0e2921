extends Node
## What every test uses. A test fails if a check does, or if Godot prints an error that the test has not expected.

const ErrorLog := preload("error_log.gd")
const WAIT_MSEC_MAX: int = 40_000

var login_url: String = OS.get_cmdline_user_args()[1]
var login_port: int = login_url.get_slice(":", 2).get_slice("/", 0).to_int()
var game_port: int = OS.get_cmdline_user_args()[2].to_int()
## The arguments of each `ended` of a client from new_client.
var endings: Array[Array] = []

var _log: ErrorLog = ErrorLog.new()


func run(test: String) -> bool:
	print("running ", test)
	Engine.max_fps = 60
	OS.add_logger(_log)
	await call(test)
	OS.remove_logger(_log)
	if not _log.lines.is_empty():
		print("FAILED ", test, ": ", _log.lines)
	return _log.lines.is_empty()


func check(condition: Variant, detail: Variant = "") -> void:
	if not condition:
		push_error("a check failed: ", detail)


func equal(actual: Variant, expected: Variant) -> void:
	check(typeof(actual) == typeof(expected) and actual == expected, "%s is not %s" % [actual, expected])


## Compares floats or vectors.
func near(actual: Variant, expected: Variant, tolerance: float = 0.02) -> void:
	check(distance(actual, expected) <= tolerance, "%s is not near %s" % [actual, expected])


func distance(one: Variant, other: Variant) -> float:
	var difference: Variant = one - other
	@warning_ignore("unsafe_method_access")
	return abs(difference) if difference is float else difference.length()


## Requires that exactly `count` errors with this text have been printed, or any number for -1, and forgives them.
func expect_errors(text: String, count: int = 1) -> void:
	var before: int = _log.lines.size()
	_log.lines = _log.lines.filter(func(line: String) -> bool: return not line.contains(text))
	check(count == -1 or before - _log.lines.size() == count, "expected %d of: %s" % [count, text.to_upper()])


## Only a debug build checks scripts as they run.
func expect_script_errors(text: String) -> void:
	check(not OS.is_debug_build() or _log.lines.any(func(line: String) -> bool: return line.contains(text)), "no error")
	expect_errors(text, -1)


func until(condition: Callable) -> void:
	var end_msec: int = Time.get_ticks_msec() + WAIT_MSEC_MAX
	while not condition.call():
		if Time.get_ticks_msec() > end_msec:
			push_error("a condition never came true; endings: ", endings)
			return
		await get_tree().process_frame


func until_ended(count: int = 1) -> void:
	await until(func() -> bool: return endings.size() >= count)


func frames(count: int) -> void:
	for index: int in count:
		await get_tree().process_frame


## Returns a client that connects in the next frame, with an account of its own.
func new_client(parent: Node = self, client: ThrongClient = ThrongClient.new()) -> ThrongClient:
	client.token_url = login_url
	client.credential = "test%d" % randi()
	client.ended.connect(
		func(code: int, text: String, will_retry: bool) -> void: endings.append([code, text, will_retry])
	)
	parent.add_child(client)
	return client


func until_playing(client: ThrongClient) -> void:
	await until(func() -> bool: return client.avatar_entity != null)


func join(parent: Node = self) -> ThrongClient:
	var client: ThrongClient = new_client(parent)
	await until_playing(client)
	return client


## Has the server spawn an entity, which is in view by the time that the reply comes.
func spawn(client: ThrongClient, type: String, fields: Dictionary = {}) -> ThrongEntity:
	var reply: ThrongReply = await client.request(&"spawn", fields.merged({name = type}))
	var id: int = reply.fields.id
	await until(func() -> bool: return client.entities.has(id))
	return client.entities[id]


func scene_of(root: Node) -> PackedScene:
	var scene: PackedScene = PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
