extends Object
## Makes the native library's one class. Scripts never name that class, so they still load when the library is missing.

## The oldest library that these scripts work with, as major * 1000000 + minor * 1000 + patch.
const VERSION_MIN: int = 1000
const MISSING: String = (
	"the native library for this platform is missing from addons/throng/bin, or is out of date. "
	+ "Build it with `./throng natives`, copy clients/godot/addons/throng into the project again, and restart Godot"
)

const ERROR_STATE: int = -4
const ERROR_NOT_FOUND: int = -5
const ERROR_FULL: int = -9


## Returns a new ThrongCore, or null.
static func create_core() -> RefCounted:
	var core: RefCounted = ClassDB.instantiate(&"ThrongCore") if ClassDB.class_exists(&"ThrongCore") else null
	return core if core != null and core.call(&"version") >= VERSION_MIN else null


## Returns the body for a pose that the library has given, or null if it gave none.
static func body_of(pose: Variant) -> ThrongBody:
	if pose == null:
		return null
	var numbers: PackedFloat64Array = pose
	var body: ThrongBody = ThrongBody.new()
	body.x = numbers[0]
	body.y = numbers[1]
	body.z = numbers[2]
	body.velocity_x = numbers[3]
	body.velocity_y = numbers[4]
	body.velocity_z = numbers[5]
	body.heading = numbers[6]
	body.orientation = Quaternion(numbers[7], numbers[8], numbers[9], numbers[10])
	return body


## Returns the fields with each row that is a [ThrongFields] as a [Dictionary], which is what the library takes.
static func plain(fields: Dictionary) -> Dictionary:
	var copy: Dictionary = {}
	for key: Variant in fields:
		var value: Variant = fields[key]
		if value is Array:
			var rows: Array = []
			for row: Variant in value:
				var typed: ThrongFields = row if is_instance_valid(row) and row is ThrongFields else null
				rows.append(typed.fields if typed != null else row)
			value = rows
		copy[key] = value
	return copy
