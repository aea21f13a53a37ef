//! Between Godot's values and JSON. Godot's own JSON would turn every integer into a float.

use craftbox_bindings::{Code, Error, Result, Slot};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde_json::{Value as Json, json};

/// Far deeper than any data may be. An array can hold itself.
const MAX_DEPTH: usize = 64;

pub fn bad(message: impl std::fmt::Display) -> Error {
    Error::new(Code::BadArgument, message)
}

pub fn to_json(value: &Variant) -> Result<Json> {
    nested_to_json(value, 0)
}

fn nested_to_json(value: &Variant, depth: usize) -> Result<Json> {
    if depth > MAX_DEPTH {
        return Err(bad(format!("a value nests more than {MAX_DEPTH} deep, or holds itself")));
    }
    let inner = |value: Variant| nested_to_json(&value, depth + 1);
    Ok(match value.get_type() {
        VariantType::NIL => Json::Null,
        VariantType::BOOL => value.to::<bool>().into(),
        VariantType::INT => value.to::<i64>().into(),
        VariantType::FLOAT if value.to::<f64>().is_finite() => value.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::VECTOR3I => json!(value.to::<Vector3i>().to_array()),
        VariantType::PACKED_BYTE_ARRAY => json!({ "$bytes": value.to::<PackedByteArray>().as_slice() }),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().map(GString::to_string).collect()
        }
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().map(inner).collect::<Result<_>>()?,
        VariantType::DICTIONARY => {
            let entries = value.to::<AnyDictionary>();
            Json::Object(
                entries
                    .iter_shared()
                    .map(|(key, value)| Ok((key.to_string(), inner(value)?)))
                    .collect::<Result<_>>()?,
            )
        }
        _ => return Err(bad(format!("craftbox has no form for the value {value}"))),
    })
}

pub fn parse(json: &str) -> Variant {
    to_variant(&serde_json::from_str(json).unwrap_or_default())
}

fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(flag) => flag.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(integer) => integer.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => text.to_variant(),
        Json::Array(list) => list.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Json::Object(fields) => {
            if let Some(bytes) =
                fields.get("$bytes").and_then(|bytes| serde_json::from_value::<Vec<u8>>(bytes.clone()).ok())
            {
                return PackedByteArray::from(bytes).to_variant();
            }
            let mut dictionary = VarDictionary::new();
            fields.iter().for_each(|(key, value)| dictionary.set(&key.to_variant(), &to_variant(value)));
            dictionary.to_variant()
        }
    }
}

pub fn unsigned<T: TryFrom<i64>>(integer: i64) -> Result<T> {
    T::try_from(integer).map_err(|_| bad(format!("{integer} is negative, or too large")))
}

pub fn slots_in(array: &Array<Vector3i>) -> impl Iterator<Item = Slot> {
    array.iter_shared().map(|slot| slot.to_array().map(i32::cast_unsigned).into())
}

/// The same for an array that is to be changed.
pub fn writable(array: &Variant) -> Result<Array<Vector3i>> {
    let array = array.try_to::<Array<Vector3i>>().ok().filter(|array| !array.is_read_only());
    array.ok_or_else(|| bad("slots must be an Array[Vector3i] that is not read-only"))
}

pub fn store(array: &mut Array<Vector3i>, slots: &[Slot]) {
    // A callback may have resized it meanwhile.
    array.clear();
    array.extend(slots.iter().map(|&slot| Vector3i::from_array(<[u32; 3]>::from(slot).map(u32::cast_signed))));
}
