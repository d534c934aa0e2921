extends "support/suite.gd"
## Fetching tokens, from the real development login, the sample login service and a mock.

const MockServer := preload("support/mock_server.gd")
const TokenRequest := preload("res://addons/throng/internal/token_request.gd")

var _mock: MockServer = MockServer.new()


func _ready() -> void:
	add_child(_mock)


func test_the_client_waits_for_a_server_that_has_not_started() -> void:
	_mock.stop()
	var client: ThrongClient = new_client()
	client.token_url = _mock.url()
	client.credential = "Zoë"
	await until_ended()
	check(endings[0][0] == ThrongClient.EndCode.NO_TOKEN and "throng serve" in endings[0][1] and endings[0][2], endings)
	check("--admin-port %d" % _mock.port in endings[0][1], endings)
	_mock.target_port = login_port
	equal(_mock.listen(), OK)
	await until_playing(client)
	equal(client.avatar_entity.fields.name, "Zoë")


func test_a_failure_gives_its_reason_on_one_line_and_retries_as_often_as_allowed() -> void:
	_mock.answer("429 Too Many Requests", "wait\na little\n".to_utf8_buffer())
	var client: ThrongClient = new_client()
	client.token_url = _mock.url() + "?key=1#part"
	client.token_headers = ["Authorization: Bearer abc"]
	client.retries = 1
	await until_ended(2)
	var text: String = "the login service at 127.0.0.1:%d answered 429: wait a little" % _mock.port
	equal(endings, [[ThrongClient.EndCode.NO_TOKEN, text, true], [ThrongClient.EndCode.NO_TOKEN, text, false]])
	var sent: String = _mock.received.get_string_from_utf8()
	check(sent.begins_with("POST /dev-login?key=1 HTTP") and sent.ends_with("\r\n\r\n" + client.credential), sent)
	check("Authorization: Bearer abc\r\n" in sent and "Content-Type: application/x-throng-login\r\n" in sent, sent)


func test_a_refusal_is_not_retried_until_the_game_connects_again() -> void:
	var client: ThrongClient = new_client()
	client.token_url = _mock.url()
	for status: int in [400, 401, 403]:
		_mock.answer("%d No" % status, "banned".to_utf8_buffer())
		client.connect_to_server()
		await until_ended()
		var text: String = "the login service at 127.0.0.1:%d answered %d: banned" % [_mock.port, status]
		equal(endings, [[ThrongClient.EndCode.NO_TOKEN, text, false]])
		equal(client.state, ThrongClient.State.IDLE)
		endings.clear()
	equal(_mock.connection_count, 3)
	client.token_url = login_url
	client.connect_to_server()
	await until_playing(client)


func test_the_sample_login_service_takes_a_secret_but_not_a_development_account() -> void:
	var client: ThrongClient = new_client()
	client.token_url = OS.get_cmdline_user_args()[4]
	client.credential = "godot1"
	await until_ended()
	check("a secret of 16 to 256 bytes" in endings[0][1] and not endings[0][2], endings)
	client.credential = Crypto.new().generate_random_bytes(16).hex_encode()
	client.connect_to_server()
	await until_playing(client)
	equal(client.avatar_entity.fields.name, "guest")


func test_an_answer_that_is_not_a_token_is_refused() -> void:
	for size: int in [0, 2047, 2049, 30_000]:
		_mock.answer("200 OK", "x".repeat(size).to_utf8_buffer())
		await _fails_with("did not answer with the 2048 bytes of a token")
	_mock.answer("200 OK", "x".repeat(2048).to_utf8_buffer())
	await _fails_with("token")
	_mock.response = ("HTTP/1.1 200 OK\r\nContent-Length: 2000000000\r\n\r\n" + "x".repeat(9000)).to_utf8_buffer()
	await _fails_with("did not answer with the 2048 bytes of a token")
	_mock.response = []
	_mock.closes_after_response = true
	await _fails_with("closed the connection without an answer")


func test_a_reason_is_read_when_it_is_chunked_or_ends_with_the_connection() -> void:
	var chunks: String = "2\r\nno\r\n1\r\nt\r\n0\r\n\r\n"
	_mock.response = ("HTTP/1.1 503 No\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks).to_utf8_buffer()
	await _fails_with("answered 503: not")
	_mock.response = "HTTP/1.1 503 No\r\nConnection: close\r\n\r\nlater".to_utf8_buffer()
	_mock.closes_after_response = true
	await _fails_with("answered 503: later")


func test_a_redirect_is_not_followed() -> void:
	_mock.answer("307 Temporary Redirect", [], "Location: " + _mock.url())
	await _fails_with("redirect")
	equal(_mock.connection_count, 1)


func test_a_silent_service_times_out() -> void:
	var request: TokenRequest = TokenRequest.new(_mock.url(), [])
	request.start("a")
	await until(func() -> bool: return request.poll() or not _mock.received.is_empty())
	equal(request.error, "")
	request._waited_msec = TokenRequest.TIMEOUT_SECONDS * 1000
	await until(request.poll)
	check(request.error.ends_with("did not answer within 10 seconds"), request.error)


func test_plain_http_to_another_host_is_refused_before_any_connection() -> void:
	# The addon does not count this spelling as loopback, yet a connection to it would reach the mock and nothing else.
	var client: ThrongClient = new_client()
	client.token_url = "http://[::ffff:127.0.0.1]:%d/" % _mock.port
	await until_ended()
	await frames(3)
	check("must be https" in endings[0][1] and not endings[0][2] and _mock.connection_count == 0, endings)

	# A request that is never started only reads its URL.
	for host: String in ["a.invalid", "127.0.0.1.invalid", "localhost.invalid", "127.0.0.1@a.invalid", "127.0.0.256"]:
		check(TokenRequest.new("http://%s/" % host, []).error != "", host)
	for url: String in ["http://localhost", "HTTP://127.9.0.1:1/a", "http://[::1]:1?a", "https://a.invalid/token"]:
		equal(TokenRequest.new(url, []).error, "")


func test_a_token_function_may_fail_or_be_too_late() -> void:
	for case: Array in [["signed out", "signed out"], [7, "token_source returned no token"]]:
		var text: String = case[1]
		await _fails_with(text, func() -> Variant: return case[0])
	var client: ThrongClient = new_client()
	client.token_source = func() -> String:
		client.leave()
		await client.ended
		return "too late"
	await until_ended()
	await frames(3)
	equal(endings, [[ThrongClient.EndCode.LEFT, "the client left", false]])


func test_a_failure_that_nothing_handles_is_printed() -> void:
	var client: ThrongClient = ThrongClient.new()
	client.token_source = func() -> String: return "signed out"
	client.retries = 0
	add_child(client)
	await frames(3)
	expect_errors("Throng: signed out")


func _fails_with(text: String, source: Callable = Callable()) -> void:
	var client: ThrongClient = new_client()
	client.token_url = _mock.url()
	client.token_source = source
	client.retries = 0
	await until_ended()
	check(endings[0][0] == ThrongClient.EndCode.NO_TOKEN and text in endings[0][1], endings)
	endings.clear()
	client.free()
