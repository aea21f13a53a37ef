//! Paths into a recipe's JSON, such as `results[].item`.

use serde_json::Value as Json;

use super::Name;

#[derive(Debug, Clone, Hash)]
enum Step {
    Key(String),
    Index(usize),
    /// `[]`. What is not a list counts as a list of one.
    EachOfList,
    /// `*`.
    EachOfObject,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct JsonPath {
    pub written: Name,
    /// The first that leads somewhere counts.
    alternatives: Vec<Vec<Step>>,
    pub is_from_top: bool,
    pub is_optional: bool,
}

fn steps(text: &str) -> Result<Vec<Step>, &'static str> {
    let mut steps = Vec::new();
    for segment in text.split('.').filter(|_| text != ".") {
        let mut pieces = segment.split('[');
        steps.push(match pieces.next().unwrap_or_default() {
            "" => return Err("a key is missing"),
            "*" => Step::EachOfObject,
            key if key.contains([']', '?', '*', '=', ' ']) => return Err("a key has a stray character"),
            key => Step::Key(key.into()),
        });
        for piece in pieces {
            steps.push(match piece.strip_suffix(']').ok_or("a `[` is not closed at the end of its key")? {
                "" => Step::EachOfList,
                index => Step::Index(index.parse().map_err(|_| "only a number can stand in `[ ]`")?),
            });
        }
    }
    Ok(steps)
}

impl JsonPath {
    pub fn parse(written: Name) -> Result<Self, &'static str> {
        let (is_from_top, is_optional) = (written.text.starts_with('/'), written.text.ends_with('?'));
        let text = written.text.strip_prefix('/').unwrap_or(&written.text);
        let text = text.strip_suffix('?').unwrap_or(text);
        let alternatives = text.split('|').map(|each| steps(each.trim())).collect::<Result<_, _>>()?;
        Ok(Self { written, alternatives, is_from_top, is_optional })
    }

    /// One that may lead nowhere, and otherwise leads to the first of `keys` that is there. Errors point at this path.
    pub fn then_any_key(&self, keys: &[&str]) -> Self {
        let written = Name { text: keys.join(" | "), origin: self.written.origin.clone() };
        let alternatives = keys.iter().map(|&key| vec![Step::Key(key.into())]).collect();
        Self { written, alternatives, is_from_top: false, is_optional: true }
    }

    pub fn may_give_several(&self) -> bool {
        self.alternatives.iter().flatten().any(|step| matches!(step, Step::EachOfList | Step::EachOfObject))
    }

    /// `None` if something that is not optional is missing.
    pub fn follow<'j>(&self, start: &'j Json) -> Option<Vec<&'j Json>> {
        let mut found = self.alternatives.iter().filter_map(|steps| self.walk(steps, start));
        match self.is_optional {
            true => Some(found.find(|nodes| !nodes.is_empty()).unwrap_or_default()),
            false => found.next(),
        }
    }

    fn walk<'j>(&self, steps: &[Step], start: &'j Json) -> Option<Vec<&'j Json>> {
        let mut nodes = vec![start];
        for step in steps {
            let mut next = Vec::new();
            for node in nodes {
                match (step, node) {
                    (Step::Key(key), _) => next.push(&node[key]),
                    (Step::Index(index), _) => next.push(&node[index]),
                    (Step::EachOfList, Json::Array(list)) => next.extend(list),
                    (Step::EachOfList, _) => next.push(node),
                    (Step::EachOfObject, _) => next.extend(node.as_object()?.values()),
                }
            }
            if !self.is_optional && next.iter().any(|node| node.is_null()) {
                return None;
            }
            next.retain(|node| !node.is_null());
            if next.is_empty() {
                return Some(next);
            }
            nodes = next;
        }
        Some(nodes)
    }
}
