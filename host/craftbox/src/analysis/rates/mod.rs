//! How fast each recipe must run to make things at given rates, as a linear programme.
//!
//! `model` has what one craft of each recipe takes and makes. `problem` keeps the part that a goal can need, `pruning` and
//! `merging` shrink it further, `solving` solves that and checks the answer, and `plan` works out the machines. If there is no answer, `diagnosis` says why.

mod activity;
mod diagnosis;
mod error;
mod goal;
mod merging;
mod model;
mod outfit;
mod plan;
mod problem;
mod pruning;
mod solving;

use std::fmt;

pub use error::RatesError;
pub use goal::{Good, RateGoal};
use model::Model;
pub use plan::{Rate, RatePlan, RateStep};
use problem::Problem;

use crate::catalog::Catalog;

/// Plans factories. Make one for as long as its catalog lasts.
///
/// ```
/// use craftbox::{Definitions, RateGoal, Loader, Package, RatePlanner, Structure};
///
/// let mut game = Definitions::new();
/// game.item("log");
/// game.item("plank");
/// game.machine("saw").category("sawing");
/// game.recipe("plank", "sawing", Structure::Shapeless).row(["log"]).output("4 plank").ticks(200);
/// let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
///
/// let plan = RatePlanner::new(&catalog).plan(&RateGoal::new().want(catalog.parse_good("plank")?, 60.0))?;
/// assert_eq!((plan.steps[0].per_minute, plan.steps[0].machines), (15.0, 2.5));
/// assert_eq!(plan.inputs[0].good.id.as_str(), "base:log");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RatePlanner<'a>(Model<'a>);

impl<'a> RatePlanner<'a> {
    /// It may use every recipe that some machine can run, closed ones too, and the odds that processors declare.
    pub fn new(catalog: &'a Catalog) -> Self {
        Self(Model::new(catalog))
    }

    /// The cheapest factory that meets the goal. Every answer has been checked against the recipes: nothing falls short by
    /// more than a billionth of what flows through it.
    ///
    /// A craft costs its seconds at a speed of 1, and a raw input 1,000. The project's page on rates has the whole rule.
    pub fn plan(&self, goal: &RateGoal) -> Result<RatePlan<'a>, RatesError> {
        let mut problem = Problem::new(&self.0, goal)?;
        if goal.is_for_the_most {
            let multiple = solving::greatest_multiple(&problem)?;
            problem.scale_wants(multiple.ok_or_else(|| diagnosis::why_not(&problem).unwrap_or_else(unexplained))?);
        }
        match solving::cheapest(&problem) {
            Ok(Some(amounts)) => Ok(RatePlan::new(&problem, &amounts)),
            Ok(None) => Err(diagnosis::why_not(&problem).unwrap_or_else(unexplained)),
            // The solver may fail to prove that there is no plan.
            Err(failure) => Err(diagnosis::why_not(&problem).unwrap_or(failure)),
        }
    }
}

fn unexplained() -> RatesError {
    RatesError::Unsolved("it finds no plan, and no reason for that".into())
}

impl fmt::Debug for RatePlanner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RatePlanner").field("catalog", self.0.catalog).finish_non_exhaustive()
    }
}
