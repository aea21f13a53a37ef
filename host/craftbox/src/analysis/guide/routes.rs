//! Chooses one recipe for each item, such that no item is made from itself.
//!
//! Items are settled one at a time, and a recipe counts only once all its ingredients are settled.
//! Items that depend on each other are settled together, the cheapest first. If none of those can be
//! made from outside, as with wheat and hay bales, the smallest unit among them is a raw material.
//! A recipe whose raw materials can all be had beats any other.
//!
//! A measured thing that a recipe needs counts as an item. What it draws does not: nearly everything
//! draws energy, the making of energy included.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, NodeIndex};

use super::goods::{Good, Kind, certain, products};
use super::scarcity::Scarcity;
use crate::analysis::Workshops;
use crate::analysis::amounts::{self, accepted};
use crate::catalog::{Catalog, Demand, Ingredient, Machine, Recipe};
use crate::value::{HashMap, HashSet, Id, ItemId, Quantity, Usage};

/// What a craft costs beside its ingredients, in raw items, so that detours lose.
const CRAFT_COST: f64 = 0.01;

/// How a [`Guide`](crate::Guide) makes one item, or one measured thing.
#[derive(Debug, Clone)]
pub struct Route<'a> {
    pub(super) product: Kind<'a>,
    /// How many of it one craft is sure to give.
    pub(super) output: u64,
    pub(super) recipe: &'a Recipe,
    pub(super) machine: &'a Machine,
    pub(super) picks: Vec<ItemId>,
    /// For each of the recipe's needs.
    pub(super) needs: Vec<Good<'a>>,
}

impl<'a> Route<'a> {
    /// What it makes; [`ItemId::UNKNOWN`] if that is a [measured thing](Self::measured).
    pub fn item(&self) -> ItemId {
        self.good().item().unwrap_or(ItemId::UNKNOWN)
    }

    /// If it makes a measured thing: which, and how much in each craft.
    pub fn measured(&self) -> Option<Quantity> {
        self.good().quantity(self.output)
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

    /// What to use for each of the recipe's needs.
    pub fn needs(&self) -> Vec<Quantity> {
        self.needs.iter().zip(self.recipe.needs()).filter_map(|(good, need)| good.quantity(need.amount())).collect()
    }

    /// What to use for each of the recipe's draws, and then for each of the machine's. The amounts are for one tick.
    pub fn draws(&self) -> Vec<Quantity> {
        let pick = |demand: &Demand| {
            let mut things = accepted(demand).filter_map(|thing| Good::Measured(thing).quantity(demand.amount()));
            things.find(|thing| self.machine.tanks().iter().any(|tank| tank.role().supplies() && tank.accepts(thing)))
        };
        self.recipe.draws().iter().chain(self.machine.draws()).filter_map(pick).collect()
    }

    pub(super) fn good(&self) -> Good<'a> {
        self.product.0
    }

    /// What its ingredients and needs are met with.
    pub(super) fn inputs(&self) -> impl Iterator<Item = Good<'a>> {
        self.picks.iter().copied().map(Good::Item).chain(self.needs.iter().copied())
    }
}

pub(super) struct Routes<'a> {
    pub in_order: Vec<Route<'a>>,
    pub places: HashMap<Good<'a>, usize>,
}

/// Edges lead from an item to the needs that it meets, from those to recipes, and on to items.
enum Node<'a> {
    Item(Good<'a>),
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

/// What each one would cost; the recipe; its product and how many; and what meets its ingredients and needs.
type Price<'a> = (Cost, &'a Recipe, (Kind<'a>, u64), Vec<Good<'a>>);

/// An item and a recipe for it. The cheapest is the greatest, and the item's id breaks ties.
type Offer<'a> = Reverse<((Rank<'a>, &'a str), NodeIndex, NodeIndex)>;

fn rank(cost: Cost, id: &str) -> Rank<'_> {
    (cost, id.len(), id)
}

struct Search<'a> {
    catalog: &'a Catalog,
    /// For a measured kind, the amount that is worth as much as a raw item.
    portions: HashMap<&'a str, f64>,
    scarcity: Scarcity,
    preferred: HashSet<&'a Id>,
    graph: DiGraph<Node<'a>, ()>,
    /// For a settled item, its cost; for a need, its cheapest settled item's.
    best: Vec<Option<(Rank<'a>, Good<'a>)>>,
    /// For a recipe, how many of its needs nothing meets yet.
    waiting: Vec<usize>,
    /// For an item, the recipes that are ready for it.
    offers: HashMap<NodeIndex, Vec<NodeIndex>>,
}

