//! Each piece of work beside its baseline, as the rows of a table. Name groups to run only those.

mod bare;
#[cfg(any(feature = "luau", feature = "lua54"))]
mod embedded;
mod factories;
mod factory;
mod guests;
mod logistics;
mod lookup;
mod pan;
mod power;
mod saves;
mod scripts;
mod ticks;
mod wheels;

use craftbox_tests::timing::{run_groups, show};

enum Target {
    Faster(f64),
    Within(f64),
    Unset,
}

fn row(work: &str, ours: f64, baseline: &str, theirs: f64, target: Target) {
    let (ratio, goal, is_met) = match target {
        Target::Faster(goal) => {
            let ratio = theirs / ours;
            (format!("{ratio:.*}× as fast", if ratio < 10.0 { 2 } else { 0 }), format!("{goal}×"), ratio >= goal)
        }
        Target::Within(goal) => {
            (format!("{:.2}× as long", ours / theirs), format!("within {goal}×"), ours / theirs <= goal)
        }
        Target::Unset => (format!("{:.2}× as long", ours / theirs), String::new(), true),
    };
    let verdict = if is_met { "" } else { ", **missed**" };
    println!("| {work} | {} | {baseline} | {} | {ratio} | {goal}{verdict} |", show(ours), show(theirs));
}

fn main() {
    println!("| Work | Time | Baseline | Its time | Ratio | Target |\n|---|---|---|---|---|---|");
    run_groups(&[
        ("lookup", lookup::real_recipes),
        ("worst", lookup::worst_cases),
        ("repeat", lookup::repeating),
        ("pan", pan::in_rust),
        ("scripts", pan::in_lua),
        ("scripts", scripts::watching),
        ("scripts", scripts::loading),
        ("tick", ticks::run),
        ("factory", factory::ticks),
        ("factory-threads", factory::threads),
        ("factory-variants", factory::variants),
        ("factory-save", factory::saving),
        ("factory-catch-up", factory::catching_up),
        ("factory-deadline", factory::deadline),
        ("factory-world", factory::in_a_world),
        ("factory-guests", factory::guests),
        ("power", power::run),
        ("logistics", logistics::run),
        ("load", guests::loading),
        ("load", factories::loading),
        ("rates", factories::rates),
        ("translate", saves::translating),
        ("save", saves::saving),
        ("threads", lookup::threads),
        ("crafts", guests::crafts_in_a_tick),
    ]);
}
