extends SceneTree
## Writes project settings that make every warning of GDScript's an error, in addons too.

# connect(), erase() and append() return values that nobody needs.
const ALLOWED: String = "return_value_discarded"


func _initialize() -> void:
	for setting: Dictionary in ProjectSettings.get_property_list():
		var name: String = setting.name
		if name.begins_with("debug/gdscript/warnings/") and setting.type == TYPE_INT and not name.ends_with(ALLOWED):
			ProjectSettings.set_setting(name, 2)
	ProjectSettings.set_setting("debug/gdscript/warnings/directory_rules", {})
	quit(ProjectSettings.save())
