//! Nested values, and their flat form in the WIT.

use std::collections::BTreeMap;

use crate::wit::types::{Content, Node};

/// A stack's data. Keys are ids: write them in full, as that is how the host gives them back.
pub type Data = BTreeMap<String, Value>;

/// One value in item data, a parameter, a setting or storage.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Float(f64),
    /// Unicode text.
    Text(String),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Map(BTreeMap<String, Value>),
}

macro_rules! accessors {
    ($($name:ident: $case:ident -> $result:ty = $convert:expr;)*) => {
        impl Value {$(
            #[doc = concat!("What it holds, if it is a [`", stringify!($case), "`](Self::", stringify!($case), ").")]
            pub fn $name(&self) -> Option<$result> {
                if let Self::$case(inside) = self { Some($convert(inside)) } else { None }
            }
        )*}
    };
}
accessors! {
    as_flag: Flag -> bool = Clone::clone;
    as_integer: Integer -> i64 = Clone::clone;
    as_float: Float -> f64 = Clone::clone;
    as_text: Text -> &str = String::as_str;
    as_bytes: Bytes -> &[u8] = Vec::as_slice;
    as_list: List -> &[Value] = Vec::as_slice;
    as_map: Map -> &BTreeMap<String, Value> = std::convert::identity;
}

macro_rules! value_from {
    ($($source:ty => $case:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$case(source.into())
            }
        }
    )*};
}
value_from!(bool => Flag, i32 => Integer, u32 => Integer, i64 => Integer, f64 => Float, &str => Text, String => Text, Vec<Value> => List, Data => Map);

fn write(key: String, value: Value, nodes: &mut Vec<Node>) {
    let mut push = |content| nodes.push(Node { key: key.clone(), content });
    match value {
        Value::Flag(flag) => push(Content::Flag(flag)),
        Value::Integer(integer) => push(Content::Integer(integer)),
        Value::Float(float) => push(Content::Float(float)),
        Value::Text(text) => push(Content::Text(text)),
        Value::Bytes(bytes) => push(Content::Bytes(bytes)),
        Value::List(list) => {
            push(Content::List(list.len() as u32));
            list.into_iter().for_each(|element| write(String::new(), element, nodes));
        }
        Value::Map(map) => {
            push(Content::Map(map.len() as u32));
            map.into_iter().for_each(|(key, element)| write(key, element, nodes));
        }
    }
}

fn read(nodes: &mut std::vec::IntoIter<Node>) -> Option<(String, Value)> {
    let Node { key, content } = nodes.next()?;
    let value = match content {
        Content::Flag(flag) => Value::Flag(flag),
        Content::Integer(integer) => Value::Integer(integer),
        Content::Float(float) => Value::Float(float),
        Content::Text(text) => Value::Text(text),
        Content::Bytes(bytes) => Value::Bytes(bytes),
        Content::List(length) => Value::List((0..length).map_while(|_| Some(read(nodes)?.1)).collect()),
        Content::Map(length) => Value::Map(read_entries(nodes, length)),
    };
    Some((key, value))
}

fn read_entries(nodes: &mut std::vec::IntoIter<Node>, most: u32) -> Data {
    let mut map = Data::new();
    map.extend((0..most).map_while(|_| read(nodes)));
    map
}

pub(crate) fn lower_value(value: impl Into<Value>) -> Vec<Node> {
    let mut nodes = Vec::new();
    write(String::new(), value.into(), &mut nodes);
    nodes
}

pub(crate) fn lower_data(data: Data) -> Vec<Node> {
    let mut nodes = Vec::new();
    // Most stacks have none, and even an empty walk costs fuel.
    if !data.is_empty() {
        data.into_iter().for_each(|(key, value)| write(key, value, &mut nodes));
    }
    nodes
}

pub(crate) fn lift_value(nodes: Option<Vec<Node>>) -> Option<Value> {
    Some(read(&mut nodes?.into_iter())?.1)
}

pub(crate) fn lift_data(nodes: Vec<Node>) -> Data {
    if nodes.is_empty() { Data::new() } else { read_entries(&mut nodes.into_iter(), u32::MAX) }
}
