extends "support/suite.gd"
## Entities, their nodes and their fields, and events, requests and messages.

const Marker := preload("support/marker.gd")


func test_a_scene_is_spawned_with_its_entity_and_freed_when_that_leaves() -> void:
	var client: ThrongClient = await join()
	client.scenes["post"] = scene_of(Marker.new())
	var post: ThrongEntity = await spawn(client, "post", {x = 1, y = 2, z = 3})
	var marker: Marker = post.node
	equal(marker.get_parent(), client)
	equal(marker.id_when_ready, post.id)
	equal(marker.position_when_ready, Vector3(1, 3, -2))
	var child: Node = Node.new()
	marker.add_child(child)
	equal(ThrongEntity.of(child), post)
	check(ThrongEntity.of(self) == null)
	check(post in client.get_entities_of(&"post") and post not in client.get_entities_of(&"walker"))
	equal([post.role, client.avatar_entity.role], [ThrongEntity.Role.OTHERS, ThrongEntity.Role.AVATAR])
	check(post.updated_tick > 0)

	await client.request(&"despawn", {id = post.id})
	await until(func() -> bool: return post.node == null)

	check(not is_instance_valid(marker) and not post.is_in_view and not client.entities.has(post.id))
	equal([post.fields.count, post.position], [99, Vector3(1, 2, 3)])


func test_a_node_that_the_game_takes_back_outlasts_its_entity() -> void:
	var client: ThrongClient = await join()
	var post: ThrongEntity = await spawn(client, "post")
	var node: Node2D = Node2D.new()
	post.node = node
	var reasons: Array[int] = []
	post.left.connect(
		func(reason: int) -> void:
			reasons.append(reason)
			post.node = null
	)
	await _despawn(client, post)
	equal(reasons, [ThrongEntity.LeaveReason.DESPAWNED])
	check(is_instance_valid(node) and ThrongEntity.of(node) == null)


func test_a_node_that_is_given_to_another_entity_is_that_ones_alone() -> void:
	var client: ThrongClient = await join()
	var first: ThrongEntity = await spawn(client, "post", {speed = 1})
	var second: ThrongEntity = await spawn(client, "post", {x = 9})
	var node: Node2D = Node2D.new()
	first.node = node
	second.node = node
	check(first.node == null)
	await _despawn(client, first)
	check(is_instance_valid(node) and ThrongEntity.of(node) == second and node.position == Vector2(9, 0))


func test_a_node_that_comes_after_its_entity_has_left_is_freed() -> void:
	var client: ThrongClient = await join()
	var post: ThrongEntity = await spawn(client, "post")
	await _despawn(client, post)
	post.node = Node2D.new()
	await frames(2)
	check(post.node == null)


func test_an_entity_that_its_own_handlers_refer_to_is_freed_once_it_has_left() -> void:
	var client: ThrongClient = new_client()
	var entities: Dictionary[int, WeakRef] = {}
	client.entity_entered.connect(
		func(entity: ThrongEntity) -> void:
			entities[entity.id] = weakref(entity)
			entity.changed.connect(func(_names: Array[StringName]) -> void: check(entity.is_in_view))
			entity.left.connect(check.bind(entity))
	)
	await until_playing(client)
	var id: int = (await client.request(&"spawn", {name = "post"})).fields.id
	await until(func() -> bool: return client.entities.has(id))
	await client.request(&"despawn", {id = id})
	await until(func() -> bool: return not client.entities.has(id))
	check(entities[id].get_ref() == null, "an entity that has left")
	client.free()
	check(entities.values().all(func(each: WeakRef) -> bool: return each.get_ref() == null), "those in view")


func test_a_former_avatar_does_not_leave_as_the_avatar() -> void:
	var client: ThrongClient = await join()
	var former: ThrongEntity = client.avatar_entity
	await client.request(&"respawn")
	await until(func() -> bool: return client.avatar_entity not in [null, former])
	await _despawn(client, former)
	check(former.role != ThrongEntity.Role.AVATAR)


