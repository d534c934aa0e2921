extends Node3D
## Shows a tree or an ore node. Its id gives it the same shape, size and turn on every client.

var entity: RealmClient.NodeEntity

@onready var _shape: Node3D = %Shape
@onready var _stump: Node3D = %Stump
@onready var _trees: Node3D = %Trees
@onready var _rock: Node3D = %Rock
@onready var _crystals: Node3D = %Crystals


func _ready() -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = hash(entity.id)
	_shape.basis = Basis(Vector3.UP, random.randf() * TAU) * random.randf_range(0.85, 1.25)
	var tree: Node3D = _trees.get_child(random.rand_weighted([5, 4, 1]))
	tree.show()
	entity.changed.connect(_refresh.unbind(1))
	_refresh()


func _refresh() -> void:
	_stump.visible = entity.item == Items.WOOD
	_trees.visible = entity.item == Items.WOOD and entity.count > 0
	_rock.visible = entity.item == Items.ORE
	for crystal: Node3D in _crystals.get_children():
		crystal.visible = crystal.get_index() < entity.count
