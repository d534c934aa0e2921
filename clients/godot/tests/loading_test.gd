extends "support/suite.gd"
## Needs a file with a token whose time-out is 3 seconds.


func test_the_connection_outlasts_a_blocked_main_thread() -> void:
	var client: ThrongClient = new_client()
	client.retries = 0
	client.token_source = func() -> PackedByteArray:
		await frames(2)
		return FileAccess.get_file_as_bytes(OS.get_cmdline_user_args()[3])
	await until_playing(client)
	OS.delay_msec(5000)
	check((await client.request(&"echo")).ok)
	equal(endings, [])
