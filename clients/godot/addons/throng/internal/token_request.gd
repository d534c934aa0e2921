extends RefCounted
## One POST to a login service. It follows no redirect and uses no proxy.

const TOKEN_BYTES: int = 2048
const TIMEOUT_SECONDS: int = 10
const REASON_CHARACTERS_MAX: int = 200
const CONTENT_TYPE: String = "Content-Type: application/x-throng-login"
const URL_PATTERN: String = r"\A(?i)(https?)://(?:([a-z0-9._-]+)|\[([0-9a-f:.]+)\])(?::(\d{1,5}))?([/?][!-~]*)?\z"
const HEADER_PATTERN: String = r"\A[\w!#$%&'*+.^`|~-]+:[^\x00-\x08\x0a-\x1f\x7f]*\z"
const LOOPBACK_PATTERN: String = r"\A(localhost|::1|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3})\z"
# A frame may take long, as when a level loads. Only this much of it counts towards the time-out.
const FRAME_MSEC_MAX: int = 1000
const POLLS_PER_FRAME: int = 8
const REFUSALS: Array[int] = [400, 401, 403]

## Why there is no token.
var error: String = ""
## Whether the service has refused the request itself, which would fail again.
var is_refused: bool = false
var token: PackedByteArray = []
var is_loopback: bool = false

var _http: HTTPClient = HTTPClient.new()
var _is_secure: bool
var _host: String
var _port: int
var _path: String
var _headers: PackedStringArray
var _credential: String
var _has_sent: bool = false
var _code: int = 0
var _body: PackedByteArray = []
var _waited_msec: int = 0
var _polled_msec: int = Time.get_ticks_msec()


## Sets [member error] if the request must not be made.
func _init(url: String, headers: PackedStringArray) -> void:
	var parts: RegExMatch = RegEx.create_from_string(URL_PATTERN).search(url)
	if parts == null:
		error = "token_url must look like https://login.example.com/token"
		return
	_is_secure = parts.get_string(1).to_lower() == "https"
	_host = (parts.get_string(2) + parts.get_string(3)).to_lower()
	_port = parts.get_string(4).to_int() if parts.get_string(4) != "" else (443 if _is_secure else 80)
	_path = "/" + parts.get_string(5).get_slice("#", 0).trim_prefix("/")
	is_loopback = RegEx.create_from_string(LOOPBACK_PATTERN).search(_host) != null
	if _port < 1 or _port > 65535:
		error = "token_url's port must be from 1 to 65535"
	elif not _is_secure and not is_loopback:
		error = "token_url must be https unless its host is loopback, since a token holds the connection's keys"
	else:
		_take_headers(headers)


func start(credential: String) -> void:
	_credential = credential
	_http.read_chunk_size = 2 * TOKEN_BYTES
	if _http.connect_to_host(_host, _port, TLSOptions.client() if _is_secure else null) != OK:
		_fail_to_connect()


## Returns true once there is a token or an error.
func poll() -> bool:
	var now_msec: int = Time.get_ticks_msec()
	_waited_msec += mini(now_msec - _polled_msec, FRAME_MSEC_MAX)
	_polled_msec = now_msec
	for count: int in POLLS_PER_FRAME:
		if not _is_done():
			_advance()
	if not _is_done() and _waited_msec > TIMEOUT_SECONDS * 1000:
		error = "%s did not answer within %d seconds" % [_service(), TIMEOUT_SECONDS]
	return _is_done()


func _is_done() -> bool:
	return error != "" or not token.is_empty()


func _take_headers(headers: PackedStringArray) -> void:
	var pattern: RegEx = RegEx.create_from_string(HEADER_PATTERN)
	var has_type: bool = false
	for header: String in headers:
		if pattern.search(header) == null:
			error = 'each of token_headers must be one line, such as "Name: value"'
		has_type = has_type or header.to_lower().begins_with("content-type:")
	_headers = headers.duplicate()
	if not has_type:
		_headers.append(CONTENT_TYPE)
	# Godot's own Host header leaves the brackets off an IPv6 address.
	if _host.contains(":"):
		_headers.append("Host: [%s]:%d" % [_host, _port])


func _advance() -> void:
	var status: HTTPClient.Status = _http.get_status()
	# Godot forgets the code when the connection closes.
	_code = maxi(_code, _http.get_response_code())
	if status == HTTPClient.STATUS_BODY:
		_body.append_array(_http.read_response_body_chunk())
		if _body.size() > TOKEN_BYTES or _http.get_status() != HTTPClient.STATUS_BODY:
			_finish()
	elif _has_sent and _http.has_response():
		_finish()
	elif status == HTTPClient.STATUS_CONNECTED and not _has_sent:
		_has_sent = true
		_send()
	elif status in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING]:
		var _status_tells: Error = _http.poll()
	elif status == HTTPClient.STATUS_TLS_HANDSHAKE_ERROR:
		error = "%s has no certificate that can be trusted" % _service()
	elif _has_sent:
		error = "%s closed the connection without an answer" % _service()
	else:
		_fail_to_connect()


func _send() -> void:
	var body: PackedByteArray = _credential.to_utf8_buffer()
	if body.is_empty():
		_headers.append("Content-Length: 0")
	if _http.request_raw(HTTPClient.METHOD_POST, _path, _headers, body) != OK:
		error = "the request to %s could not be sent" % _service()


func _finish() -> void:
	if _code >= 300 and _code < 400:
		error = "%s answered with a redirect, which is not followed" % _service()
	elif _code != HTTPClient.RESPONSE_OK:
		error = "%s answered %d: %s" % [_service(), _code, _reason()]
		is_refused = _code in REFUSALS
	elif _body.size() != TOKEN_BYTES:
		error = "%s did not answer with the %d bytes of a token" % [_service(), TOKEN_BYTES]
	else:
		token = _body


# Gives the start of the body as one line with no control characters.
func _reason() -> String:
	var line: PackedByteArray = _body.slice(0, TOKEN_BYTES)
	for index: int in line.size():
		if line[index] < 32 or line[index] == 127:
			line[index] = 32
	return line.get_string_from_utf8().left(REASON_CHARACTERS_MAX).strip_edges()


func _fail_to_connect() -> void:
	error = "%s cannot be reached" % _service()
	if is_loopback and _path == "/dev-login":
		error += ". Is `throng serve` running? `demo` and `cluster` need `--admin-port %d`." % _port


# The URL's path may hold a secret, so no message has it.
func _service() -> String:
	return "the login service at %s:%d" % ["[%s]" % _host if _host.contains(":") else _host, _port]
