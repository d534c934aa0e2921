extends "support/suite.gd"
## Axes, smooth motion, the pace of inputs, and prediction.
##
## A busy machine disturbs any one frame, so a test of motion waits for a run of frames that are all right.

const RUN_FRAMES: int = 30


func test_2d_has_y_down_and_turns_the_other_way() -> void:
	var client: ThrongClient = await join()
	client.world_scale = 10
	client.scenes["post"] = scene_of(Node2D.new())
	var post: ThrongEntity = await spawn(client, "post", {x = 1, y = 2, heading = PI / 2})
	await frames(1)
	var node: Node2D = post.node
	equal([node.position, post.position_2d], [Vector2(10, -20), Vector2(10, -20)])
	near(node.transform.x, Vector2.UP)
	near(ThrongAxes.heading_2d(node.transform.x), post.heading)
	equal([client.from_2d(node.position), client.to_2d(post.position)], [Vector3(1, 2, 0), node.position])
	client.world_scale = 2
	await frames(1)
	equal(node.position, Vector2(2, -4))


func test_3d_has_y_up_and_faces_along_negative_z() -> void:
	var client: ThrongClient = await join()
	var scaled: Node3D = Node3D.new()
	scaled.scale = Vector3(2, 2, 2)
	client.scenes["post"] = scene_of(scaled)
	for way: Array in [[0.0, Vector3.RIGHT], [PI / 2, Vector3.FORWARD]]:
		var post: ThrongEntity = await spawn(client, "post", {x = 1, y = 2, z = 3, heading = way[0]})
		await frames(1)
		var node: Node3D = post.node
		equal([node.position, post.position_3d], [Vector3(1, 3, -2), Vector3(1, 3, -2)])
		near(-node.basis.z / 2, way[1])
		near(node.basis.y / 2, Vector3.UP)
		near(ThrongAxes.heading_3d(-node.basis.z), way[0])
		equal([client.from_3d(node.position), client.to_3d(post.position)], [Vector3(1, 2, 3), node.position])


func test_a_full_orientation_turns_the_node_unless_the_game_says_not_to() -> void:
	var client: ThrongClient = await join()
	client.scenes["drone"] = scene_of(Node3D.new())
	var drone: ThrongEntity = await spawn(client, "drone", {heading = PI / 2, pitch = PI / 6})
	await frames(1)
	var node: Node3D = drone.node
	near(-node.basis.z, Vector3(0, 0.5, -cos(PI / 6)))
	near(node.basis.x, Vector3.RIGHT)
	near(ThrongAxes.from_quaternion(node.quaternion).angle_to(drone.orientation), 0.0)

	client.entity_entered.connect(func(entity: ThrongEntity) -> void: entity.turns_node = false)
	drone = await spawn(client, "drone", {heading = PI / 2, pitch = PI / 6})
	await frames(1)
	var unturned: Node3D = drone.node
	equal(unturned.basis, Basis.IDENTITY)
	drone.turns_node = true
	await frames(1)
	near(unturned.basis.z, node.basis.z)


func test_a_node_moves_evenly_in_every_frame_on_either_timeline() -> void:
	for timeline: ThrongClient.Timeline in ThrongClient.Timeline.values():
		var client: ThrongClient = await join()
		client.timeline = timeline
		client.scenes["post"] = scene_of(Node3D.new())
		var post: ThrongEntity = await spawn(client, "post", {speed = 4})
		var node: Node3D = post.node
		await _until_moving_evenly(client, node, 4.0)
		equal(client.get_gauge(ThrongClient.Gauge.TIMELINE), float(timeline))
		var tick: float = client.get_gauge(ThrongClient.Gauge.SNAPSHOT_TICK)
		near(post.estimate(tick + 20).x - post.get_latest_pose().x, 4.0, 0.1)
		if timeline == ThrongClient.Timeline.INTERPOLATED:
			check(node.position.x < post.estimate(client.get_gauge(ThrongClient.Gauge.PRESENT_TICK)).x - 0.1)
		client.free()


