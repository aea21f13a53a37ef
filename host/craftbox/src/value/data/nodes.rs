//! Data as a flat list, parents before their children. It crosses the WIT in this form, which has
//! no recursive types, and its postcard encoding is the canonical one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Data, DataError, MAX_BYTES, MAX_DEPTH, Value};
use crate::value::format::encode;
use crate::value::id::Id;
use crate::value::text::quoted;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    /// Empty for a list's elements and for a lone value.
    pub key: String,
    pub content: Content,
}

/// The order of these cases is part of the canonical encoding.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Content {
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    List(u32),
    Map(u32),
}

fn flatten(key: &str, value: &Value, nodes: &mut Vec<Node>) {
    let content = match value {
        Value::Flag(flag) => Content::Flag(*flag),
        Value::Integer(integer) => Content::Integer(*integer),
        Value::Float(float) => Content::Float(*float),
        Value::Text(text) => Content::Text(text.clone()),
        Value::Bytes(bytes) => Content::Bytes(bytes.clone()),
        Value::List(list) => Content::List(list.len() as u32),
        Value::Map(map) => Content::Map(map.len() as u32),
    };
    nodes.push(Node { key: key.to_owned(), content });
    match value {
        Value::List(list) => list.iter().for_each(|element| flatten("", element, nodes)),
        Value::Map(map) => map.iter().for_each(|(key, element)| flatten(key, element, nodes)),
        _ => {}
    }
}

fn malformed(cause: impl ToString) -> DataError {
    DataError::Malformed(cause.to_string())
}

fn insert_once<K: Ord + AsRef<str>>(map: &mut BTreeMap<K, Value>, key: K, value: Value) -> Result<(), DataError> {
    if map.contains_key(&key) {
        return Err(malformed(format!("the key {} is given twice", quoted(key.as_ref()))));
    }
    map.insert(key, value);
    Ok(())
}

fn read(nodes: &mut impl Iterator<Item = Node>, depth: usize) -> Result<(String, Value), DataError> {
    let Node { key, content } = nodes.next().ok_or_else(|| malformed("it ends before its last value"))?;
    let value = match content {
        Content::Flag(flag) => Value::Flag(flag),
        Content::Integer(integer) => Value::Integer(integer),
        Content::Float(float) => Value::Float(float),
        Content::Text(text) => Value::Text(text),
        Content::Bytes(bytes) => Value::Bytes(bytes),
        Content::List(_) | Content::Map(_) if depth == MAX_DEPTH => return Err(DataError::TooDeep),
        Content::List(length) => {
            Value::List((0..length).map(|_| Ok(read(nodes, depth + 1)?.1)).collect::<Result<_, DataError>>()?)
        }
        Content::Map(length) => {
            let mut map = BTreeMap::new();
            for _ in 0..length {
                let (key, value) = read(nodes, depth + 1)?;
                insert_once(&mut map, key, value)?;
            }
            Value::Map(map)
        }
    };
    Ok((key, value))
}

fn decode(bytes: &[u8]) -> Result<Vec<Node>, DataError> {
    // The encoding is never much larger than the size that the limit counts.
    if bytes.len() > 2 * MAX_BYTES {
        return Err(DataError::TooLarge);
    }
    match postcard::take_from_bytes(bytes).map_err(malformed)? {
        (nodes, []) => Ok(nodes),
        _ => Err(malformed("bytes follow its end")),
    }
}

impl Value {
    pub(crate) fn to_nodes(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        flatten("", self, &mut nodes);
        nodes
    }

    pub(crate) fn from_nodes(nodes: impl IntoIterator<Item = Node>) -> Result<Self, DataError> {
        let mut nodes = nodes.into_iter();
        let (_, mut value) = read(&mut nodes, 0)?;
        if nodes.next().is_some() {
            return Err(malformed("it holds more than one value"));
        }
        value.settle()?;
        Ok(value)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        encode(&self.to_nodes())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        Self::from_nodes(decode(bytes)?)
    }
}

impl Data {
    /// The canonical encoding: equal data gives equal bytes, in every release.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&self.to_nodes())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Safe on bytes from anywhere.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        Self::from_nodes(decode(bytes)?, "")
    }

    pub(crate) fn to_nodes(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        self.iter().for_each(|(key, value)| flatten(key.as_str(), value, &mut nodes));
        nodes
    }

    /// Bare keys take `prefix`.
    pub(crate) fn from_nodes(nodes: impl IntoIterator<Item = Node>, prefix: &str) -> Result<Self, DataError> {
        let mut nodes = nodes.into_iter().peekable();
        let mut map = BTreeMap::new();
        while nodes.peek().is_some() {
            let (key, value) = read(&mut nodes, 0)?;
            insert_once(&mut map, Id::qualify(&key, prefix)?, value)?;
        }
        Self::from_entries(map)
    }
}
