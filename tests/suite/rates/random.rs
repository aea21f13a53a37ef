//! The planner cuts, prunes and merges before it solves. None of that may change the least cost.

use craftbox::{Loader, Package, RateGoal, RatePlanner, RatesError};
use microlp::{ComparisonOp, OptimizationDirection, Problem};
use serde_json::{Map, Value as Json, json};

const ITEMS: usize = 14;

fn amounts(rng: &mut fastrand::Rng, most: usize) -> Map<String, Json> {
    (0..rng.usize(1..=most)).map(|_| (format!("i{}", rng.usize(..ITEMS)), rng.u32(1..6).into())).collect()
}

/// By the rule for FactorioLab's data, with every recipe handed to the solver as it is.
fn least_cost(recipes: &[Json], wanted: usize, limit: Option<(usize, f64)>) -> Option<f64> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let cost = |recipe: &Json| recipe["time"].as_f64().unwrap();
    let rates: Vec<_> = recipes.iter().map(|recipe| problem.add_var(cost(recipe), (0.0, f64::INFINITY))).collect();
    for item in 0..ITEMS {
        let mut row: Vec<_> = rates.iter().copied().zip(recipes.iter().map(|recipe| gain(recipe, item))).collect();
        if is_raw(recipes, item) {
            let most = limit.filter(|limit| limit.0 == item).map_or(f64::INFINITY, |limit| limit.1);
            row.push((problem.add_var(1000.0, (0.0, most)), 1.0));
        }
        problem.add_constraint(row, ComparisonOp::Ge, if item == wanted { 60.0 } else { 0.0 });
    }
    Some(problem.solve().ok()?.into_solution().ok()?.objective())
}

fn gain(recipe: &Json, item: usize) -> f64 {
    let amount = |side: &str| recipe[side][format!("i{item}")].as_f64().unwrap_or(0.0);
    amount("out") - amount("in")
}

fn is_raw(recipes: &[Json], item: usize) -> bool {
    recipes.iter().all(|recipe| gain(recipe, item) <= 0.0)
}

#[test]
fn random_games_cost_what_the_plain_programme_does() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let recipe = |n| {
            let (taken, made) = (amounts(rng, 3), amounts(rng, 2));
            json!({ "id": format!("r{n}"), "time": rng.u32(1..400), "producers": [], "in": taken, "out": made })
        };
        let recipes: Vec<_> = (0..10 + seed % 15).map(recipe).collect();
        let items: Json = (0..ITEMS).map(|n| json!({ "id": format!("i{n}"), "stack": 50 })).collect();
        let file = json!({ "items": items, "recipes": recipes }).to_string();
        let catalog = Loader::new(Package::from_files("g", [("g.json", file)])).load_catalog().unwrap();
        let (planner, good) = (RatePlanner::new(&catalog), |n| catalog.parse_good(&format!("i{n}")).unwrap());
        for wanted in 0..ITEMS {
            let limit = (0..ITEMS).find(|&item| wanted % 2 == 0 && is_raw(&recipes, item)).map(|item| (item, 20.0));
            let goal = RateGoal::new().want(good(wanted), 60.0);
            let goal = limit.into_iter().fold(goal, |goal, (item, most)| goal.limit(good(item), most));
            match (planner.plan(&goal), least_cost(&recipes, wanted, limit)) {
                (Ok(plan), Some(cost)) if (plan.cost / cost - 1.0).abs() < 1e-6 => solved += 1,
                (Err(RatesError::Unobtainable { .. } | RatesError::OverLimit { .. }), None) => refused += 1,
                (plan, cost) => {
                    panic!("seed {seed}, item {wanted}: {:?}, and not {cost:?}", plan.map(|plan| plan.cost))
                }
            }
        }
    }
    assert!(solved > 400 && refused > 20, "{solved} solved, {refused} refused");
}
