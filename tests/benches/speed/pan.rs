//! One Gold Pan plan: in guests through the public API, by a bare call of the same export, and in native interpreters.

use std::hint::black_box;

use craftbox::{Context, MachineKey, Package, Runtime, Stack, State};
use craftbox_tests::guests::{base, example};
use craftbox_tests::timing::race;

use crate::bare::Bare;
use crate::guests::{port, script_pan};
use crate::{Target, row};

/// The pan's default drops, sorted by item as the guest has them.
pub const DROPS: [(&str, u64); 4] =
    [("base:clay_ball", 20), ("base:flint", 40), ("base:iron_nugget", 5), ("gold_pan:sifted_ore", 35)];
const PANS: u64 = 200;

/// The lowest roll that gives `item`.
fn roll_for(item: &str) -> u64 {
    let place = DROPS.iter().position(|(drop, _)| *drop == item).expect("one of the drops");
    DROPS[..place].iter().map(|(_, weight)| weight).sum()
}

/// Pans with gravel in them.
struct Pans {
    runtime: Runtime,
    state: State,
    keys: Vec<MachineKey>,
    slots: [Option<Stack>; 1],
}

impl Pans {
    fn new(package: Package) -> Self {
        let (runtime, mut state) = (base().mods(package).load().unwrap(), State::new(1));
        let machine = runtime.catalog().machine("gold_pan:gold_pan").unwrap();
        let keys: Vec<_> = (0..PANS).map(MachineKey::from).collect();
        keys.iter().for_each(|key| state.add_machine(key.clone(), machine).unwrap());
        let slots = [Some(runtime.catalog().parse_stack("64 gravel").unwrap())];
        Self { runtime, state, keys, slots }
    }

    fn plan_all(&mut self, mut with_drop: impl FnMut(&Stack)) {
        let context = Context::new();
        for key in &self.keys {
            let plan = self.runtime.plan(&self.state, key, &self.slots, &context).unwrap().unwrap();
            with_drop(&black_box(plan).products()[0]);
        }
    }

    /// What each pan drops, and a roll that gives it. The baselines are dealt those rolls, and have to give the same.
    fn drops(&mut self) -> Vec<(Stack, u64)> {
        let (catalog, mut drops) = (self.runtime.catalog().clone(), Vec::new());
        self.plan_all(|stack| drops.push((stack.clone(), roll_for(catalog.name_stack(stack).item.as_str()))));
        assert!(DROPS.iter().all(|(item, _)| drops.iter().any(|(_, roll)| *roll == roll_for(item))));
        drops
    }

    /// The time of one plan here, and in the native interpreter.
    #[cfg(any(feature = "luau", feature = "lua54"))]
    fn race_embedded(&mut self) -> [f64; 2] {
        let (catalog, slots, drops) = (self.runtime.catalog().clone(), self.slots.clone(), self.drops());
        let native = crate::embedded::Pan::new(&catalog).unwrap();
        for (drop, roll) in &drops {
            assert_eq!(native.plan(&slots, *roll).unwrap(), Some((vec![(0, 1)], vec![drop.clone()], 0)));
        }
        let mut theirs = || drops.iter().for_each(|(_, roll)| _ = black_box(native.plan(&slots, *roll)));
        race([&mut || self.plan_all(|_| {}), &mut theirs]).map(for_one)
    }
}

fn for_one(seconds: f64) -> f64 {
    seconds / PANS as f64
}

pub fn in_rust() {
    let (mut pans, mut bare) = (Pans::new(example("gold_pan")), Bare::new());
    let (catalog, drops) = (pans.runtime.catalog().clone(), pans.drops());
    for (drop, roll) in &drops {
        assert_eq!(bare.process(*roll).produce[0].item, catalog.name_stack(drop).item.as_str());
    }
    let mut theirs = || drops.iter().for_each(|(_, roll)| _ = black_box(bare.process(*roll)));
    let [api, call] = race([&mut || pans.plan_all(|_| {}), &mut theirs]).map(for_one);
    row("A Gold Pan plan, Rust guest, limits on", api, "the bare wasmtime call", call, Target::Within(1.3));

    #[cfg(feature = "luau")]
    {
        let [api, luau] = pans.race_embedded();
        row("The same", api, "Luau with its JIT, limits on", luau, Target::Faster(2.0));
    }
    #[cfg(not(feature = "luau"))]
    println!("| The same | | Luau needs `--features craftbox-tests/luau` | | | |");
}

pub fn in_lua() {
    let mut pans = Pans::new(script_pan("lua", "gold_pan"));
    let mut python = Pans::new(port("python"));
    assert_eq!(pans.drops(), python.drops());
    let [lua, python] = race([&mut || pans.plan_all(|_| {}), &mut || python.plan_all(|_| {})]).map(for_one);
    row("A Gold Pan plan, Lua script, limits on", lua, "the Python guest", python, Target::Faster(5.0));

    #[cfg(feature = "lua54")]
    {
        let [lua, native] = pans.race_embedded();
        row("The same", lua, "native Lua 5.4, no limits", native, Target::Within(3.0));
    }
    #[cfg(not(feature = "lua54"))]
    println!("| The same | | native Lua needs `--features craftbox-tests/lua54` | | | |");
}
