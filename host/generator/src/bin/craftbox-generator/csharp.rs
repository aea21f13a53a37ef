//! The generated part of the C# library.

use craftbox_generator::{Api, Field, Operation, Record, Type};
use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::{NOTICE, Numbered, comment, joined};

fn summary(indent: &str, lines: &[String]) -> String {
    let xml = |line: &String| {
        let escaped = line.replace('&', "&amp;").replace('<', "&lt;");
        escaped
            .split('`')
            .enumerate()
            .map(|(n, part)| if n % 2 == 1 { format!("<c>{part}</c>") } else { part.into() })
            .collect()
    };
    let lines: Vec<String> = lines.iter().map(xml).collect();
    format!("{indent}/// <summary>\n{}{indent}/// </summary>\n", comment(&format!("{indent}/// "), &lines))
}

fn name_of(kind: &Type) -> String {
    match kind {
        Type::Nothing => "void".into(),
        Type::Flag => "bool".into(),
        Type::Small => "int".into(),
        Type::Large => "ulong".into(),
        Type::Float => "double".into(),
        Type::Text | Type::Path => "string".into(),
        Type::Bytes => "byte[]".into(),
        Type::Any => "object".into(),
        Type::Data => "Dictionary<string, object>".into(),
        Type::Position => "Position".into(),
        Type::Slot => "Slot".into(),
        Type::Optional(inner) => format!("{}?", name_of(inner)),
        Type::List(inner) => format!("{}[]", name_of(inner)),
        Type::Map(key, value) => format!("Dictionary<{}, {}>", name_of(key), name_of(value)),
        Type::Record(name) | Type::Choice(name) | Type::Object(name) => name.clone(),
    }
}

/// An expression that turns the parsed JSON in `json` into the type. `depth` keeps nested lambdas' names apart.
fn read(kind: &Type, json: &str, depth: usize) -> String {
    let each = |inner| format!("v{depth} => {}", read(inner, &format!("v{depth}"), depth + 1));
    match kind {
        Type::Optional(inner) => format!("{json} == null ? ({})null : {}", name_of(kind), read(inner, json, depth)),
        Type::List(inner) => format!("Read.List({json}, {})", each(inner)),
        Type::Map(key, value) if **key == Type::Text => format!("Read.Map({json}, {})", each(value)),
        Type::Map(_, value) => format!("Read.KeyedMap({json}, {})", each(value)),
        Type::Small => format!("Read.Small({json})"),
        Type::Large => format!("Read.Large({json})"),
        Type::Float => format!("Read.Float({json})"),
        Type::Position | Type::Slot => format!("Read.{}({json})", name_of(kind)),
        Type::Record(name) => format!("new {name}(Read.Fields({json}))"),
        Type::Choice(name) => format!("Read.Choice<{name}>({json})"),
        Type::Object(name) => format!("new {name}(Read.Large({json}))"),
        _ => format!("({}){json}!", name_of(kind)),
    }
}

fn method(operation: &Operation) -> String {
    let parameter = |argument: &Field| {
        let default = if argument.kind.is_optional() { " = null" } else { "" };
        format!("{} {}{default}", name_of(&argument.kind), argument.name.to_lower_camel_case())
    };
    let pairs: String = operation
        .named_arguments()
        .map(|each| format!(", ({:?}, {})", each.name, each.name.to_lower_camel_case()))
        .collect();
    let bytes = operation.bytes_argument().map_or("null".into(), |argument| argument.name.to_lower_camel_case());
    let call = format!("Call({:?}, {bytes}{pairs})", operation.name);
    let body = match &operation.result {
        Type::Nothing => format!("{call};"),
        Type::Bytes => format!("return {call}.Bytes;"),
        kind => format!("var answer = {call}.Value;\n            return {};", read(kind, "answer", 0)),
    };
    format!(
        "{}        public {} {}({})\n        {{\n            {body}\n        }}\n",
        summary("        ", &operation.docs),
        name_of(&operation.result),
        operation.name.to_upper_camel_case(),
        joined(operation.arguments.iter().map(parameter)),
    )
}

fn class(record: &Record) -> String {
    let (mut assignments, mut properties) = (String::new(), String::new());
    for field in &record.fields {
        let name = field.name.to_upper_camel_case();
        assignments +=
            &format!("            {name} = {};\n", read(&field.kind, &format!("fields[{:?}]", field.name), 0));
        properties += &format!(
            "\n{}        public {} {name} {{ get; }}\n",
            summary("        ", &field.docs),
            name_of(&field.kind)
        );
    }
    let (docs, name) = (summary("    ", &record.docs), &record.name);
    format!(
        "{docs}    public sealed class {name}\n    {{\n        internal {name}(Dictionary<string, object?> fields)\n        {{\n\
         {assignments}        }}\n{properties}    }}\n"
    )
}

fn enumeration(name: &str, docs: &[String], variants: impl Iterator<Item = (String, Vec<String>)>) -> String {
    let variants: String =
        variants.map(|(line, docs)| format!("{}        {line},\n", summary("        ", &docs))).collect();
    format!("{}    public enum {name}\n    {{\n{variants}    }}\n", summary("    ", docs))
}

pub fn write(api: &Api, numbered: &[Numbered]) -> String {
    let mut types = Vec::new();
    for object in &api.objects {
        let (docs, name) = (summary("    ", &object.docs), object.name);
        let methods: String = object.operations.iter().map(|operation| format!("\n{}", method(operation))).collect();
        let base = if matches!(name, "Runtime" | "World") { "Ticking" } else { "CraftboxObject" };
        let constructor = format!("        internal {name}(ulong handle) : base(handle) {{ }}\n");
        types.push(format!(
            "{docs}    public sealed partial class {name} : {base}\n    {{\n{constructor}{methods}    }}\n"
        ));
    }
    types.extend(api.records.iter().map(class));
    for choice in &api.choices {
        let variants =
            choice.variants.iter().map(|name| (name.clone(), vec![format!("The word `{}`.", name.to_lowercase())]));
        types.push(enumeration(&choice.name, &choice.docs, variants));
    }
    for each in numbered {
        let variants = each.variants.iter().map(|(name, number, docs)| (format!("{name} = {number}"), docs.clone()));
        types.push(enumeration(&each.name, &each.docs, variants));
    }
    format!(
        "// <auto-generated>{NOTICE}</auto-generated>\n#nullable enable\nusing System.Collections.Generic;\n\n\
         namespace Craftbox\n{{\n{}}}\n",
        types.join("\n")
    )
}
