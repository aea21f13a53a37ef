//! Chooses one recipe for each item, such that no item is made from itself.
//!
//! Items are settled one at a time, and a recipe counts only once all its ingredients are settled.
//! Items that depend on each other are settled together, the cheapest first. If none of those can be
//! made from outside, as with wheat and hay bales, the smallest unit among them is a raw material.
//! A recipe whose raw materials can all be had beats any other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, NodeIndex};

use super::scarcity::Scarcity;
use crate::analysis::Workshops;
use crate::catalog::{Catalog, Ingredient, Item, Machine, Recipe};
use crate::value::{HashMap, HashSet, Id, ItemId, Stack, Usage};

/// What a craft costs beside its ingredients, in raw items, so that detours lose.
const CRAFT_COST: f64 = 0.01;

/// How a [`Guide`](crate::Guide) makes one item.
#[derive(Debug, Clone)]
pub struct Route<'a> {
    pub(super) product: &'a Stack,
    pub(super) recipe: &'a Recipe,
    pub(super) machine: &'a Machine,
    pub(super) picks: Vec<ItemId>,
}

impl<'a> Route<'a> {
    /// What it makes.
    pub fn item(&self) -> ItemId {
        self.product.item()
    }

    /// The recipe. If it conflicts with another, the machine has to be set to it.
    pub fn recipe(&self) -> &'a Recipe {
        self.recipe
    }

    /// A machine that makes the recipe.
    pub fn machine(&self) -> &'a Machine {
        self.machine
    }

    /// The item to use for each of the recipe's ingredients.
    pub fn picks(&self) -> &[ItemId] {
        &self.picks
    }

    /// How many of the item one craft is sure to give.
    pub(super) fn output(&self) -> u64 {
        amount(self.recipe, self.product)
    }
}

/// What a recipe is sure to give.
pub(super) fn certain(recipe: &Recipe) -> impl Iterator<Item = &Stack> {
    recipe.outputs().iter().filter_map(|output| match (output.choices(), output.chance()) {
        ([(_, stack)], 1.0) => Some(stack),
        _ => None,
    })
}

fn amount(recipe: &Recipe, product: &Stack) -> u64 {
    certain(recipe).filter(|stack| stack.stacks_with(product)).map(|stack| u64::from(stack.count())).sum()
}

pub(super) struct Routes<'a> {
    pub in_order: Vec<Route<'a>>,
    pub places: HashMap<ItemId, usize>,
}

/// Edges lead from an item to the needs that it meets, from those to recipes, and on to items.
enum Node<'a> {
    Item(&'a Item),
    Need,
    Recipe(&'a Recipe, Vec<NodeIndex>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// It needs a raw material that cannot be had.
    is_out_of_reach: bool,
    /// In raw items, as bits, which sort as positive floats do.
    amount: u64,
}

/// A cost; and an id, so that ties ignore integers.
type Rank<'a> = (Cost, usize, &'a str);

/// An item and a recipe for it. The cheapest is the greatest, and the item's id breaks ties.
type Offer<'a> = Reverse<((Rank<'a>, &'a str), NodeIndex, NodeIndex)>;

fn rank(cost: Cost, id: &str) -> Rank<'_> {
    (cost, id.len(), id)
}

struct Search<'a> {
    game: &'a str,
    scarcity: Scarcity,
    preferred: HashSet<&'a Id>,
    graph: DiGraph<Node<'a>, ()>,
    /// For a settled item, its cost; for a need, its cheapest settled item's.
    best: Vec<Option<(Rank<'a>, ItemId)>>,
    /// For a recipe, how many of its needs nothing meets yet.
    waiting: Vec<usize>,
    /// For an item, the recipes that are ready for it.
    offers: HashMap<NodeIndex, Vec<NodeIndex>>,
}

