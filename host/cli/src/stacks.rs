//! Lists of stacks, as scenarios write them.

use anyhow::Result;
use craftbox::{Catalog, Stack};

use crate::console::parse_data;

/// Splits at commas, except those inside a JSON object.
pub fn split(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(found) = text[at..].find([',', '{']).map(|offset| at + offset) {
        at = found + 1;
        if text[found..].starts_with(',') {
            parts.push(text[start..found].trim());
            start = at;
        } else {
            let mut values = serde_json::Deserializer::from_str(&text[found..]).into_iter::<serde::de::IgnoredAny>();
            at = if matches!(values.next(), Some(Ok(_))) { found + values.byte_offset() } else { text.len() };
        }
    }
    parts.push(text[start..].trim());
    parts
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
        let stack = catalog.parse_stack(head)?.with_data(parse_data(data)?);
        Ok(Self { stack, has_count: head.split_whitespace().count() > 1, has_data: data.is_some() })
    }

    /// Without data of its own, it covers the item with any.
    pub fn covers(&self, stack: &Stack) -> bool {
        stack.item() == self.stack.item() && (!self.has_data || stack.data() == self.stack.data())
    }
}

/// Whether `actual` holds exactly what `text` lists, however it is spread over slots.
pub fn agree(catalog: &Catalog, text: &str, actual: &[Option<Stack>]) -> Result<bool> {
    let listed = if text == "nothing" { Vec::new() } else { split(text) };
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
