extends Node
## Accepts one TLS connection on loopback, and forwards it in the clear to another loopback port.

var port: int

var _listener: TCPServer = TCPServer.new()
var _options: TLSOptions
var _near: StreamPeerTLS = StreamPeerTLS.new()
var _far: StreamPeerTCP = StreamPeerTCP.new()
var _target_port: int


func _init(options: TLSOptions, target_port: int) -> void:
	_options = options
	_target_port = target_port
	_listener.listen(0, "127.0.0.1")
	port = _listener.get_local_port()


func _process(_delta: float) -> void:
	if _listener.is_connection_available():
		_near.accept_stream(_listener.take_connection(), _options)
		_far.connect_to_host("127.0.0.1", _target_port)
	if _near.get_status() in [StreamPeerTLS.STATUS_HANDSHAKING, StreamPeerTLS.STATUS_CONNECTED]:
		_near.poll()
		_far.poll()
	if _near.get_status() == StreamPeerTLS.STATUS_CONNECTED and _far.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_forward(_near, _far)
		_forward(_far, _near)


func _forward(from: StreamPeer, to: StreamPeer) -> void:
	var count: int = from.get_available_bytes()
	if count > 0:
		var bytes: PackedByteArray = from.get_partial_data(count)[1]
		to.put_data(bytes)
