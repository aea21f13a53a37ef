extends VBoxContainer
## A factory from the mod Voltworks, seen from the side.

## From the top. Every block faces east, which is to the right.
const ROWS: Array[Array] = [
	["voltworks:pump", "voltworks:fluid_pipe", "voltworks:boiler", "voltworks:fluid_pipe", "voltworks:turbine", ""],
	["", "voltworks:generator", "cable", "cable", "cable", "voltworks:charger"],
	["chest", "voltworks:item_pipe", "voltworks:advanced_crusher", "voltworks:advanced_furnace", "chest", ""],
]
const SUPPLIES: Dictionary[Vector3i, Dictionary] = {
	Vector3i(2, 0, 0): {"coal": 64},
	Vector3i(5, -1, 0): {"voltworks:battery": 1},
	Vector3i(0, -2, 0): {"coal": 64, "iron_ore": 128},
}
const NEXT_FACE: Dictionary[String, String] = {"east": "down", "down": "west", "west": "up", "up": "east"}
const WRENCH_SLOT := 0

@onready var _host := CraftboxWorld.above(self)
@onready var _player: CraftboxPlayer = %Player


func _ready() -> void:
	_host.loaded.connect(_build)
	_host.load_failed.connect(_show_failure)
	_host.refused.connect(_show_failure)
	%Leave.pressed.connect(get_tree().change_scene_to_file.bind("res://example/workshop.tscn"))


func _build() -> void:
	for row in ROWS.size():
		for column in ROWS[row].size():
			var id: String = ROWS[row][column]
			%Tiles.add_child(Control.new() if id == "" else _build_tile(id, Vector3i(column, -row, 0)))


func _build_tile(id: String, cell: Vector3i) -> BlockTile:
	var node := CraftboxBlock.new()
	node.block_id = id
	node.cell = cell
	node.facing = "east"
	node.builder = _player
	add_child(node)
	var supplies: Dictionary = SUPPLIES.get(cell, {})
	for item: String in supplies:
		_host.world.insert_items(cell, item, supplies[item])
	var tile := BlockTile.new(_host, node)
	tile.pressed.connect(_turn.bind(node))
	return tile


func _turn(node: CraftboxBlock) -> void:
	_host.world.use_item(_player.id, WRENCH_SLOT, node.cell, NEXT_FACE.get(node.block.facing, "east"))
	node.refresh()
	%Message.text = "It faces %s." % node.block.facing


func _show_failure(failure: CraftboxObject.Failure) -> void:
	%Message.text = failure.message
