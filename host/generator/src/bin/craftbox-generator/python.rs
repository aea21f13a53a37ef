//! The generated parts of the Python module.

use craftbox_generator::{Api, Field, Operation, Record, Type};
use heck::ToShoutySnakeCase;

use crate::{NOTICE, Numbered, comment, joined};

const IMPORTS: &str = "from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _objects
from ._plain import Path, Position, Slot
";

fn docstring(indent: &str, lines: &[String]) -> String {
    format!("{indent}\"\"\"{}\"\"\"\n", comment(indent, lines).trim())
}

/// Arguments take any sequence or mapping, and results are lists and dicts.
fn name_of(kind: &Type, is_argument: bool) -> String {
    let (list, map) = if is_argument { ("Sequence", "Mapping") } else { ("list", "dict") };
    match kind {
        Type::Nothing => "None".into(),
        Type::Flag => "bool".into(),
        Type::Small | Type::Large => "int".into(),
        Type::Float => "float".into(),
        Type::Text => "str".into(),
        Type::Path => "Path".into(),
        Type::Bytes => "bytes".into(),
        Type::Any => "Any".into(),
        Type::Data => format!("{map}[str, Any]"),
        Type::Position => "Position".into(),
        Type::Slot => "Slot".into(),
        Type::Optional(inner) => format!("{} | None", name_of(inner, is_argument)),
        Type::List(inner) => format!("{list}[{}]", name_of(inner, is_argument)),
        Type::Map(key, value) => format!("{map}[{}, {}]", name_of(key, is_argument), name_of(value, is_argument)),
        Type::Record(name) | Type::Choice(name) | Type::Object(name) => name.clone(),
    }
}

/// An expression that turns the parsed JSON in `json` into the type. `depth` keeps nested loops' names apart.
fn read(kind: &Type, json: &str, depth: usize) -> String {
    let each = format!("v{depth}");
    let converted = |inner| Some(read(inner, &each, depth + 1)).filter(|expression| *expression != each);
    match kind {
        Type::Optional(inner) if converted(inner).is_some() => {
            format!("(None if {json} is None else {})", read(inner, json, depth))
        }
        Type::List(inner) => converted(inner).map_or(json.into(), |value| format!("[{value} for {each} in {json}]")),
        Type::Map(key, value) if **key != Type::Text || converted(value).is_some() => {
            let key = if **key == Type::Text { format!("k{depth}") } else { format!("int(k{depth})") };
            format!("{{{key}: {} for k{depth}, {each} in {json}.items()}}", read(value, &each, depth + 1))
        }
        Type::Position => format!("tuple({json})"),
        Type::Slot => format!("Slot(*{json})"),
        Type::Record(name) => format!("{name}._read({json})"),
        Type::Object(name) => format!("{name}._adopt({json})"),
        _ => json.into(),
    }
}

fn method(operation: &Operation) -> String {
    let parameter = |argument: &Field| {
        let default = if argument.kind.is_optional() { " = None" } else { "" };
        format!(", {}: {}{default}", argument.name, name_of(&argument.kind, true))
    };
    let named = joined(operation.named_arguments().map(|each| format!("{:?}: {}", each.name, each.name)));
    let bytes = operation.bytes_argument().map(|argument| format!(", {}", argument.name)).unwrap_or_default();
    let call = format!("self._call({:?}, {{{named}}}{bytes})", operation.name);
    let result = name_of(&operation.result, false);
    let body = match &operation.result {
        Type::Nothing => call,
        Type::Bytes => format!("return {call}.payload"),
        kind => format!(
            "answer = {call}.value\n        result: {result} = {}\n        return result",
            read(kind, "answer", 0)
        ),
    };
    let parameters: String = operation.arguments.iter().map(parameter).collect();
    let docs = docstring("        ", &operation.docs);
    format!("\n    def {}(self{parameters}) -> {result}:\n{docs}        {body}\n", operation.name)
}

fn dataclass(record: &Record) -> String {
    let (name, mut fields, mut values) = (&record.name, String::new(), String::new());
    for field in &record.fields {
        fields += &format!("    {}: {}\n{}", field.name, name_of(&field.kind, false), docstring("    ", &field.docs));
        values += &format!("            {},\n", read(&field.kind, &format!("fields[{:?}]", field.name), 0));
    }
    format!(
        "\n\n@dataclass(frozen=True)\nclass {name}:\n{}\n{fields}\n    @staticmethod\n    def _read(fields: Any) -> {name}:\n        \
         return {name}(\n{values}        )\n",
        docstring("    ", &record.docs)
    )
}

fn preamble() -> String {
    format!("# {NOTICE}\n# fmt: off\n")
}

pub fn write(api: &Api) -> String {
    let mut names: Vec<_> = api.objects.iter().map(|object| object.name).collect();
    names.extend(api.records.iter().map(|record| record.name.as_str()));
    names.extend(api.choices.iter().map(|choice| choice.name.as_str()));
    names.sort_unstable();
    let mut module = format!("{}{IMPORTS}\n__all__ = {names:?}\n\n", preamble());
    for choice in &api.choices {
        let words: Vec<_> = choice.variants.iter().map(|word| word.to_lowercase()).collect();
        module += &format!("{} = Literal{words:?}\n{}", choice.name, docstring("", &choice.docs));
    }
    module.extend(api.records.iter().map(dataclass));
    for object in &api.objects {
        module += &format!("\n\nclass {0}(_objects.{0}):\n{1}", object.name, docstring("    ", &object.docs));
        module.extend(object.operations.iter().map(method));
    }
    module
}

pub fn codes(numbered: &[Numbered]) -> String {
    let mut module = format!("{}from enum import IntEnum\n", preamble());
    for each in numbered {
        module += &format!("\n\nclass {}(IntEnum):\n{}\n", each.name, docstring("    ", &each.docs));
        for (name, number, docs) in &each.variants {
            module += &format!("    {} = {number}\n{}", name.to_shouty_snake_case(), docstring("    ", docs));
        }
    }
    module
}
