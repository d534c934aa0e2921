extends SceneTree
## Plays KindsGame through its generated client, with one node, once for each token URL.

const LABEL: String = "café \"x\""
const ECHOED: int = KindsClient.PlayerEntity.BIG_MIN
const STEERED: int = KindsClient.PlayerInput.BIG_MAX

var _client: KindsClient = KindsClient.new()


func _initialize() -> void:
	_client.connect_on_ready = false
	_client.predicts_fields = true
	_client.predictor = _predict
	_client.joined.connect(_play)
	_client.node_entered.connect(_on_node)
	_client.node_left.connect(func(_node: KindsClient.NodeEntity, _reason: int) -> void: print("node left"))
	_client.echoed.connect(_on_echoed)
	_client.ready_.connect(func(_event: KindsClient.ReadyEvent) -> void: print("ready"))
	_client.input.numbers.append(1)
	assert(_client.input.numbers.size() == 1)
	_client.input_fields.clear()
	root.add_child(_client)
	for url: String in OS.get_cmdline_user_args():
		_client.token_url = url
		_client.connect_to_server()
		var ending: Array = await _client.ended
		print("ended %d, retry %d: %s" % [ending[0], 1 if ending[2] else 0, ending[1]])
	quit()


func _play() -> void:
	print("world")
	var row: KindsClient.EchoRequestItemsRow = KindsClient.EchoRequestItemsRow.new()
	row.big = 77
	row.label = LABEL
	var rows: Array[KindsClient.EchoRequestItemsRow] = [KindsClient.EchoRequestItemsRow.new(), row]
	var reply: KindsClient.EchoReply = await _client.request_echo(ECHOED, -2.25, true, PI, LABEL, [-100, 5], [0, 255], rows)
	assert(reply.ok, reply.error)
	_check([reply.big, reply.ratio, reply.on, reply.aim, reply.label, reply.numbers, reply.blob], ECHOED)
	assert(reply.items.size() == 2 and reply.items[1].big == 77 and reply.items[1].label == LABEL)
	print("reply")

	var freed: KindsClient.FreeReply = await _client.request_free()
	assert(freed.ok)
	var refusal: KindsClient.RefuseReply = await _client.request_refuse()
	print("refused: ", refusal.error)
	var too_big: KindsClient.EchoReply = await _client.request_echo(STEERED + 1, 0, false, 0, "", [], [], [])
	assert(not too_big.ok and too_big.big == 0 and too_big.items.is_empty())

	await _check_avatar(ECHOED)
	assert(_client.player_avatar.items[1].big == 77 and _client.node_avatar == null)
	assert(_client.get_player_entities() == [_client.player_avatar] and _client.get_node_entities().size() == 1)
	print("avatar")

	_client.input.big = STEERED
	_client.input.ratio = -2.25
	_client.input.aim = PI
	_client.input.label = LABEL
	_client.input.numbers = [-100, 5]
	_client.input.on = true
	await _check_avatar(STEERED)
	# The prediction differs from the server's fields only while an input is unconfirmed.
	while KindsClient.PlayerEntity.of_fields(_client.predicted_fields).label != "predicted":
		await process_frame
	var predicted: KindsClient.PlayerEntity = KindsClient.PlayerEntity.of_fields(_client.predicted_fields)
	assert(predicted.items.size() == 1 and predicted.items[0].big == 5)
	print("input")
	_client.input.on = false
	_client.leave()


func _predict(body: ThrongBody, input: KindsClient.PlayerInput, _seconds: float) -> void:
	if input.on:
		var me: KindsClient.PlayerEntity = KindsClient.PlayerEntity.of_fields(body.fields)
		me.label = "predicted"
		me.items = [KindsClient.PlayerItemsRow.of_fields({})]
		me.items[0].big = 5


func _check_avatar(big: int) -> void:
	while _client.player_avatar == null or _client.player_avatar.big != big:
		await process_frame
	var me: KindsClient.PlayerEntity = _client.player_avatar
	_check([me.big, me.ratio, me.on, me.aim, me.label, me.numbers, me.blob], big)


func _on_node(node: KindsClient.NodeEntity) -> void:
	assert([node.class_, node.errno, node._2d, node.unnamed, node.id_, node.position_, node.node_] == [1, 2, 6, 7, 8, 9, 12])
	assert(node.position == Vector3(1, 2, 3))
	print("node")


func _on_echoed(event: KindsClient.EchoedEvent) -> void:
	_check([event.big, event.ratio, event.on, event.aim, event.label, event.numbers, event.blob], ECHOED)
	assert(event.items[1].big == 77)
	print("event")


func _check(values: Array, big: int) -> void:
	var expected: Array = [big, -2.25, true, PI, LABEL, PackedInt32Array([-100, 5]), PackedByteArray([0, 255])]
	assert(values == expected, str(values))
