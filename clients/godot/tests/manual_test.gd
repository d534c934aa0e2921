extends "support/suite.gd"
## Plays Coins with the scripts of docs/engines/godot.md, which GodotAddonIT saves as manual_1.gd and so on.


func test_the_first_script_shows_coins_steers_and_collects() -> void:
	var game: Node2D = _instance_of(1)
	var client: ThrongClient = game.get(&"client")
	var purse: Label = game.get(&"purse")
	var camera: Camera2D = game.get(&"camera")
	client.token_url = login_url
	add_child(game)
	await until(func() -> bool: return client.avatar_entity != null and not client.get_entities_of(&"coin").is_empty())
	check(client.get_entities_of(&"coin")[0].node is Polygon2D)

	Input.action_press(&"ui_up")
	await until(func() -> bool: return client.avatar_entity.velocity_2d.y < -100 and camera.position.y < 0)
	Input.action_release(&"ui_up")
	await until(func() -> bool: return _steer(client) and purse.text.to_int() > 0)


func test_the_predictor_agrees_with_the_server_and_the_scene_shows_the_purse() -> void:
	var client: ThrongClient = _instance_of(3)
	client.scenes["runner"] = scene_of(_with_label(_instance_of(2)))
	var corrections: Array[float] = []
	client.reconciled.connect(func(_tick: int, _number: int, size: float) -> void: corrections.append(size))
	await until_playing(new_client(self, client))
	var label: Label = client.avatar_entity.node.get(&"label")
	await until(func() -> bool: return _steer(client) and label.text.to_int() > 0 and corrections.size() > 10)
	await until(func() -> bool: return _steer(client) and corrections.slice(-10).max() < 0.1)
	check(client.get_predicted_body() != null)


func _instance_of(number: int) -> Node:
	var script: GDScript = load("res://manual_%d.gd" % number)
	return script.new()


func _with_label(root: Node) -> Node:
	var label: Label = Label.new()
	root.add_child(label, true)
	label.owner = root
	return root


func _steer(client: ThrongClient) -> bool:
	var nearest: Vector2 = Vector2.INF
	for coin: ThrongEntity in client.get_entities_of(&"coin"):
		var way: Vector2 = coin.position_2d - client.avatar_entity.position_2d
		nearest = way if way.length() < nearest.length() else nearest
	client.input_fields.direction = ThrongAxes.heading_2d(nearest) if nearest.is_finite() else 0.0
	return true
