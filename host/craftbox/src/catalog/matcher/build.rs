//! Builds the [`Index`] at freeze.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::index::{Index, Membership, Need, Node, Roots, SHARED, Variant, edge, key_bit, position};
use crate::catalog::{Category, Ingredient, Recipe, Table};
use crate::value::{Data, HashMap, ItemId, Structure};

/// The altar's ring, clockwise.
pub(crate) const RING: [(usize, usize); 8] = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];
/// Bounds the recursion of building and of lookup.
const MAX_DEPTH: usize = 48;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Root {
    Positional(u64),
    Shapeless(u64),
    Subset,
}

#[derive(Default)]
struct Builder<'a> {
    index: Index,
    shared: HashMap<&'a [ItemId], u32>,
    /// Saves hashing a large tag's items at every use.
    shared_at: HashMap<*const ItemId, u32>,
    data: HashMap<&'a Data, u32>,
    nodes: u32,
}

impl Index {
    pub(crate) fn new(recipes: &[Recipe], categories: &Table<Category>) -> Self {
        let mut builder = Builder::default();
        builder.index.data.push(Data::new());
        for (recipe, mirrored) in by_precedence(recipes) {
            builder.add(recipe as u32, &recipes[recipe], mirrored);
        }
        builder.invert_sets();
        builder.index.roots.resize_with(categories.values.len(), Roots::default);
        builder.plant(|recipe| categories.get(recipes[recipe].category.as_str()).map(|category| category.number));
        builder.index
    }
}

/// Each recipe that can match, and its mirror image if it has one, winners first.
fn by_precedence(recipes: &[Recipe]) -> Vec<(usize, bool)> {
    let can_match = |Recipe { guide_only, ingredients, .. }: &Recipe| {
        !guide_only && !ingredients.is_empty() && ingredients.iter().all(|each| !each.items().is_empty())
    };
    let mut ways = Vec::with_capacity(recipes.len());
    for (place, recipe) in recipes.iter().enumerate().filter(|(_, recipe)| can_match(recipe)) {
        ways.push((place, false));
        ways.extend(recipe.mirrored.then_some((place, true)));
    }
    ways.sort_by_cached_key(|&(place, mirrored)| {
        let Recipe { priority, structure, ingredients, mod_id, .. } = &recipes[place];
        let accepted: usize = ingredients.iter().map(|ingredient| ingredient.items().len()).sum();
        let needs = recipes[place].needs().len();
        (Reverse(priority), structure, Reverse((ingredients.len(), needs)), accepted, mirrored, mod_id, place)
    });
    ways
}

impl<'a> Builder<'a> {
    fn set_key(&mut self, items: &'a Arc<[ItemId]>) -> u32 {
        if let [only] = **items {
            return only.0;
        }
        let new_key = || {
            self.index.members.push(items.clone());
            SHARED | (self.index.members.len() as u32 - 1)
        };
        *self.shared_at.entry(items.as_ptr()).or_insert_with(|| *self.shared.entry(items).or_insert_with(new_key))
    }

    fn need(&mut self, number: usize, ingredient: &'a Ingredient) -> Need {
        let data = if ingredient.data.is_empty() {
            0
        } else {
            *self.data.entry(&ingredient.data).or_insert_with(|| {
                self.index.data.push(ingredient.data.clone());
                self.index.data.len() as u32 - 1
            })
        };
        self.index.largest_count = self.index.largest_count.max(ingredient.count);
        let set = self.set_key(&ingredient.choice.items);
        Need { set, count: ingredient.count, data, offset: 0, ingredient: number as u16 }
    }

    fn add(&mut self, place: u32, recipe: &'a Recipe, mirrored: bool) {
        let needs: Vec<_> = recipe.ingredients.iter().enumerate().map(|(n, i)| self.need(n, i)).collect();
        let lay_out = |turn: usize, mirrored: bool| {
            let mut laid = needs.clone();
            for (need, ingredient) in laid.iter_mut().zip(&recipe.ingredients) {
                let (x, y) = ingredient.position();
                let (x, y) = match RING.iter().position(|&cell| cell == (x, y)) {
                    Some(step) if turn > 0 => RING[(step + turn) % RING.len()],
                    _ if mirrored => (recipe.size().0 - 1 - x, y),
                    _ => (x, y),
                };
                need.offset = position(x, y);
            }
            laid.sort_by_key(|need| need.offset);
            laid
        };
        let look = |laid: &[Need]| laid.iter().map(|&need| Need { ingredient: 0, ..need }).collect::<Vec<_>>();

        // A turn or image that looks like the recipe itself could never match first.
        let plain = look(&lay_out(0, false));
        let turns = if recipe.structure == Structure::Rotating { RING.len() } else { 1 };
        for turn in 0..turns {
            let laid = lay_out(turn, mirrored);
            if (turn > 0 || mirrored) && look(&laid) == plain {
                break;
            }
            let anchor = laid.first().map_or(0, |need| need.offset);
            self.index.variants.push(Variant {
                number: self.index.variants.len() as u32,
                recipe: place,
                first_need: self.index.needs.len() as u32,
                needs: laid.len() as u16,
                anchor,
                structure: recipe.structure,
                mirrored,
            });
            self.index.needs.extend(laid.iter().map(|&need| Need { offset: need.offset - anchor, ..need }));
        }
    }

