class_name CraftboxWorld
extends Node
## Loads the mods, and runs a world of blocks with them.
##
## Put [CraftboxPlayer] and [CraftboxBlock] nodes anywhere below it. For what they do not offer, use [member world].

## The mods have loaded, and [member world] and [member catalog] are set.
signal loaded
## The mods did not load, or the save did not open.
signal load_failed(failure: CraftboxObject.Failure)
## An action was not allowed or not possible. The message is for the player.
signal refused(failure: CraftboxObject.Failure)
signal ticked
## A machine has started a job, delivered its outputs or stalled.
signal machine_acted(event: CraftboxBases.TickEvent)

## The folder or zip of the game's own content. If it is empty, the game is the example game.
@export var game := ""
## Mods, or folders of them. A folder that does not exist counts as empty.
@export var mods: PackedStringArray = ["user://mods"]
## The file that the world is opened from, if it exists, and that [method save] writes.
@export var save_file := ""
## All chances in a new world follow from this.
@export var world_seed := 0
## With 0, time passes only when you call [method tick].
@export var ticks_per_second := 20.0
## Whether mods that ask for it may place, break and turn blocks.
@export var mods_may_act := false

## Use it before this node enters the tree, to add the game's functions or change settings and limits.
var loader: Craftbox.Loader:
	get:
		if loader == null:
			loader = _new_loader()
		return loader
var world: Craftbox.World
var catalog: Craftbox.Catalog

var _has_file := false
var _ticks_due := 0.0
var _icons: Dictionary[String, Texture2D] = {}


## The nearest one above a node.
static func above(node: Node) -> CraftboxWorld:
	var ancestor := node.get_parent()
	while ancestor != null and not ancestor is CraftboxWorld:
		ancestor = ancestor.get_parent()
	return ancestor


# Not in _ready, because the nodes below need the world in theirs.
func _enter_tree() -> void:
	if world != null:
		return
	_has_file = save_file != "" and FileAccess.file_exists(save_file)
	world = loader.open_world(save_file) if _has_file else loader.load_world(world_seed)
	if world != null:
		catalog = world.catalog()
		world.failed.connect(_report.bind(refused))


func _ready() -> void:
	if world == null:
		_report(loader.failure, load_failed)
	else:
		loaded.emit()


func _physics_process(delta: float) -> void:
	_ticks_due += delta * ticks_per_second
	while _ticks_due >= 1.0:
		_ticks_due -= 1.0
		tick()


## Advances the world by one tick.
func tick() -> void:
	if world != null:
		for event in world.tick():
			machine_acted.emit(event)
		ticked.emit()


## Writes the world to [member save_file], and says whether that went well.
func save() -> bool:
	if _has_file:
		return world.save()
	_has_file = world.save_as(save_file)
	return _has_file


## An item's picture, or null if its mod has none.
func icon(item: String) -> Texture2D:
	if not _icons.has(item):
		var png := catalog.icon("item", item)
		var image := Image.new()
		var is_picture := _is_small_png(png) and image.load_png_from_buffer(png) == OK
		_icons[item] = ImageTexture.create_from_image(image) if is_picture else null
	return _icons[item]


# A stranger's tiny file can claim a size that would take gigabytes to unpack.
static func _is_small_png(png: PackedByteArray) -> bool:
	var header := StreamPeerBuffer.new()
	header.big_endian = true
	header.data_array = png.slice(16, 24)
	return header.get_size() == 8 and header.get_u32() <= 1024 and header.get_u32() <= 1024


func _new_loader() -> Craftbox.Loader:
	var made := Craftbox.Loader.create(game)
	# A failed load is reported in _ready.
	made.failed.connect(func(_failure: CraftboxObject.Failure) -> void: pass)
	made.set_cache("user://craftbox-compiled")
	made.permit("act", mods_may_act)
	if _is_packed_zip(game):
		made.add_zip(game.get_file(), FileAccess.get_file_as_bytes(game), true)
	for path in mods:
		if _is_packed_zip(path):
			made.add_zip(path.get_file(), FileAccess.get_file_as_bytes(path))
		elif path.get_extension() != "" or DirAccess.dir_exists_absolute(path):
			made.add_mods(path)
	return made


# In an exported game, only Godot can read what is under res://.
static func _is_packed_zip(path: String) -> bool:
	return path.begins_with("res://") and path.get_extension() == "zip"


func _report(failure: CraftboxObject.Failure, to: Signal) -> void:
	if to.has_connections():
		to.emit(failure)
	else:
		push_error(failure.message)
