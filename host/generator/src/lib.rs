//! Reads the operations of the bindings' shared layer from its source.
#![allow(missing_docs, reason = "not a library for users")]

mod dispatch;
mod reading;

pub use dispatch::dispatch;
pub use reading::docs;

/// In the order in which a user meets them.
pub const OBJECTS: [&str; 9] =
    ["Loader", "Catalog", "Guide", "Runtime", "World", "Session", "Upload", "Download", "View"];

#[derive(Default)]
pub struct Api {
    pub objects: Vec<Object>,
    pub records: Vec<Record>,
    pub choices: Vec<Choice>,
}

/// The lines of a comment.
pub type Docs = Vec<String>;

pub struct Object {
    pub name: &'static str,
    pub docs: Docs,
    pub operations: Vec<Operation>,
}

pub struct Operation {
    pub name: String,
    pub docs: Docs,
    pub arguments: Vec<Field>,
    pub result: Type,
    pub can_fail: bool,
    pub is_mutating: bool,
}

pub struct Record {
    pub name: String,
    pub docs: Docs,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub docs: Docs,
    pub kind: Type,
}

pub struct Choice {
    pub name: String,
    pub docs: Docs,
    pub variants: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Nothing,
    Flag,
    /// One that fits in 31 bits.
    Small,
    Large,
    Float,
    Text,
    Path,
    Bytes,
    /// Any JSON.
    Any,
    /// Any JSON, by name.
    Data,
    Position,
    Slot,
    Optional(Box<Type>),
    List(Box<Type>),
    /// Its keys are `Text` or `Large`.
    Map(Box<Type>, Box<Type>),
    Record(String),
    Choice(String),
    Object(String),
}

impl Type {
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }
}

impl Operation {
    /// The arguments that travel as JSON.
    pub fn named_arguments(&self) -> impl Iterator<Item = &Field> {
        self.arguments.iter().filter(|argument| argument.kind != Type::Bytes)
    }

    pub fn bytes_argument(&self) -> Option<&Field> {
        self.arguments.iter().find(|argument| argument.kind == Type::Bytes)
    }
}
