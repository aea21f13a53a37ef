//! Why there is no plan.

use super::goal::Good;

/// Why a [`RatePlanner`](crate::RatePlanner) has no plan. The text is safe to print.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RatesError {
    /// The goal names something that the catalog lacks, or a number that cannot be.
    #[error("the goal cannot be planned: {0}")]
    BadGoal(String),
    /// Nothing can make a good that is needed, at any rate.
    #[error("there is no plan: `{good}` cannot be had, as {cause}{}", needed_for(.chain))]
    #[non_exhaustive]
    Unobtainable {
        /// The good.
        good: Good,
        /// Why, in words.
        cause: String,
        /// What it is needed for, and what that is needed for, up to something that is wanted.
        chain: Vec<Good>,
    },
    /// An input's limit is too low.
    #[error("there is no plan: `{good}` is limited to {limit} a minute, and it takes {}", rounded_up(*.needed))]
    #[non_exhaustive]
    OverLimit {
        /// The input.
        good: Good,
        /// Its limit.
        limit: f64,
        /// What would do. If several limits are too low, they must all be raised.
        needed: f64,
    },
    /// The most was asked for, and the limited inputs do not bound it.
    #[error("there is no most: the limited inputs are not needed for it, so limit one that is")]
    Unlimited,
    /// The solver has failed, or its answer did not pass the check.
    #[error("the solver has found no sound plan: {0}")]
    Unsolved(String),
}

fn needed_for(chain: &[Good]) -> String {
    let shown: Vec<_> = chain.iter().take(8).map(|good| format!("`{good}`")).collect();
    let rest = if chain.len() > shown.len() { ", and so on" } else { "" };
    if shown.is_empty() { String::new() } else { format!("; it is needed for {}{rest}", shown.join(", and that for ")) }
}

fn rounded_up(amount: f64) -> f64 {
    (amount * 1000.0 - 1e-6).ceil() / 1000.0
}
