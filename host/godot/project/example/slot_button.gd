class_name SlotButton
extends Button
## Shows one slot.

signal right_clicked

var stack: Craftbox.ItemStack

var _count := Label.new()


func _init() -> void:
	custom_minimum_size = Vector2(64, 64)
	expand_icon = true
	icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	clip_text = true
	var style := StyleBoxFlat.new()
	style.bg_color = Color(0.42, 0.44, 0.5)
	style.set_content_margin_all(8)
	add_theme_stylebox_override("normal", style)
	_count.position = Vector2(4, 40)
	_count.add_theme_constant_override("outline_size", 6)
	_count.add_theme_color_override("font_outline_color", Color.BLACK)
	add_child(_count)


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		right_clicked.emit()


func show_stack(host: CraftboxWorld, shown: Craftbox.ItemStack) -> void:
	stack = shown
	icon = host.icon(stack.item) if stack != null else null
	tooltip_text = host.catalog.name("item", stack.item) if stack != null else ""
	text = tooltip_text if icon == null else ""
	_count.text = str(stack.count) if stack != null and stack.count > 1 else ""
