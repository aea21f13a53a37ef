extends MarginContainer
## The example's screen: a panel for each machine, and the inventory.

const INVENTORY_SLOTS := 36

var _held := ""

@onready var _host := CraftboxWorld.above(self)
@onready var _player: CraftboxPlayer = %Player
@onready var _inventory: GridContainer = %Inventory
@onready var _message: Label = %Message


func _ready() -> void:
	_host.loaded.connect(_build)
	_host.load_failed.connect(_show_failure)
	_host.refused.connect(_show_failure)
	%Leave.pressed.connect(get_tree().change_scene_to_file.bind("res://example/factory.tscn"))


func _build() -> void:
	for machine: CraftboxBlock in [%Table, %Dynamo, %Grinder]:
		if machine.block != null:
			var panel := MachinePanel.new(_host, machine, _player)
			panel.slot_chosen.connect(_put_in.bind(machine))
			%Machines.add_child(panel)
	for _slot in INVENTORY_SLOTS:
		var button := SlotButton.new()
		button.pressed.connect(_pick.bind(button))
		_inventory.add_child(button)
	_player.inventory_changed.connect(_show_inventory)
	_show_inventory()


func _pick(button: SlotButton) -> void:
	_held = button.stack.item if button.stack != null else ""
	_message.text = "In hand: " + button.tooltip_text if _held != "" else ""


func _put_in(slot: int, machine: CraftboxBlock) -> void:
	if _held == "":
		_message.text = "Pick an item in the inventory first."
	else:
		machine.insert(_player, _held, 1, slot)


func _show_inventory() -> void:
	for slot in INVENTORY_SLOTS:
		var stack := _player.inventory[slot] if slot < _player.inventory.size() else null
		(_inventory.get_child(slot) as SlotButton).show_stack(_host, stack)


func _show_failure(failure: CraftboxObject.Failure) -> void:
	_message.text = failure.message
