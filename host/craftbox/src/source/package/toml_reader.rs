//! Reads TOML with the place of every value, and goes on after a mistake so that all are reported.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::definitions::Name;
use crate::value::{Data, Id, Location, Origin, Report, SourceFile, Value, check_word, quoted};

/// The newest `format` of `mod.toml` and `content.toml` that this release reads.
const FORMAT: u32 = 1;

pub(super) type Node<'t> = Spanned<DeValue<'t>>;

pub(super) struct Reader<'a> {
    pub file: &'a Arc<SourceFile>,
    pub report: &'a mut Report,
    /// Whether the values come from a script. Lua writes an empty list and an empty table alike.
    pub is_script: bool,
}

/// A table whose keys are ticked off as they are asked for.
pub(super) struct Fields<'t> {
    table: &'t DeTable<'t>,
    known: Vec<&'t str>,
}

impl<'t> Fields<'t> {
    pub fn get(&mut self, key: &'static str) -> Option<&'t Node<'t>> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.table.get(key)
    }

    pub fn has_unknown(&self) -> bool {
        self.table.keys().any(|key| key.get_ref() != "extra" && !self.known.contains(&key.get_ref().as_ref()))
    }

    /// For a table that is so wrong that its keys mean nothing.
    pub fn allow_any(&mut self) {
        self.known.extend(self.table.keys().map(|key| key.get_ref().as_ref()));
    }
}

