class_name CraftboxObject
extends RefCounted
## Something that the library holds. It ends when nothing refers to it, or when it is closed.

## A method has failed. If nothing is connected to this, the failure is pushed as an error.
signal failed(failure: Failure)

## Why this object's latest call failed, or null if it went well.
var failure: Failure

var _handle: int


## Why a call has failed.
class Failure:
	## One of [enum Craftbox.Code].
	var code: int
	## The cause, in words for the player.
	var message: String
	## After a failed load, a [Craftbox.Diagnostic] for each problem.
	var diagnostics: Array

	func _init(outcome: Array) -> void:
		code = outcome[0]
		message = outcome[1]
		for fields: Dictionary in outcome[2]:
			diagnostics.append(Craftbox.Diagnostic.new(fields))


## What a call has given.
class Answer:
	var is_ok: bool
	var value: Variant
	var bytes: PackedByteArray


func _init(handle: int) -> void:
	_handle = handle


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		CraftboxNative.release(_handle)


## Ends the object now. A world lets go of its file, and is not saved by this.
func close() -> bool:
	return _check(CraftboxNative.release(_handle)).is_ok


func _call(operation: String, arguments: Dictionary, bytes := PackedByteArray()) -> Answer:
	return _check(CraftboxNative.run(_handle, operation, arguments, bytes))


func _check(outcome: Array) -> Answer:
	var answer := Answer.new()
	answer.is_ok = outcome[0] == 0
	if answer.is_ok:
		failure = null
		answer.value = outcome[1] if outcome.size() > 1 else null
		answer.bytes = outcome[2] if outcome.size() > 2 else PackedByteArray()
		return answer
	var cause := Failure.new(outcome)
	failure = cause
	if failed.has_connections():
		failed.emit(cause)
		# A handler may have made a call that went well.
		failure = cause
	else:
		push_error(cause.message)
	return answer


func _value_or(fallback: Variant, outcome: Array) -> Variant:
	var answer := _check(outcome)
	return answer.value if answer.is_ok else fallback


static func vector_of(parts: Array) -> Vector3i:
	return Vector3i(parts[0], parts[1], parts[2])


static func list_of(values: Array, typed: Array, read: Callable) -> Array:
	typed.assign(values.map(read))
	return typed


static func map_of(fields: Dictionary, has_integer_keys: bool, read: Callable) -> Dictionary:
	var map := {}
	for key: String in fields:
		if has_integer_keys:
			map[key.to_int()] = read.call(fields[key])
		else:
			map[key] = read.call(fields[key])
	return map