func test_nodes_at_rest_set_off_in_the_frame_that_their_entities_do() -> void:
	var client: ThrongClient = await join()
	var other: ThrongClient = await join()
	var unit: ThrongEntity = await spawn(client, "unit")
	await until(func() -> bool: return client.entities.has(other.avatar_entity.id))
	var walker: ThrongEntity = client.entities[other.avatar_entity.id]
	var nodes: Array[Node2D] = [Node2D.new(), Node2D.new()]
	unit.node = nodes[0]
	walker.node = nodes[1]
	var rested_seconds: float = client.get_gauge(ThrongClient.Gauge.SERVER_SECONDS) + 3.5
	await until(func() -> bool: return client.get_gauge(ThrongClient.Gauge.SERVER_SECONDS) > rested_seconds)

	check(not unit.anticipate(Vector3.INF, 1) and unit.anticipate(Vector3(0, 50, 0), 10))
	other.input_fields.speed = 5
	await frames(1)
	await until(
		func() -> bool:
			equal([nodes[0].position, nodes[1].position], [unit.position_2d, walker.position_2d])
			return unit.velocity_2d.y < 0 and walker.velocity_3d.x > 0 and walker.position.x > 0.5
	)


func test_there_is_one_input_a_tick_at_any_frame_rate_and_while_paused() -> void:
	var client: ThrongClient = await join()
	var sent: Array[int] = [0]
	client.input_fields.on = true
	client.input_due.connect(func() -> void: sent[0] += 1)
	for setting: Array in [[8, false], [240, false], [60, true]]:
		Engine.max_fps = setting[0]
		get_tree().paused = setting[1]
		var start: Array[float] = [-INF, 0.0]
		await until(
			func() -> bool:
				var tick: float = client.get_gauge(ThrongClient.Gauge.PRESENT_TICK)
				if absf(sent[0] - start[1] - (tick - start[0])) > 2:
					start.assign([tick, sent[0]])
				return tick - start[0] >= 20
		)
	get_tree().paused = false
	await until(func() -> bool: return client.avatar_entity.fields.count > 40)


func test_a_predictor_moves_the_avatar_at_once_with_what_it_carries() -> void:
	var client: ThrongClient = await join()
	client.timeline = ThrongClient.Timeline.INTERPOLATED
	client.predictor = _walk
	client.predicts_fields = true
	var avatar: ThrongEntity = client.avatar_entity
	var node: Node3D = Node3D.new()
	avatar.node = node
	var lantern: ThrongEntity = await spawn(client, "lantern", {y = 2})
	await until(func() -> bool: return lantern.parent == avatar)

	client.input_fields.speed = 5
	await until(func() -> bool: return client.predicted_fields.stamina < 1000)
	equal([avatar.fields.stamina, avatar.get_latest_pose().x], [1000, 0.0])
	check(client.get_predicted_body().x >= 0.25)
	await _until_moving_evenly(client, node, 5.0)
	near(lantern.position - avatar.position, Vector3(0, 2, 0))

	client.input_fields.speed = 0
	await until(
		func() -> bool:
			return client.predicted_fields.stamina == avatar.fields.stamina and avatar.velocity.is_zero_approx()
	)
	near(client.get_predicted_body().x, (1000 - avatar.fields.stamina) * 0.25)


func test_a_correction_is_measured_and_a_jump_is_not_drawn_on_the_way() -> void:
	var client: ThrongClient = await join()
	var corrections: Array[float] = [0.0]
	client.predictor = _walk
	client.reconciled.connect(func(_tick: int, _number: int, size: float) -> void: corrections.append(size))
	await client.reconciled
	await client.request(&"shove", {y = 30})
	await until(func() -> bool: return corrections.max() > 1)
	near(corrections.max(), 30.0)

	var jumped: Array[float] = []
	client.predictor = func(body: ThrongBody, _input: ThrongFields, _seconds: float) -> void:
		body.y = 60
		body.has_jumped = true
		if not body.is_replay:
			jumped.append(body.input_number)
	await until(func() -> bool: return not jumped.is_empty())
	near(client.avatar_entity.position.y, 60.0)


func _walk(body: ThrongBody, input: ThrongFields, seconds: float) -> void:
	var speed: float = input.fields.speed
	body.velocity = Vector3(speed, 0, 0)
	body.x += speed * seconds
	if speed != 0 and not body.fields.is_empty():
		body.fields.stamina -= 1


func _until_moving_evenly(client: ThrongClient, node: Node3D, speed: float) -> void:
	var last: Dictionary = {x = 0.0, seconds = 0.0, run = 0}
	await until(
		func() -> bool:
			var seconds: float = client.get_gauge(ThrongClient.Gauge.SERVER_SECONDS)
			var ratio: float = (node.position.x - last.x) / (seconds - last.seconds) / speed
			last.run = last.run + 1 if absf(ratio - 1) < 0.25 else 0
			last.merge({x = node.position.x, seconds = seconds}, true)
			return last.run >= RUN_FRAMES
	)
