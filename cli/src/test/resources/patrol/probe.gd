extends PatrolClient
## Plays the patrol game, and prints its view in the form that PatrolView.java reads. Poses come from the spawned nodes,
## and fields from a copy that only the reports of changed fields keep up to date.
##
## Its arguments are its name, which ends with 2D or 3D, the login's URL, and a relay's port or 0.

const SPEED: float = 8.0

var _caller: String
var _is_flat: bool
var _copies: Dictionary[int, Dictionary] = {}
var _chime_count: int
var _chime_label: String
var _reply_count: int
var _receipt: String
var _failure: String


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	_caller = arguments[0]
	_is_flat = _caller.ends_with("2D")
	token_url = arguments[1]
	via = "" if arguments[2] == "0" else "127.0.0.1:" + arguments[2]
	# The two probes differ in all that they can.
	world_scale = 16.0 if _is_flat else 1.0
	timeline = Timeline.INTERPOLATED if _is_flat else Timeline.EXTRAPOLATED
	var root: Node = Node2D.new() as Node if _is_flat else Node3D.new()
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	scenes = {WalkerEntity.TYPE: scene, DroneEntity.TYPE: scene, SparkEntity.TYPE: scene}
	spawn_parent = Node.new()
	add_child(spawn_parent)
	predictor = _walk
	input_due.connect(_steer)
	entity_entered.connect(_on_entered)
	entity_updated.connect(_on_updated)
	entity_left.connect(_on_left)
	chime.connect(_on_chime)
	crossed.connect(func() -> void: print("crossed"))
	ended.connect(func(_code: EndCode, text: String, _will_retry: bool) -> void: print("ended: ", text))
	await joined
	while state == State.JOINED:
		await _stow()
		await get_tree().create_timer(0.25).timeout
		if walker_avatar != null and walker_avatar.rests:
			_print_view()
	get_tree().quit()


func _walk(body: ThrongBody, step: PlayerInput, seconds: float) -> void:
	body.velocity = Vector3(cos(step.course), sin(step.course), 0.0) * (SPEED if step.walks else 0.0)
	body.position += body.velocity * seconds
	if step.walks:
		body.heading = step.course


# Works in Godot's axes, as a game that follows the mouse would.
func _steer() -> void:
	var walker: WalkerEntity = walker_avatar
	input.walks = walker != null and not walker.rests
	if not input.walks:
		return
	var goal := Vector3(walker.goal_x, walker.goal_y, 0.0)
	if _is_flat:
		input.course = ThrongAxes.heading_2d(to_2d(goal) - (walker.node as Node2D).global_position)
	else:
		input.course = ThrongAxes.heading_3d(to_3d(goal) - (walker.node as Node3D).global_position)


func _stow() -> void:
	var bag: Array[StowRequestBagRow] = [StowRequestBagRow.new(), StowRequestBagRow.new()]
	bag[0].item = -7
	bag[0].note = "naïve"
	bag[1].item = 1000
	bag[1].note = "🦊"
	var reply: StowReply = await request_stow(_caller, PackedByteArray([0x00, 0xff, 0x80]), bag)
	if reply.ok:
		_reply_count += 1
		_receipt = reply.receipt
	else:
		_failure = reply.error


func _on_entered(entity: ThrongEntity) -> void:
	print("entered ", entity.id)
	_copies[entity.id] = _texts_of(entity)


func _on_updated(entity: ThrongEntity, names: Array[StringName]) -> void:
	var texts: Dictionary[StringName, String] = _texts_of(entity)
	for field: StringName in names:
		if _copies[entity.id][field] == texts[field]:
			print("ERROR: %s of %s has not changed" % [field, entity])
		_copies[entity.id][field] = texts[field]


func _on_left(entity: ThrongEntity, reason: ThrongEntity.LeaveReason) -> void:
	if reason == ThrongEntity.LeaveReason.DESPAWNED:
		print("despawned ", entity.id)


func _on_chime(event: ChimeEvent) -> void:
	_chime_count += 1
	_chime_label = event.label
	if event.serial != _chime_count:
		print("ERROR: chime %d came in place of %d" % [event.serial, _chime_count])


func _print_view() -> void:
	var lines: PackedStringArray = ["view begins"]
	for node: Node in spawn_parent.get_children():
		var entity: ThrongEntity = ThrongEntity.of(node)
		var line: String = "entity %d%s: %s" % [entity.id, _pose_of(node), entity.type]
		for field: StringName in _copies[entity.id]:
			line += " %s=%s" % [field, _copies[entity.id][field]]
		lines.append(line)
	lines.append("avatar: %d" % walker_avatar.id)
	lines.append("chimes: %d %s" % [_chime_count, _chime_label])
	lines.append("replies: %d %s" % [_reply_count, _receipt])
	lines.append("failure: %s\nview ends" % _failure)
	print("\n".join(lines))


# Goes back to the game's axes as the manual describes them, and not by the addon's own functions.
func _pose_of(node: Node) -> String:
	if _is_flat:
		var flat: Transform2D = (node as Node2D).global_transform
		return " %.4f %.4f %.4f %.4f" % [flat.origin.x / world_scale, -flat.origin.y / world_scale, flat.x.x, -flat.x.y]
	var solid: Transform3D = (node as Node3D).global_transform
	var text: String = ""
	for vector: Vector3 in [solid.origin, -solid.basis.z, solid.basis.y]:
		text += " %.4f %.4f %.4f" % [vector.x, -vector.z, vector.y]
	return text


func _texts_of(entity: ThrongEntity) -> Dictionary[StringName, String]:
	if entity is WalkerEntity:
		return _texts_of_walker(entity as WalkerEntity)
	if entity is DroneEntity:
		return _texts_of_drone(entity as DroneEntity)
	return {&"serial": str((entity as SparkEntity).serial)}


func _texts_of_walker(walker: WalkerEntity) -> Dictionary[StringName, String]:
	var bag: String = ""
	for row: WalkerBagRow in walker.bag:
		bag += "%d,%s;" % [row.item, row.note]
	return {
		&"caller": walker.caller,
		&"goal_x": "%.4f" % walker.goal_x,
		&"goal_y": "%.4f" % walker.goal_y,
		&"rests": str(int(walker.rests)),
		&"bag": bag,
	}


func _texts_of_drone(drone: DroneEntity) -> Dictionary[StringName, String]:
	var codes: String = ""
	for code: int in drone.codes:
		codes += "%d;" % code
	var cargo: String = ""
	for row: DroneCargoRow in drone.cargo:
		cargo += "%d,%.4f,%d,%.4f,%s;" % [row.item, row.weight, int(row.fragile), row.tilt, row.note]
	return {
		&"mileage": str(drone.mileage),
		&"charge": "%.4f" % drone.charge,
		&"lit": str(int(drone.lit)),
		&"bearing": "%.4f" % drone.bearing,
		&"label": drone.label,
		&"codes": codes,
		&"payload": drone.payload.hex_encode(),
		&"cargo": cargo,
	}
