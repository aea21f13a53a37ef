//! What a whole craft does with measured things.

use crate::catalog::{Demand, Recipe};
use crate::value::{HashMap, Id, Quantity};

/// A measured thing: its kind and its id.
pub(super) type Thing<'a> = (&'a str, &'a Id);

pub(super) fn thing(quantity: &Quantity) -> Thing<'_> {
    (&quantity.kind, &quantity.id)
}

pub(super) fn accepted(demand: &Demand) -> impl Iterator<Item = Thing<'_>> {
    demand.ids().iter().map(|id| (demand.kind(), id))
}

/// An instant craft that draws or gives gets one tick to do it in.
pub(super) fn ticks_of_work(recipe: &Recipe) -> u64 {
    recipe.ticks().max(1).into()
}

/// Its needs, and its draws over all of its ticks.
fn taken(recipe: &Recipe) -> impl Iterator<Item = (&Demand, u128)> {
    let drawn = recipe.draws().iter().map(|each| (each, over_ticks(each.amount(), recipe)));
    recipe.needs().iter().map(|each| (each, each.amount().into())).chain(drawn)
}

/// Its yields, and its gives over all of its ticks.
pub(super) fn made(recipe: &Recipe) -> impl Iterator<Item = (Thing<'_>, u128)> {
    let given = recipe.gives().iter().map(|each| (thing(each), over_ticks(each.amount, recipe)));
    recipe.yields().iter().map(|each| (thing(each), each.amount.into())).chain(given)
}

/// For each kind, the median of the amounts that crafts take and make. Units are the game's, and may be tiny.
pub(super) fn portions<'a>(recipes: impl IntoIterator<Item = &'a Recipe>) -> HashMap<&'a str, f64> {
    let mut sizes = HashMap::<_, Vec<u128>>::default();
    for recipe in recipes {
        taken(recipe).for_each(|(demand, amount)| sizes.entry(demand.kind()).or_default().push(amount));
        made(recipe).for_each(|((kind, _), amount)| sizes.entry(kind).or_default().push(amount));
    }
    let median = |(kind, mut sizes): (_, Vec<u128>)| {
        sizes.sort_unstable();
        (kind, sizes[sizes.len() / 2] as f64)
    };
    sizes.into_iter().map(median).collect()
}

fn over_ticks(amount: u64, recipe: &Recipe) -> u128 {
    u128::from(amount) * u128::from(ticks_of_work(recipe))
}

/// What a recipe asks of tanks, in whatever order it was written.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Terms<'a>([Vec<(&'a str, &'a [Id], u64)>; 2]);

impl<'a> Terms<'a> {
    pub fn of(recipe: &'a Recipe) -> Self {
        Self([recipe.needs(), recipe.draws()].map(|demands| {
            let mut terms: Vec<_> = demands.iter().map(|each| (each.kind(), each.ids(), each.amount())).collect();
            terms.sort_unstable();
            terms
        }))
    }

    /// Whether any tanks that meet `other` meet these too.
    pub fn follow_from(&self, other: &Self) -> bool {
        let mut unused = other.0[0].clone();
        self.0[1] == other.0[1]
            && self.0[0].iter().all(|&(kind, ids, amount)| {
                let is_within = |theirs: &[Id]| theirs.iter().all(|id| ids.binary_search(id).is_ok());
                let stricter = unused.iter().position(|each| each.0 == kind && each.2 >= amount && is_within(each.1));
                stricter.map(|place| unused.swap_remove(place)).is_some()
            })
    }
}
