class_name Movement
## How a hero moves: the same steps as the server's Movement.java, in the game's axes. Change the two together.

const WALK_SPEED: float = 4.0
const SPRINT_SPEED: float = 7.0
const STAMINA_SPENT_PER_SECOND: float = 200.0
const STAMINA_GAINED_PER_SECOND: float = 100.0


static func apply(body: ThrongBody, input: RealmClient.PlayerInput, seconds: float) -> void:
	var hero: RealmClient.HeroEntity = RealmClient.HeroEntity.of_fields(body.fields)
	var cost: int = ceili(STAMINA_SPENT_PER_SECOND * seconds)
	var sprints: bool = input.walks and input.sprints and hero.stamina >= cost
	if sprints:
		hero.stamina -= cost
	elif not input.sprints:
		hero.stamina = mini(hero.STAMINA_MAX, hero.stamina + ceili(STAMINA_GAINED_PER_SECOND * seconds))
	var speed: float = SPRINT_SPEED if sprints else WALK_SPEED if input.walks else 0.0
	body.heading = input.course
	body.velocity_x = speed * cos(body.heading)
	body.velocity_y = speed * sin(body.heading)
	body.x = clampf(body.x + body.velocity_x * seconds, -RealmClient.EXTENT, RealmClient.EXTENT)
	body.y = clampf(body.y + body.velocity_y * seconds, -RealmClient.EXTENT, RealmClient.EXTENT)
