//! Hand-written timer wheels, with a runtime's bookkeeping: each finds the recipe, checks for room, takes the inputs, keeps
//! the job, delivers, marks the machine as changed, and reports two events.

use std::collections::HashMap;
use std::hint::black_box;

use craftbox::Catalog;
use craftbox_tests::factory::{KINDS, STOCK, Slots, TIME, phase};

const SPOKES: usize = 64;

#[derive(Clone, Default)]
struct Record {
    recipe: Option<u32>,
    started_at: u64,
    done_at: u64,
    crafts: u64,
    is_changed: bool,
}

/// `deliver` and `start` do the slots' part. The result is a tick, which says how many machines have delivered.
fn wheel<S>(
    machines: usize,
    mut slots: S,
    deliver: impl Fn(&mut S, usize, u32) -> bool,
    start: impl Fn(&mut S, usize) -> Option<u32>,
) -> impl FnMut() -> usize {
    let (mut records, mut changed, mut spokes) =
        (vec![Record::default(); machines], Vec::new(), vec![Vec::new(); SPOKES]);
    (0..machines).for_each(|machine| spokes[1 + phase(machine) as usize].push(machine as u32));
    let mut now = 0;
    let mut tick = move || {
        now += 1;
        let mut events = Vec::new();
        for machine in std::mem::take(&mut spokes[now as usize % SPOKES]) {
            let record = &mut records[machine as usize];
            if !std::mem::replace(&mut record.is_changed, true) {
                changed.push(machine);
            }
            match record.recipe {
                Some(recipe) if deliver(&mut slots, machine as usize, recipe) => events.push((machine, true)),
                Some(_) => continue,
                None => {}
            }
            record.recipe = start(&mut slots, machine as usize);
            if record.recipe.is_some() {
                (record.started_at, record.done_at, record.crafts) = (now, now + TIME, record.crafts + 1);
                spokes[record.done_at as usize % SPOKES].push(machine);
                events.push((machine, false));
            }
        }
        black_box((&records, &changed, &slots));
        events.iter().filter(|(_, has_delivered)| *has_delivered).count()
    };
    (0..2 * TIME).for_each(|_| _ = tick());
    tick
}

/// Its slots are pairs of integers, and its recipes are in one hash map.
pub fn bare(machines: usize) -> impl FnMut() -> usize {
    const COAL: u32 = 999;
    let plate = |recipe: u32| 100 + recipe;
    let recipes: HashMap<_, _> = (0..KINDS as u32).map(|ore| ((ore, COAL), ore)).collect();
    let slots: Vec<_> =
        (0..machines).map(|machine| [((machine % KINDS) as u32, STOCK), (COAL, STOCK), (0, 0)]).collect();
    let has_room = move |(item, count): (u32, u32), recipe| count == 0 || item == plate(recipe) && count < STOCK;
    let deliver = move |slots: &mut Vec<[(u32, u32); 3]>, machine: usize, recipe| {
        let output = &mut slots[machine][2];
        has_room(*output, recipe).then(|| *output = (plate(recipe), output.1 + 1)).is_some()
    };
    wheel(machines, slots, deliver, move |slots, machine| {
        let [first, second, output] = &mut slots[machine];
        let (ore, coal) = if first.0 <= second.0 { (first, second) } else { (second, first) };
        let recipe = *recipes.get(&(ore.0, coal.0))?;
        (ore.1 >= 2 && coal.1 >= 1 && has_room(*output, recipe)).then(|| (ore.1, coal.1) = (ore.1 - 2, coal.1 - 1))?;
        Some(recipe)
    })
}

/// The same with craftbox's level 1: its stacks, its matcher and `add_to_slots`.
pub fn matching(catalog: &Catalog, machines: usize) -> impl FnMut() -> usize {
    let (assembler, recipes) = (catalog.parse_machine("assembler").unwrap(), catalog.recipes());
    let product = move |recipe: u32| &recipes[recipe as usize].outputs()[0].choices()[0].1;
    let slots = Slots::filled(catalog, machines).rows;
    wheel(
        machines,
        slots,
        move |slots, machine, recipe| catalog.add_to_slots(&mut slots[machine][2..], product(recipe)).is_none(),
        move |slots, machine| {
            let (inputs, outputs) = slots[machine].split_at_mut(2);
            let found = catalog.find(assembler, inputs).unwrap()?;
            let recipe = recipes.element_offset(found.recipe())?;
            if catalog.add_to_slots(&mut [outputs[0].clone()], product(recipe as u32)).is_some() {
                return None;
            }
            for (slot, ingredient) in found.slots().into_iter().zip(recipes[recipe].ingredients()) {
                inputs[slot] = inputs[slot].take().and_then(|held| held.with_count(held.count() - ingredient.count()));
            }
            Some(recipe as u32)
        },
    )
}
