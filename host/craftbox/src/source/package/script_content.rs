//! Content that a script gives as a value, read as if a `content.toml` had said it.

use std::iter::Zip;
use std::slice::Iter;

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::conditions::IsLoaded;
use super::content;
use super::toml_reader::Reader;
use crate::source::definitions::{Definitions, Site};
use crate::value::{Content, Node, Report, quoted};

/// Data nests 32 deep, and lies some way down in a recipe.
const MAX_DEPTH: usize = 48;

/// An error is about the nodes themselves. Mistakes in what they say go to `report`.
pub(crate) fn parse(
    nodes: &[Node],
    site: &Site,
    prefix: &str,
    is_loaded: IsLoaded<'_>,
    report: &mut Report,
) -> Result<Definitions, String> {
    // The toml crate makes numbers only from text, which they then borrow.
    let numerals: Vec<_> = nodes.iter().map(|node| numeral(&node.content)).collect();
    let mut rest = nodes.iter().zip(&numerals);
    let (_, top) = next_value(&mut rest, site, 0)?;
    let mut reader = Reader { file: site.file(), report, is_script: true };
    Ok(reader.fields(&top, |reader, top| content::read(reader, top, prefix, is_loaded)).unwrap_or_default())
}

fn numeral(content: &Content) -> String {
    match content {
        Content::Integer(integer) => integer.to_string(),
        Content::Float(float) => format!("{float:?}"),
        Content::Bytes(bytes) => format!("{{ \"$bytes\" = {bytes:?} }}"),
        _ => String::new(),
    }
}

type Placed<'t> = (Spanned<std::borrow::Cow<'t, str>>, Spanned<DeValue<'t>>);

fn next_value<'t>(
    rest: &mut Zip<Iter<'t, Node>, Iter<'t, String>>,
    site: &Site,
    depth: usize,
) -> Result<Placed<'t>, String> {
    let (node, numeral) = rest.next().ok_or("its content ends too early")?;
    if depth > MAX_DEPTH {
        return Err(format!("its content nests more than {MAX_DEPTH} deep"));
    }
    let key = Spanned::new(site.locate(&node.key).span(), node.key.as_str().into());
    let value = match &node.content {
        Content::Text(text) => return Ok((key, Spanned::new(site.locate(text).span(), DeValue::String(text.into())))),
        Content::Flag(flag) => DeValue::Boolean(*flag),
        Content::Float(float) if !float.is_finite() => return Err(format!("{} is not finite", quoted(&node.key))),
        Content::Integer(_) | Content::Float(_) | Content::Bytes(_) => {
            DeValue::parse(numeral).map_err(|error| error.to_string())?.into_inner()
        }
        Content::List(length) => {
            let mut list = DeArray::new();
            for _ in 0..*length {
                list.push(next_value(rest, site, depth + 1)?.1);
            }
            DeValue::Array(list)
        }
        Content::Map(length) => {
            let mut table = DeTable::new();
            for _ in 0..*length {
                let (key, value) = next_value(rest, site, depth + 1)?;
                table.insert(key, value);
            }
            DeValue::Table(table)
        }
    };
    let span = key.span();
    Ok((key, Spanned::new(span, value)))
}
