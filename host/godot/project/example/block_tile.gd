class_name BlockTile
extends Button
## Shows any block of any mod as a picture, with its job, its tanks and its items below.

const TANK_COLOURS: Dictionary[String, Color] = {"energy": Color.GOLD, "fluid": Color.DODGER_BLUE}

var block: CraftboxBlock

var _host: CraftboxWorld
var _rows := VBoxContainer.new()
var _tank_bars: Array[ProgressBar] = []
var _items := HBoxContainer.new()


func _init(host: CraftboxWorld, shown: CraftboxBlock) -> void:
	_host = host
	block = shown
	flat = true
	custom_minimum_size = Vector2(154, 168)
	_rows.set_anchors_and_offsets_preset(PRESET_FULL_RECT, PRESET_MODE_MINSIZE, 6)
	_rows.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_rows)
	_rows.add_child(_picture(block.block.id, 72))
	_rows.add_child(_label(host.catalog.name("block", block.block.id)))
	if block.block.id in host.catalog.ids("machine"):
		block.progressed.connect(_add_bar(1.0, Color.LIME_GREEN).set_value)
	if block.block.key != null:
		for tank in host.world.tanks(block.cell):
			_tank_bars.append(_add_bar(tank.capacity, TANK_COLOURS.get(tank.kind, Color.WHITE)))
	_items.alignment = BoxContainer.ALIGNMENT_CENTER
	_rows.add_child(_items)
	block.changed.connect(_show_items)
	host.ticked.connect(_on_ticked)
	block.refresh()


func _on_ticked() -> void:
	for tank in _tank_bars.size():
		_tank_bars[tank].value = _host.world.level(block.block.key, tank).amount
	# A pipe changes a block's slots without a signal.
	if _host.world.current_tick() % 10 == 0:
		block.refresh()


func _show_items() -> void:
	for shown in _items.get_children():
		shown.free()
	var counts: Dictionary[String, int] = {}
	for stack: Craftbox.ItemStack in block.block.inputs + block.block.outputs:
		if stack != null:
			counts[stack.item] = counts.get(stack.item, 0) + stack.count
	for item in counts:
		_items.add_child(_picture(item, 24))
		_items.add_child(_label(str(counts[item])))


func _picture(item: String, side: int) -> TextureRect:
	var picture := TextureRect.new()
	picture.texture = _host.icon(item)
	picture.custom_minimum_size = Vector2(side, side)
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	picture.mouse_filter = MOUSE_FILTER_IGNORE
	return picture


func _add_bar(most: float, colour: Color) -> ProgressBar:
	var bar := ProgressBar.new()
	var fill := StyleBoxFlat.new()
	fill.bg_color = colour
	bar.add_theme_stylebox_override("fill", fill)
	bar.max_value = most
	bar.show_percentage = false
	bar.custom_minimum_size.y = 6
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	_rows.add_child(bar)
	return bar


static func _label(words: String) -> Label:
	var label := Label.new()
	label.text = words
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.add_theme_font_size_override("font_size", 14)
	return label
