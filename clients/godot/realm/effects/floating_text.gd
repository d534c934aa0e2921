extends Label3D
## A number or a few words that rise and fade.

const SECONDS: float = 1.4


func _ready() -> void:
	var tween: Tween = create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_OUT)
	var rise: Vector3 = Vector3(randf_range(-0.5, 0.5), 1.1, randf_range(-0.5, 0.5))
	tween.tween_property(self, "position", position + rise, SECONDS)
	for alpha: NodePath in [^"modulate:a", ^"outline_modulate:a"]:
		tween.tween_property(self, alpha, 0.0, SECONDS / 3).set_delay(SECONDS * 2 / 3)
	tween.finished.connect(queue_free)
