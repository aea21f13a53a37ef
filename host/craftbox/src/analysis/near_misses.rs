//! Why a grid does not give what somebody expected.

use super::Workshops;
use crate::catalog::matcher::{GridError, RING};
use crate::catalog::{Catalog, Demand, Ingredient, Machine, Recipe};
use crate::value::{ItemId, Quantity, Stack, Structure};

/// One reason why a grid does not make a recipe. Slots count from 0, row by row.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum MissReason<'a> {
    /// The slot is empty, and should hold this. There is no slot if any will do.
    Missing(Option<usize>, &'a Ingredient),
    /// The slot holds another item than this.
    WrongItem(usize, &'a Ingredient),
    /// The slot holds the right item, but fewer than this.
    TooFew(usize, &'a Ingredient),
    /// The slot holds the right item, but without this ingredient's data.
    WrongData(usize, &'a Ingredient),
    /// The slot should be empty.
    Extra(usize),
    /// Left and right are swapped, and the recipe is not mirrored.
    Mirrored,
    /// The items are right, but they do not lie as the pattern says.
    Arrangement,
    /// This machine does not make the recipe. These do.
    WrongMachine(Vec<&'a Machine>),
    /// This mod removed the recipe.
    Removed(&'a str),
    /// This is the recipe as it was before this mod changed its ingredients.
    Changed(&'a str),
    /// The recipe is only listed, and never matches.
    GuideOnly,
    /// The recipe matches, but this one wins.
    LosesTo(&'a Recipe),
    /// The recipe needs this, and the fullest tank has only so much of it.
    TooLittle(&'a Demand, u64),
}

/// A recipe that a grid nearly makes. From [`Catalog::near_misses`].
#[derive(Debug, Clone)]
pub struct NearMiss<'a> {
    recipe: &'a Recipe,
    reasons: Vec<MissReason<'a>>,
}

impl<'a> NearMiss<'a> {
    /// The recipe, which may be one that a mod removed or changed.
    pub fn recipe(&self) -> &'a Recipe {
        self.recipe
    }

    /// What is off; at least one thing.
    pub fn reasons(&self) -> &[MissReason<'a>] {
        &self.reasons
    }
}

fn distance(reasons: &[MissReason<'_>]) -> usize {
    let weight = |reason: &MissReason<'_>| match reason {
        MissReason::LosesTo(_) => 0,
        MissReason::Removed(_) | MissReason::Changed(_) | MissReason::GuideOnly => 1,
        MissReason::TooFew(..) | MissReason::WrongData(..) | MissReason::Mirrored => 2,
        MissReason::TooLittle(_, held) => {
            if *held > 0 {
                2
            } else {
                3
            }
        }
        MissReason::WrongMachine(_) | MissReason::Arrangement => 3,
        MissReason::Missing(..) | MissReason::Extra(_) => 4,
        MissReason::WrongItem(..) => 5,
    };
    reasons.iter().map(weight).sum()
}

fn has_item(ingredient: &Ingredient, stack: &Stack) -> bool {
    ingredient.items().binary_search_by_key(&stack.item().0, |item| item.0).is_ok()
}

/// Each need is taken from the fullest tank that has what it accepts.
fn shortages<'a>(recipe: &'a Recipe, held: &[Quantity]) -> Vec<MissReason<'a>> {
    let (mut left, mut reasons) = (Vec::from_iter(held.iter().map(|thing| (thing, thing.amount))), Vec::new());
    for need in recipe.needs() {
        match left.iter_mut().filter(|(thing, _)| need.accepts(thing)).map(|(_, amount)| amount).max() {
            Some(amount) if *amount >= need.amount() => *amount -= need.amount(),
            amount => reasons.push(MissReason::TooLittle(need, amount.map_or(0, |amount| *amount))),
        }
    }
    reasons
}

impl Catalog {
    /// The recipes that `slots` come closest to making in `machine`, other than the winner, nearest
    /// first. With `wanted`, those that may yield that item; without, those that take one of the
    /// grid's items. It reads every recipe, so it is for a person's question and not for each tick.
    pub fn near_misses<'a>(
        &'a self,
        machine: &Machine,
        slots: &[Option<Stack>],
        wanted: Option<ItemId>,
    ) -> Result<Vec<NearMiss<'a>>, GridError> {
        let winner = self.find(machine, slots)?.and_then(|found| self.recipe(found.recipe().id().as_str()));
        let may_yield = |recipe: &Recipe| {
            recipe.outputs().iter().flat_map(|output| output.choices()).any(|(_, stack)| Some(stack.item()) == wanted)
        };
        Ok(self.misses(machine, slots, None, winner, wanted.map(|_| may_yield)))
    }

    /// The same for a machine whose tanks hold `held`, one amount in each. A recipe whose needs those lack does not win,
    /// and is a near miss.
    ///
    /// `wanted` says which recipes to look at. Without it, they are those that take one of the grid's items or need
    /// one of those things, and the machine's recipes that take no item.
    pub fn near_misses_with<'a>(
        &'a self,
        machine: &Machine,
        slots: &[Option<Stack>],
        held: &[Quantity],
        wanted: Option<&dyn Fn(&Recipe) -> bool>,
    ) -> Result<Vec<NearMiss<'a>>, GridError> {
        let matches = self.find_all(machine, slots)?;
        let matched = matches.iter().filter_map(|found| self.recipe(found.recipe().id().as_str()));
        let ready = matched.chain(self.itemless_recipes(machine));
        let ready = ready.filter(|recipe| machine.has_room_for(recipe) && shortages(recipe, held).is_empty());
        let winner = ready.min_by_key(|recipe| std::cmp::Reverse(recipe.priority()));
        Ok(self.misses(machine, slots, Some(held), winner, wanted))
    }

    fn misses<'a>(
        &'a self,
        machine: &Machine,
        slots: &[Option<Stack>],
        held: Option<&[Quantity]>,
        winner: Option<&'a Recipe>,
        wanted: Option<impl Fn(&Recipe) -> bool>,
    ) -> Vec<NearMiss<'a>> {
        let filled: Vec<_> =
            slots.iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack.as_ref()?))).collect();
        let (grid, workshops) = (Grid { machine, slots, filled }, Workshops::new(self));
        let is_of_interest = |recipe: &Recipe| match &wanted {
            Some(is_wanted) => is_wanted(recipe),
            None => {
                let is_about_tanks = |held: &[Quantity]| {
                    recipe.ingredients().is_empty() && machine.can_make(recipe)
                        || recipe.needs().iter().any(|need| held.iter().any(|thing| need.accepts(thing)))
                };
                recipe.ingredients().iter().any(|each| grid.filled.iter().any(|(_, stack)| has_item(each, stack)))
                    || held.is_some_and(is_about_tanks)
            }
        };
        let present = self.recipes().iter().filter(|recipe| winner.is_none_or(|winner| winner.id() != recipe.id()));
        let superseded = self.0.superseded.iter().map(|old| {
            (
                &old.recipe,
                Some(if old.is_removed { MissReason::Removed(&old.by) } else { MissReason::Changed(&old.by) }),
            )
        });
        let mut misses = Vec::new();
        for (recipe, fate) in present.map(|recipe| (recipe, None)).chain(superseded).filter(|(r, _)| is_of_interest(r))
        {
            let mut reasons = grid.reasons(recipe);
            // A recipe's old form explains only the grids that it would have matched.
            let is_moot = !reasons.is_empty() || winner.is_some_and(|winner| winner.id() == recipe.id());
            if matches!(fate, Some(MissReason::Changed(_))) && is_moot {
                continue;
            }
            reasons.extend(held.into_iter().flat_map(|held| shortages(recipe, held)));
            reasons.extend(fate.or(recipe.is_guide_only().then_some(MissReason::GuideOnly)));
            reasons.extend(
                (!machine.can_make(recipe)).then(|| MissReason::WrongMachine(workshops.making(recipe).collect())),
            );
            reasons.extend(winner.filter(|_| reasons.is_empty()).map(MissReason::LosesTo));
            misses.extend((!reasons.is_empty()).then_some(NearMiss { recipe, reasons }));
        }
        // Of two that are as far off, the one with more that is right.
        misses.sort_by_cached_key(|miss| {
            (distance(&miss.reasons), std::cmp::Reverse(miss.recipe.ingredients().len()), miss.recipe.id())
        });
        misses
    }
}

