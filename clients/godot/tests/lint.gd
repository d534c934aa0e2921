extends SceneTree
## Compiles each script that the arguments name, and exits with 1 if any fails. .ci/godot makes warnings errors.


func _initialize() -> void:
	var has_failed: bool = false
	for path: String in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		has_failed = has_failed or script == null or not script.can_instantiate()
	quit(1 if has_failed else 0)
