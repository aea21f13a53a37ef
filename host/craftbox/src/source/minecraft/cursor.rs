//! Follows a mapping's paths through one file, and remembers what it has read.

use serde_json::Value as Json;

use super::conditions;
use super::reader::Skip;
use crate::source::definitions::{Flag, JsonPath};
use crate::value::{HashSet, quoted};

/// At the top of a file, these never change what a recipe takes or makes.
const INCIDENTAL: [&str; 4] = ["type", "group", "category", "show_notification"];

pub(super) fn unfit(path: &JsonPath, problem: &str) -> Skip {
    Skip::Unfit { cause: format!("{} {problem}", quoted(&path.written.text)), origin: path.written.origin.clone() }
}

pub(super) struct Cursor<'j> {
    top: &'j Json,
    /// By address, because equal values may stand in several places.
    read: HashSet<*const Json>,
}

impl<'j> Cursor<'j> {
    pub fn new(top: &'j Json) -> Self {
        let mut cursor = Self { top, read: HashSet::default() };
        cursor.mark_keys(top, &INCIDENTAL);
        cursor
    }

    pub fn mark(&mut self, json: &Json) {
        self.read.insert(json);
    }

    /// Marks these keys of an object, or the whole of anything else.
    pub fn mark_keys(&mut self, json: &Json, keys: &[&str]) {
        match json.as_object() {
            Some(fields) => keys.iter().filter_map(|key| fields.get(*key)).for_each(|value| self.mark(value)),
            None => self.mark(json),
        }
    }

    pub fn all(&self, path: &JsonPath) -> Result<Vec<&'j Json>, Skip> {
        path.follow(self.top).ok_or_else(|| unfit(path, "is missing"))
    }

    /// Finds a value without marking it.
    pub fn find(&self, path: &JsonPath, start: &'j Json) -> Result<Option<&'j Json>, Skip> {
        let found = path.follow(if path.is_from_top { self.top } else { start });
        Ok(found.ok_or_else(|| unfit(path, "is missing"))?.first().copied())
    }

    pub fn take(&mut self, path: &JsonPath, start: &'j Json) -> Result<Option<&'j Json>, Skip> {
        Ok(self.find(path, start)?.inspect(|json| self.mark(json)))
    }

    pub fn text(&mut self, path: &JsonPath, start: &'j Json) -> Result<Option<&'j str>, Skip> {
        self.take(path, start)?.map(|json| json.as_str().ok_or_else(|| unfit(path, "is not text"))).transpose()
    }

    pub fn number(&mut self, path: &JsonPath, start: &'j Json, most: f64) -> Result<Option<f64>, Skip> {
        let checked = |json: &Json| json.as_f64().filter(|number| (0.0..=most).contains(number));
        let out_of_range = || unfit(path, &format!("is not a number from 0 to {most}"));
        self.take(path, start)?.map(|json| checked(json).ok_or_else(out_of_range)).transpose()
    }

    pub fn flag(&mut self, flag: Option<&Flag>) -> Option<bool> {
        let mut value = |path: &JsonPath| {
            let found = self.find(path, self.top).ok().flatten();
            // To ask whether a part is there is not to read it.
            found.filter(|json| !json.is_object() && !json.is_array()).inspect(|json| self.mark(json));
            found
        };
        Some(match flag? {
            Flag::Fixed(answer) => *answer,
            Flag::Set(path) => value(path).is_some_and(|json| *json != false),
            Flag::Compared { at, value: wanted, wants_equal } => {
                let as_text = |json: &Json| json.as_str().map_or_else(|| json.to_string(), Into::into);
                value(at).is_some_and(|json| as_text(json) == *wanted) == *wants_equal
            }
        })
    }

    /// The path to the first value that has not been read.
    pub fn unread(&self) -> Option<String> {
        self.unread_in(self.top).map(|path| path.trim_start_matches('.').into())
    }

    fn unread_in(&self, json: &Json) -> Option<String> {
        // Files keep their comments under keys such as `_comment`.
        let matters = |key: &str| !key.starts_with('_') && !conditions::KEYS.contains(&key);
        match json {
            _ if json.is_null() || self.read.contains(&std::ptr::from_ref(json)) => None,
            Json::Array(list) => list.iter().find_map(|each| self.unread_in(each)).map(|rest| format!("[]{rest}")),
            Json::Object(fields) => {
                let mut fields = fields.iter().filter(|(key, _)| matters(key));
                fields.find_map(|(key, value)| self.unread_in(value).map(|rest| format!(".{key}{rest}")))
            }
            _ => Some(String::new()),
        }
    }
}
