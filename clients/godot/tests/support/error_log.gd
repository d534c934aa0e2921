extends Logger
## Collects the errors and warnings that Godot prints.

var lines: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_notifies_editor: bool,
	_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	lines.append(code + " " + rationale)
