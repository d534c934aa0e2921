extends PanelContainer
## Shows the hero's bag and gold. A slot changes only when the server has changed it.

signal failed(reason: String)

const SLOT: PackedScene = preload("slot.tscn")

@export var client: RealmClient

@onready var _gold: Label = %Gold
@onready var _slots: GridContainer = %Slots


func _ready() -> void:
	client.avatar_changed.connect(_refresh.unbind(1))
	client.hero_updated.connect(_on_hero_updated)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"inventory"):
		visible = not visible
		_refresh()


func _on_hero_updated(hero: RealmClient.HeroEntity, names: Array[StringName]) -> void:
	if hero == client.hero_avatar and (&"bag" in names or &"gold" in names):
		_refresh()


func _refresh() -> void:
	if not visible or client.hero_avatar == null:
		return
	_gold.text = "%d gold" % client.hero_avatar.gold
	var bag: Array[RealmClient.HeroBagRow] = client.hero_avatar.bag
	for index: int in bag.size():
		var slot: InventorySlot = _slots.get_child(index) if index < _slots.get_child_count() else _add_slot(index)
		slot.show_stack(bag[index].item, bag[index].count)


func _add_slot(index: int) -> InventorySlot:
	var slot: InventorySlot = SLOT.instantiate()
	slot.used.connect(func() -> void: _report(await client.request_drink(index)))
	slot.discarded.connect(func() -> void: _report(await client.request_drop(index, 1)))
	slot.received.connect(func(from: int) -> void: _report(await client.request_swap_slots(from, index)))
	_slots.add_child(slot)
	return slot


func _report(reply: ThrongReply) -> void:
	if not reply.ok:
		failed.emit(reply.error)