impl<'a> Routes<'a> {
    pub fn new(catalog: &'a Catalog, workshops: &Workshops<'a>, have: &[ItemId], preferred: &[&Recipe]) -> Self {
        let mut search = Search::new(catalog, workshops, have, preferred);
        let mut routes = Vec::new();
        for mut group in petgraph::algo::kosaraju_scc(&search.graph).into_iter().rev() {
            group.retain(|&node| matches!(search.graph[node], Node::Item(_)));
            group.sort_unstable();
            let mut queue = BinaryHeap::new();
            for &item in &group {
                queue.extend(
                    search.offers.get(&item).into_iter().flatten().filter_map(|&recipe| search.offer(recipe, item)),
                );
            }
            let mut likeliest_raw = group.clone();
            likeliest_raw.sort_by_cached_key(|&item| Reverse(search.rawness(item)));
            while let Some((item, made)) = match queue.pop() {
                Some(Reverse((_, item, recipe))) => Some((item, Some(recipe))),
                None => likeliest_raw.pop().map(|item| (item, None)),
            } {
                if search.best[item.index()].is_some() {
                    continue;
                }
                let route = made.and_then(|recipe| search.route(recipe, item, workshops));
                let is_had = matches!(search.graph[item], Node::Item(item) if have.contains(&item.item_id()));
                let raw = Cost { is_out_of_reach: search.is_out_of_reach(item), amount: f64::from(!is_had).to_bits() };
                let ready = search.settle(item, route.as_ref().map_or(raw, |(cost, _)| *cost));
                routes.extend(route.map(|(_, route)| route));
                for (recipe, product) in ready {
                    search.offers.entry(product).or_default().push(recipe);
                    queue.extend(group.binary_search(&product).ok().and_then(|_| search.offer(recipe, product)));
                }
            }
        }
        let in_order = in_order_of_use(catalog, routes);
        Self { places: in_order.iter().map(Route::item).zip(0..).collect(), in_order }
    }
}

/// Reorders routes, each of which comes after those that it needs, and keeps that so. What a craft
/// hands back can serve only later steps, and only if it was not made in between. So such items come
/// first, then the routes that hand something back, and then the rest.
fn in_order_of_use<'a>(catalog: &'a Catalog, mut routes: Vec<Route<'a>>) -> Vec<Route<'a>> {
    let handed_back = |route: &Route<'_>| -> Vec<ItemId> {
        let remainders = route.picks.iter().filter_map(|&pick| catalog.item(pick)?.remainder());
        certain(route.recipe).map(Stack::item).filter(|&item| item != route.item()).chain(remainders).collect()
    };
    let mut stages: HashMap<ItemId, u8> = routes.iter().flat_map(handed_back).map(|item| (item, 0)).collect();
    for route in routes.iter().rev() {
        let latest = if handed_back(route).is_empty() { 2 } else { 1 };
        let stage = stages.get(&route.item()).map_or(latest, |&stage| stage.min(latest));
        for &item in route.picks.iter().chain([&route.item()]) {
            stages.entry(item).and_modify(|other| *other = stage.min(*other)).or_insert(stage);
        }
    }
    let mut depths = HashMap::<ItemId, usize>::default();
    for route in &routes {
        let deepest = route.picks.iter().filter_map(|pick| depths.get(pick)).max();
        depths.insert(route.item(), deepest.map_or(0, |depth| depth + 1));
    }
    routes.sort_by_cached_key(|route| (stages[&route.item()], depths[&route.item()], catalog.item_name(route.item())));
    routes
}

