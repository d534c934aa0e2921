extends RefCounted
## Runs the client's predictor on a second body, which the server never corrects. How far the avatar gets from that
## body is the sum of its corrections.

var error_meters: float = 0.0
var error_stamina: int = 0
var stamina_min: int = RealmClient.HeroEntity.STAMINA_MAX
var meters: float = 0.0
var last_input: int = 0

var _client: RealmClient
var _predictor: Callable
var _uncorrected: ThrongBody


func _init(client: RealmClient) -> void:
	_client = client
	_predictor = client.predictor
	client.predictor = _predict


func stop() -> void:
	_client.predictor = _predictor


func _predict(body: ThrongBody, input: RealmClient.PlayerInput, seconds: float) -> void:
	if not body.is_replay:
		if _uncorrected == null:
			_uncorrected = ThrongBody.new()
			_uncorrected.position = body.position
			_uncorrected.fields = body.fields.duplicate()
		var stamina: int = body.fields.stamina
		var uncorrected_stamina: int = _uncorrected.fields.stamina
		error_meters = maxf(error_meters, body.position.distance_to(_uncorrected.position))
		error_stamina = maxi(error_stamina, absi(stamina - uncorrected_stamina))
		stamina_min = mini(stamina_min, stamina)
		_predictor.call(_uncorrected, input, seconds)
		meters += _uncorrected.velocity.length() * seconds
		last_input = body.input_number
	_predictor.call(body, input, seconds)
