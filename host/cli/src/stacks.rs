//! Lists and grids of stacks, as people type them.

use anyhow::{Result, anyhow, ensure};
use craftbox::{Catalog, Machine, Stack};
use serde_json::json;

use crate::console::{parse_data, with_present_keys};

/// Splits at `separator`, except inside a JSON object.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(next) = text[at..].chars().next() {
        if text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            at += separator.len();
            start = at;
        } else if next == '{' {
            let mut values = serde_json::Deserializer::from_str(&text[at..]).into_iter::<serde::de::IgnoredAny>();
            at = if matches!(values.next(), Some(Ok(_))) { at + values.byte_offset() } else { text.len() };
        } else {
            at += next.len_utf8();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// Short rows and missing ones are empty. Without any ` / `, the cells fill one row after another.
pub fn grid(catalog: &Catalog, machine: &Machine, text: &str) -> Result<Vec<Option<Stack>>> {
    let (width, height, mut slots) = (machine.width(), machine.height(), vec![None; machine.input_slots()]);
    // A slash with no space before it is part of an id.
    let rows = split(text, " /");
    for (row, cells) in rows.iter().enumerate() {
        for (place, cell) in split(cells, ",").into_iter().enumerate().filter(|(_, cell)| !matches!(*cell, "" | "_")) {
            let (x, y) = if rows.len() == 1 { (place % width, place / width) } else { (place, row) };
            ensure!(height > 0, "`{}` has no input slots to hold `{cell}`", machine.id());
            ensure!(x < width && y < height, "`{cell}` lies outside the grid, which is {width} by {height}");
            let pattern = Pattern::parse(catalog, cell).map_err(|error| match cell.contains('/') {
                true => anyhow!("{error:#}; rows are divided by ` / `, with the spaces"),
                false => error,
            });
            slots[y * width + x] = Some(pattern?.stack);
        }
    }
    Ok(slots)
}

/// Such as `2 stick`, or `iron_pickaxe {"craftbox:damage": 3}`.
pub struct Pattern {
    pub stack: Stack,
    pub has_count: bool,
    pub has_data: bool,
}

impl Pattern {
    pub fn parse(catalog: &Catalog, text: &str) -> Result<Self> {
        let (head, data) = text.find('{').map_or((text, None), |start| (&text[..start], Some(&text[start..])));
        let stack = with_present_keys(catalog, &catalog.parse_stack(head)?.with_data(parse_data(data)?));
        Ok(Self { stack, has_count: head.split_whitespace().count() > 1, has_data: data.is_some() })
    }

    /// Without data of its own, it covers the item with any.
    pub fn covers(&self, stack: &Stack) -> bool {
        stack.item() == self.stack.item() && (!self.has_data || stack.data() == self.stack.data())
    }
}

/// The list that [`agree`]s with these slots alone, data and all.
pub fn exactly(catalog: &Catalog, slots: &[Option<Stack>]) -> String {
    let named = slots.iter().flatten().map(|stack| catalog.name_stack(stack));
    let listed: Vec<_> = named.map(|stack| format!("{} {} {}", stack.count, stack.item, json!(stack.data))).collect();
    if listed.is_empty() { "nothing".into() } else { listed.join(", ") }
}

/// Whether `actual` holds exactly what `text` lists, however it is spread over slots.
pub fn agree(catalog: &Catalog, text: &str, actual: &[Option<Stack>]) -> Result<bool> {
    ensure!(!text.is_empty(), "list the stacks, or write `nothing`");
    let listed = if text == "nothing" { Vec::new() } else { split(text, ",") };
    let mut patterns = listed.into_iter().map(|part| Pattern::parse(catalog, part)).collect::<Result<Vec<_>>>()?;
    patterns.sort_by_key(|pattern| !pattern.has_data);
    let mut left: Vec<_> = actual.iter().flatten().map(|stack| (stack, stack.count())).collect();
    for pattern in patterns {
        let mut wanted = pattern.stack.count();
        for (_, count) in left.iter_mut().filter(|(stack, _)| pattern.covers(stack)) {
            (wanted, *count) = (wanted.saturating_sub(*count), count.saturating_sub(wanted));
        }
        if wanted > 0 {
            return Ok(false);
        }
    }
    Ok(left.iter().all(|(_, count)| *count == 0))
}
