//! Real games. Run with `CRAFTBOX_CORPUS` set and `--ignored`.

use std::collections::HashMap;

use craftbox::{Loader, RateGoal, RatePlanner};
use craftbox_tests::corpus;
use rayon::prelude::*;
use serde_json::Value as Json;

use super::{plan, want};
use crate::factoriolab::corpus::{amounts, spelled};

/// The plans are checked against the game's file, and not against what craftbox has read from it.
fn assert_plans_match_the_key(game: &str) {
    let file = format!("factories/{game}.json");
    let catalog = Loader::new(corpus::path(&file)).load_catalog().unwrap();
    let json: Json = serde_json::from_str(&corpus::text(&file)).unwrap();
    let listed = json["recipes"].as_array().unwrap().iter();
    let recipes: HashMap<_, _> = listed.map(|recipe| (spelled(recipe["id"].as_str().unwrap()), recipe)).collect();
    let (planner, keys) = (RatePlanner::new(&catalog), corpus::plans(game));
    assert_eq!(keys.len(), 40);
    keys.par_iter().for_each(|key| {
        let plan = planner.plan(&key.goal(&catalog)).unwrap();
        assert!((plan.cost / key.cost - 1.0).abs() < 0.005, "{:?} costs {}, and not {}", key.want, plan.cost, key.cost);

        let mut taken: HashMap<_, _> = key.want.iter().map(|(id, rate)| (spelled(id), *rate)).collect();
        let mut supplied: HashMap<_, _> =
            plan.inputs.iter().map(|it| (it.good.id.name().into(), it.per_minute)).collect();
        for step in &plan.steps {
            for (side, totals) in [("in", &mut taken), ("out", &mut supplied)] {
                for (id, amount) in amounts(&recipes[step.recipe.id().name()][side]) {
                    *totals.entry(id).or_default() += amount * step.per_minute;
                }
            }
        }
        for (id, taken) in taken {
            let supplied = supplied.get(&id).copied().unwrap_or(0.0);
            assert!(supplied >= taken * (1.0 - 1e-7), "{:?} takes {taken} {id}, and has {supplied}", key.want);
        }
    });
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn all_plans_are_feasible_and_cost_what_the_key_says() {
    ["factorio", "satisfactory", "dyson", "pyanodon"].into_iter().for_each(assert_plans_match_the_key);
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn factorios_oil_has_the_ratio_that_players_know() {
    let catalog = Loader::new(corpus::path("factories/factorio.json")).load_catalog().unwrap();
    let plan = plan(&catalog, &want(&catalog, 6000.0, "petroleum-gas"));
    let machines = |name| plan.steps.iter().find(|step| step.recipe.id().name() == name).unwrap().machines;
    let ratio = ["advanced-oil-processing", "heavy-oil-cracking", "light-oil-cracking"].map(machines);
    assert_eq!(ratio.map(|each| super::rounded(each / ratio[0] * 20.0)), [20.0, 5.0, 17.0]);
    assert_eq!(plan.steps.len(), 5, "a pumpjack and a pump, and nothing left from rounding");
}

#[test]
#[ignore = "needs CRAFTBOX_CORPUS"]
fn everything_in_minecraft_has_a_plan_from_raw_materials() {
    let catalog = Loader::new(corpus::path("vanilla-26.1.zip")).load_catalog().unwrap();
    let planner = RatePlanner::new(&catalog);
    for item in catalog.items() {
        let plan = planner.plan(&RateGoal::new().want(item.into(), 1.0));
        assert!(plan.as_ref().is_ok_and(|plan| !plan.inputs.is_empty()), "{}: {plan:?}", item.entry().id());
    }
}
