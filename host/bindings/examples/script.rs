//! Runs a script of `host/script` from Rust.

use std::collections::HashMap;

use craftbox_bindings::{Handle, Lender, Result, Slot, add_function, call, free, hot, new_loader};
use serde_json::{Value as Json, json};

const MAKERS: &[&str] = &[
    "load_catalog",
    "load_runtime",
    "load_world",
    "open_world",
    "catalog",
    "guide",
    "accept",
    "upload",
    "join",
    "finish",
    "view",
];

#[derive(Default)]
struct Game {
    values: HashMap<String, Json>,
    bytes: HashMap<String, Vec<u8>>,
    slots: HashMap<u64, Vec<Slot>>,
    lent: u64,
}

impl Lender for Game {
    fn read(&mut self, key: u64, slots: &mut Vec<Slot>) -> Result<bool> {
        self.lent = key;
        Ok(self.slots.get(&key).map(|own| slots.extend(own)).is_some())
    }

    fn write(&mut self, slots: &[Slot]) {
        self.slots.insert(self.lent, slots.into());
    }
}

impl Game {
    fn run_own(&mut self, object: Handle, operation: &str, rest: &str) -> Result<Json> {
        let n: Vec<u64> = rest.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect();
        let slots =
            || n[1..].as_chunks().0.iter().map(|slot: &[u64; 3]| slot.map(|n| n as u32).into()).collect::<Vec<Slot>>();
        Ok(match operation {
            "!free" => json!(free(object)?),
            "!functions" => {
                add_function(object, "depth", Box::new(|_| Ok(r#"{"base:depth": 7}"#.into())))?;
                json!(add_function(object, "closed", Box::new(|_| Err("not today".into())))?)
            }
            "!find" => json!(hot::find(object, n[0] as u32, &slots())?),
            "!put" => {
                self.slots.insert(n[0], slots());
                json!(hot::wake(object, n[0])?)
            }
            "!slots" => json!(self.slots[&n[0]]),
            "!craft" => {
                let (crafts, slots) =
                    hot::craft(object, n[0], self.slots[&n[0]][..].into(), n.get(2).copied(), n[1] as u32)?;
                self.slots.insert(n[0], slots.to_vec());
                json!(crafts)
            }
            "!tick" => {
                let events = (0..n[0]).map(|_| hot::tick(object, Some(self))).collect::<Result<Vec<_>>>()?.concat();
                events
                    .iter()
                    .map(|event| json!([event.key, event.kind as u32, event.code as u32, event.position]))
                    .collect()
            }
            "!progress" => json!(hot::progress(object, n[0])?.map(|done| (done * 1000.0) as u32)),
            "!level" => hot::level(object, n[0], n[1] as u32).map(|it| json!([it.amount, it.capacity, it.thing]))?,
            "!fill" => json!(hot::fill(object, n[0], n[1] as u32, n[2])?),
            "!drain" => json!(hot::drain(object, n[0], n[1] as u32, n[2])?),
            _ => panic!("there is no {operation}"),
        })
    }

    fn run(&mut self, line: &str) -> Result<Json> {
        let (name, line) = line.split_once(" = ").filter(|(name, _)| !name.contains(' ')).unwrap_or(("", line));
        let mut words = line.split(' ').peekable();
        let object = self.values.get(words.next().unwrap()).and_then(Json::as_u64).unwrap_or(0);
        let operation = words.next().unwrap();
        let bytes =
            words.next_if(|word| word.starts_with('<')).map(|word| self.bytes[&word[1..]].clone()).unwrap_or_default();
        let rest = words.collect::<Vec<_>>().join(" ");
        let substituted = |(number, part): (usize, &str)| {
            let (name, after) = part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
            if number == 0 { part.into() } else { format!("{}{after}", self.values[name]) }
        };
        let rest: String = rest.split('$').enumerate().map(substituted).collect();
        let (value, bytes) = match operation {
            "!loader" => (json!(new_loader(None)?), Vec::new()),
            "!write" => (json!(std::fs::write(rest, bytes).unwrap()), Vec::new()),
            "!read" => (Json::Null, std::fs::read(rest).unwrap()),
            _ if operation.starts_with('!') => (self.run_own(object, operation, &rest)?, Vec::new()),
            _ => {
                call(object, operation, &rest, &bytes).map(|it| (serde_json::from_str(&it.json).unwrap(), it.bytes))?
            }
        };
        let shown = match operation {
            _ if !bytes.is_empty() => json!("bytes"),
            _ if operation == "!loader" || MAKERS.contains(&operation) => json!("object"),
            _ => value.clone(),
        };
        self.values.insert(name.into(), value);
        self.bytes.insert(name.into(), bytes);
        Ok(shown)
    }
}

fn main() {
    let mut game = Game::default();
    for line in std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap().lines() {
        match game.run(line) {
            Ok(value) => println!("= {value}"),
            Err(error) => println!("! [{}, {}, {}]", error.code() as u32, json!(error.message()), error.diagnostics()),
        }
    }
}
