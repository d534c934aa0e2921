class_name InventorySlot
extends Panel
## Shows one slot of the bag, and says what the mouse does to it.

signal used
signal discarded
signal received(from_index: int)

@onready var _icons: Node2D = %Icons
@onready var _count: Label = %Count


func show_stack(item: int, count: int) -> void:
	for icon: Node2D in _icons.get_children():
		icon.visible = icon.name == Items.name_of(item)
	_count.text = str(count) if count > 0 else ""
	tooltip_text = Items.name_of(item) if count > 0 else ""


func _gui_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click == null or not click.pressed or _count.text.is_empty():
		return
	if click.button_index == MOUSE_BUTTON_RIGHT:
		discarded.emit()
	elif click.double_click:
		used.emit()


func _get_drag_data(_at: Vector2) -> Variant:
	if _count.text.is_empty():
		return null
	var icon: Node2D = _icons.duplicate()
	icon.position = Vector2.ZERO
	var preview: Control = Control.new()
	preview.add_child(icon)
	set_drag_preview(preview)
	return self


func _can_drop_data(_at: Vector2, data: Variant) -> bool:
	return data is InventorySlot and data != self


func _drop_data(_at: Vector2, data: Variant) -> void:
	var from: InventorySlot = data
	received.emit(from.get_index())
