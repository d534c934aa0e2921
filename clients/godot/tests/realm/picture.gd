extends "virtual_player.gd"
## Plays among bots, and saves the screen in the middle of a fight. The second argument is the file.

const ANGLES: int = 24
const CAMERA_METERS: float = 9.0
const SUNLIGHT_SCORE: float = 5.0
const BLOW_TO_PICTURE_SECONDS: float = 0.12

var _is_taken: bool = false
var _score_min: float = 12.0


func _play() -> void:
	# Software rendering is too slow to play by, so the world is drawn only for the picture.
	get_viewport().disable_3d = true
	camera.set("distance", CAMERA_METERS)
	await until(func() -> bool: return client.hero_avatar != null and not client.hero_avatar.guild.is_empty())
	say("/guild Guild 1")
	await gather(Items.WOOD)
	await gather(Items.ORE)
	await kill_and_loot()
	say("Boars over here. Who is with me?")
	say("/w bot3 Meet me at the ore.")
	tap(KEY_I)
	client.struck.connect(_on_struck)
	await work(monster, KEY_SPACE, func() -> bool: return _is_taken)


## Each blow that gives no picture makes the next more likely to.
func _on_struck(blow: RealmClient.StruckEvent) -> void:
	await get_tree().create_timer(BLOW_TO_PICTURE_SECONDS).timeout
	if _is_taken or targeting.target == null or targeting.target.id != blow.target:
		return
	_score_min -= 0.25
	if _turn_to_the_best_view() >= _score_min:
		_is_taken = true
		get_viewport().disable_3d = false
		await RenderingServer.frame_post_draw
		get_tree().quit(get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[1]))


func _turn_to_the_best_view() -> float:
	var hero: Vector3 = client.hero_avatar.position_3d
	var sun: Node3D = realm.get_node("Land/Sun")
	var best: Transform3D = camera.transform
	var best_score: float = -INF
	for angle: int in ANGLES:
		camera.transform = camera.transform.translated(-hero).rotated(Vector3.UP, TAU / ANGLES).translated(hero)
		var score: float = SUNLIGHT_SCORE * camera.basis.z.dot(sun.basis.z)
		for entity: ThrongEntity in client.entities.values():
			score += _score_of(entity, camera.basis.inverse() * (entity.position_3d - hero))
		if score > best_score:
			best = camera.transform
			best_score = score
	camera.transform = best
	return best_score


## A good view has the target beside the hero, other figures behind them, and nothing in front of the two or among
## them. The place is from the hero, in the camera's axes.
func _score_of(entity: ThrongEntity, place: Vector3) -> float:
	if entity == client.hero_avatar:
		return 0.0
	if entity == targeting.target:
		return 0.0 if absf(place.x) > 1.3 and place.length() < 2.6 and place.z < 0.3 else -100.0
	if absf(place.x) > 0.8 * (CAMERA_METERS - place.z) + 1.5 or place.z < -22:
		return 0.0
	if place.z > 1 or (place.z > -3 and absf(place.x) < 3.5):
		return -6.0
	if entity is RealmClient.MonsterEntity:
		return 1.0 if (entity as RealmClient.MonsterEntity).health > 0 else -1.0
	return 1.5 if entity is RealmClient.HeroEntity else 0.0