impl<'a> Routes<'a> {
    pub fn new(catalog: &'a Catalog, workshops: &Workshops<'a>, have: &[Good<'a>], preferred: &[&Recipe]) -> Self {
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
                let worth =
                    search.good(item).filter(|good| !have.contains(good)).map_or(0.0, |good| search.worth(good));
                let raw = Cost { is_out_of_reach: search.is_out_of_reach(item), amount: worth.to_bits() };
                let ready = search.settle(item, route.as_ref().map_or(raw, |(cost, _)| *cost));
                routes.extend(route.map(|(_, route)| route));
                for (recipe, product) in ready {
                    search.offers.entry(product).or_default().push(recipe);
                    queue.extend(group.binary_search(&product).ok().and_then(|_| search.offer(recipe, product)));
                }
            }
        }
        let in_order = in_order_of_use(catalog, routes);
        Self { places: in_order.iter().map(Route::good).zip(0..).collect(), in_order }
    }
}

/// Reorders routes, each of which comes after those that it needs, and keeps that so. What a craft
/// hands back can serve only later steps, and only if it was not made in between. So such items come
/// first, then the routes that hand something back, and then the rest.
fn in_order_of_use<'a>(catalog: &'a Catalog, mut routes: Vec<Route<'a>>) -> Vec<Route<'a>> {
    let handed_back = |route: &Route<'a>| -> Vec<Good<'a>> {
        let remainders = route.picks.iter().filter_map(|&pick| catalog.item(pick)?.remainder());
        let others = products(route.recipe).map(|((good, _), _)| good).filter(|&good| good != route.good());
        others.chain(remainders.map(Good::Item)).collect()
    };
    let mut stages: HashMap<Good<'_>, u8> = routes.iter().flat_map(handed_back).map(|good| (good, 0)).collect();
    for route in routes.iter().rev() {
        let latest = if handed_back(route).is_empty() { 2 } else { 1 };
        let stage = stages.get(&route.good()).map_or(latest, |&stage| stage.min(latest));
        for good in route.inputs().chain([route.good()]) {
            stages.entry(good).and_modify(|other| *other = stage.min(*other)).or_insert(stage);
        }
    }
    let mut depths = HashMap::<Good<'_>, usize>::default();
    for route in &routes {
        let deepest = route.inputs().filter_map(|pick| depths.get(&pick)).max();
        depths.insert(route.good(), deepest.map_or(0, |depth| depth + 1));
    }
    routes.sort_by_cached_key(|route| (stages[&route.good()], depths[&route.good()], route.good().id(catalog)));
    routes
}

impl<'a> Search<'a> {
    fn new(catalog: &'a Catalog, workshops: &Workshops<'a>, have: &[Good<'a>], preferred: &[&Recipe]) -> Self {
        let (mut graph, mut needs, mut demands) = (DiGraph::new(), HashMap::default(), HashMap::default());
        let mut offers = HashMap::<_, Vec<_>>::default();
        let scarcity = Scarcity::new(catalog, workshops, &Vec::from_iter(have.iter().filter_map(|good| good.item())));
        let items: HashMap<_, _> = Good::all(catalog).map(|good| (good, graph.add_node(Node::Item(good)))).collect();
        let goods_of = |recipe| products(recipe).map(|((good, _), _)| good);
        let preferred: Vec<_> = preferred.iter().filter_map(|recipe| catalog.recipe(recipe.id().as_str())).collect();
        let spoken_for: HashSet<_> = preferred.iter().copied().flat_map(goods_of).collect();
        for recipe in catalog.recipes().iter().filter(|recipe| workshops.can_craft(catalog, recipe)) {
            let mut need = |goods: &mut dyn Iterator<Item = Good<'a>>| {
                let need = graph.add_node(Node::Need);
                goods.filter_map(|good| items.get(&good)).for_each(|&good| _ = graph.add_edge(good, need, ()));
                need
            };
            let mut own = Vec::new();
            for each in recipe.ingredients() {
                let mut usable = catalog.usable_items(each).map(|item| Good::Item(item.item_id()));
                let key = (std::ptr::from_ref(&*each.choice), each.count());
                own.push(*needs.entry(key).or_insert_with(|| need(&mut usable)));
            }
            for each in recipe.needs() {
                let mut usable = accepted(each).map(Good::Measured);
                own.push(*demands.entry(std::ptr::from_ref(each.ids())).or_insert_with(|| need(&mut usable)));
            }
            let node = graph.add_node(Node::Recipe(recipe, own.clone()));
            own.iter().for_each(|&need| _ = graph.add_edge(need, node, ()));
            let is_preferred = preferred.iter().any(|other| other.id() == recipe.id());
            let is_circular = |good| match good {
                Good::Item(item) => scarcity.is_circular(recipe, item),
                Good::Measured(thing) => recipe.draws().iter().flat_map(accepted).any(|drawn| drawn == thing),
            };
            for good in goods_of(recipe).filter(|good| is_preferred || !spoken_for.contains(good)) {
                if !have.contains(&good) && (is_preferred || !is_circular(good)) {
                    graph.add_edge(node, items[&good], ());
                    if own.is_empty() {
                        offers.entry(items[&good]).or_default().push(node);
                    }
                }
            }
        }
        let waiting = graph.node_weights().map(|node| if let Node::Recipe(_, needs) = node { needs.len() } else { 0 });
        Self {
            catalog,
            portions: amounts::portions(catalog.recipes()),
            scarcity,
            preferred: preferred.into_iter().map(Recipe::id).collect(),
            best: vec![None; graph.node_count()],
            waiting: waiting.collect(),
            offers,
            graph,
        }
    }

