extends "support/suite.gd"
## A game's mistakes give a clear error, and the client goes on.


class Demanding:
	extends ThrongClient

	func _requirements() -> Array[Array]:
		return [[Section.TYPES, "walker", "purse", "", FieldKind.WHOLE]]


func test_a_request_with_a_wrong_field_says_what_the_field_takes() -> void:
	var client: ThrongClient = await join()
	var freed: Node = Node.new()
	var stale: Dictionary = {items = [freed]}
	freed.free()
	for case: Array in [
		[{bigg = 1}, "there is no field bigg"],
		[{7: 1}, "there is no field whose name is not text"],
		[{big = 1.5}, "the field big takes an int from -1152921504606846976 to 1152921504606846976"],
		[{x = NAN}, "the field x takes a float from -100 to 100"],
		[{on = null}, "the field on takes a bool"],
		[{aim = INF}, "the field aim takes a finite float"],
		[{name = "é".repeat(13)}, "the field name takes a String of at most 24 bytes"],
		[{numbers = [1 << 32]}, "the field numbers takes an array of at most 4 ints from -100 to 100"],
		[{blob = "text"}, "the field blob takes a PackedByteArray of at most 16 bytes"],
		[{items = [{}, {}, {}, {}]}, "the field items takes an Array of at most 3 Dictionaries"],
		[stale, "the field items takes an Array of at most 3 Dictionaries"],
		[{items = [{count = -1}]}, "the field count takes an int from 0 to 1000000"],
	]:
		var fields: Dictionary = case[0]
		var text: String = case[1]
		equal((await client.request(&"echo", fields)).error, text)
		expect_errors("Throng: request echo: " + text)
	check(not (await client.request(&"ecko")).ok)
	expect_errors("request ecko: the server has no such request")
	check((await client.request(&"echo")).ok)


func test_a_key_of_scenes_that_names_no_type_is_reported_once() -> void:
	var client: ThrongClient = new_client()
	client.scenes["walker"] = scene_of(Node2D.new())
	client.scenes["Walker"] = scene_of(Node2D.new())
	await until_playing(client)
	await frames(3)
	check(client.avatar_entity.node != null)
	check(_log.lines.any(func(line: String) -> bool: return "walker" in line and "post" in line), _log.lines)
	expect_errors('Throng: scenes: the server has no type "Walker"; its types are ')
	client.scenes["psot"] = scene_of(Node2D.new())
	await frames(3)
	expect_errors('no type "psot"')


func test_a_wrong_input_is_reported_once_and_the_rest_is_sent() -> void:
	var client: ThrongClient = await join()
	client.input_fields = {speed = "fast", on = true}
	await until(func() -> bool: return client.avatar_entity.fields.count > 3)
	expect_errors("Throng: input: the field speed takes a float")


func test_errors_in_handlers_and_predictors_stop_nothing() -> void:
	var client: ThrongClient = new_client()
	var fail: Callable = func(..._arguments: Array) -> void: assert(client == null, "a mistake")
	for each: Signal in [client.joined, client.entity_entered, client.entity_updated, client.input_due]:
		each.connect(fail)
	client.predictor = fail
	client.input_fields.on = true
	await until_playing(client)
	await _until_more_inputs(client)
	expect_script_errors("a mistake")

	for each: Signal in [client.joined, client.entity_entered, client.entity_updated, client.input_due]:
		each.disconnect(fail)
	client.predictor = func() -> void: pass
	await _until_more_inputs(client)
	expect_script_errors("argument")

	client.predicts_fields = true
	client.predictor = func(body: ThrongBody, _input: ThrongFields, _seconds: float) -> void: body.fields.stamina = -1
	await _until_more_inputs(client)
	expect_errors("Throng: predictor: the field stamina takes an int from 0 to 1000")

	client.predictor = func(body: ThrongBody, _input: ThrongFields, _seconds: float) -> void: body.x = NAN
	await _until_more_inputs(client)
	check(client.avatar_entity.position.is_finite())
	expect_errors("Throng: predictor: the pose is not finite")


func test_a_freed_node_or_predictor_is_done_without() -> void:
	var client: ThrongClient = await join()
	var owner_of_predictor: Node = Node.new()
	client.predictor = owner_of_predictor.get_child_count.unbind(3)
	client.avatar_entity.node = Node3D.new()
	client.input_fields = {speed = 5, on = true}
	await _until_more_inputs(client)
	owner_of_predictor.free()
	client.avatar_entity.node.free()
	await _until_more_inputs(client)
	check(client.get_predicted_body() == null and client.avatar_entity.node == null)


func test_a_wrong_setting_or_schema_ends_with_no_retry() -> void:
	for case: Array in [
		["via", "relay:1", "via must be"],
		["via", "127.0.0.1:70000", "via must be"],
		["retries", -1, "retries must"],
		["game_version", -1, "game_version must"],
		["token_url", "login", "token_url must look like"],
		["token_headers", PackedStringArray(["A: b\r\nC: d"]), "must be one line"],
		["game_version", 2, "version"],
	]:
		var setting: String = case[0]
		new_client().set(setting, case[1])
		await until_ended()
		check(case[2] in endings[0][1] and not endings[0][2], endings)
		endings.clear()
	new_client(self, Demanding.new())
	await until_ended()
	check(endings[0][0] == ThrongClient.EndCode.WRONG_SCHEMA and "purse" in endings[0][1], endings)


func test_the_native_class_takes_any_arguments_in_any_order_of_calls() -> void:
	var client: ThrongClient = await join()
	var core: RefCounted = client._session.core
	var id: int = client.avatar_entity.id
	remove_child(client)
	var values: Array = [0, 1, 2, -1, id, 1 << 40, 0.0, NAN, 1e300, "", "echo", &"walker", null, true, self]
	values.append_array([{}, {stamina = 1}, {items = [{}, 1]}, [], PackedByteArray(), PackedByteArray([1])])
	values.append_array([PackedFloat64Array(), PackedFloat64Array(range(11)), Vector3.ONE])
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 1
	Engine.print_error_messages = false
	for is_closed: bool in [false, true]:
		for method: Dictionary in _shuffled_methods(random):
			var arguments: Array = []
			for index: int in random.randi_range(0, 3):
				arguments.append(values[random.randi() % values.size()])
			var method_name: String = method.name
			core.callv(method_name, arguments)
		core.call(&"close")
	Engine.print_error_messages = true
	check(core.call(&"poll") == null and core.call(&"drawn_pose", id) == null and core.call(&"avatar") == 0)
	client.free()


# Leaves out the methods that would end the first round early, make files or choose an address.
func _shuffled_methods(random: RandomNumberGenerator) -> Array[Dictionary]:
	var methods: Array[Dictionary] = ClassDB.class_get_method_list(&"ThrongCore", true).filter(
		func(method: Dictionary) -> bool:
			return method.name not in ["close", "leave", "require", "claim_account_number", "set_via"]
	)
	var calls: Array[Dictionary] = []
	for index: int in 30_000:
		calls.append(methods[random.randi() % methods.size()])
	return calls


func _until_more_inputs(client: ThrongClient) -> void:
	var count: int = client.avatar_entity.fields.count
	await until(func() -> bool: return client.avatar_entity.fields.count > count + 4)
