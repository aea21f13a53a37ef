//! One Gold Pan plan: through the public API, by a bare call of the same export, and in Luau.

use std::hint::black_box;

use craftbox::{Context, MachineKey, State};
use craftbox_tests::guests::{base, example};
use craftbox_tests::timing::race;

use crate::bare::Bare;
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

pub fn run() {
    let (mut runtime, mut state) = (base().mods(example("gold_pan")).load().unwrap(), State::new(1));
    let (catalog, context) = (runtime.catalog().clone(), Context::new());
    let keys: Vec<_> = (0..PANS).map(MachineKey::from).collect();
    keys.iter().for_each(|key| state.add_machine(key.clone(), catalog.machine("gold_pan:gold_pan").unwrap()).unwrap());
    let slots = [Some(catalog.parse_stack("64 gravel").unwrap())];
    let mut plan = |key| runtime.plan(&state, key, &slots, &context).unwrap().unwrap();

    // The others are dealt the rolls that these pans drew, and have to give the same.
    let drops: Vec<_> = keys.iter().map(|key| plan(key).products()[0].clone()).collect();
    let names: Vec<_> = drops.iter().map(|stack| catalog.name_stack(stack).item).collect();
    let rolls: Vec<_> = names.iter().map(|item| roll_for(item.as_str())).collect();
    assert!(DROPS.iter().all(|(item, _)| rolls.contains(&roll_for(item))));
    let mut ours = || keys.iter().for_each(|key| _ = black_box(plan(key)));

    let mut bare = Bare::new();
    for (&roll, item) in rolls.iter().zip(&names) {
        assert_eq!(bare.process(roll).produce[0].item, item.as_str());
    }
    let [api, call] = race([&mut ours, &mut || rolls.iter().for_each(|&roll| _ = black_box(bare.process(roll)))]);
    row(
        "A Gold Pan plan, Rust guest, limits on",
        api / PANS as f64,
        "the bare wasmtime call",
        call / PANS as f64,
        Target::Within(1.3),
    );

    #[cfg(feature = "luau")]
    {
        let luau = crate::luau::Pan::new(&catalog).unwrap();
        for (&roll, drop) in rolls.iter().zip(&drops) {
            assert_eq!(luau.plan(&slots, roll).unwrap(), Some((vec![(0, 1)], vec![drop.clone()], 0)));
        }
        let [api, script] =
            race([&mut ours, &mut || rolls.iter().for_each(|&roll| _ = black_box(luau.plan(&slots, roll)))]);
        row("The same", api / PANS as f64, "Luau with its JIT, limits on", script / PANS as f64, Target::Faster(1.5));
    }
    #[cfg(not(feature = "luau"))]
    println!("| The same | | Luau needs `--features craftbox-tests/luau` | | | |");
}
