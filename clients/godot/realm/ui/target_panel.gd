extends PanelContainer
## Shows the target's level and health.

@export var targeting: Targeting

@onready var _name: Label = %Name
@onready var _health: ProgressBar = %Health


func _process(_delta: float) -> void:
	visible = targeting.target != null
	if visible:
		_name.text = "Boar, level %d" % targeting.target.level
		_health.ratio = float(targeting.target.health) / RealmClient.MonsterEntity.HEALTH_MAX