    fn good(&self, node: NodeIndex) -> Option<Good<'a>> {
        if let Node::Item(good) = self.graph[node] { Some(good) } else { None }
    }

    /// What one of it costs as a raw material.
    fn worth(&self, good: Good<'a>) -> f64 {
        let Good::Measured((kind, _)) = good else { return 1.0 };
        self.portions.get(kind).map_or(1.0, |portion| portion.recip())
    }

    fn price(&self, recipe: NodeIndex, item: NodeIndex) -> Option<Price<'a>> {
        let (&Node::Recipe(recipe, ref needs), good) = (&self.graph[recipe], self.good(item)?) else { return None };
        let (product, _) = products(recipe).find(|(kind, _)| kind.0 == good)?;
        let alike = products(recipe).filter(|(kind, _)| *kind == product);
        let output = alike.fold(0u64, |sum, (_, count)| sum.saturating_add(count));
        let picks = needs.iter().map(|need| self.best[need.index()]).collect::<Option<Vec<_>>>()?;
        let uses =
            |each: &Ingredient| (f64::from(each.count()), if each.usage() == Usage::Consume { 1.0 } else { 0.1 });
        let uses =
            recipe.ingredients().iter().map(uses).chain(recipe.needs().iter().map(|each| (each.amount() as f64, 1.0)));
        let costs =
            uses.zip(&picks).map(|((count, share), ((cost, ..), _))| f64::from_bits(cost.amount) * count * share);
        // What a drill or a pump brings up is as dear as any raw material.
        let cost = CRAFT_COST + if picks.is_empty() { self.worth(good) * output as f64 } else { costs.sum() };
        let is_out_of_reach = picks.iter().any(|((cost, ..), _)| cost.is_out_of_reach);
        // Rather than by an add-on's recipe that cannot be followed, get the item as if the add-on were not there.
        if is_out_of_reach
            && Some(recipe.id().prefix()) != self.id(item).split(':').next()
            && !self.preferred.contains(recipe.id())
        {
            return None;
        }
        Some((
            Cost { is_out_of_reach, amount: (cost / output as f64).to_bits() },
            recipe,
            (product, output),
            picks.into_iter().map(|(_, item)| item).collect(),
        ))
    }

    fn offer(&self, recipe: NodeIndex, item: NodeIndex) -> Option<Offer<'a>> {
        let (cost, made, ..) = self.price(recipe, item)?;
        Some(Reverse(((rank(cost, made.id().as_str()), self.id(item)), item, recipe)))
    }

    fn route(&self, recipe: NodeIndex, item: NodeIndex, workshops: &Workshops<'a>) -> Option<(Cost, Route<'a>)> {
        let (cost, recipe, (product, output), mut goods) = self.price(recipe, item)?;
        let needs = goods.split_off(recipe.ingredients().len());
        let picks = goods.into_iter().filter_map(Good::item).collect();
        Some((cost, Route { product, output, recipe, machine: workshops.running(recipe).next()?, picks, needs }))
    }

    fn id(&self, item: NodeIndex) -> &'a str {
        self.good(item).map_or("", |good| good.id(self.catalog))
    }

    fn is_out_of_reach(&self, item: NodeIndex) -> bool {
        self.good(item).and_then(Good::item).is_some_and(|item| self.scarcity.is_out_of_reach(item))
    }

    /// Lowest for what can be had, is the game's own, and comes of taking something apart.
    fn rawness(&self, item: NodeIndex) -> (bool, bool, u64, usize, &'a str) {
        let inputs_for_each = |recipe| {
            let Node::Recipe(recipe, _) = self.graph[recipe] else { return None };
            let inputs: f64 = recipe.ingredients().iter().map(|each| f64::from(each.count())).sum();
            Some(
                (inputs + recipe.needs().len() as f64)
                    / f64::from(certain(recipe).next().map_or(1, |stack| stack.count())),
            )
        };
        let makers = self.graph.neighbors_directed(item, petgraph::Incoming);
        let (size, id) = (makers.filter_map(inputs_for_each).fold(f64::MAX, f64::min), self.id(item));
        (self.is_out_of_reach(item), id.split(':').next() != Some(self.catalog.game()), size.to_bits(), id.len(), id)
    }

    /// Gives the recipes that this makes ready, each with each of its products.
    fn settle(&mut self, item: NodeIndex, cost: Cost) -> Vec<(NodeIndex, NodeIndex)> {
        let Node::Item(settled) = self.graph[item] else { return Vec::new() };
        let (own, mut ready) = ((rank(cost, self.id(item)), settled), Vec::new());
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
