//! Console commands that reach what mods do in the world: uses of items, commands, neighbours and filtered hooks.

use craftbox::{Face, Id};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::inputs::{Source, give};

/// The scenes lie apart from those of the other commands, and in two rows so that a block faces the one beside it.
const FIRST_X: usize = 10;
const ROW: usize = 4;

/// What either version reacts to, of the things that both have.
pub struct Triggers<'a> {
    source: &'a Source<'a>,
    items: Vec<String>,
    /// Those that filters name, and the reacting mods' own.
    blocks: Vec<String>,
    containers: Vec<&'a Id>,
    commands: Vec<String>,
}

impl<'a> Triggers<'a> {
    /// `None` if no mod has any.
    pub fn find(source: &'a Source<'a>) -> Option<Self> {
        let (shared, old) = (source.blocks(), &source.catalogs[0]);
        let is_container = |id: &&Id| old.block(id.as_str()).is_some_and(|block| block.slots() > 0);
        let containers = shared.iter().copied().filter(is_container).collect();
        let mut found = Self { source, items: Vec::new(), blocks: Vec::new(), containers, commands: Vec::new() };
        let mut has_any = false;
        for (catalog, info) in source.catalogs.iter().flat_map(|each| each.mods().iter().map(move |info| (each, info)))
        {
            let view = json!(catalog.reactions_view(info.id()));
            if ["uses", "neighbours", "hook_blocks", "commands"].iter().all(|key| view[key].is_null()) {
                continue;
            }
            has_any = true;
            let uses = || view["uses"].as_array().into_iter().flatten();
            let of_hooks = view["hook_blocks"].as_object().into_iter().flat_map(|hooks| hooks.values());
            found.items.extend(uses().flat_map(|each| ids(source, &each["items"])));
            let filters = uses().map(|each| &each["blocks"]).chain(of_hooks).chain([&view["neighbours"]]);
            found.blocks.extend(filters.flat_map(|names| ids(source, names)));
            found.blocks.extend(shared.iter().filter(|id| id.prefix() == info.id()).map(ToString::to_string));
        }
        found.blocks.retain(|id| source.catalogs.iter().all(|catalog| catalog.block(id).is_some()));
        found.blocks.sort();
        found.blocks.dedup();
        // Without the prefix where that is clear, so that a renamed mod's commands are found too.
        for command in old.commands() {
            let names = [command.id().name(), command.id().as_str()];
            let is_shared = |name: &&str| source.catalogs.iter().all(|catalog| catalog.parse_command(name).is_ok());
            found.commands.extend(names.into_iter().find(is_shared).map(Into::into));
        }
        has_any.then_some(found)
    }

    /// Builds two rows of blocks, and then does things with them.
    pub fn scene(&self, rng: &mut Rng) -> Vec<String> {
        let spots: Vec<_> =
            [0, -1].iter().flat_map(|z| (FIRST_X..FIRST_X + ROW).map(move |x| format!("{x} 0 {z}"))).collect();
        let (mut script, mut own) = (vec!["as player".to_owned()], self.blocks.clone());
        rng.shuffle(&mut own);
        for at in &spots[..ROW] {
            script.extend(own.pop().or_else(|| self.any_block(rng)).map(|block| format!("place {block} {at}")));
        }
        for at in &spots[ROW..] {
            script.extend(rng.choice(&self.containers).map(|block| format!("place {block} {at}")));
            if let Some(stack) = self.source.stack(rng) {
                script.extend([give(&stack), format!("insert {} {} {at}", stack.count, stack.item)]);
            }
        }
        for _ in 0..12 {
            let at = &spots[rng.usize(..spots.len())];
            match rng.u8(..10) {
                0..4 => script.extend(self.use_item(at, rng)),
                4 | 5 => script.extend(self.run(at, rng)),
                6 => script.extend(
                    [format!("break {at}")].into_iter().chain(self.any_block(rng).map(|id| format!("place {id} {at}"))),
                ),
                7 => script
                    .extend([format!("share {at} everybody"), format!("as {}", ["player", "other"][rng.usize(..2)])]),
                _ => script.push(format!("tick {}", [1, 20][rng.usize(..2)])),
            }
        }
        script.push("tick 20".into());
        script.extend(spots.iter().map(|at| format!("inspect {at}")));
        script.push("inventory".into());
        script
    }

    fn any_block(&self, rng: &mut Rng) -> Option<String> {
        rng.choice(self.source.blocks()).map(ToString::to_string)
    }

    fn use_item(&self, at: &str, rng: &mut Rng) -> Vec<String> {
        let Some(other) = self.source.stack(rng) else { return Vec::new() };
        let item =
            rng.choice(&self.items).filter(|_| rng.u8(..5) > 0).cloned().unwrap_or_else(|| other.item.to_string());
        let target = match rng.u8(..3) {
            0 => String::new(),
            1 => format!(" {at}"),
            _ => format!(" {at} --face {}", Face::ALL[rng.usize(..6)]),
        };
        // The other stack is something for it to work on.
        vec![format!("give 1 {item}"), give(&other), format!("use-item {item}{target}")]
    }

    fn run(&self, at: &str, rng: &mut Rng) -> Option<String> {
        let mut line = format!("run {}", rng.choice(&self.commands)?);
        for _ in 0..rng.u8(..3) {
            let word = if rng.bool() { rng.u8(..20).to_string() } else { self.source.stack(rng)?.item.to_string() };
            line += &format!(" {word}");
        }
        Some(if rng.u8(..4) > 0 { format!("{line} --at {at}") } else { line })
    }
}

/// The items that a filter's names stand for, if both versions have them.
fn ids(source: &Source<'_>, names: &Json) -> Vec<String> {
    let old = &source.catalogs[0];
    let names = names.as_array().into_iter().flatten().filter_map(Json::as_str);
    let of_name = |name: &str| match name.strip_prefix('#') {
        Some(tag) => old.tag(tag).unwrap_or_default().to_vec(),
        None => old.item_id(name).into_iter().collect(),
    };
    let ids = names.flat_map(of_name).filter_map(|item| Some(old.item(item)?.entry().id().to_string()));
    ids.filter(|id| source.catalogs[1].item_id(id).is_some()).collect()
}
