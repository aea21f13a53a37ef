//! The data that a stack carries.

mod nodes;
mod serde_form;

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[cfg(feature = "runtime")]
pub(crate) use nodes::{Content, Node};

use crate::value::id::{Id, IdError};

pub(crate) const MAX_BYTES: usize = 256 * 1024;
const MAX_DEPTH: usize = 32;
/// What a value counts for besides its text, so that many small values are no loophole.
const VALUE_BYTES: usize = 16;
/// Stands for bytes in text formats, which is why no map may have it as a key.
const BYTES_KEY: &str = "$bytes";
pub(super) const DAMAGE_KEY: &str = "craftbox:damage";

/// One value in item [`Data`], a machine's parameters, a setting or a mod's storage.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A whole number. It never equals a float.
    Integer(i64),
    /// A finite number. Negative zero is stored as zero.
    Float(f64),
    /// Unicode text.
    Text(String),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name. Any name but `$bytes` will do.
    Map(BTreeMap<String, Value>),
}

/// Why data was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// A top-level key is not a namespaced id.
    #[error("bad data key: {0}")]
    Key(#[from] IdError),
    /// Over 256 KiB, counting 16 bytes a value and the bytes of all keys and text.
    #[error("data is larger than {MAX_BYTES} bytes")]
    TooLarge,
    /// Lists and maps nest more than 32 deep.
    #[error("data nests more than {MAX_DEPTH} deep")]
    TooDeep,
    /// A float is infinite or not a number.
    #[error("data holds a float that is not finite")]
    NotFinite,
    /// The encoded or flat form does not describe data.
    #[error("malformed data: {0}")]
    Malformed(String),
}

impl Value {
    /// Checks the limits, makes floats canonical, and returns the size.
    pub(crate) fn settle(&mut self) -> Result<usize, DataError> {
        let size = self.settle_at(0)?;
        if size > MAX_BYTES { Err(DataError::TooLarge) } else { Ok(size) }
    }

    fn settle_at(&mut self, depth: usize) -> Result<usize, DataError> {
        let inside = match self {
            Self::Flag(_) | Self::Integer(_) => 0,
            Self::Float(float) if !float.is_finite() => return Err(DataError::NotFinite),
            Self::Float(float) => {
                *float += 0.0;
                0
            }
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(_) | Self::Map(_) if depth == MAX_DEPTH => return Err(DataError::TooDeep),
            Self::List(list) => list.iter_mut().map(|v| v.settle_at(depth + 1)).sum::<Result<_, _>>()?,
            Self::Map(map) if map.contains_key(BYTES_KEY) => {
                return Err(DataError::Malformed(format!("`{BYTES_KEY}` is reserved, and cannot be a key")));
            }
            Self::Map(map) => {
                map.iter_mut().map(|(key, v)| Ok(key.len() + v.settle_at(depth + 1)?)).sum::<Result<_, DataError>>()?
            }
        };
        Ok(VALUE_BYTES + inside)
    }

    /// The size that limits count.
    pub(crate) fn size(&self) -> usize {
        VALUE_BYTES
            + match self {
                Self::Flag(_) | Self::Integer(_) | Self::Float(_) => 0,
                Self::Text(text) => text.len(),
                Self::Bytes(bytes) => bytes.len(),
                Self::List(list) => list.iter().map(Self::size).sum(),
                Self::Map(map) => map.iter().map(|(key, value)| key.len() + value.size()).sum(),
            }
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Flag(flag) => flag.hash(state),
            Self::Integer(integer) => integer.hash(state),
            Self::Float(float) => (float + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::Bytes(bytes) => bytes.hash(state),
            Self::List(list) => list.hash(state),
            Self::Map(map) => map.hash(state),
        }
    }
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
value_from!(bool => Flag, i32 => Integer, u32 => Integer, i64 => Integer, f64 => Float, &str => Text, String => Text);

/// A stack's data: a size-limited map from namespaced keys to [`Value`]s. Cheap to clone.
///
/// Stacks merge only if their data is equal. With serde, text formats show it as a plain map and
/// binary formats hold its [canonical bytes](Self::to_bytes).
///
/// ```
/// let data = craftbox::Data::new().with("base:name", "Digger")?.with_damage(12);
/// assert_eq!(data.damage(), 12);
/// assert_eq!(craftbox::Data::from_bytes(&data.to_bytes())?, data);
/// # Ok::<(), craftbox::DataError>(())
/// ```
#[derive(Clone, Default, PartialEq, Hash)]
pub struct Data(Option<Arc<Filled>>);

#[derive(PartialEq, Hash)]
struct Filled {
    size: usize,
    map: BTreeMap<Id, Value>,
}

// Floats inside are finite.
impl Eq for Data {}

impl Data {
    /// No data.
    pub const fn new() -> Self {
        Self(None)
    }

