extends "support/suite.gd"
## Says which account it was given, and holds it with no client until its standard input ends.


func test_an_account_stays_with_the_process_from_one_scene_to_the_next() -> void:
	var level: Node = Node.new()
	add_child(level)
	var first: ThrongClient = _new_player(level)
	await until_playing(first)
	var account: String = first.avatar_entity.fields.name

	# The next level's client asks for its token while the first level is still waiting to be freed.
	level.queue_free()
	var next: ThrongClient = _new_player(self)
	next._session._run_frame()
	await until_playing(next)
	equal(next.avatar_entity.fields.name, account)

	if account != "godot1":
		var guest: ThrongClient = _new_player(self)
		await until_playing(guest)
		equal(guest.avatar_entity.fields.name, "godot3")
		guest.free()
	next.free()
	print("playing as ", account)
	OS.read_string_from_stdin()


func _new_player(parent: Node) -> ThrongClient:
	var client: ThrongClient = new_client(parent)
	client.credential = ""
	return client
