extends "support/suite.gd"
## Runs in a project whose addon has no native library.


func test_the_client_says_how_to_build_the_library() -> void:
	var client: ThrongClient = new_client()
	await until_ended()
	check("./throng natives" in endings[0][1] and not endings[0][2], endings)
	expect_errors("./throng natives")
	check(not (await client.request(&"echo")).ok and client.entities.is_empty() and client.avatar_entity == null)
	equal([client.send_message(0, []), client.get_gauge(ThrongClient.Gauge.LOSS)], [ERR_UNAVAILABLE, 0.0])
	client.leave()