func test_every_kind_of_field_reaches_a_reply_an_event_and_an_entity() -> void:
	var client: ThrongClient = await join()
	var events: Array[ThrongEvent] = []
	client.game_event.connect(func(event: ThrongEvent) -> void: events.append(event))
	var sent: Dictionary = {
		big = (1 << 60) - 1,
		x = -2.5,
		on = true,
		aim = PI / 2,
		name = "Zoë [b]%s 🎲",
		numbers = PackedInt32Array([-100, 7]),
		blob = PackedByteArray([0, 255, 1]),
		items = [{count = 3, name = "axe"}, {count = 0, name = ""}],
	}
	var reply: ThrongReply = await client.request(&"echo", sent)
	check(reply.ok and events.size() == 1 and events[0].name == &"echoed" and events[0].tick > 0)
	for fields: Dictionary in [reply.fields, events[0].fields, client.avatar_entity.fields]:
		for key: StringName in sent:
			equal(fields[key], sent[key])

	var row: ThrongFields = ThrongFields.new()
	row.fields = {"count": 4}
	reply = await client.request(&"echo", {"x": 2, "name": &"a", "numbers": [1, 2], "items": [row]})
	equal([reply.fields.x, reply.fields.name, reply.fields.items], [2.0, "a", [{count = 4, name = ""}]])
	equal([reply.fields.numbers, reply.fields.blob], [PackedInt32Array([1, 2]), PackedByteArray()])
	reply = await client.request(&"echo", {numbers = PackedInt32Array(), blob = PackedByteArray(), items = []})
	check(reply.ok, reply.error)


func test_an_update_names_only_the_fields_that_changed() -> void:
	var client: ThrongClient = await join()
	var avatar: ThrongEntity = client.avatar_entity
	var heard: Array[Array] = []
	avatar.changed.connect(func(names: Array[StringName]) -> void: heard.append(names))
	client.entity_updated.connect(
		func(entity: ThrongEntity, names: Array[StringName]) -> void:
			if entity == avatar:
				heard.append(names)
	)
	await client.request(&"shove", {y = 5})
	await client.request(&"echo", {name = client.credential, big = 5, on = true})
	equal(heard, [[&"big", &"on"], [&"big", &"on"]])


func test_requests_fail_with_a_reason() -> void:
	var client: ThrongClient = new_client()
	equal((await client.request(&"echo")).error, "the client has not joined a world")
	await until_playing(client)
	var refused: ThrongReply = await client.request(&"refuse")
	equal([refused.ok, refused.error, refused.fields], [false, "no", {}])

	var errors: Array[String] = []
	var ask: Callable = func() -> void: errors.append((await client.request(&"ignore")).error)
	for index: int in 65:
		ask.call()
	equal(errors, ["too many requests are waiting for an answer"])
	client.leave()
	await until_ended()
	check(errors.size() == 65 and "" not in errors, errors)


func test_messages_come_back_on_their_channel() -> void:
	var client: ThrongClient = new_client()
	equal(client.send_message(ThrongClient.Channel.ORDERED, [1]), ERR_UNAVAILABLE)
	equal(await client.connected, 1)
	var long: PackedByteArray = "long".repeat(2000).to_utf8_buffer()
	for bytes: PackedByteArray in [long, PackedByteArray()]:
		equal(client.send_message(ThrongClient.Channel.ORDERED, bytes), OK)
		check(client.get_queued_bytes(ThrongClient.Channel.ORDERED) >= bytes.size())
		equal(await client.message_received, [ThrongClient.Channel.ORDERED, bytes])
	equal(client.send_message(ThrongClient.Channel.UNRELIABLE, long), ERR_INVALID_PARAMETER)
	equal(client.send_message((1 << 32) + ThrongClient.Channel.ORDERED, [1]), ERR_INVALID_PARAMETER)
	var result: Error = OK
	for index: int in 200:
		result = client.send_message(ThrongClient.Channel.BULK, long)
	equal(result, ERR_BUSY)


func test_signals_come_in_order_through_a_teleport_and_a_kick() -> void:
	var client: ThrongClient = new_client()
	var heard: Array[String] = []
	client.connected.connect(func(_version: int) -> void: heard.append("connected"))
	client.joined.connect(func() -> void: heard.append("joined"))
	client.teleported.connect(func() -> void: heard.append("teleported"))
	client.avatar_changed.connect(func(entity: ThrongEntity) -> void: heard.append("avatar" if entity else "none"))
	client.entity_left.connect(
		func(entity: ThrongEntity, reason: int) -> void:
			if entity.role == ThrongEntity.Role.AVATAR:
				heard.append("left %d" % reason)
	)
	await client.avatar_changed
	equal([client.state, client.get_gauge(ThrongClient.Gauge.TICK_RATE)], [ThrongClient.State.JOINED, 20.0])
	await client.request(&"travel")
	await until(func() -> bool: return heard.count("avatar") == 2)
	await client.request(&"kick")
	await until_ended()
	equal(heard, ["connected", "joined", "avatar", "left 3", "none", "teleported", "avatar", "left 4", "none"])
	equal(endings, [[ThrongClient.EndCode.KICKED, "out you go", false]])
	equal([client.state, client.entities.size()], [ThrongClient.State.IDLE, 0])


func _despawn(client: ThrongClient, entity: ThrongEntity) -> void:
	await client.request(&"despawn", {id = entity.id})
	await until(func() -> bool: return not entity.is_in_view)
	await frames(2)
