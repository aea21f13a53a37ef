//! The page that lists the operations.

use craftbox_generator::{Api, Field, Type};

use crate::{NOTICE, Numbered, joined};

const INTRODUCTION: &str = "# Operations of the bindings

This page lists what [C, C#, GDScript and Python](hosts.md) can do with each kind of object. An operation is a method in the
last three, where C# spells `add_mods` as `AddMods`. C passes its name to `craftbox_call`, with the arguments as a JSON object.

An argument that is marked `?` may be left out. In JSON, a position is `[x, y, z]`, a slot is `[item, count, data]`, and an
object is its handle. Bytes travel beside the JSON. [The fast calls](hosts.md#the-fast-calls) are not operations.
";

fn name_of(kind: &Type) -> String {
    match kind {
        Type::Nothing => String::new(),
        Type::Flag => "flag".into(),
        Type::Small | Type::Large => "integer".into(),
        Type::Float => "number".into(),
        Type::Text => "text".into(),
        Type::Path => "path".into(),
        Type::Bytes => "bytes".into(),
        Type::Any => "any value".into(),
        Type::Data => "data".into(),
        Type::Position => "position".into(),
        Type::Slot => "slot".into(),
        Type::Optional(inner) => format!("{} or null", name_of(inner)),
        Type::List(inner) => format!("list of {}", name_of(inner)),
        Type::Map(key, value) => format!("map from {} to {}", name_of(key), name_of(value)),
        Type::Record(name) | Type::Object(name) => format!("[{name}](#{})", name.to_lowercase()),
        Type::Choice(name) => format!("[{name}](#choices)"),
    }
}

fn argument(argument: &Field) -> String {
    match &argument.kind {
        Type::Optional(inner) => format!("`{}`?: {}", argument.name, name_of(inner)),
        kind => format!("`{}`: {}", argument.name, name_of(kind)),
    }
}

pub fn write(api: &Api, numbered: &[Numbered]) -> String {
    let mut page = format!("<!-- {NOTICE} -->\n{INTRODUCTION}");
    for object in &api.objects {
        page += &format!("\n## {}\n\n{}\n\n", object.name, object.docs.join("\n"));
        page += "| Operation | Arguments | Gives | What it does |\n|---|---|---|---|\n";
        for each in &object.operations {
            let arguments = joined(each.arguments.iter().map(argument));
            page +=
                &format!("| `{}` | {arguments} | {} | {} |\n", each.name, name_of(&each.result), each.docs.join(" "));
        }
    }
    page += "\n## Records\n\nA later release may add fields.\n";
    for record in &api.records {
        page += &format!(
            "\n### {}\n\n{}\n\n| Field | Type | Holds |\n|---|---|---|\n",
            record.name,
            record.docs.join("\n")
        );
        for field in &record.fields {
            page += &format!("| `{}` | {} | {} |\n", field.name, name_of(&field.kind), field.docs.join(" "));
        }
    }
    page +=
        "\n## Choices\n\nThese are enums in C#, and words elsewhere.\n\n| Choice | Words | Means |\n|---|---|---|\n";
    for choice in &api.choices {
        let words = joined(choice.variants.iter().map(|word| format!("`{}`", word.to_lowercase())));
        page += &format!("| {} | {words} | {} |\n", choice.name, choice.docs.join(" "));
    }
    page += "\n## Error codes\n\n| Number | Name | Means |\n|---|---|---|\n";
    for (name, number, docs) in numbered.iter().filter(|each| each.name == "Code").flat_map(|codes| &codes.variants) {
        page += &format!("| {number} | {name} | {} |\n", docs.join(" "));
    }
    page
}