    /// Data from keys and values. Of equal keys the last counts.
    pub fn from_entries(entries: impl IntoIterator<Item = (Id, Value)>) -> Result<Self, DataError> {
        let mut map: BTreeMap<_, _> = entries.into_iter().collect();
        let mut size = 0;
        for (key, value) in &mut map {
            let value_size = value.settle()?;
            // Damage is free, so that wearing a tool cannot fail.
            if !(key == DAMAGE_KEY && matches!(value, Value::Integer(_))) {
                size += key.as_str().len() + value_size;
            }
        }
        if size > MAX_BYTES { Err(DataError::TooLarge) } else { Ok(Self::unchecked(map)) }
    }

    fn unchecked(map: BTreeMap<Id, Value>) -> Self {
        let size = map.iter().map(|(key, value)| key.as_str().len() + value.size()).sum();
        Self((!map.is_empty()).then(|| Arc::new(Filled { size, map })))
    }

    /// The size that limits count.
    pub(crate) fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |filled| filled.size)
    }

    fn to_map(&self) -> BTreeMap<Id, Value> {
        self.0.as_ref().map(|filled| filled.map.clone()).unwrap_or_default()
    }

    /// A copy with `key` set.
    pub fn with(&self, key: &str, value: impl Into<Value>) -> Result<Self, DataError> {
        Self::from_entries(self.to_map().into_iter().chain([(key.parse()?, value.into())]))
    }

    /// A copy without `key`.
    #[must_use]
    pub fn without(&self, key: &str) -> Self {
        let mut map = self.to_map();
        map.remove(key);
        Self::unchecked(map)
    }

    /// The value at `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.as_ref()?.map.get(key)
    }

    /// Keys and values, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &Value)> {
        self.0.iter().flat_map(|filled| &filled.map)
    }

    /// Whether there is no key at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The integer at `craftbox:damage`, or 0.
    pub fn damage(&self) -> u32 {
        match self.get(DAMAGE_KEY) {
            Some(&Value::Integer(damage)) => u32::try_from(damage.max(0)).unwrap_or(u32::MAX),
            _ => 0,
        }
    }

    /// A copy with this damage. 0 removes the key, so that a mended item stacks with a new one.
    #[must_use]
    pub fn with_damage(&self, damage: u32) -> Self {
        let mut map = self.to_map();
        map.remove(DAMAGE_KEY);
        if damage > 0 {
            map.insert(Id::builtin("damage"), damage.into());
        }
        Self::unchecked(map)
    }

    /// Whether every key of `wanted` is here with an equal value: how ingredients match data.
    pub fn contains(&self, wanted: &Self) -> bool {
        wanted.iter().all(|(key, value)| self.get(key.as_str()) == Some(value))
    }

    /// This data with `other` laid over it.
    pub(crate) fn merged(&self, other: &Self) -> Result<Self, DataError> {
        if other.is_empty() {
            return Ok(self.clone());
        }
        Self::from_entries(self.to_map().into_iter().chain(other.to_map()))
    }

    /// A copy with the keys that `rename` gives. Nothing is lost: a key stays if its new one is taken, and all stay
    /// if the new ones would be too long.
    pub(crate) fn rekeyed(&self, rename: impl Fn(&Id) -> Option<Id>) -> Self {
        let mut renames = self.iter().filter_map(|(key, _)| Some((key, rename(key)?))).peekable();
        if renames.peek().is_none() {
            return self.clone();
        }
        let mut map = self.to_map();
        for (old, new) in renames {
            if !map.contains_key(&new)
                && let Some(value) = map.remove(old)
            {
                map.insert(new, value);
            }
        }
        Self::from_entries(map).unwrap_or_else(|_| self.clone())
    }

    /// The data of a stand-in for `item`. It nests one deeper than the limit may allow, so a
    /// stand-in is always unwrapped before it is encoded.
    pub(crate) fn wrap_missing(&self, item: &Id) -> Self {
        let inside = self.iter().map(|(key, value)| (key.to_string(), value.clone())).collect();
        Self::unchecked(BTreeMap::from([(item.clone(), Value::Map(inside))]))
    }

    /// Undoes [`wrap_missing`](Self::wrap_missing).
    pub(crate) fn unwrap_missing(&self) -> (Id, Self) {
        match self.iter().next() {
            Some((item, Value::Map(inside))) => {
                let entries = inside.iter().filter_map(|(key, value)| Some((key.parse().ok()?, value.clone())));
                (item.clone(), Self::unchecked(entries.collect()))
            }
            _ => (Id::builtin("unknown"), self.clone()),
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
