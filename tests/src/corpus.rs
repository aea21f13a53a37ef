//! Real recipe data, which is not ours to ship. `CRAFTBOX_CORPUS` names its folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use craftbox::{Catalog, ItemId, RateGoal, Stack};
use serde::Deserialize;

pub fn path(name: &str) -> PathBuf {
    let folder = std::env::var_os("CRAFTBOX_CORPUS").expect("CRAFTBOX_CORPUS must name the folder of real recipe data");
    let path = crate::root().join(folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Counted {
    pub item: String,
    pub count: u32,
}

/// A line of the answer key for the vanilla 26.1 pack.
#[derive(Deserialize)]
pub struct Answer {
    pub grid: Vec<Option<String>>,
    pub result: Option<Counted>,
}

impl Answer {
    pub fn slots(&self, catalog: &Catalog) -> Vec<Option<Stack>> {
        self.grid.iter().map(|cell| Stack::new(catalog.item_id(cell.as_ref()?).unwrap_or(ItemId::UNKNOWN), 1)).collect()
    }
}

pub fn answers() -> Vec<Answer> {
    text("vanilla-26.1-grids.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A line of the answer key for a factory game: so much of each item in a minute, and the least that it can cost.
#[derive(Deserialize)]
pub struct Plan {
    pub want: BTreeMap<String, f64>,
    pub cost: f64,
}

impl Plan {
    pub fn goal(&self, catalog: &Catalog) -> RateGoal {
        self.want
            .iter()
            .fold(RateGoal::new(), |goal, (id, rate)| goal.want(catalog.parse_good(&id.to_lowercase()).unwrap(), *rate))
    }
}

pub fn plans(game: &str) -> Vec<Plan> {
    text(&format!("factories/{game}-plans.jsonl")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
