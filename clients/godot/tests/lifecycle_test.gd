extends "support/suite.gd"
## Leaving, reconnecting, changes of scene, and freeing the client at awkward moments.

const MockServer := preload("support/mock_server.gd")


class Subclass:
	extends ThrongClient

	var frame_count: int = 0

	func _init() -> void:
		name = "Subclass"

	func _process(_delta: float) -> void:
		frame_count += 1


func test_a_subclass_with_its_own_callbacks_connects_only_when_told() -> void:
	var client: Subclass = new_client(self, Subclass.new())
	client.connect_on_ready = false
	await frames(3)
	equal(client.state, ThrongClient.State.IDLE)
	client.connect_to_server()
	await until_playing(client)
	check(client.frame_count > 0)


func test_leaving_ends_once_at_any_stage_and_the_client_can_come_back() -> void:
	var client: ThrongClient = new_client()
	for frame_count: int in [0, 1, 2, 4]:
		endings.clear()
		client.connect_to_server()
		await frames(frame_count)
		client.leave()
		client.leave()
		await until_ended()
		await frames(2)
		equal(endings, [[ThrongClient.EndCode.LEFT, "the client left", false]])
		equal(client.state, ThrongClient.State.IDLE)
	client.connect_to_server()
	await until_playing(client)
	var first: ThrongEntity = client.avatar_entity
	client.leave()
	client.connect_to_server()
	await until(func() -> bool: return client.avatar_entity not in [null, first])


func test_a_lost_connection_through_a_relay_is_made_again() -> void:
	var relay: MockServer = MockServer.new()
	relay.target_port = game_port
	add_child(relay)
	var client: ThrongClient = new_client()
	client.via = "127.0.0.1:%d" % relay.port
	client.transport = ThrongClient.Transport.TCP
	client.scenes["walker"] = scene_of(Node2D.new())
	client.input_fields = {on = true}
	await until_playing(client)
	var first: ThrongEntity = client.avatar_entity
	equal(client.get_gauge(ThrongClient.Gauge.OVER_TCP), 1.0)

	relay.drop()
	await until(func() -> bool: return client.avatar_entity not in [null, first])

	equal([endings[0][0], endings[0][2]], [ThrongClient.EndCode.CONNECTION_LOST, true])
	check(first.node == null and client.avatar_entity.node != null and relay.connection_count >= 2)
	await until(func() -> bool: return client.avatar_entity.fields.count > 0)


func test_a_client_outside_the_scene_spawns_again_in_the_next_one() -> void:
	var client: ThrongClient = new_client()
	client.scenes["walker"] = scene_of(Node2D.new())
	await _change_scene()
	client.spawn_parent = get_tree().current_scene
	await until_playing(client)
	equal(client.avatar_entity.node.get_parent(), get_tree().current_scene)

	await _change_scene()
	client.scenes["post"] = scene_of(Node2D.new())
	client.input_fields.speed = 5
	var post: ThrongEntity = await spawn(client, "post", {x = 7})
	check(client.avatar_entity.node == null and post.node == null)
	client.spawn_parent = get_tree().current_scene
	await frames(1)

	var node: Node2D = post.node
	equal([node.get_parent(), node.position], [get_tree().current_scene, Vector2(7, 0)])
	client.free()
	await frames(1)
	equal([get_tree().current_scene.get_child_count(), endings], [0, []])


func test_nodes_move_to_the_next_level_when_a_handler_swaps_the_levels() -> void:
	var levels: Array[Node] = [Node2D.new(), Node2D.new()]
	var client: ThrongClient = new_client()
	client.scenes["walker"] = scene_of(Node2D.new())
	client.spawn_parent = levels[0]
	add_child(levels[0])
	await until_playing(client)
	var post: ThrongEntity = await spawn(client, "post")
	post.node = Node2D.new()
	var placed: ThrongEntity = await spawn(client, "post")
	var own_node: Node2D = Node2D.new()
	add_child(own_node)
	placed.node = own_node

	await client.input_due
	levels[0].queue_free()
	add_child(levels[1])
	client.spawn_parent = levels[1]
	await frames(2)

	for entity: ThrongEntity in [client.avatar_entity, post]:
		check(entity.node != null and entity.node.get_parent() == levels[1], entity)
	equal(own_node.get_parent(), self)


func test_a_node_that_is_given_between_two_scenes_is_added_to_the_next() -> void:
	var client: ThrongClient = await join()
	client.spawn_parent = Node.new()
	client.spawn_parent.free()
	client.avatar_entity.node = Node2D.new()
	client.spawn_parent = self
	await frames(1)
	equal(client.avatar_entity.node.get_parent(), self)


func test_a_client_in_the_scene_disconnects_with_it_and_one_that_moves_does_not() -> void:
	await _change_scene()
	var leaver: ThrongClient = await join(get_tree().current_scene)
	var id: int = leaver.avatar_entity.id
	var stayer: ThrongClient = await join(get_tree().current_scene)
	await until(func() -> bool: return stayer.entities.has(id))
	stayer.reparent(self)
	_change_scene.call_deferred()
	equal((await leaver.request(&"ignore")).error, "the client left the tree")
	await until(func() -> bool: return not stayer.entities.has(id))
	equal(endings, [])


func test_freeing_the_client_fails_its_requests_and_leaves_its_entities_readable() -> void:
	var client: ThrongClient = await join()
	var post: ThrongEntity = await spawn(client, "post", {x = 3})
	client.queue_free()
	var reply: ThrongReply = await client.request(&"ignore")
	equal([reply.ok, reply.error], [false, "the client was freed"])
	await frames(1)
	equal([post.is_in_view, post.position_2d, post.updated_tick, post.fields.count], [false, Vector2(3, 0), 0, 0])
	check(post.parent == null and post.estimate(1) == null and not post.anticipate(Vector3.ONE, 1))


func test_any_handler_may_free_the_client_at_once() -> void:
	var holders: Array[Node] = []
	for hook: String in [
		"connected", "joined", "entity_entered", "entity_updated", "entity_left", "avatar_changed", "game_event",
		"input_due", "reconciled", "message_received", "ended", "predictor", "token_source", "reply"
	]:
		holders.append(Node.new())
		add_child(holders[-1])
		@warning_ignore("missing_await")
		_free_from(hook, holders[-1])
	await until(func() -> bool: return get_child_count() == 0)
	expect_errors("freed or unreferenced while a signal is being emitted", -1)


# Godot will not free a node that is emitting a signal, but does free it with its parent.
func _free_from(hook: String, holder: Node) -> void:
	var client: ThrongClient = new_client(holder)
	var holder_id: int = holder.get_instance_id()
	var free_all: Callable = func(..._arguments: Array) -> void:
		if is_instance_id_valid(holder_id):
			instance_from_id(holder_id).free()
	client.predictor = free_all if hook == "predictor" else func(..._arguments: Array) -> void: pass
	client.scenes["walker"] = scene_of(Node2D.new())
	if hook == "token_source":
		client.token_source = free_all
	elif client.has_signal(hook):
		client.connect(hook, free_all)
	if hook in ["entity_updated", "entity_left", "game_event", "message_received", "ended", "reply"]:
		await client.avatar_changed
		client.send_message(ThrongClient.Channel.ORDERED, [1])
		var reply: ThrongReply = await client.request(&"echo", {on = true})
		if reply.ok and hook == "reply":
			free_all.call()
		elif reply.ok and hook in ["entity_left", "ended"]:
			client.leave()


func _change_scene() -> void:
	get_tree().change_scene_to_packed(scene_of(Node2D.new()))
	await get_tree().scene_changed
