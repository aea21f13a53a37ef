extends SceneTree
## Runs a script of host/script through the addon's methods.

var _values := {}
var _own_slots := {}
var _failure: CraftboxObject.Failure


func _initialize() -> void:
	for line in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		_failure = null
		var result: Variant = _run(line)
		if _failure != null:
			print("! ", _show([_failure.code, _failure.message, _failure.diagnostics]))
		else:
			print("= ", _show(result))
	_values.clear()
	quit()


func _run(line: String) -> Variant:
	var parts := RegEx.create_from_string("^(?:(\\w+) = )?(\\S+) (\\S+)(?: <(\\w+))? ?(.*)$").search(line).strings
	var target: Variant = _values.get(parts[2])
	var rest := parts[5]
	for found in RegEx.create_from_string("\\$([a-z]+)").search_all(rest):
		rest = rest.replace(found.strings[0], _show(_values[found.strings[1]]))
	var result: Variant = null
	if parts[3] == "!write":
		FileAccess.open(rest, FileAccess.WRITE).store_buffer(_values[parts[4]])
	elif parts[3] == "!read":
		result = FileAccess.get_file_as_bytes(rest)
	elif parts[3].begins_with("!"):
		result = _run_own(target, parts[3], rest)
	else:
		result = _call_method(target, parts[3], rest, _values.get(parts[4]))
	if result is CraftboxObject:
		result.failed.connect(func(failure: CraftboxObject.Failure) -> void: _failure = failure)
	_values[parts[1]] = result
	# A method with nothing to give says whether it went well.
	var is_question := parts[3].begins_with("is_")
	return null if result is bool and not is_question else result


func _call_method(target: CraftboxObject, operation: String, json: String, bytes: Variant) -> Variant:
	# Godot's own notation is JSON that keeps integers.
	var named: Dictionary = str_to_var(json) if json != "" else {}
	var arguments := []
	for method in target.get_method_list():
		if method.name == operation:
			for parameter: Dictionary in method.args:
				var value: Variant = bytes if parameter.type == TYPE_PACKED_BYTE_ARRAY else named.get(parameter.name)
				arguments.append(CraftboxObject.vector_of(value) if parameter.type == TYPE_VECTOR3I else value)
	return target.callv(operation, arguments)


func _run_own(target: Variant, operation: String, rest: String) -> Variant:
	var n: Array[int] = []
	for found in RegEx.create_from_string("\\d+").search_all(rest):
		n.append(found.get_string().to_int())
	var result: Variant = null
	match operation:
		"!loader":
			result = Craftbox.Loader.create()
		"!free":
			target.close()
		"!functions":
			target.add_function("depth", func(_call: Dictionary) -> Dictionary: return {"base:depth": 7})
			target.add_function("closed", func(_call: Dictionary) -> String: return "not today")
		"!find":
			var recipe: int = target.find(n[0], _slots(n))
			result = null if recipe < 0 else recipe as Variant
		"!put":
			_own_slots[n[0]] = _slots(n)
			target.wake(n[0])
		"!slots":
			result = _own_slots[n[0]].duplicate()
		"!craft":
			result = target.craft(n[0], _own_slots[n[0]], n[2] as Variant if n.size() > 2 else null, n[1])
		"!tick":
			result = []
			for _tick in n[0]:
				for event: CraftboxBases.TickEvent in target.tick() if target is Craftbox.World else target.tick(_lend):
					result.append([event.key, event.kind, event.code, event.position])
		"!progress":
			var done: float = target.progress(n[0])
			result = null if done < 0 else int(done * 1000) as Variant
		"!level":
			var level: CraftboxBases.TankLevel = target.level(n[0], n[1])
			result = [level.amount, level.capacity, level.thing]
		_:
			result = target.callv(operation.substr(1), n)
	return result


func _lend(key: int) -> Array[Vector3i]:
	return _own_slots.get(key, [] as Array[Vector3i])


func _slots(n: Array[int]) -> Array[Vector3i]:
	var slots: Array[Vector3i] = []
	for start in range(1, n.size(), 3):
		slots.append(CraftboxObject.vector_of(n.slice(start, start + 3)))
	return slots


func _show(value: Variant) -> String:
	# Godot leaves most control characters in JSON as they are.
	return JSON.stringify(_plain(value), "", false, true).replace(char(1), "\\u0001")


func _plain(value: Variant) -> Variant:
	var plain: Variant = value
	if value is CraftboxObject or value is PackedByteArray:
		plain = "object" if value is CraftboxObject else "bytes"
	elif value is Vector3i:
		plain = [value.x, value.y, value.z]
	elif value is Array:
		plain = value.map(_plain)
	elif value is Dictionary:
		plain = {}
		for key: Variant in value:
			plain[str(key)] = _plain(value[key])
	elif value is Object and value != null:
		plain = {}
		for property: Dictionary in value.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				plain[property.name] = _plain(value.get(property.name))
	return plain
