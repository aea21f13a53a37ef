//! Production rates.

use craftbox::{Catalog, Rate, RateGoal, RatePlanner, RateStep};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Answer, name, recipe};

#[derive(Deserialize)]
pub struct Question {
    wants: Vec<(String, f64)>,
    /// Each recipe with its product.
    forced: Vec<(String, String)>,
    forbidden: Vec<String>,
    /// What comes from outside, for nothing.
    supplied: Vec<String>,
}

fn rates(all: &[Rate]) -> Json {
    all.iter().map(|rate| json!([name(&rate.good.kind, &rate.good.id), rate.per_minute])).collect()
}

fn step(step: &RateStep<'_>) -> Json {
    json!({
        "recipe": step.recipe.id(),
        "perMinute": step.per_minute,
        "product": step.main_product.as_ref().map(|good| name(&good.kind, &good.id)),
        "machine": step.machine.map(|machine| machine.id()),
        "machines": step.machines,
        "takes": rates(&step.takes),
        "makes": rates(&step.makes),
    })
}

pub fn answer(catalog: &Catalog, planner: &RatePlanner<'_>, question: &Question) -> Answer {
    let mut goal = RateGoal::new();
    for (good, per_minute) in &question.wants {
        goal = goal.want(catalog.parse_good(good)?, *per_minute);
    }
    for (id, product) in &question.forced {
        goal = goal.force_for(recipe(catalog, id)?, catalog.parse_good(product)?);
    }
    for id in &question.forbidden {
        goal = goal.forbid(recipe(catalog, id)?);
    }
    for good in &question.supplied {
        goal = goal.price(catalog.parse_good(good)?, 0.0);
    }
    let plan = planner.plan(&goal)?;
    Ok(json!({
        "cost": plan.cost,
        "steps": plan.steps.iter().map(step).collect::<Json>(),
        "outputs": rates(&plan.outputs),
        "inputs": rates(&plan.inputs),
        "extracted": rates(&plan.extracted),
        "surplus": rates(&plan.surplus),
        "draws": rates(&plan.draws),
        "fuel": rates(&plan.fuel),
    }))
}
