//! The generated part of the Godot addon.

use craftbox_generator::{Api, Field, Operation, Record, Type};
use heck::ToShoutySnakeCase;

use crate::{NOTICE, Numbered, comment, joined};

const INTRODUCTION: &str = "# gdlint: disable=max-line-length,max-file-lines,max-public-methods,function-arguments-number
class_name Craftbox
extends RefCounted
## The objects of craftbox, and what they give. Start with [code]Craftbox.Loader.create()[/code], or with the node [CraftboxWorld].
##
## A method that fails gives null, false, 0 or an empty value, and sets its object's [code]failure[/code].
";

fn name_of(kind: &Type) -> String {
    match kind {
        Type::Nothing | Type::Flag => "bool".into(),
        Type::Small | Type::Large => "int".into(),
        Type::Float => "float".into(),
        Type::Text | Type::Path | Type::Choice(_) => "String".into(),
        Type::Bytes => "PackedByteArray".into(),
        Type::Data | Type::Map(..) => "Dictionary".into(),
        Type::Position | Type::Slot => "Vector3i".into(),
        Type::Optional(inner) if matches!(**inner, Type::Record(_)) => name_of(inner),
        Type::Any | Type::Optional(_) => "Variant".into(),
        Type::List(inner) => format!("Array[{}]", name_of(inner)).replace("[Variant]", ""),
        Type::Record(name) | Type::Object(name) => name.clone(),
    }
}

fn empty(kind: &Type) -> &'static str {
    match kind {
        Type::Nothing | Type::Flag => "false",
        Type::Small | Type::Large => "0",
        Type::Float => "0.0",
        Type::Text | Type::Path | Type::Choice(_) => "\"\"",
        Type::Bytes => "PackedByteArray()",
        Type::Data | Type::Map(..) => "{}",
        Type::Position | Type::Slot => "Vector3i()",
        Type::List(_) => "[]",
        Type::Any | Type::Optional(_) | Type::Record(_) | Type::Object(_) => "null",
    }
}

/// An expression that turns the plain value in `json` into the type. `depth` keeps nested lambdas' names apart.
fn read(kind: &Type, json: &str, depth: usize) -> String {
    let each =
        |inner| format!("func(v{depth}: Variant) -> Variant: return {}", read(inner, &format!("v{depth}"), depth + 1));
    match kind {
        Type::Optional(inner) => match read(inner, json, depth) {
            same if same == json => same,
            value => format!("(null if {json} == null else {value})"),
        },
        Type::List(inner) => format!("CraftboxObject.list_of({json}, [] as {}, {})", name_of(kind), each(inner)),
        Type::Map(key, value) => format!("CraftboxObject.map_of({json}, {}, {})", **key != Type::Text, each(value)),
        Type::Position | Type::Slot => format!("CraftboxObject.vector_of({json})"),
        Type::Record(name) | Type::Object(name) => format!("{name}.new({json})"),
        _ => json.into(),
    }
}

fn method(operation: &Operation) -> String {
    let parameter = |argument: &Field| match &argument.kind {
        Type::Optional(_) => format!("{}: Variant = null", argument.name),
        // An array literal or an untyped array will do.
        Type::List(_) => format!("{}: Array", argument.name),
        kind => format!("{}: {}", argument.name, name_of(kind)),
    };
    let value = |argument: &Field| match argument.kind {
        Type::Path => format!("{:?}: ProjectSettings.globalize_path({})", argument.name, argument.name),
        _ => format!("{:?}: {}", argument.name, argument.name),
    };
    let bytes = operation.bytes_argument().map(|argument| format!(", {}", argument.name)).unwrap_or_default();
    let call = format!("_call({:?}, {{{}}}{bytes})", operation.name, joined(operation.named_arguments().map(value)));
    let body = match &operation.result {
        Type::Nothing => format!("return {call}.is_ok"),
        kind => {
            let value = if *kind == Type::Bytes { "answer.bytes".into() } else { read(kind, "answer.value", 0) };
            format!("var answer := {call}\n\t\tif not answer.is_ok:\n\t\t\treturn {}\n\t\treturn {value}", empty(kind))
        }
    };
    let (docs, parameters) = (comment("\t## ", &operation.docs), joined(operation.arguments.iter().map(parameter)));
    format!("\n{docs}\tfunc {}({parameters}) -> {}:\n\t\t{body}\n", operation.name, name_of(&operation.result))
}

fn class(record: &Record) -> String {
    let (mut fields, mut assignments) = (String::new(), String::new());
    for field in &record.fields {
        fields += &format!("{}\tvar {}: {}\n", comment("\t## ", &field.docs), field.name, name_of(&field.kind));
        assignments +=
            &format!("\t\t{} = {}\n", field.name, read(&field.kind, &format!("fields[{:?}]", field.name), 0));
    }
    let docs = comment("## ", &record.docs);
    format!("\n\n{docs}class {}:\n{fields}\n\tfunc _init(fields: Dictionary) -> void:\n{assignments}", record.name)
}

pub fn write(api: &Api, numbered: &[Numbered]) -> String {
    let mut script = format!("# {NOTICE}\n{INTRODUCTION}");
    for each in numbered {
        script += &format!("\n{}enum {} {{\n", comment("## ", &each.docs), each.name);
        for (name, number, docs) in &each.variants {
            script += &format!("{}\t{} = {number},\n", comment("\t## ", docs), name.to_shouty_snake_case());
        }
        script += "}\n";
    }
    script.extend(api.records.iter().map(class));
    for object in &api.objects {
        let (docs, name) = (comment("## ", &object.docs), object.name);
        script += &format!("\n\n{docs}class {name}:\n\textends CraftboxBases.{name}Base\n");
        script.extend(object.operations.iter().map(method));
    }
    script
}