impl<'a> Search<'a> {
    fn new(catalog: &'a Catalog, workshops: &Workshops<'a>, have: &[ItemId], preferred: &[&Recipe]) -> Self {
        let (mut graph, mut needs) = (DiGraph::new(), HashMap::default());
        let scarcity = Scarcity::new(catalog, workshops, have);
        let items: HashMap<_, _> =
            catalog.items().iter().map(|item| (item.item_id(), graph.add_node(Node::Item(item)))).collect();
        let spoken_for: HashSet<_> = preferred.iter().flat_map(|recipe| certain(recipe)).map(Stack::item).collect();
        for recipe in catalog.recipes().iter().filter(|recipe| workshops.can_craft(catalog, recipe)) {
            let mut need = |each: &'a Ingredient| {
                *needs.entry((std::ptr::from_ref(&*each.choice), each.count())).or_insert_with(|| {
                    let need = graph.add_node(Node::Need);
                    catalog.usable_items(each).for_each(|item| _ = graph.add_edge(items[&item.item_id()], need, ()));
                    need
                })
            };
            let own: Vec<_> = recipe.ingredients().iter().map(&mut need).collect();
            let node = graph.add_node(Node::Recipe(recipe, own.clone()));
            own.into_iter().for_each(|need| _ = graph.add_edge(need, node, ()));
            let is_preferred = preferred.iter().any(|other| other.id() == recipe.id());
            for item in certain(recipe).map(Stack::item).filter(|item| is_preferred || !spoken_for.contains(item)) {
                if !have.contains(&item) && (is_preferred || !scarcity.is_circular(recipe, item)) {
                    graph.add_edge(node, items[&item], ());
                }
            }
        }
        let waiting = graph.node_weights().map(|node| if let Node::Recipe(_, needs) = node { needs.len() } else { 0 });
        Self {
            game: catalog.game(),
            scarcity,
            preferred: preferred
                .iter()
                .filter_map(|recipe| catalog.recipe(recipe.id().as_str()))
                .map(Recipe::id)
                .collect(),
            best: vec![None; graph.node_count()],
            waiting: waiting.collect(),
            offers: HashMap::default(),
            graph,
        }
    }

    /// With what each one would cost.
    fn price(&self, recipe: NodeIndex, item: NodeIndex) -> Option<(Cost, &'a Recipe, &'a Stack, Vec<ItemId>)> {
        let (Node::Recipe(recipe, needs), Node::Item(item)) = (&self.graph[recipe], &self.graph[item]) else {
            return None;
        };
        let product = certain(recipe).find(|stack| stack.item() == item.item_id())?;
        let picks = needs.iter().map(|need| self.best[need.index()]).collect::<Option<Vec<_>>>()?;
        let cost = |(each, ((cost, ..), _)): (&Ingredient, &(Rank<'_>, ItemId))| {
            let share = if each.usage() == Usage::Consume { 1.0 } else { 0.1 };
            f64::from_bits(cost.amount) * f64::from(each.count()) * share
        };
        let cost = CRAFT_COST + recipe.ingredients().iter().zip(&picks).map(cost).sum::<f64>();
        let is_out_of_reach = picks.iter().any(|((cost, ..), _)| cost.is_out_of_reach);
        // Rather than by an add-on's recipe that cannot be followed, get the item as if the add-on were not there.
        if is_out_of_reach
            && recipe.id().prefix() != item.entry().id().prefix()
            && !self.preferred.contains(recipe.id())
        {
            return None;
        }
        Some((
            Cost { is_out_of_reach, amount: (cost / amount(recipe, product) as f64).to_bits() },
            recipe,
            product,
            picks.into_iter().map(|(_, item)| item).collect(),
        ))
    }

    fn offer(&self, recipe: NodeIndex, item: NodeIndex) -> Option<Offer<'a>> {
        let (cost, made, ..) = self.price(recipe, item)?;
        Some(Reverse(((rank(cost, made.id().as_str()), self.id(item)), item, recipe)))
    }

    fn route(&self, recipe: NodeIndex, item: NodeIndex, workshops: &Workshops<'a>) -> Option<(Cost, Route<'a>)> {
        let (cost, recipe, product, picks) = self.price(recipe, item)?;
        Some((cost, Route { product, recipe, machine: workshops.making(recipe).next()?, picks }))
    }

    fn id(&self, item: NodeIndex) -> &'a str {
        if let Node::Item(item) = self.graph[item] { item.entry().id().as_str() } else { "" }
    }

    fn is_out_of_reach(&self, item: NodeIndex) -> bool {
        matches!(self.graph[item], Node::Item(item) if self.scarcity.is_out_of_reach(item.item_id()))
    }

    /// Lowest for what can be had, is the game's own, and comes of taking something apart.
    fn rawness(&self, item: NodeIndex) -> (bool, bool, u64, usize, &'a str) {
        let inputs_for_each = |recipe| {
            let Node::Recipe(recipe, _) = self.graph[recipe] else { return None };
            let inputs: f64 = recipe.ingredients().iter().map(|each| f64::from(each.count())).sum();
            Some(inputs / f64::from(certain(recipe).next()?.count()))
        };
        let makers = self.graph.neighbors_directed(item, petgraph::Incoming);
        let (size, id) = (makers.filter_map(inputs_for_each).fold(f64::MAX, f64::min), self.id(item));
        (self.is_out_of_reach(item), id.split(':').next() != Some(self.game), size.to_bits(), id.len(), id)
    }

    /// Gives the recipes that this makes ready, each with each of its products.
    fn settle(&mut self, item: NodeIndex, cost: Cost) -> Vec<(NodeIndex, NodeIndex)> {
        let Node::Item(settled) = self.graph[item] else { return Vec::new() };
        let (own, mut ready) = ((rank(cost, self.id(item)), settled.item_id()), Vec::new());
        self.best[item.index()] = Some(own);
        for need in self.graph.neighbors(item) {
            let before = self.best[need.index()];
            self.best[need.index()] = Some(before.filter(|before| before.0 < own.0).unwrap_or(own));
            for recipe in self.graph.neighbors(need).take_while(|_| before.is_none()) {
                self.waiting[recipe.index()] -= 1;
                let products = self.graph.neighbors(recipe).take_while(|_| self.waiting[recipe.index()] == 0);
                ready.extend(products.map(|product| (recipe, product)));
            }
        }
        ready
    }
}
