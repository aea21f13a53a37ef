//! Warns of recipes whose outputs no machine has the slots for, as they could never be crafted.

use crate::catalog::{Frozen, Item, Recipe};
use crate::value::{HashMap, ItemId, Report, Usage};

/// `None` for a random recipe, whose machine holds what does not fit.
fn slots_needed<'a>(recipe: &'a Recipe, item: impl Fn(ItemId) -> Option<&'a Item>) -> Option<u64> {
    let mut totals = HashMap::<_, u64>::default();
    for output in recipe.outputs() {
        let ([(_, stack)], 1.0) = (output.choices(), output.chance()) else { return None };
        *totals.entry((stack.item, stack.data.clone())).or_default() += u64::from(stack.count());
    }
    // An instant craft can leave its remainders in the inputs.
    for each in recipe.ingredients().iter().filter(|each| recipe.ticks() > 0 && each.usage() == Usage::Consume) {
        if let [only] = each.items()
            && let Some(remainder) = item(*only)?.remainder()
        {
            *totals.entry((remainder, crate::value::Data::new())).or_default() += u64::from(each.count());
        }
    }
    totals.into_iter().map(|((id, _), count)| Some(count.div_ceil(item(id)?.max_stack().into()))).sum()
}

pub(super) fn check(frozen: &Frozen, report: &mut Report) {
    let mut roomiest = HashMap::<_, usize>::default();
    for machine in &frozen.machines.values {
        for category in machine.categories() {
            let slots = roomiest.entry(category).or_default();
            *slots = machine.output_slots().max(*slots);
        }
    }
    let item = |id: ItemId| frozen.items.get(frozen.registries[0].place_at(id.into()));
    for recipe in frozen.recipes.values.iter().filter(|recipe| !recipe.is_guide_only() && recipe.handler().is_none()) {
        if let Some((needed, &slots)) = slots_needed(recipe, item).zip(roomiest.get(recipe.category()))
            && needed > slots as u64
        {
            let message = format!(
                "the recipe `{}` needs {needed} output slots, and its machines have at most {slots}",
                recipe.id()
            );
            report
                .about(&recipe.mod_id)
                .warning("never-fits", message)
                .remedy("yield less, or give a machine more `output_slots`");
        }
    }
}