    /// Lists, for each item, its family and the shared sets that hold it.
    fn invert_sets(&mut self) {
        let Index { members, items, families, sets, .. } = &mut self.index;
        let memberships =
            (SHARED..).zip(&*members).flat_map(|(set, items)| items.iter().map(move |item| (item.0, set)));
        let mut memberships: Vec<_> = memberships.collect();
        memberships.sort_unstable();
        for of_item in memberships.chunk_by(|a, b| a.0 == b.0) {
            let (start, item) = (sets.len() as u32, of_item[0].0);
            sets.extend(of_item.iter().map(|&(_, set)| set));
            items.resize(item as usize + 1, Membership { start, end: start });
            items[item as usize].end = sets.len() as u32;
        }

        families.extend(0..items.len() as u32);
        let head = |families: &mut [u32], mut item: u32| {
            while families[item as usize] != item {
                let above = families[families[item as usize] as usize];
                (families[item as usize], item) = (above, above);
            }
            item
        };
        for pair in members.iter().flat_map(|members| members.windows(2)) {
            let (a, b) = (head(families, pair[0].0), head(families, pair[1].0));
            families[a.max(b) as usize] = a.min(b);
        }
        (0..families.len()).for_each(|item| families[item] = head(families, item as u32));
    }

    fn plant(&mut self, category_of: impl Fn(usize) -> Option<u32>) {
        let mut uses = HashMap::<u32, u32>::default();
        self.index.needs.iter().for_each(|need| *uses.entry(need.set).or_default() += 1);

        let mut trees = BTreeMap::<(u32, Root), Vec<(Vec<u32>, u32)>>::new();
        for variant in &self.index.variants {
            let Some(category) = category_of(variant.recipe as usize) else { continue };
            let needs = self.index.needs_of(variant);
            let mut keys: Vec<_> = needs.iter().map(|need| need.set).collect();
            let root = match variant.structure {
                Structure::Shapeless => Root::Shapeless(self.index.digest(needs).unordered),
                Structure::Subset => Root::Subset,
                _ => Root::Positional(self.index.digest(needs).placed),
            };
            if !variant.structure.is_positional() {
                // The rarest ingredient rules out the most.
                keys.sort_unstable_by_key(|key| (uses[key], *key));
                keys.dedup();
            }
            keys.truncate(MAX_DEPTH);
            trees.entry((category, root)).or_default().push((keys, variant.number));
        }

        for ((category, root), mut paths) in trees {
            paths.sort_unstable();
            let node = self.grow(&paths, 0);
            let roots = &mut self.index.roots[category as usize];
            match root {
                Root::Positional(digest) => drop(roots.positional.insert(digest, node)),
                Root::Shapeless(digest) => drop(roots.shapeless.insert(digest, node)),
                Root::Subset => roots.subset = Some(node),
            }
        }
    }

    /// `paths` are sorted, and agree in their first `depth` keys.
    fn grow(&mut self, paths: &[(Vec<u32>, u32)], depth: usize) -> Node {
        // A key that all of them have tells none apart.
        let (first, last) = (&paths[0].0, &paths[paths.len() - 1].0);
        let depth = depth + first[depth..].iter().zip(&last[depth..]).take_while(|(a, b)| a == b).count();
        let ending = paths.partition_point(|(keys, _)| keys.len() == depth);
        let (here, below) = paths.split_at(ending);

        let mut here: Vec<_> = here.iter().map(|&(_, variant)| self.index.variants[variant as usize]).collect();
        here.sort_unstable_by_key(|variant| variant.number);
        let (first, start) = (here.first().copied(), self.index.listed.len());
        self.index.listed.extend(here.iter().skip(1));
        self.nodes += 1;
        let mut node = Node {
            children: 0,
            number: self.nodes,
            best: first.map_or(u32::MAX, |variant| variant.number),
            first,
            start: start as u32,
            end: self.index.listed.len() as u32,
            cell: depth as u16,
        };
        for branch in below.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
            let key = branch[0].0[depth];
            let child = self.grow(branch, depth + 1);
            node.children |= key_bit(key);
            node.best = node.best.min(child.best);
            self.index.edges.insert(edge(node.number, key), child);
        }
        node
    }
}
