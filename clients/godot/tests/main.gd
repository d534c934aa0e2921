extends Node
## Runs each test_* function of one suite: -- SUITE LOGIN_URL GAME_PORT [TOKEN_FILE SAMPLE_LOGIN_URL].
## GodotAddonIT starts it.

const Suite := preload("support/suite.gd")


func _ready() -> void:
	# Tests change the scene, and this node must outlast that.
	get_tree().current_scene = null
	process_mode = Node.PROCESS_MODE_ALWAYS
	await get_tree().process_frame
	var script: GDScript = load("res://tests/%s_test.gd" % OS.get_cmdline_user_args()[0])
	var passed_count: int = 0
	var failed_count: int = 0
	for method: Dictionary in script.get_script_method_list():
		var test: String = method.name
		if test.begins_with("test_"):
			var suite: Suite = script.new()
			get_tree().root.add_child(suite)
			if await suite.run(test):
				passed_count += 1
			else:
				failed_count += 1
			suite.queue_free()
			await get_tree().process_frame
	print("%d passed, %d failed" % [passed_count, failed_count])
	get_tree().quit(1 if failed_count > 0 else 0)
