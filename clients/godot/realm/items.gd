class_name Items
## The realm's items, by the numbers that RealmSchema.java gives them.

enum { NONE, WOOD, ORE, PELT, POTION }

const _NAMES: Dictionary[int, String] = {WOOD: "Wood", ORE: "Ore", PELT: "Pelt", POTION: "Potion"}


static func name_of(item: int) -> String:
	return _NAMES[item] if _NAMES.has(item) else "Item %d" % item
