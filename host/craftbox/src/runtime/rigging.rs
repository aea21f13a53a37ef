//! What a craft does to a machine's tanks and slot groups. Knows nothing of guests.

use std::num::NonZeroU32;

use super::state::{Draft, Equipment, InTank, MachineState, Pace, Work};
use super::stop::{Shortage, Stop};
use crate::catalog::{Catalog, Machine, Recipe};
use crate::value::{NamedStack, Stack};

/// A craft's writes to its machine's equipment.
#[derive(Debug)]
pub(super) struct Rigged {
    /// With needs taken, tools worn, and for an instant craft its yields added.
    pub equipment: Equipment,
    /// For a timed craft, unless nothing could hold it up.
    pub work: Option<Work>,
    pub needs: Vec<InTank>,
    pub yields: Vec<InTank>,
}

/// Why a recipe cannot start.
pub(super) enum Obstacle {
    /// Another recipe may do.
    Lacks(Shortage),
    Stops(Stop),
}

/// A craft that is being worked out.
pub(super) struct Rig<'a> {
    catalog: &'a Catalog,
    kind: &'a Machine,
    recipe: Option<&'a Recipe>,
    work: Work,
}

impl<'a> Rig<'a> {
    /// Takes what a recipe needs, and finds a tank for all else. With `None`, it is for a processor's craft.
    pub fn begin(
        catalog: &'a Catalog,
        kind: &'a Machine,
        machine: &MachineState,
        recipe: Option<&'a Recipe>,
        now: u64,
    ) -> Result<(Self, Box<Draft>), Obstacle> {
        let mut draft = Box::new(Draft::new(kind.outfit.tanks.clone(), machine.equipment()));
        let mut work = Work::new(0, Pace::PLAIN, now);
        for need in recipe.into_iter().flat_map(Recipe::needs) {
            draft.take_need(need).map_err(Obstacle::Lacks)?;
        }
        for demand in recipe.into_iter().flat_map(Recipe::draws) {
            let lack = || Obstacle::Lacks(Shortage::of(demand, demand.amount, 0));
            draft.assign_draw(demand, &mut work.draws).ok_or_else(lack)?.per_work += demand.amount;
        }
        for demand in kind.draws() {
            let lack = || Obstacle::Stops(Stop::NoPower(Shortage::of(demand, demand.amount, 0)));
            draft.assign_draw(demand, &mut work.draws).ok_or_else(lack)?.per_tick += demand.amount;
        }
        Ok((Self { catalog, kind, recipe, work }, draft))
    }

    /// Finds room for what the recipe makes, before any handler fills a tank.
    pub fn make_room(&mut self, draft: &mut Draft) -> Result<(), Stop> {
        let Some(recipe) = self.recipe else { return Ok(()) };
        recipe.yields().iter().try_for_each(|thing| draft.promise_yield(thing))?;
        self.work.gives = draft.assign_gives(recipe.gives(), &self.work.draws)?;
        Ok(())
    }

    /// For when the guests have had their say. An instant craft that draws or earns a bonus gets one tick to do it in.
    pub fn finish(self, draft: Draft, ticks: &mut u32, products: &[Stack]) -> Result<Rigged, Stop> {
        let Self { catalog, kind, recipe, work } = self;
        let Draft { mut equipment, needs, yields, .. } = draft;
        equipment.use_tools(catalog, kind)?;
        let pace = equipment.pace(catalog, kind, recipe);
        if !work.draws.is_empty() || !work.gives.is_empty() || pace.bonus > 0 {
            *ticks = (*ticks).max(1);
        }
        if *ticks == 0 {
            yields.iter().for_each(|(tank, thing)| _ = equipment.tanks.add(tank, thing));
            return Ok(Rigged { equipment, work: None, needs, yields });
        }

        let Work { draws, gives, since, .. } = work;
        let mut work = Work { draws, gives, yields: yields.clone(), ..Work::new((*ticks).into(), pace, since) };
        // What a generator takes is burnt, or breaking it would give the fuel back after its energy.
        if work.gives.is_empty() {
            work.needs.clone_from(&needs);
        }
        if let Some(recipe) = recipe.filter(|recipe| !recipe.has_fixed_yield() && !kind.slot_groups().is_empty()) {
            set_bonus(&mut work, catalog, recipe, products);
        }
        if let Some(stop) = work.obstacle(&equipment.tanks, kind.tanks()) {
            let mut fired = equipment.clone();
            fired.burn_for(&work, catalog, kind);
            if work.obstacle(&fired.tanks, kind.tanks()).is_some() {
                return Err(stop);
            }
        }
        let is_needed = !work.is_plain() || !work.bonus_outputs.is_empty();
        Ok(Rigged { equipment, work: is_needed.then_some(work), needs, yields })
    }
}

/// A free craft makes the products and the yields once more, without the catalysts.
fn set_bonus(work: &mut Work, catalog: &Catalog, recipe: &Recipe, products: &[Stack]) {
    let mut catalysts = recipe.extras().catalysts.clone();
    let mut beyond_catalyst = |id: &crate::value::Id, amount: u64| {
        let Some(catalyst) = catalysts.get_mut(id) else { return amount };
        let returned = amount.min(*catalyst);
        *catalyst -= returned;
        amount - returned
    };
    for stack in products.iter().map(|stack| catalog.name_stack(stack)) {
        let count = NonZeroU32::new(beyond_catalyst(&stack.item, stack.count.get().into()) as u32);
        work.bonus_outputs.extend(count.map(|count| NamedStack { count, ..stack }));
    }
    for (tank, thing) in &work.yields {
        let amount = beyond_catalyst(&thing.id, thing.amount);
        work.bonus_yields.extend((amount > 0).then(|| (tank.clone(), thing.with_amount(amount))));
    }
}
