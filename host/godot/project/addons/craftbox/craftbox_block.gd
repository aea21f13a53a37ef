class_name CraftboxBlock
extends Node
## One block of the [CraftboxWorld] above this node: a chest, a crafting table or a machine.
##
## An action that is not allowed or not possible gives 0, and the world emits [signal CraftboxWorld.refused].

## Its slots may hold something else than before.
signal changed
## It has taken the inputs for a timed job.
signal started
## It has delivered the outputs of a craft.
signal delivered
## It cannot go on, and this is why.
signal stalled(cause: String)
## Its job has got further, to a fraction from 0 to 1. It is 0 when there is no job.
signal progressed(fraction: float)

## The id of the block. If the world has nothing at [member cell], this is built there.
@export var block_id := ""
## Where it is in the world.
@export var cell := Vector3i.ZERO
## The way that it looks when it is built.
@export_enum("north", "south", "east", "west", "up", "down") var facing := "north"
## Who builds and owns it.
@export var builder: CraftboxPlayer

## The block as it was last read, with its slots. It is null if there is none.
var block: Craftbox.PlacedBlock

var _host: CraftboxWorld
var _fraction := 0.0


func _ready() -> void:
	_host = CraftboxWorld.above(self)
	if _host == null:
		push_error("A CraftboxBlock must be below a CraftboxWorld.")
		return
	if _host.world == null:
		return
	if builder != null and _host.world.block(cell) == null:
		_host.world.build(builder.id, block_id, cell)
		if _host.world.failure == null and facing != "north":
			_host.world.turn(builder.id, cell, facing)
	_host.machine_acted.connect(_on_machine_acted)
	_host.ticked.connect(_on_ticked)
	refresh()


## Moves items from a player's inventory into the block, and says how many.
## With null for [param count] or [param slot], that is all that fit, wherever they fit.
func insert(player: CraftboxPlayer, item: String, count: Variant = null, slot: Variant = null) -> int:
	return _after(player, _host.world.insert(player.id, cell, item, count, slot))


## Moves a machine's outputs, a chest's contents or one slot into a player's inventory, and says how many.
## Slots are counted from 0: the inputs, and then the outputs.
func take(player: CraftboxPlayer, slot: Variant = null) -> int:
	return _after(player, _host.world.take(player.id, cell, null, null, slot))


## Has a player use the machine, and says how many crafts that made or started.
func craft(player: CraftboxPlayer, times := 1) -> int:
	return _after(player, _host.world.craft(player.id, cell, times))


## Reads the block again. Call it after you have changed that through [member CraftboxWorld.world],
## and while you show a block that hoppers or mods may change.
func refresh() -> void:
	block = _host.world.block(cell)
	changed.emit()


func _after(player: CraftboxPlayer, count: int) -> int:
	if count > 0:
		player.refresh()
		refresh()
	return count


func _on_machine_acted(event: CraftboxBases.TickEvent) -> void:
	if event.position != cell:
		return
	refresh()
	match event.kind:
		Craftbox.EventKind.STARTED:
			started.emit()
		Craftbox.EventKind.DELIVERED:
			delivered.emit()
		Craftbox.EventKind.STALLED:
			var status := _host.world.status(cell)
			if status != null and status.cause != null:
				stalled.emit(status.cause)


func _on_ticked() -> void:
	if block == null or block.key == null or not progressed.has_connections():
		return
	var fraction := maxf(_host.world.progress(block.key), 0.0)
	if _host.world.failure != null:
		refresh()
	if fraction != _fraction:
		_fraction = fraction
		progressed.emit(fraction)
