extends MeshInstance3D
## Keeps the ground under the camera.


func _process(_delta: float) -> void:
	position = get_viewport().get_camera_3d().global_position * Vector3(1, 0, 1)
