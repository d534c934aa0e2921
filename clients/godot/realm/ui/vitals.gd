extends PanelContainer
## Shows the hero's name, level, health and stamina.

@export var client: RealmClient

@onready var _name: Label = %Name
@onready var _level: Label = %Level
@onready var _health: ProgressBar = %Health
@onready var _stamina: ProgressBar = %Stamina


func _process(_delta: float) -> void:
	var hero: RealmClient.HeroEntity = client.hero_avatar
	visible = hero != null
	if visible:
		_name.text = hero.name
		_level.text = "Level %d" % hero.level
		_health.ratio = float(hero.health) / hero.HEALTH_MAX
		_stamina.ratio = float(RealmClient.HeroEntity.of_fields(client.predicted_fields).stamina) / hero.STAMINA_MAX