struct Grid<'g> {
    machine: &'g Machine,
    slots: &'g [Option<Stack>],
    filled: Vec<(usize, &'g Stack)>,
}

impl Grid<'_> {
    fn reasons<'a>(&self, recipe: &'a Recipe) -> Vec<MissReason<'a>> {
        if recipe.ingredients().is_empty() {
            return Vec::new();
        }
        let unordered = self.in_any_order(recipe);
        if !recipe.structure().is_positional() || !self.machine.has_room_for(recipe) {
            return unordered;
        }
        let Some(laid) = self.as_laid(recipe, recipe.is_mirrored()) else { return unordered };
        if laid.is_empty() || !unordered.is_empty() {
            return laid;
        }
        let is_mirror_image = self.as_laid(recipe, true).is_some_and(|reasons| reasons.is_empty());
        vec![if is_mirror_image { MissReason::Mirrored } else { MissReason::Arrangement }]
    }

    /// What is off when the ingredients have these slots.
    fn with_slots<'a>(&self, recipe: &'a Recipe, slots: &[Option<usize>]) -> Vec<MissReason<'a>> {
        let mut reasons = Vec::new();
        let mut is_used = vec![recipe.structure() == Structure::Subset; self.slots.len()];
        for (each, &slot) in recipe.ingredients().iter().zip(slots) {
            let Some((slot, stack)) = slot.and_then(|slot| Some((slot, self.slots[slot].as_ref()?))) else {
                reasons.push(MissReason::Missing(slot, each));
                continue;
            };
            is_used[slot] = true;
            if !has_item(each, stack) {
                reasons.push(MissReason::WrongItem(slot, each));
                continue;
            }
            reasons.extend((stack.count() < each.count()).then_some(MissReason::TooFew(slot, each)));
            reasons.extend((!stack.data().contains(each.data())).then_some(MissReason::WrongData(slot, each)));
        }
        reasons
            .extend(self.filled.iter().filter(|(slot, _)| !is_used[*slot]).map(|&(slot, _)| MissReason::Extra(slot)));
        reasons
    }

    /// At the best shift or turn.
    fn as_laid<'a>(&self, recipe: &'a Recipe, may_mirror: bool) -> Option<Vec<MissReason<'a>>> {
        /// On a large grid, only shifts near the filled slots are worth their time.
        const MOST_SHIFTS: usize = 256;
        let (width, (across, down)) = (self.machine.width(), recipe.size());
        let shifts: Vec<_> = match recipe.structure() {
            Structure::Shaped => {
                let (x, y) = self.filled.first().map_or((0, 0), |(slot, _)| (slot % width, slot / width));
                let rows = 0..=self.machine.height() - down;
                let mut shifts: Vec<_> =
                    rows.flat_map(|top| (0..=width - across).map(move |left| (left, top))).collect();
                shifts.sort_by_key(|&(left, top)| x.abs_diff(left) + across * y.abs_diff(top));
                shifts.into_iter().take(MOST_SHIFTS).map(|(left, top)| top * width + left).collect()
            }
            _ => vec![0],
        };
        let turns = if recipe.structure() == Structure::Rotating { RING.len() } else { 1 };
        let ways =
            (0..turns).flat_map(|turn| [(turn, false), (turn, true)]).filter(|&(_, mirror)| may_mirror || !mirror);
        let lay = |shift: usize, (turn, mirror): (usize, bool)| {
            let slot = |each: &Ingredient| {
                let step = RING.iter().position(|&cell| turn > 0 && cell == each.position());
                let (x, y) = step.map_or(each.position(), |step| RING[(step + turn) % RING.len()]);
                let x = if mirror { across - 1 - x } else { x };
                (x < width).then_some(shift + y * width + x)
            };
            self.with_slots(recipe, &recipe.ingredients().iter().map(slot).collect::<Vec<_>>())
        };
        ways.flat_map(|way| shifts.iter().map(move |&shift| lay(shift, way))).min_by_key(|reasons| distance(reasons))
    }

    /// Pairs off as many as can be; then by the item alone; then whatever is left.
    fn in_any_order<'a>(&self, recipe: &'a Recipe) -> Vec<MissReason<'a>> {
        let ingredients = recipe.ingredients();
        let mut holders = vec![None; self.filled.len()];
        let mut unseated: Vec<_> = (0..ingredients.len()).collect();
        unseated.retain(|&next| !self.seat(ingredients, next, &mut holders, &mut vec![false; self.filled.len()]));
        let takes_any = recipe.structure() != Structure::Subset;
        for is_last_resort in [false, takes_any] {
            let fits = |each, stack| is_last_resort || has_item(each, stack);
            unseated.retain(|&next| {
                let mut free = holders.iter_mut().zip(&self.filled).filter(|(holder, _)| holder.is_none());
                free.find(|(_, (_, stack))| fits(&ingredients[next], stack))
                    .map(|(holder, _)| *holder = Some(next))
                    .is_none()
            });
        }
        let mut slots = vec![None; ingredients.len()];
        for (holder, &(slot, _)) in holders.into_iter().zip(&self.filled) {
            holder.into_iter().for_each(|ingredient| slots[ingredient] = Some(slot));
        }
        self.with_slots(recipe, &slots)
    }

    /// Finds `next` a cell that meets it, moving others along if need be.
    fn seat(&self, ingredients: &[Ingredient], next: usize, holders: &mut [Option<usize>], tried: &mut [bool]) -> bool {
        let meeting = (0..holders.len()).filter(|&cell| ingredients[next].accepts(self.filled[cell].1));
        let cell = meeting.clone().find(|&cell| holders[cell].is_none()).or_else(|| {
            // A large pattern is not worth the depth of recursion.
            meeting.take_while(|_| ingredients.len() <= crate::catalog::matcher::MAX_INGREDIENTS).find(|&cell| {
                !std::mem::replace(&mut tried[cell], true)
                    && holders[cell].is_some_and(|holder| self.seat(ingredients, holder, holders, tried))
            })
        });
        cell.map(|cell| holders[cell] = Some(next)).is_some()
    }
}
