//! Random scripts of a hostile mod, which Eve and her robots run.

use std::collections::BTreeMap;

use craftbox::{Face, Limits, Loader, Position, Share, Stack, Target};
use craftbox_tests::guests::{base, example};
use fastrand::Rng;

use super::{Play, actor};

const BLOCKS: [&str; 5] = ["base:chest", "m:robot", "base:stone", "base:hopper", "base:crafting_table"];
const ITEMS: [&str; 3] = ["base:coal", "base:cake", "base:bucket"];
/// Ada's blocks: a private chest, a private robot, and an open chest on land that she has claimed.
const ADAS: [Position; 3] = [[0, 0, 0], [1, 0, 0], [-1, 0, 0]];

fn position(rng: &mut Rng) -> Position {
    if rng.u8(..6) == 0 { ADAS[rng.usize(..3)] } else { [rng.i32(0..3), rng.i32(0..3), 0] }
}

fn spot(rng: &mut Rng) -> String {
    position(rng).map(|each| each.to_string()).join(",")
}

fn holder(rng: &mut Rng) -> String {
    let whole = if rng.u8(..3) == 0 { "inv".into() } else { spot(rng) };
    if rng.u8(..4) == 0 { format!("{whole}/{}", [0, 1, 5, 27, 36, u32::MAX][rng.usize(..6)]) } else { whole }
}

/// No step makes or uses up anything, unless the script then fails or takes it back.
fn script(rng: &mut Rng) -> String {
    let mut steps = Vec::new();
    for _ in 0..rng.usize(1..8) {
        let (most, face) = ([1, 3, 64, u32::MAX][rng.usize(..4)], Face::ALL[rng.usize(..6)]);
        steps.push(match rng.u8(..12) {
            0..4 => format!(
                "move {} {} {} {most}",
                holder(rng),
                holder(rng),
                ["any", ITEMS[rng.usize(..3)]][rng.usize(..2)]
            ),
            4..7 => format!("place {} {} {} {face}", holder(rng), BLOCKS[rng.usize(..5)], spot(rng)),
            7 => format!("break {} {}", spot(rng), holder(rng)),
            8 => format!("turn {} {face}", spot(rng)),
            9 | 10 => format!("pour {} {} base:water {most}", spot(rng), spot(rng)),
            _ => format!("give {} 5 base:coal; take {} any 1; undo", holder(rng), holder(rng)),
        });
    }
    if rng.u8(..5) == 0 {
        steps.push(format!("give inv 1 base:coal; take inv any 2; {}", ["trap", "refuse; undo"][rng.usize(..2)]));
    }
    steps.join("; ")
}

fn water_kept_in(stack: &Stack) -> u64 {
    let tank = || stack.data().get("craftbox:tanks")?.as_map()?.get("water")?.as_map()?.get("amount")?.as_integer();
    tank().unwrap_or(0).unsigned_abs() * u64::from(stack.count())
}

/// How much there is of everything, wherever it is.
fn census(play: &Play) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<String, u64>::new();
    let mut stacks: Vec<_> = [play.ada, play.eve].iter().flat_map(|&id| play.world.inventory(id).unwrap()).collect();
    for block in play.world.blocks() {
        *counts.entry(block.id().to_string()).or_default() += 1;
        let in_tanks: u64 = play.world.tanks(block.position()).unwrap().iter().map(|tank| tank.amount).sum();
        *counts.entry("water".into()).or_default() += in_tanks;
        stacks.extend(block.inputs().iter().chain(block.outputs()));
    }
    for stack in stacks.into_iter().flatten() {
        *counts.entry(play.world.catalog().name_stack(stack).item.to_string()).or_default() += u64::from(stack.count());
        *counts.entry("water".into()).or_default() += water_kept_in(stack);
    }
    counts
}

fn adas(play: &Play) -> String {
    let blocks = ADAS.map(|at| play.world.block(at).map(|block| (block.facing(), block.inputs(), block.ownership())));
    format!("{blocks:?} {:?} {}", play.world.tanks(ADAS[1]), play.carried(play.ada))
}

fn set_up(loader: &Loader) -> Play {
    let mut play = Play::new(loader);
    let (ada, eve, water) = (play.ada, play.eve, play.world.catalog().parse_quantity("700 water").unwrap());
    play.chest(ada, ADAS[0], "9 diamond");
    play.build(ada, "m:robot", ADAS[1]);
    play.build(ada, "land_claim:claim_stone", [-2, 0, 0]);
    play.chest(ada, ADAS[2], "9 diamond");
    play.world.share(ada, ADAS[2], Share::Everybody).unwrap();
    play.world.fill(ada, ADAS[1], None, &water).unwrap();
    for at in [[0, 1, 0], [1, 1, 0], [2, 2, 0]] {
        play.build(eve, "m:robot", at);
        play.world.fill(eve, at, None, &water).unwrap();
    }
    play.chest(eve, [2, 1, 0], "20 cake");
    BLOCKS.iter().for_each(|block| play.give(eve, &format!("4 {block}")));
    ["100 coal", "22 cake", "40 bucket"].iter().for_each(|stack| play.give(eve, stack));
    play.give(ada, "diamond");
    play
}

#[test]
fn hostile_and_faulting_requests_lose_double_and_steal_nothing() {
    let mut limits = Limits::default();
    limits.faults = u64::MAX;
    let loader = base().mods(actor("m", "events = ['ping']")).mods(example("land_claim")).limits(limits);
    let (mut changes, mut faults) = (0, 0);
    for seed in 0..12 {
        let (mut play, rng) = (set_up(&loader), &mut Rng::with_seed(seed));
        let (counts, untouched) = (census(&play), adas(&play));
        for step in 0..300 {
            let (eve, at, script, before) = (play.eve, position(rng), script(rng), play.snapshot());
            match rng.u8(..12) {
                0..6 => match play.command(eve, "m:do", &script, Target::Place(at)) {
                    Ok(_) => changes += usize::from(play.snapshot() != before),
                    Err(_) => assert_eq!(play.snapshot(), before, "seed {seed}, step {step}: {script}"),
                },
                6..9 => {
                    let script = format!("{} {script}", ["later", "emit ping"][rng.usize(..2)]);
                    play.command(eve, "m:do", &script, Target::Block(at)).ok();
                    // A gift that is forced on Ada must not act as her.
                    if rng.u8(..6) == 0 {
                        play.world.transfer(eve, at, Some(play.ada)).ok();
                    }
                }
                9 => _ = play.world.share(eve, at, Share::Everybody),
                _ => drop(play.world.tick()),
            }
            assert_eq!(
                (census(&play), adas(&play)),
                (counts.clone(), untouched.clone()),
                "seed {seed}, step {step}: {script}"
            );
        }
        faults += play.stats("m").faults;
        let before = play.snapshot();
        assert_eq!(play.reopened(&loader).snapshot(), before, "seed {seed}");
    }
    assert!(changes > 200 && faults > 50, "{changes} commands changed something, and there were {faults} faults");
}
