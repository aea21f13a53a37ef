class_name CraftboxPlayer
extends Node
## A player of the [CraftboxWorld] above this node, with an inventory.

## The inventory holds something else than before.
signal inventory_changed

## A saved world's player of this name is used again. If there is none, one is added.
@export var player_name := "player"
## What a new player starts with: items' ids, and how many of each.
@export var starting_items: Dictionary[String, int] = {}

## The id by which the world knows the player.
var id: int
## The inventory's slots. An empty one is null.
var inventory: Array[Craftbox.ItemStack] = []

var _host: CraftboxWorld


func _enter_tree() -> void:
	_host = CraftboxWorld.above(self)
	if _host == null:
		push_error("A CraftboxPlayer must be below a CraftboxWorld.")
	elif _host.world != null:
		id = _find_or_add()
		refresh()


## Puts items from outside the world in the inventory, and says whether they fitted.
func give(item: String, count := 1) -> bool:
	var has_fitted := _host.world.give(id, item, count)
	refresh()
	return has_fitted


## Reads the inventory again. Call it after you have changed that through [member CraftboxWorld.world].
func refresh() -> void:
	inventory = _host.world.inventory(id)
	inventory_changed.emit()


func _find_or_add() -> int:
	for identity in _host.world.identities():
		if identity.name == player_name:
			return identity.id
	var added := _host.world.add_identity(player_name)
	for item in starting_items:
		_host.world.give(added, item, starting_items[item])
	return added
