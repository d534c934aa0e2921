extends Node
## Listens on loopback. It forwards each connection to another loopback port, or else answers with `response`.

## The system hands out no port in this range, so nothing else takes ours between `stop` and `listen`.
const FIRST_PORT: int = 26000
const PORT_COUNT: int = 4000

var port: int = FIRST_PORT + randi() % PORT_COUNT
var target_port: int = 0
var response: PackedByteArray = []
var closes_after_response: bool = false
var connection_count: int = 0
var received: PackedByteArray = []

var _listener: TCPServer = TCPServer.new()
var _near: StreamPeerTCP
var _far: StreamPeerTCP
var _has_answered: bool


func _init() -> void:
	while listen() == ERR_ALREADY_IN_USE:
		port += 1


func _process(_delta: float) -> void:
	if _listener.is_listening() and _listener.is_connection_available():
		_accept()
	if _is_open(_near) and _is_open(_far):
		_far.put_data(_read(_near))
		_near.put_data(_read(_far))
	elif _is_open(_near) and _far == null:
		received.append_array(_read(_near))
		if not _has_answered and received.get_string_from_ascii().contains("\r\n\r\n"):
			_has_answered = true
			_near.put_data(response)
			if closes_after_response:
				drop()


func listen() -> Error:
	return _listener.listen(port, "127.0.0.1")


func stop() -> void:
	_listener.stop()


func drop() -> void:
	_near = null
	_far = null


func url() -> String:
	return "http://127.0.0.1:%d/dev-login" % port


func answer(status: String, body: PackedByteArray, header: String = "Server: mock") -> void:
	response = ("HTTP/1.1 %s\r\n%s\r\nContent-Length: %d\r\n\r\n" % [status, header, body.size()]).to_utf8_buffer()
	response.append_array(body)


func _accept() -> void:
	connection_count += 1
	received = []
	_has_answered = false
	_near = _listener.take_connection()
	if target_port != 0:
		_far = StreamPeerTCP.new()
		_far.connect_to_host("127.0.0.1", target_port)


func _is_open(peer: StreamPeerTCP) -> bool:
	return peer != null and peer.poll() == OK and peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _read(peer: StreamPeerTCP) -> PackedByteArray:
	return peer.get_partial_data(maxi(peer.get_available_bytes(), 0))[1]
