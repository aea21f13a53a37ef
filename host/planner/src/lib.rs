//! The library's crafting trees and rates, for the guide's page. `site/solver.js` calls it, and `site/types.d.ts` has the
//! forms of its questions and answers.
//!
//! The page writes into one buffer, calls `load` or `ask`, and reads the answer from the same buffer.

#![expect(unsafe_code, reason = "`no_mangle` names the exports, and nothing else is linked into this module")]

mod rates;
mod tree;

use std::cell::{OnceCell, RefCell};

use craftbox::{Catalog, Id, RatePlanner, Recipe};
use serde::Deserialize;
use serde_json::{Value as Json, json};

type Answer = Result<Json, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Tree(tree::Question),
    Rates(rates::Question),
}

/// Each part is made when it is first asked for, as that takes a while for a large pack.
struct Loaded {
    catalog: &'static Catalog,
    trees: tree::Trees,
    planner: OnceCell<RatePlanner<'static>>,
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static LOADED: RefCell<Option<Loaded>> = RefCell::default();
}

/// Sets the buffer's length, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Takes the catalog from the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn load() {
    let catalog = Catalog::from_planning_bytes(&BUFFER.take()).map(|catalog| &*Box::leak(Box::new(catalog)));
    LOADED.set(catalog.map(|catalog| Loaded { catalog, trees: tree::Trees::default(), planner: OnceCell::new() }));
}

/// Replaces the question in the buffer by its answer, and gives the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn ask() -> usize {
    let answer = LOADED.with_borrow_mut(|loaded| answer(loaded.as_mut(), &BUFFER.take()));
    BUFFER.set(answer.unwrap_or_else(|error| json!({ "error": error.to_string() })).to_string().into_bytes());
    BUFFER.with_borrow(Vec::len)
}

fn answer(loaded: Option<&mut Loaded>, question: &[u8]) -> Answer {
    let Loaded { catalog, trees, planner } = loaded.ok_or("planner.js is damaged; run `craftbox guide` again")?;
    match serde_json::from_slice(question)? {
        Question::Tree(question) => trees.answer(catalog, question),
        Question::Rates(question) => {
            rates::answer(catalog, planner.get_or_init(|| RatePlanner::new(catalog)), &question)
        }
    }
}

/// The page's name for an item or a measured thing.
fn name(kind: &str, id: &Id) -> String {
    if kind == "item" { id.to_string() } else { format!("{kind} {id}") }
}

fn recipe<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a Recipe, craftbox::LookupError> {
    catalog.odds().iter().find(|odds| odds.id().as_str() == id).map_or_else(|| catalog.parse_recipe(id), Ok)
}
