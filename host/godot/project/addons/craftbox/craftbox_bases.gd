class_name CraftboxBases
extends RefCounted
## What the objects of [Craftbox] have besides their operations: the calls that take integers.
##
## A slot is a [Vector3i] of the item's number, the count, and the number of the item's data.
## [code]Vector3i.ZERO[/code] is an empty one.


## Something that a machine did in a tick.
class TickEvent:
	var key: int
	## One of [enum Craftbox.EventKind].
	var kind: int
	## Why it stalled, if it did: one of [enum Craftbox.Code].
	var code: int
	var position: Vector3i

	func _init(parts: Array) -> void:
		key = parts[0]
		kind = parts[1]
		code = parts[2]
		position = parts[3]


## What is in one tank.
class TankLevel:
	var amount: int
	var capacity: int
	## A number from [method Craftbox.Catalog.thing_number], or -1 if the tank is empty.
	var thing: int

	func _init(parts: Array) -> void:
		amount = parts[0]
		capacity = parts[1]
		thing = parts[2]


class LoaderBase:
	extends CraftboxObject

	## [param game] is the folder or zip of the game's own content, or empty for the example game.
	static func create(game := "") -> Craftbox.Loader:
		var outcome: Array = CraftboxNative.new_loader(ProjectSettings.globalize_path(game))
		return Craftbox.Loader.new(outcome[1] if outcome[0] == 0 else 0)

	## Declares a function that mods can call. It gets a dictionary of [code]mod_id[/code],
	## [code]actor[/code] and [code]arguments[/code]. It gives a dictionary, or a string to refuse.
	func add_function(id: String, function: Callable) -> bool:
		return _check(CraftboxNative.add_function(_handle, id, function)).is_ok


class CatalogBase:
	extends CraftboxObject

	## The number of the recipe that a kind of machine makes of its input slots, or -1.
	func find(machine: int, inputs: Array[Vector3i]) -> int:
		return _value_or(-1, CraftboxNative.find(_handle, machine, inputs))


class GuideBase:
	extends CraftboxObject


class SessionBase:
	extends CraftboxObject


class UploadBase:
	extends CraftboxObject


class DownloadBase:
	extends CraftboxObject


class ViewBase:
	extends CraftboxObject


class Ticking:
	extends CraftboxObject

	## How much of a machine's job is done, from 0 to 1, or -1 if it has no job.
	func progress(key: int) -> float:
		return _value_or(-1.0, CraftboxNative.progress(_handle, key))

	## What is in one of a machine's tanks. They are counted from 0, in the order of their definition.
	func level(key: int, tank: int) -> TankLevel:
		var answer := _check(CraftboxNative.level(_handle, key, tank))
		return TankLevel.new(answer.value) if answer.is_ok else null

	func _tick(lend: Callable) -> Array[TickEvent]:
		var events: Array[TickEvent] = []
		for parts: Array in _value_or([], CraftboxNative.tick(_handle, lend)):
			events.append(TickEvent.new(parts))
		return events


class WorldBase:
	extends Ticking

	## Advances by one tick, and says what the machines did.
	func tick() -> Array[TickEvent]:
		return _tick(Callable())


class RuntimeBase:
	extends Ticking

	## Uses a machine on its inputs followed by its outputs, which change in place.
	## Says how many crafts that made or started.
	func craft(key: int, slots: Array[Vector3i], actor: Variant = null, times := 1) -> int:
		return _value_or(0, CraftboxNative.craft(_handle, key, slots, actor, times))

	## Has the next tick look at a machine. Call it whenever you have changed the machine's slots.
	func wake(key: int) -> bool:
		return _check(CraftboxNative.wake(_handle, key)).is_ok

	## Advances by one tick. [param lend] takes a machine's key, and gives its slots as an
	## [code]Array[Vector3i][/code], which is empty if the machine is not loaded.
	func tick(lend: Callable) -> Array[TickEvent]:
		return _tick(lend)

	## Puts as much of a fluid or an energy as fits into a machine's tanks, and says how much.
	func fill(key: int, thing: int, amount: int) -> int:
		return _value_or(0, CraftboxNative.fill(_handle, key, thing, amount))

	## Takes up to [param amount] of it out of a machine's tanks, and says how much.
	func drain(key: int, thing: int, amount: int) -> int:
		return _value_or(0, CraftboxNative.drain(_handle, key, thing, amount))
