//! Checks a recipe's amounts, and the rest that most recipes do without.

use super::amounts::{Amounts, in_range, wrong};
use super::scope::{Scope, Unresolved, all};
use crate::catalog::extras::RecipeExtras;
use crate::source::definitions::RecipeDef;

/// Of each of needs, draws, yields and gives.
pub(super) const MAX_AMOUNTS: usize = 64;

pub(super) fn resolve(
    recipe: &RecipeDef,
    amounts: &mut Amounts<'_>,
    scope: &mut Scope<'_>,
) -> Result<Option<Box<RecipeExtras>>, Unresolved> {
    let Some(def) = &recipe.extras else { return Ok(None) };
    if [&def.needs, &def.draws, &def.yields, &def.gives].iter().any(|list| list.len() > MAX_AMOUNTS) {
        return wrong(scope, &recipe.id, &format!("it has more than {MAX_AMOUNTS} amounts in one list"), "use fewer");
    }
    let [needs, draws] = [&def.needs, &def.draws].map(|list| all(list.iter().map(|name| amounts.demand(name, scope))));
    let [yields, gives] = [&def.yields, &def.gives].map(|list| all(list.iter().map(|name| amounts.made(name, scope))));
    let extras = RecipeExtras {
        catalysts: amounts.catalysts(&def.catalysts, scope)?,
        needs: needs?,
        draws: draws?,
        yields: yields?,
        gives: gives?,
        fixed_yield: def.has_fixed_yield,
        closed: def.is_closed,
        properties: scope.settled(&recipe.id, &def.properties),
    };

    let per_tick = extras.draws.iter().map(|draw| draw.amount).chain(extras.gives.iter().map(|give| give.amount));
    for (name, amount) in def.draws.iter().chain(&def.gives).zip(per_tick) {
        if recipe.ticks == 0 {
            let remedy = "give the recipe `ticks`, or use `needs` and `yields`";
            return wrong(scope, name, "it is for each tick, and the recipe takes none", remedy);
        }
        let what = format!("its sum over {} ticks", recipe.ticks);
        in_range(scope, name, &what, amount.saturating_mul(recipe.ticks.into()))?;
    }
    Ok((extras != RecipeExtras::default()).then(|| Box::new(extras)))
}
