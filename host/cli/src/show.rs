//! The library's values as text, tables and JSON.

use comfy_table::{Table, presets};
use craftbox::{Catalog, Entry, Ingredient, Output, Quantity, Recipe, Stack, TankLevel, Usage, printable};
use serde_json::{Value as Json, json};

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A share in percent, rounded to two decimals.
pub fn percent(share: f64) -> f64 {
    (share * 10_000.0).round() / 100.0
}

/// A share of 0.25 as `+25.00%`. One that rounds to nothing is no change either way, so it has no sign.
pub fn change(share: f64) -> String {
    let percent = percent(share);
    if percent == 0.0 { "0.00%".into() } else { format!("{percent:+.2}%") }
}

pub fn joined(parts: impl IntoIterator<Item = impl ToString>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

/// What a tank holds, unless it is empty.
pub fn held(level: &TankLevel) -> Option<Quantity> {
    Some(Quantity::new(level.kind.clone(), level.id.clone()?, level.amount))
}

/// Such as `8 gadgets:copper_wire`, with any data after it.
pub fn stack(catalog: &Catalog, stack: &Stack) -> String {
    let named = catalog.name_stack(stack);
    let count = if stack.count() == 1 { String::new() } else { format!("{} ", stack.count()) };
    let data = if named.data.is_empty() { String::new() } else { format!(" {}", json!(named.data)) };
    let missing = if catalog.item(stack.item()).is_some() { "" } else { " (missing)" };
    printable(&format!("{count}{}{data}{missing}", named.item)).into()
}

pub fn stacks<'a>(catalog: &Catalog, stacks: impl IntoIterator<Item = &'a Stack>) -> String {
    let texts: Vec<_> = stacks.into_iter().map(|each| stack(catalog, each)).collect();
    if texts.is_empty() { "nothing".into() } else { texts.join(", ") }
}

/// `item` and `count`; and `data` and `missing` only where they apply.
pub fn stack_json(catalog: &Catalog, stack: &Stack) -> Json {
    let named = catalog.name_stack(stack);
    let mut json = json!({ "item": named.item, "count": named.count });
    if !named.data.is_empty() {
        json["data"] = json!(named.data);
    }
    if catalog.item(stack.item()).is_none() {
        json["missing"] = true.into();
    }
    json
}

/// The view of an item, a block, or an entry of another kind.
pub fn entry_json(catalog: &Catalog, kind: &str, entry: &Entry) -> Json {
    let id = entry.id().as_str();
    match kind {
        "item" => json!(catalog.item_id(id).and_then(|item| catalog.item(item)).map(|item| item.view(catalog))),
        "block" => json!(catalog.block(id).map(|block| block.view(catalog))),
        _ => json!(entry.view(catalog)),
    }
}

pub fn ingredient(ingredient: &Ingredient) -> String {
    let data = if ingredient.data().is_empty() { String::new() } else { format!(" {}", json!(ingredient.data())) };
    match ingredient.usage() {
        Usage::Keep => format!("{ingredient}{data} (kept)"),
        Usage::Wear(damage) => format!("{ingredient}{data} (worn by {damage})"),
        _ => format!("{ingredient}{data}"),
    }
}

/// A recipe's inputs. Rows are divided by ` / `, and an empty cell is `_`.
pub fn pattern(recipe: &Recipe) -> String {
    let (width, height) = recipe.size();
    let mut rows = vec![vec!["_".to_owned(); width]; height];
    if recipe.structure().is_positional() {
        recipe.ingredients().iter().for_each(|each| rows[each.position().1][each.position().0] = ingredient(each));
    } else {
        rows.push(recipe.ingredients().iter().map(ingredient).collect());
    }
    rows.iter().map(|row| row.join(", ")).collect::<Vec<_>>().join(" / ")
}

pub fn output(catalog: &Catalog, output: &Output) -> String {
    let total: f64 = output.choices().iter().map(|&(weight, _)| f64::from(weight)).sum();
    let choice = |(weight, choice): &(u32, Stack)| match output.chance() * f64::from(*weight) / total {
        1.0 => stack(catalog, choice),
        odds => format!("{} ({}%)", stack(catalog, choice), percent(odds)),
    };
    output.choices().iter().map(choice).collect::<Vec<_>>().join(" or ")
}

/// Rows under a header, without rules.
pub fn columns(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

fn cell(value: &Json) -> String {
    match value {
        Json::Null | Json::Bool(false) => String::new(),
        Json::Bool(true) => "yes".into(),
        Json::String(text) => text.clone(),
        Json::Array(list) => list.iter().map(cell).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// The same, of the fields of JSON objects.
pub fn json_columns(keys: &[&str], rows: &[Json]) -> String {
    columns(keys, rows.iter().map(|row| keys.iter().map(|&key| cell(&row[key])).collect()))
}

/// Slots in a ruled grid, numbered from `first_number` if there is one.
pub fn grid(catalog: &Catalog, slots: &[Option<Stack>], width: usize, first_number: Option<usize>) -> String {
    let cell = |(place, slot): (usize, &Option<Stack>)| {
        let number = first_number.map(|first| format!("[{}] ", first + place)).unwrap_or_default();
        (number + &slot.as_ref().map(|each| stack(catalog, each)).unwrap_or_default()).trim_end().to_owned()
    };
    let cells: Vec<_> = slots.iter().enumerate().map(cell).collect();
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL).add_rows(cells.chunks(width.max(1)));
    table.to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_change_that_shows_has_a_sign() {
        let shown = [0.5, -0.0002, -1e-9, 1e-9].map(super::change);
        assert_eq!(shown, ["+50.00%", "-0.02%", "0.00%", "0.00%"]);
    }
}
