//! `craftbox demo`: loads the example mods, and crafts with them.

mod factory;

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use craftbox::{Catalog, Context, Data, Machine, MachineKey, Runtime, Stack, State, World};
use serde_json::json;

use crate::console::Console;
use crate::{Out, Verdict, load, show};

const PANS: u32 = 1000;

/// A title, a machine, and its slots row by row.
const RECIPES: [(&str, &str, &str); 7] = [
    ("identical: every slot as defined", "crafting_table", ", oak_log, / , birch_log, / , oak_log,"),
    ("shaped: anywhere in the grid", "crafting_table", ",, / ,, / copper_ingot, copper_ingot, copper_ingot"),
    ("shapeless: in any slots", "crafting_table", "salt,, / ,, / ,, rotten_flesh"),
    ("a second recipe for the same item, which wears its tool", "crafting_table", "hammer, copper_ingot, / ,, / ,,"),
    (
        "subset: the largest recipe that is there",
        "smeltery:smeltery",
        "smeltery:iron_dust, smeltery:carbon, / , iron_ingot, / flint,,",
    ),
    (
        "the same slots in a machine without alloys",
        "smeltery:improvised_smeltery",
        "smeltery:iron_dust, smeltery:carbon, / , iron_ingot, / flint,,",
    ),
    (
        "rotating: the ring at any turn",
        "ancient_altar:ancient_altar",
        "quartz, blaze_powder, coal / flint, ancient_altar:blank_rune, flint / coal, blaze_powder, quartz",
    ),
];

/// A title, and commands of `craftbox play`.
const SCRIPTS: [(&str, &str); 2] = [
    (
        "Two agents: an owner's refusal, and a mod's",
        "agent ada; agent bob; as ada; place chest 0 0 0; place land_claim:claim_stone 1 0 0; as bob; break 0 0 0; place stone 5 0 5",
    ),
    (
        "A timed job",
        "place furnace 40 0 0; give 2 iron_ore; insert 2 iron_ore 40 0 0; tick 50; inspect 40 0 0; tick 400; take 40 0 0",
    ),
];

#[derive(clap::Args)]
pub struct Args {
    /// The seed for the pan's drops
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cache: load::CacheArgs,
}

struct Demo {
    runtime: Runtime,
    catalog: Catalog,
    state: State,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = load::Args::examples_only(&args.cache).load()?;
    let mut demo = Demo { catalog: runtime.catalog().clone(), runtime, state: State::new(args.seed) };
    let mods: Vec<_> = demo.runtime.stats().map(|(id, _)| id).collect();
    let mut scenes = vec![
        (format!("Loaded {} WebAssembly mods", mods.len()), mods.join(", ")),
        (format!("Gold Pan: {PANS} gravel, each drop drawn in the guest"), demo.pan()?),
        ("Auto Anvil: one processor, two tiers".into(), demo.repair()?),
    ];
    for (title, machine, grid) in RECIPES {
        scenes.push((format!("Recipe, {title}"), demo.recipe(machine, grid)?));
    }
    let mut console = Console::new(World::new(demo.runtime, args.seed), false)?;
    for (title, script) in SCRIPTS {
        scenes.push((title.into(), transcript(&mut console, script)));
    }
    scenes.push(("Voltworks: a factory from a mod in Lua and TOML runs by itself".into(), factory::run(console)?));
    for (title, text) in scenes {
        if out.json {
            out.json_line(&json!({ "title": title, "text": text }))?;
        } else {
            out.line(format_args!("{title}\n  {}\n", text.replace('\n', "\n  ")))?;
        }
    }
    Ok(true)
}

fn transcript(console: &mut Console, script: &str) -> String {
    let step = |line| {
        format!(
            "{}{line}\n{}",
            console.prompt(),
            console.run(line).map_or_else(|error| format!("error: {error}"), |reply| reply.text)
        )
    };
    script.split("; ").map(step).collect::<Vec<_>>().join("\n")
}

impl Demo {
    fn add(&mut self, machine: &Machine) -> Result<MachineKey> {
        let key = MachineKey::from(self.state.machines().len() as u64);
        self.state.add_machine(key.clone(), machine)?;
        Ok(key)
    }

    fn pan(&mut self) -> Result<String> {
        let catalog = &self.catalog.clone();
        let pan = self.add(catalog.parse_machine("gold_pan:gold_pan")?)?;
        let (mut inputs, mut outputs) = ([Some(catalog.parse_stack(&format!("{PANS} gravel"))?)], vec![None; 32]);
        self.runtime.craft_many(&mut self.state, &pan, &mut inputs, &mut outputs, &Context::new(), PANS)?;
        let mut drops = BTreeMap::<_, u32>::new();
        outputs
            .iter()
            .flatten()
            .for_each(|stack| *drops.entry(catalog.name_stack(stack).item).or_default() += stack.count());
        Ok(drops.iter().map(|(item, count)| format!("{count:>4} {item}")).collect::<Vec<_>>().join("\n"))
    }

    fn repair(&mut self) -> Result<String> {
        let catalog = &self.catalog.clone();
        let worn = catalog
            .parse_stack("diamond_pickaxe")?
            .with_data(Data::new().with("base:name", "Digger")?.with_damage(1000));
        let mut lines = vec![format!("{} and duct tape", show::stack(catalog, &worn))];
        for tier in ["auto_anvil:auto_anvil", "auto_anvil:auto_anvil_2"] {
            let anvil = self.add(catalog.parse_machine(tier)?)?;
            let inputs = [Some(worn.clone()), Some(catalog.parse_stack("auto_anvil:duct_tape")?)];
            let plan = self
                .runtime
                .plan(&self.state, &anvil, &inputs, &Context::new())?
                .context("the anvil would not start")?;
            lines.push(format!("{tier} gives {} in {} ticks", show::stacks(catalog, plan.products()), plan.ticks()));
        }
        Ok(lines.join("\n"))
    }

    fn recipe(&mut self, machine: &str, grid: &str) -> Result<String> {
        let catalog = &self.catalog.clone();
        let machine = catalog.parse_machine(machine)?;
        let slot = |text: &str| (!text.trim().is_empty()).then(|| catalog.parse_stack(text)).transpose();
        let mut inputs: Vec<Option<Stack>> = grid.split([',', '/']).map(slot).collect::<Result<_, _>>()?;
        let (before, mut outputs) =
            (show::grid(catalog, &inputs, machine.width(), None), vec![None; machine.output_slots()]);
        let key = self.add(machine)?;
        self.runtime
            .craft(&mut self.state, &key, &mut inputs, &mut outputs, &Context::new())?
            .context("no recipe matched")?;
        let (made, left) =
            (show::stacks(catalog, outputs.iter().flatten()), show::stacks(catalog, inputs.iter().flatten()));
        Ok(format!("{before}\n{} gives {made}, and leaves {left}", machine.id()))
    }
}
