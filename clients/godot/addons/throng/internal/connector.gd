extends RefCounted
## Makes each attempt to connect: it applies the client's settings, gets a token, and hands that to the library.

enum Option { VERSION = 1, TRANSPORT, RETRIES }

const Accounts := preload("accounts.gd")
const TokenRequest := preload("token_request.gd")
const VIA_PATTERN: String = r"\A(?:([0-9.]+)|\[([0-9a-fA-F:.]+)\]):(\d{1,5})\z"

## Why the last attempt had no token, or "". The library knows only that it had none.
var failure: String = ""

var _client: ThrongClient
var _core: RefCounted
var _request: TokenRequest
# Tells a token that a function returns late from one that is still wanted.
var _attempt: int = 0


func _init(client: ThrongClient, core: RefCounted) -> void:
	_client = client
	_core = core


func begin() -> void:
	cancel()
	var mistake: String = _apply_settings()
	if mistake != "":
		_give_up(mistake)
	elif _client.token_source.is_null():
		_post()
	else:
		@warning_ignore("missing_await")
		_ask_source(_attempt)


func cancel() -> void:
	_attempt += 1
	_request = null
	failure = ""


func poll() -> void:
	if _request != null and _request.poll():
		var done: TokenRequest = _request
		_request = null
		if done.error == "":
			_connect_with(done.token)
		elif done.is_refused:
			_give_up(done.error)
		else:
			_fail(done.error)


func _apply_settings() -> String:
	var version: int = _client.game_version if _client.game_version != 0 else _client._default_version()
	if _core.call(&"set_option", Option.VERSION, version) < 0:
		return "game_version must not be negative"
	if _core.call(&"set_option", Option.TRANSPORT, _client.transport) < 0:
		return "transport must be a ThrongClient.Transport"
	if _core.call(&"set_option", Option.RETRIES, _client.retries) < 0:
		return "retries must not be negative"
	if not _apply_via():
		return "via must be an IP address and a port, such as 127.0.0.1:7778"
	for requirement: Array in _client._requirements():
		if _core.callv(&"require", requirement) != 0:
			return "the generated code's requirement %s was refused" % [requirement]
	return ""


func _apply_via() -> bool:
	if _client.via == "":
		return _core.call(&"set_via", "", 0) == 0
	var parts: RegExMatch = RegEx.create_from_string(VIA_PATTERN).search(_client.via)
	if parts == null:
		return false
	return _core.call(&"set_via", parts.get_string(1) + parts.get_string(2), parts.get_string(3).to_int()) == 0


func _post() -> void:
	var request: TokenRequest = TokenRequest.new(_client.token_url, _client.token_headers)
	if request.error != "":
		_give_up(request.error)
		return
	var credential: String = _client.credential
	if credential == "" and request.is_loopback:
		var number: int = Accounts.number_for(_client)
		if number < 0:
			_give_up("no account number could be claimed in %s, so set a credential" % Accounts.folder())
			return
		credential = "godot%d" % number
	request.start(credential)
	_request = request


func _ask_source(attempt: int) -> void:
	if not _client.token_source.is_valid():
		_give_up("token_source is not a function that can be called")
		return
	var answer: Variant = await _call_source()
	if attempt != _attempt:
		return
	if answer is PackedByteArray:
		var token: PackedByteArray = answer
		_connect_with(token)
	else:
		_fail(str(answer) if answer is String and answer != "" else "token_source returned no token")


# An error in a call ends the function that made it, so this function does nothing else.
func _call_source() -> Variant:
	return await _client.token_source.call()


func _connect_with(token: PackedByteArray) -> void:
	var result: int = _core.call(&"connect_with", token)
	if result < 0:
		var text: String = _core.call(&"code_text", result)
		_fail(text)


func _fail(text: String) -> void:
	failure = text
	_core.call(&"no_token")


# Ends the attempt with no retry, for a mistake that would only be made again.
func _give_up(text: String) -> void:
	_fail(text)
	_core.call(&"leave")
