extends SceneTree
## Plays the example by pressing its buttons, and tries the callbacks.
## It takes the folder of the mod `surveyor`, and perhaps a folder for screenshots.

const WORKSHOP := preload("res://example/workshop.tscn")
const FACTORY := preload("res://example/factory.tscn")

var _passed := 0
var _failed := 0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var workshop: CraftboxWorld = WORKSHOP.instantiate()
	workshop.ticks_per_second = 0
	workshop.save_file = OS.get_temp_dir().path_join("workshop-%d.db" % OS.get_process_id())
	root.add_child(workshop)
	await process_frame
	_play(workshop)
	await _take_screenshot("godot.png")
	_reopen(workshop)
	await _run_the_factory()
	_try_callbacks(arguments[0])
	_try_a_broken_mod(arguments[0])
	print("%d passed, %d failed" % [_passed, _failed])
	quit(1 if _failed > 0 else 0)


func _check(holds: bool, what: String) -> void:
	if holds:
		_passed += 1
	else:
		_failed += 1
		print("failed: ", what)


func _take_screenshot(file: String) -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() > 1:
		await create_timer(0.5).timeout
		root.get_texture().get_image().save_png(arguments[1].path_join(file))


func _put(workshop: Node, item: String, slot: SlotButton, count := 1) -> void:
	for button: SlotButton in workshop.get_node("%Inventory").get_children():
		if button.stack != null and button.stack.item == item:
			button.pressed.emit()
	for _click in count:
		slot.pressed.emit()


func _play(workshop: CraftboxWorld) -> void:
	var panels := workshop.get_node("%Machines").get_children()
	var table: MachinePanel = panels[0]
	var grinder: MachinePanel = panels[2]
	_put(workshop, "base:coal", table.slots[1], 2)
	_check(table.craft_button.disabled, "coal alone is no recipe")
	_put(workshop, "base:stick", table.slots[4], 2)
	_check(table.craft_button.text == "Craft Torch", "the button names the product")
	table.craft_button.pressed.emit()
	table.slots[9].pressed.emit()
	var player: CraftboxPlayer = workshop.get_node("%Player")
	_check(player.inventory[-1].item == "base:torch" and player.inventory[-1].count == 4, "the torches are taken")
	table.slots[9].pressed.emit()
	_check(workshop.get_node("%Message").text == "there is nothing to move", "a refusal is shown")

	var reasons := []
	workshop.get_node("%Grinder").stalled.connect(reasons.append)
	_put(workshop, "base:iron_ore", grinder.slots[0], 5)
	for _tick in 10:
		workshop.tick()
	_check(grinder.progress_bar.value == 0 and "power" in str(reasons), "the grinder waits for power")
	_put(workshop, "base:coal", panels[1].slots[0], 3)
	for _tick in 100:
		workshop.tick()
	_check(grinder.slots[1].stack.item == "sparks:iron_dust", "the Lua mod has ground an ore")
	_check(absf(grinder.progress_bar.value - 0.65) < 0.05, "the bar shows the second ore")


func _reopen(workshop: CraftboxWorld) -> void:
	var file := workshop.save_file
	var slots: int = workshop.get_node("%Player").inventory.size()
	_check(workshop.save() and workshop.save(), "it saves")
	workshop.free()
	workshop = WORKSHOP.instantiate()
	workshop.save_file = file
	root.add_child(workshop)
	_check(workshop.world.current_tick() == 110, "a freed node has let go of its file")
	_check(workshop.get_node("%Player").inventory.size() == slots, "the player is the same one")
	workshop.free()
	DirAccess.remove_absolute(file)


func _run_the_factory() -> void:
	var factory: CraftboxWorld = FACTORY.instantiate()
	factory.ticks_per_second = 0
	root.add_child(factory)
	for _tick in 590:
		factory.tick()
	await _take_screenshot("factory.png")
	var tiles := factory.get_node("%Tiles").get_children()
	var ingots: Craftbox.ItemStack = tiles[16].block.block.inputs[0]
	_check(ingots != null and ingots.item == "base:iron_ingot" and ingots.count > 10, "the factory makes ingots")
	var battery: Craftbox.ItemStack = tiles[11].block.block.outputs[0]
	_check(battery != null and battery.data == {"voltworks:charge": 5000}, "the mod's Lua has charged a battery")
	tiles[14].pressed.emit()
	_check(tiles[14].block.block.facing == "down", "the wrench turns the crusher")
	factory.free()


func _try_callbacks(surveyor: String) -> void:
	var loader := Craftbox.Loader.create()
	var made := []
	loader.add_mods(surveyor)
	loader.add_function("echo", func(asked: Dictionary) -> Dictionary: return asked.arguments)
	loader.add_function("nothing", func(_asked: Dictionary) -> void: pass)
	loader.add_function("meddle", func(_asked: Dictionary) -> Dictionary: return {"base:closed": made[0].close()})
	var runtime := loader.load_runtime()
	var codes := []
	made.append(runtime)
	runtime.failed.connect(func(failure: CraftboxObject.Failure) -> void: codes.append(failure.code))
	var data := {"base:ask": "base:echo", "base:raw": PackedByteArray([0, 255]), "base:whole": 2.0, "base:count": 2}
	_check(runtime.emit("player_joined", data)[0].data == data, "data comes back as it went")
	_check(
		"failed" in str(runtime.emit("player_joined", {"base:ask": "base:nothing"})[0].data), "no answer is a failure"
	)
	_check(
		runtime.emit("player_joined", {"base:ask": "base:meddle"})[0].data == {"base:closed": false},
		"no calling back in"
	)

	runtime.add_machine(1, "furnace")
	runtime.wake(1)
	runtime.tick(func(_key: int) -> String: return "no slots")
	runtime.wake(-1)
	runtime.emit("player_joined", {"base:node": root})
	var code := Craftbox.Code
	_check(codes == [code.IN_USE, code.CALLBACK_FAILED, code.BAD_ARGUMENT, code.BAD_ARGUMENT], str(codes))
	made.clear()


func _try_a_broken_mod(surveyor: String) -> void:
	var host := CraftboxWorld.new()
	var failures := []
	host.mods = [surveyor]
	host.loader.set_setting("surveyor", "no_such_setting", 1)
	host.load_failed.connect(failures.append)
	root.add_child(host)
	_check(
		failures.size() == 1 and "no_such_setting" in failures[0].diagnostics[0].message, "a failed load is signalled"
	)
	host.free()
