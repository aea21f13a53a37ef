//! A plain linear search, written from the documented rules and on the public API alone: the
//! matcher's oracle, and its baseline.

use std::cmp::Reverse;

use craftbox::{Catalog, Ingredient, Machine, Recipe, Stack, Structure};

const RING: [usize; 8] = [0, 1, 2, 5, 8, 7, 6, 3];

/// A machine's recipes in order of precedence, mirror images listed apart.
pub struct Linear<'a> {
    ways: Vec<(&'a Recipe, bool)>,
    /// One for each way, so that most are rejected without reading their recipe.
    outlines: Vec<Outline>,
    width: usize,
}

/// The number of filled slots and the size of the box around them, a byte each, under a mask of those that matter.
#[derive(Clone, Copy)]
struct Outline {
    wanted: u32,
    mask: u32,
}

fn measures(filled: usize, (width, height): (usize, usize)) -> u32 {
    u32::from_le_bytes([filled as u8, width as u8, height as u8, 0])
}

impl Outline {
    fn of(recipe: &Recipe) -> Self {
        let mask = match recipe.structure() {
            Structure::Subset => 0,
            Structure::Shaped => u32::MAX,
            _ => 0xff,
        };
        Self { wanted: measures(recipe.ingredients().len(), recipe.size()) & mask, mask }
    }
}

/// What a search works out once about the grid.
struct Grid<'a> {
    slots: &'a [Option<Stack>],
    width: usize,
    filled: Vec<usize>,
    /// The corner and size of the box around the filled slots.
    corner: (usize, usize),
    size: (usize, usize),
}

impl<'a> Linear<'a> {
    pub fn new(catalog: &'a Catalog, machine: &Machine) -> Self {
        let recipes =
            catalog.recipes().iter().filter(|r| machine.categories().contains(r.category()) && !r.is_guide_only());
        let mut ways: Vec<_> =
            recipes.flat_map(|r| [(r, false), (r, true)]).filter(|&(r, mirror)| !mirror || r.is_mirrored()).collect();
        let strictness =
            [Structure::Identical, Structure::Rotating, Structure::Shaped, Structure::Shapeless, Structure::Subset];
        // The sort is stable, which leaves the order of definition as the last word.
        ways.sort_by_cached_key(|&(recipe, mirror)| {
            let accepted: usize = recipe.ingredients().iter().map(|each| each.items().len()).sum();
            let structure = strictness.iter().position(|&structure| structure == recipe.structure());
            (
                Reverse(recipe.priority()),
                structure,
                Reverse(recipe.ingredients().len()),
                accepted,
                mirror,
                recipe.mod_id(),
            )
        });
        Self { outlines: ways.iter().map(|(recipe, _)| Outline::of(recipe)).collect(), ways, width: machine.width() }
    }

    /// The winner, stopping at the first match.
    pub fn find(&self, slots: &[Option<Stack>]) -> Option<&'a Recipe> {
        let grid = Grid::new(slots, self.width)?;
        let measures = measures(grid.filled.len(), grid.size);
        let mut likely = self.outlines.iter().zip(&self.ways).filter(|(each, _)| measures & each.mask == each.wanted);
        likely.find(|&(_, &(recipe, mirror))| grid.meets(recipe, mirror)).map(|(_, &(recipe, _))| recipe)
    }

    /// Every match, and whether it is a mirror image.
    pub fn find_all(&self, slots: &[Option<Stack>]) -> Vec<(&'a Recipe, bool)> {
        let mut found: Vec<(&Recipe, bool)> = Vec::new();
        let Some(grid) = Grid::new(slots, self.width) else { return found };
        for &(recipe, mirror) in &self.ways {
            if grid.meets(recipe, mirror) && found.iter().all(|(other, _)| other.id() != recipe.id()) {
                found.push((recipe, mirror));
            }
        }
        found
    }
}

impl<'a> Grid<'a> {
    fn new(slots: &'a [Option<Stack>], width: usize) -> Option<Self> {
        let filled: Vec<_> = (0..slots.len()).filter(|&slot| slots[slot].is_some()).collect();
        let columns = filled.iter().map(|slot| slot % width);
        let corner = (columns.clone().min()?, filled[0] / width);
        let size = (columns.max()? + 1 - corner.0, filled.last()? / width + 1 - corner.1);
        Some(Self { slots, width, filled, corner, size })
    }

    fn holds(&self, slot: usize, ingredient: &Ingredient) -> bool {
        self.slots.get(slot).and_then(Option::as_ref).is_some_and(|stack| ingredient.accepts(stack))
    }

    fn meets(&self, recipe: &Recipe, mirror: bool) -> bool {
        let ingredients = recipe.ingredients();
        let laid = |slot_of: &dyn Fn(usize, usize) -> usize| {
            ingredients.iter().all(|each| self.holds(slot_of(each.position().0, each.position().1), each))
        };
        match recipe.structure() {
            Structure::Subset => ingredients.len() <= self.filled.len() && self.pair_off(ingredients),
            _ if ingredients.len() != self.filled.len() => false,
            Structure::Shapeless => self.pair_off(ingredients),
            Structure::Identical => laid(&|x, y| if x < self.width { y * self.width + x } else { usize::MAX }),
            Structure::Shaped => {
                let column = |x| self.corner.0 + if mirror { self.size.0 - 1 - x } else { x };
                recipe.size() == self.size && laid(&|x, y| (self.corner.1 + y) * self.width + column(x))
            }
            Structure::Rotating => {
                let turned =
                    |slot, turn| RING.iter().position(|&s| s == slot).map_or(slot, |step| RING[(step + turn) % 8]);
                (self.width, self.slots.len()) == (3, 9) && (0..8).any(|turn| laid(&|x, y| turned(y * 3 + x, turn)))
            }
            other => panic!("the oracle does not know {other}"),
        }
    }

    fn pair_off(&self, ingredients: &[Ingredient]) -> bool {
        if !ingredients.iter().all(|each| self.filled.iter().any(|&slot| self.holds(slot, each))) {
            return false;
        }
        let mut taken_by = vec![None; self.slots.len()];
        (0..ingredients.len())
            .all(|next| self.make_room(ingredients, next, &mut taken_by, &mut vec![false; self.slots.len()]))
    }

    fn make_room(
        &self,
        ingredients: &[Ingredient],
        next: usize,
        taken_by: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        for &slot in &self.filled {
            if self.holds(slot, &ingredients[next])
                && !std::mem::replace(&mut tried[slot], true)
                && taken_by[slot].is_none_or(|other| self.make_room(ingredients, other, taken_by, tried))
            {
                taken_by[slot] = Some(next);
                return true;
            }
        }
        false
    }
}

/// By trying every pairing: the lowest set of slots, and within it the lowest for each in turn.
pub fn lowest_pairing(ingredients: &[Ingredient], slots: &[Option<Stack>]) -> Option<Vec<usize>> {
    let mut pairings = vec![Vec::new()];
    for ingredient in ingredients {
        let fitting: Vec<_> =
            (0..slots.len()).filter(|&slot| slots[slot].as_ref().is_some_and(|s| ingredient.accepts(s))).collect();
        let longer = |start: &Vec<usize>| -> Vec<_> {
            fitting.iter().filter(|slot| !start.contains(slot)).map(|&slot| [&start[..], &[slot]].concat()).collect()
        };
        pairings = pairings.iter().flat_map(longer).collect();
    }
    pairings
        .into_iter()
        .min_by_key(|pairing| (pairing.iter().copied().collect::<std::collections::BTreeSet<_>>(), pairing.clone()))
}