/// One that comes along when a line is pasted from a web page, and that TOML does not take for a space.
fn unseen_character(location: &Location) -> Option<char> {
    let (before, after) = location.source().split_at(location.span().start);
    let line = before.rsplit('\n').take(1).chain(after.lines().take(1));
    line.flat_map(str::chars).find(|c| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

impl<'a> Reader<'a> {
    /// Parses a whole file and hands its top table to `read`, unless its syntax or format forbids.
    pub fn document<T>(
        file: &'a Arc<SourceFile>,
        report: &'a mut Report,
        read: impl for<'t> FnOnce(&mut Self, &mut Fields<'t>) -> Option<T>,
    ) -> Option<T> {
        let mut reader = Self { file, report, is_script: false };
        let (table, errors) = DeTable::parse_recoverable(file.text());
        let mut errors: Vec<_> = errors.iter().map(|error| (file.at(error.span().unwrap_or(0..0)), error)).collect();
        errors.sort_by_key(|(location, _)| location.span().start);
        // Further errors on a line only echo its first.
        errors.dedup_by_key(|(location, _)| location.line());
        for (location, error) in &errors {
            let diagnostic = reader.report.error("syntax", format!("not valid TOML: {}", error.message()));
            diagnostic.at(&location.clone().into()).remedy(match unseen_character(location) {
                Some(unseen) => {
                    format!("this line has the invisible character U+{:04X}; retype its spaces", unseen as u32)
                }
                None => "text goes in straight quotes, and a key or table is given once".into(),
            });
        }
        if !errors.is_empty() {
            return None;
        }

        let mut fields = Fields { table: table.get_ref(), known: Vec::new() };
        if let Some(node) = fields.get("format") {
            match reader.integer::<u32>(node)? {
                FORMAT => {}
                format => {
                    let message = format!("the file has format {format}, and this craftbox reads format {FORMAT}");
                    let origin = reader.origin(node);
                    reader.report.error("unsupported-format", message).at(&origin).remedy("use a newer craftbox");
                    return None;
                }
            }
        }
        let result = read(&mut reader, &mut fields);
        reader.finish(fields);
        result
    }

    pub fn origin<T>(&self, node: &Spanned<T>) -> Origin {
        self.file.at(node.span()).into()
    }

    pub fn bad<T>(&mut self, node: &Node<'_>, message: impl AsRef<str>, remedy: &str) -> Option<T> {
        let origin = self.origin(node);
        self.report.error("bad-value", message).at(&origin).remedy(remedy);
        None
    }

    pub fn expected<T>(&mut self, node: &Node<'_>, what: &str) -> Option<T> {
        let found = node.get_ref().type_str();
        let article = if found.starts_with(['a', 'i']) { "an" } else { "a" };
        self.bad(node, format!("expected {what}, but found {article} {found}"), &format!("write {what} here"))
    }

    fn table<'t>(&mut self, node: &'t Node<'t>) -> Option<&'t DeTable<'t>> {
        static EMPTY: LazyLock<DeTable<'static>> = LazyLock::new(DeTable::new);
        match node.get_ref() {
            DeValue::Table(table) => Some(table),
            DeValue::Array(list) if self.is_script && list.is_empty() => Some(&EMPTY),
            _ => self.expected(node, "a table"),
        }
    }

    /// Hands a table's fields to `read`, then reports the keys that it did not ask for.
    pub fn fields<'t, T>(
        &mut self,
        node: &'t Node<'t>,
        read: impl FnOnce(&mut Self, &mut Fields<'t>) -> Option<T>,
    ) -> Option<T> {
        let mut fields = Fields { table: self.table(node)?, known: Vec::new() };
        let result = read(self, &mut fields);
        self.finish(fields);
        result
    }

    fn finish(&mut self, mut fields: Fields<'_>) {
        if let Some(extra) = fields.get("extra").filter(|extra| !extra.get_ref().is_table()) {
            self.expected::<()>(extra, "a table");
        }
        for key in fields.table.keys().filter(|key| !fields.known.contains(&key.get_ref().as_ref())) {
            let spelling = self.report.spelling(&key.get_ref().to_lowercase(), fields.known.iter().copied());
            let origin = self.origin(key);
            self.report
                .error("unknown-key", format!("unknown key {}", quoted(key.get_ref())))
                .at(&origin)
                .remedy(format!("the keys here are {}", fields.known.join(", ")))
                .suggest(spelling);
        }
    }

    /// A field that must be there. `owner` is where to point if it is not.
    pub fn required<'t>(&mut self, fields: &mut Fields<'t>, key: &'static str, owner: &Origin) -> Option<&'t Node<'t>> {
        let node = fields.get(key);
        if node.is_none() {
            self.report.error("missing-key", format!("`{key}` is missing")).at(owner).remedy(format!("add `{key}`"));
        }
        node
    }

    /// A table whose keys are the author's to choose. Absent means empty.
    pub fn entries<'t>(&mut self, node: Option<&'t Node<'t>>) -> Vec<(Name, &'t Node<'t>)> {
        // A Lua table's keys have no order, so a script may give a list of tables that follow each other.
        let listed = node.and_then(|node| node.get_ref().as_array());
        if let Some(parts) = listed.filter(|parts| self.is_script && parts.iter().all(|part| part.get_ref().is_table()))
        {
            return parts.iter().flat_map(|part| self.entries(Some(part))).collect();
        }
        let table = node.and_then(|node| self.table(node));
        let name = |key: &Spanned<std::borrow::Cow<'_, str>>| Name {
            text: key.get_ref().trim().into(),
            origin: self.origin(key),
        };
        table.into_iter().flatten().map(|(key, value)| (name(key), value)).collect()
    }

    /// Absent means empty.
    pub fn list<'t>(&mut self, node: Option<&'t Node<'t>>) -> &'t [Node<'t>] {
        let what = if self.is_script { "a list" } else { "a list in [ ]" };
        let list = node.and_then(|node| node.get_ref().as_array().or_else(|| self.expected(node, what)));
        list.map_or(&[], |list| list)
    }

    pub fn text<'t>(&mut self, node: &'t Node<'t>) -> Option<&'t str> {
        node.get_ref().as_str().or_else(|| self.expected(node, "text in quotes"))
    }

    pub fn string(&mut self, node: Option<&Node<'_>>) -> Option<String> {
        self.text(node?).map(Into::into)
    }

    pub fn name(&mut self, node: &Node<'_>) -> Option<Name> {
        Some(Name { text: self.text(node)?.trim().into(), origin: self.origin(node) })
    }

    pub fn mod_id(&mut self, name: Name) -> Option<Name> {
        let Err(error) = check_word(&name.text) else { return Some(name) };
        let diagnostic = self.report.error("bad-id", error.to_string());
        diagnostic.at(&name.origin).remedy("a mod's id is a plain word such as `wires`");
        None
    }

    /// One name, or a list of them.
    pub fn names(&mut self, node: Option<&Node<'_>>) -> Vec<Name> {
        match node {
            Some(node) if node.get_ref().is_str() => self.name(node).into_iter().collect(),
            _ => self.list(node).iter().filter_map(|node| self.name(node)).collect(),
        }
    }

    /// Absent means false.
    pub fn flag(&mut self, node: Option<&Node<'_>>) -> bool {
        node.and_then(|node| node.get_ref().as_bool().or_else(|| self.expected(node, "true or false"))) == Some(true)
    }

    pub fn integer<T: TryFrom<i64>>(&mut self, node: &Node<'_>) -> Option<T> {
        let Some(integer) = node.get_ref().as_integer() else { return self.expected(node, "a whole number") };
        let value = i64::from_str_radix(integer.as_str(), integer.radix()).ok().and_then(|value| value.try_into().ok());
        value.or_else(|| {
            self.bad(node, format!("{} is out of range", quoted(&integer.to_string())), "write a number that fits")
        })
    }

    pub fn number<T: TryFrom<i64>>(&mut self, node: Option<&Node<'_>>) -> Option<T> {
        self.integer(node?)
    }

    pub fn float(&mut self, node: &Node<'_>) -> Option<f64> {
        match node.get_ref() {
            DeValue::Integer(_) => self.integer::<i32>(node).map(f64::from),
            other => other
                .as_float()
                .and_then(|float| float.as_str().parse().ok())
                .or_else(|| self.expected(node, "a number")),
        }
    }

    pub fn one_of<T: Copy>(&mut self, node: &Node<'_>, what: &str, cases: &[(&str, T)]) -> Option<T> {
        let text = self.text(node)?.trim();
        let found = cases.iter().find(|(name, _)| *name == text).map(|(_, case)| *case);
        if found.is_none() {
            let names: Vec<_> = cases.iter().map(|(name, _)| *name).collect();
            let (spelling, origin) =
                (self.report.spelling(&text.to_lowercase(), names.iter().copied()), self.origin(node));
            let diagnostic = self.report.error("bad-value", format!("unknown {what} {}", quoted(text)));
            diagnostic.at(&origin).remedy(format!("write one of {}", names.join(", "))).suggest(spelling);
        }
        found
    }

    fn raw_value(&mut self, node: &Node<'_>) -> Option<Value> {
        Some(match node.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(_) => Value::Integer(self.integer(node)?),
            DeValue::Float(_) => Value::Float(self.float(node)?),
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Datetime(_) => {
                return self.bad(node, "a date is not a value that mods can hold", "put it in quotes");
            }
            DeValue::Array(list) => Value::List(list.iter().map(|node| self.raw_value(node)).collect::<Option<_>>()?),
            DeValue::Table(table) => match table.get("$bytes").filter(|_| table.len() == 1) {
                Some(bytes) => {
                    Value::Bytes(self.list(Some(bytes)).iter().map(|b| self.integer(b)).collect::<Option<_>>()?)
                }
                None => {
                    let entry = |(key, node): (&Spanned<std::borrow::Cow<'_, str>>, _)| {
                        Some((key.get_ref().to_string(), self.raw_value(node)?))
                    };
                    Value::Map(table.iter().map(entry).collect::<Option<_>>()?)
                }
            },
        })
    }

    /// A table of values under plain names. Absent means empty.
    pub fn values(&mut self, node: Option<&Node<'_>>) -> BTreeMap<String, Value> {
        let mut values = BTreeMap::new();
        for (name, node) in self.entries(node) {
            let Some(mut value) = self.raw_value(node) else { continue };
            match value.settle() {
                Ok(_) => drop(values.insert(name.text, value)),
                Err(error) => drop(self.bad::<()>(node, error.to_string(), "keep to the limits of data")),
            }
        }
        values
    }

    /// Item data, whose bare keys take `prefix`. Absent means empty.
    pub fn data(&mut self, node: Option<&Node<'_>>, prefix: &str) -> Option<Data> {
        let Some(node) = node else { return Some(Data::new()) };
        let entries = self.values(Some(node)).into_iter().map(|(key, value)| Ok((Id::qualify(&key, prefix)?, value)));
        match entries.collect::<Result<Vec<_>, _>>().and_then(Data::from_entries) {
            Ok(data) => Some(data),
            Err(error) => self.bad(node, error.to_string(), "data keys are ids, such as `\"base:colour\"`"),
        }
    }
}
