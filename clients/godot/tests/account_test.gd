extends "support/suite.gd"
## Says which account it was given, and holds it until its standard input ends.


func test_an_account_is_claimed() -> void:
	var client: ThrongClient = new_client()
	client.credential = ""
	await until_playing(client)
	print("playing as ", client.avatar_entity.fields.name)
	OS.read_string_from_stdin()
