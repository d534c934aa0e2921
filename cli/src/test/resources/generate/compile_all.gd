extends SceneTree
## Compiles every script in res://generated with every warning as an error, and makes one of each class.


func _init() -> void:
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting["name"]
		if key.begins_with("debug/gdscript/warnings/") and setting["type"] == TYPE_INT:
			ProjectSettings.set_setting(key, 2)
	ProjectSettings.settings_changed.emit()
	for file: String in DirAccess.get_files_at("res://generated"):
		var script: GDScript = load("res://generated/" + file)
		var is_valid: bool = script != null and script.can_instantiate()
		if is_valid:
			_use(script)
		print("compiled " if is_valid else "refused ", file)
	quit()


func _use(script: GDScript) -> void:
	var client: ThrongClient = script.new()
	client.free()
	for constant: Variant in script.get_script_constant_map().values():
		if constant is GDScript:
			var inner: GDScript = constant
			var instance: RefCounted = inner.new()
			for property: Dictionary in inner.get_script_property_list():
				var property_name: String = property["name"]
				instance.get(property_name)
