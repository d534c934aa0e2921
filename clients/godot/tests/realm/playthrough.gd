extends "virtual_player.gd"
## Plays through the client, and prints what its screen shows for RealmClientIT to check.

const PredictionCheck := preload("prediction_check.gd")
const WALKS_MAX: int = 4

@onready var _status: Label = realm.get_node("Hud/StatusLine")


func _play() -> void:
	await until(func() -> bool: return not _status.text.is_empty())
	print("status: ", _status.text)
	await until(func() -> bool: return client.hero_avatar != null and not client.hero_avatar.guild.is_empty())
	var overhead: Label3D = client.hero_avatar.node.get_node("%Name")
	print("overhead: ", overhead.text)
	await _fight()
	await gather(Items.WOOD)
	await _use_inventory()
	await _chat()
	await _walk()
	print("waiting to be kicked")
	await until(func() -> bool: return _status.text.begins_with("Not connected"))
	print("status: ", _status.text.replace("\n", " | "))
	tap(KEY_R)
	await until(func() -> bool: return client.hero_avatar != null)
	print("back as ", client.hero_avatar.name)
	get_tree().quit()


func _fight() -> void:
	realm.get_node("Popups").child_entered_tree.connect(func(popup: Label3D) -> void: print("popup: ", popup.text))
	await work(monster, KEY_SPACE, func() -> bool: return targeting.target != null and targeting.target.health < 100)
	var victim: RealmClient.MonsterEntity = targeting.target
	var bar: MeshInstance3D = victim.node.get_node("%HealthBar")
	var share: float = (bar.material_override as ShaderMaterial).get_shader_parameter(&"share")
	print("health bar: %d of %d" % [roundi(share * 100), victim.health])
	await kill_and_loot()


## Drinks a potion and drops another. Both leave the first slot.
func _use_inventory() -> void:
	var inventory: Control = realm.get_node("Hud/Inventory")
	tap(KEY_I)
	var slot: Control = inventory.get_node("%Slots").get_child(0)
	await until(func() -> bool: return slot.is_visible_in_tree() and slot.get_parent_control().size.y > slot.size.y)
	var count: Label = slot.get_node("%Count")
	var potions: int = int(count.text)
	click(slot.get_global_rect().get_center(), MOUSE_BUTTON_LEFT, true)
	await until(func() -> bool: return int(count.text) == potions - 1)
	click(slot.get_global_rect().get_center(), MOUSE_BUTTON_RIGHT)
	await until(func() -> bool: return int(count.text) == potions - 2)
	var shown: PackedStringArray = [(inventory.get_node("%Gold") as Label).text]
	for each: Control in inventory.get_node("%Slots").get_children():
		if not each.tooltip_text.is_empty():
			shown.append("%s %s" % [(each.get_node("%Count") as Label).text, each.tooltip_text])
	print("inventory: ", ", ".join(shown))


func _chat() -> void:
	var history: RichTextLabel = realm.get_node("Hud/Chat").get_node("%Log")
	var own_name: String = client.hero_avatar.name
	say("[b]Grüße[/b] from %s" % own_name)
	say("/w %s [img]x[/img] & 100%%s" % own_name)
	say("/w nobody hello")
	say("ü".repeat(101))
	await client.request_tell_guild("one line\n\u0085\u2028\u2029\u202eNotice: from " + own_name)
	for awaited: String in ["[/b] from " + own_name, "To ", "From ", "nobody has", "Notice: from " + own_name]:
		await until(func() -> bool: return awaited in history.get_parsed_text())
	for line: String in history.get_parsed_text().split("\n"):
		print("chat: ", line)


## A busy machine can make the server skip an input, and a monster can kill the hero, so a corrected walk is repeated.
func _walk() -> void:
	var check: PredictionCheck
	for attempt: int in WALKS_MAX:
		check = PredictionCheck.new(client)
		await _run_in_a_circle(check)
		check.stop()
		if check.error_meters < 0.1 and check.error_stamina == 0:
			break
	print("walked %d m, corrected by %.3f m and %d stamina" % [check.meters, check.error_meters, check.error_stamina])


## Walks, sprints until no stamina is left, walks on with the sprint key down, and stands.
func _run_in_a_circle(check: PredictionCheck) -> void:
	hold(KEY_Q, true)
	hold(KEY_W, true)
	await _confirm_inputs(check, 10)
	hold(KEY_SHIFT, true)
	await until(func() -> bool: return check.stamina_min < 20)
	await _confirm_inputs(check, 10)
	for key: Key in [KEY_Q, KEY_W, KEY_SHIFT]:
		hold(key, false)
	await _confirm_inputs(check, 5)


func _confirm_inputs(check: PredictionCheck, count: int) -> void:
	await until(func() -> bool: return check.last_input > 0)
	var last: int = check.last_input + count
	await until(func() -> bool: return client.get_gauge(ThrongClient.Gauge.CONFIRMED_INPUT) >= last)
