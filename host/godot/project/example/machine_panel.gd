class_name MachinePanel
extends VBoxContainer
## Shows any machine of any mod: its slots, its tanks, and how it is getting on.

## The player wants to put the item in their hand into this input slot.
signal slot_chosen(slot: int)

var slots: Array[SlotButton] = []
var craft_button := Button.new()
var progress_bar := ProgressBar.new()

var _host: CraftboxWorld
var _machine: CraftboxBlock
var _state := Label.new()
var _tank_bars: Array[ProgressBar] = []


func _init(host: CraftboxWorld, machine: CraftboxBlock, player: CraftboxPlayer) -> void:
	_host = host
	_machine = machine
	var kind := host.catalog.machine(machine.block.id)
	_add_label(host.catalog.name("block", kind.id)).add_theme_font_size_override("font_size", 22)
	var row := HBoxContainer.new()
	add_child(row)
	_add_slots(row, kind.inputs, kind.width, player)
	row.add_child(_label("  >  "))
	_add_slots(row, kind.outputs, ceili(kind.outputs / 3.0), player)
	if kind.is_automatic:
		_add_gauges()
	else:
		add_child(craft_button)
		craft_button.pressed.connect(machine.craft.bind(player))
	machine.changed.connect(_show_slots)
	_show_slots()


func _add_slots(row: Container, count: int, columns: int, player: CraftboxPlayer) -> void:
	var grid := GridContainer.new()
	grid.columns = columns
	grid.size_flags_vertical = SIZE_SHRINK_CENTER
	row.add_child(grid)
	var are_inputs := slots.is_empty()
	for number in range(slots.size(), slots.size() + count):
		var button := SlotButton.new()
		var take := _machine.take.bind(player, number)
		button.pressed.connect(slot_chosen.emit.bind(number) if are_inputs else take)
		button.right_clicked.connect(take)
		grid.add_child(button)
		slots.append(button)


func _add_gauges() -> void:
	progress_bar.max_value = 1.0
	add_child(progress_bar)
	_machine.progressed.connect(progress_bar.set_value)
	for tank in _host.world.tanks(_machine.cell):
		_add_label(tank.name)
		var bar := ProgressBar.new()
		bar.max_value = tank.capacity
		bar.self_modulate = Color.GOLD
		add_child(bar)
		_tank_bars.append(bar)
	_state.autowrap_mode = TextServer.AUTOWRAP_WORD
	add_child(_state)
	_machine.stalled.connect(_state.set_text)
	_machine.progressed.connect(_state.set_text.bind("").unbind(1))
	_host.ticked.connect(_show_tanks)


func _show_slots() -> void:
	var stacks := _machine.block.inputs + _machine.block.outputs
	for number in slots.size():
		slots[number].show_stack(_host, stacks[number])
	var recipe: Variant = _host.world.find(_machine.cell)
	craft_button.disabled = recipe == null
	craft_button.text = "No recipe" if recipe == null else "Craft " + _product_of(recipe)


func _product_of(recipe: String) -> String:
	var outputs: Array = _host.catalog.describe("recipe", recipe).outputs
	return "" if outputs.is_empty() else _host.catalog.name("item", outputs[0].pool[0].item)


func _show_tanks() -> void:
	for tank in _tank_bars.size():
		_tank_bars[tank].value = _host.world.level(_machine.block.key, tank).amount


func _add_label(text: String) -> Label:
	var label := _label(text)
	add_child(label)
	return label


static func _label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	return label


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# A machine shows only some of these.
		for part: Control in [craft_button, progress_bar, _state]:
			if is_instance_valid(part) and part.get_parent() == null:
				part.free()
