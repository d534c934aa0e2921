extends MultiMeshInstance3D
## Scatters grass or flowers about the camera. They are decoration, which the server knows nothing of.

const TILE_SIZE: float = 16.0
const TILES_ACROSS: int = 5

@export var mesh: Mesh
@export var colors: PackedColorArray
@export var clumps_per_tile: int = 40
@export var clump_size: int = 5
@export var clump_radius: float = 0.2


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.mesh = mesh
	multimesh.instance_count = TILES_ACROSS * TILES_ACROSS * clumps_per_tile * clump_size
	for tile: int in TILES_ACROSS * TILES_ACROSS:
		_fill(tile)


## Every tile is the same, so a move by whole tiles does not show.
func _process(_delta: float) -> void:
	var eye: Vector3 = get_viewport().get_camera_3d().global_position
	position = Vector3(snappedf(eye.x, TILE_SIZE), 0, snappedf(eye.z, TILE_SIZE))


func _fill(tile: int) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = clumps_per_tile
	var row: int = floori(float(tile) / TILES_ACROSS)
	var corner: Vector3 = (Vector3(tile % TILES_ACROSS, 0, row) - Vector3(1, 0, 1) * TILES_ACROSS / 2) * TILE_SIZE
	for clump: int in clumps_per_tile:
		var center: Vector3 = corner + Vector3(random.randf(), 0, random.randf()) * TILE_SIZE
		for part: int in clump_size:
			var turn: Basis = Basis(Vector3.UP, random.randf() * TAU)
			var lean: Basis = turn * Basis(Vector3.RIGHT, random.randf() * 0.5)
			var place: Vector3 = center + turn.z * random.randf() * clump_radius + Vector3.UP * 0.08
			var index: int = (tile * clumps_per_tile + clump) * clump_size + part
			multimesh.set_instance_transform(index, Transform3D(lean * random.randf_range(0.6, 1.3), place))
			multimesh.set_instance_color(index, colors[clump % colors.size()])
