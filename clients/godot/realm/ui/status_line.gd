extends Label
## Says how the connection stands, and why it has ended.

@export var client: RealmClient

var _while_away: String = "Connecting..."


func _ready() -> void:
	client.joined.connect(func() -> void: _while_away = "Joining...")
	client.ended.connect(_on_ended)


func _process(_delta: float) -> void:
	if client.hero_avatar == null:
		text = _while_away
	else:
		var round_trip_ms: float = client.get_gauge(ThrongClient.Gauge.RTT_SECONDS) * 1000
		text = "%d entities in view, ping %d ms" % [client.entities.size(), roundi(round_trip_ms)]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"reconnect") and client.state == ThrongClient.State.IDLE:
		_while_away = "Connecting..."
		client.connect_to_server()


func _on_ended(_code: ThrongClient.EndCode, reason: String, will_retry: bool) -> void:
	_while_away = "Not connected: %s\n%s" % [reason, "Trying again..." if will_retry else "Press R to connect again"]
