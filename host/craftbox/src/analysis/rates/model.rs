//! What one craft of each recipe takes and makes, on average.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::goal::Good;
use crate::analysis::guide::Guide;
use crate::analysis::{Workshops, amounts};
use crate::catalog::{Catalog, Demand, Ingredient, Item, Recipe};
use crate::source::definitions::ITEM;
use crate::value::{Data, HashMap, HashSet, Id, ItemId, Quantity, Usage, Value};

/// What it costs to bring in a raw item, against a craft's seconds.
const RAW_PRICE: f64 = 1000.0;
/// About what a piece of fuel holds in FactorioLab's games, many of which have no recipe for power.
const JOULES_LIKE_AN_ITEM: f64 = 10e6;
const TICKS_PER_SECOND: f64 = 20.0;

/// The place of one balance: that of a good, or of a need that any of several goods can meet.
pub(super) type Row = usize;

/// Makes a minute's worth of one unit of a need.
pub(super) struct Pick {
    pub good: Row,
    /// How many of the good that uses up.
    pub used: f64,
    pub remainder: Option<Row>,
}

pub(super) enum Balance {
    Good(Good),
    Need(Vec<Pick>),
}

pub(super) struct Craft<'a> {
    pub recipe: &'a Recipe,
    pub cost: f64,
    /// How many crafts of FactorioLab's it is.
    pub batch: f64,
    pub takes: Vec<(Row, f64)>,
    /// Each with the part of it that upgrades add to.
    pub makes: Vec<(Row, f64, f64)>,
    pub main_product: Option<Row>,
    /// It mines or pumps: what it makes is a raw material.
    pub is_source: bool,
    pub can_run: bool,
}

pub(super) struct Model<'a> {
    pub catalog: &'a Catalog,
    pub workshops: Workshops<'a>,
    pub balances: Vec<Balance>,
    pub crafts: Vec<Craft<'a>>,
    /// For each row, the crafts that make any of it.
    pub makers: Vec<Vec<usize>>,
    /// For each row, its price if it is a raw material.
    pub prices: Vec<Option<f64>>,
    /// How many recipes take each fuel as an ingredient.
    pub uses_of_fuel: HashMap<ItemId, usize>,
    rows: HashMap<Good, Row>,
    plain_items: HashMap<ItemId, Row>,
    /// For an item, the rows of its kinds with data that recipes make.
    variants: HashMap<ItemId, Vec<Row>>,
    /// Ingredients that were written alike share their choice, and so a row.
    item_needs: HashMap<(usize, Data, u32), Option<Row>>,
    measured_needs: HashMap<(Arc<str>, Arc<[Id]>), Row>,
    item_kind: Arc<str>,
}

fn number(recipe: &Recipe, property: &str) -> Option<f64> {
    match recipe.property(property)? {
        Value::Integer(integer) => Some(*integer as f64),
        Value::Float(float) => Some(*float),
        _ => None,
    }
}

impl Craft<'_> {
    /// What it makes beyond what it takes of the same.
    pub fn gain_of(&self, row: Row) -> f64 {
        let made: f64 = self.makes.iter().filter(|made| made.0 == row).map(|made| made.1).sum();
        made - self.takes.iter().filter(|taken| taken.0 == row).map(|taken| taken.1).sum::<f64>()
    }
}

impl<'a> Model<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let (balances, crafts, makers, prices, uses_of_fuel) = Default::default();
        let (rows, plain_items, variants, item_needs, measured_needs) = Default::default();
        let (workshops, item_kind) = (Workshops::new(catalog), ITEM.into());
        let mut model = Self {
            catalog,
            workshops,
            balances,
            crafts,
            makers,
            prices,
            uses_of_fuel,
            rows,
            plain_items,
            variants,
            item_needs,
            measured_needs,
            item_kind,
        };
        model.add_goods();

        let factories: HashSet<_> =
            catalog.mods().iter().filter(|info| info.is_factory_data).map(|info| info.id()).collect();
        // In order of their ids, so that no answer depends on the load order.
        let listed = catalog.recipes().iter().filter(|recipe| !recipe.is_guide_only());
        let recipes: BTreeMap<_, _> =
            listed.chain(catalog.odds()).zip(0..).map(|(recipe, place)| ((recipe.id(), place), recipe)).collect();
        for recipe in recipes.into_values() {
            let is_factory = factories.contains(recipe.mod_id());
            if !(is_factory && recipe.property("burn").is_some()) {
                let craft = model.craft(recipe, is_factory);
                model.crafts.push(craft);
            }
        }
        model.makers = vec![Vec::new(); model.balances.len()];
        for (place, craft) in model.crafts.iter().enumerate() {
            for &(row, ..) in &craft.makes {
                let makers = &mut model.makers[row];
                makers.extend((makers.last() != Some(&place)).then_some(place));
            }
        }
        model.prices = model.raw_prices(&factories);
        model
    }

    fn add_goods(&mut self) {
        let catalog = self.catalog;
        let mut items: Vec<_> = catalog.items().iter().collect();
        items.sort_unstable_by_key(|item| item.entry().id());
        for item in items {
            let row = self.add(Good { kind: self.item_kind.clone(), id: item.entry().id().clone(), data: Data::new() });
            self.plain_items.insert(item.item_id(), row);
        }
        for registry in catalog.registries().iter().filter(|registry| registry.is_measured()) {
            let (kind, mut ids): (Arc<str>, Vec<_>) =
                (registry.kind().into(), registry.entries().iter().map(|entry| entry.id()).collect());
            ids.sort_unstable();
            ids.into_iter().for_each(|id| _ = self.add(Good { kind: kind.clone(), id: id.clone(), data: Data::new() }));
        }
        let outputs = catalog.recipes().iter().chain(catalog.odds()).flat_map(Recipe::outputs);
        for (_, stack) in outputs.flat_map(|output| output.choices()).filter(|(_, stack)| !stack.data().is_empty()) {
            let known = self.balances.len();
            let row = self.item_row(stack.item(), stack.data()).filter(|&row| row >= known);
            self.variants.entry(stack.item()).or_default().extend(row);
        }
    }

    fn add(&mut self, good: Good) -> Row {
        *self.rows.entry(good).or_insert_with_key(|good| {
            self.balances.push(Balance::Good(good.clone()));
            self.balances.len() - 1
        })
    }

    fn item_row(&mut self, item: ItemId, data: &Data) -> Option<Row> {
        let plain = *self.plain_items.get(&item)?;
        Some(if data.is_empty() { plain } else { self.add(Good { data: data.clone(), ..self.good(plain)?.clone() }) })
    }

    pub fn row_of(&self, good: &Good) -> Option<Row> {
        self.rows.get(good).copied()
    }

    /// The rows of a good as somebody means it who names no data: those with any data that recipes make, or else its own.
    pub fn rows_meant_by(&self, good: &Good) -> Vec<Row> {
        let item = self.catalog.item_id(good.id.as_str()).filter(|_| *good.kind == *ITEM && good.data.is_empty());
        let variants = item.and_then(|item| self.variants.get(&item)).cloned().unwrap_or_default();
        self.row_of(good).into_iter().chain(variants).collect()
    }

    pub fn good(&self, row: Row) -> Option<&Good> {
        if let Some(Balance::Good(good)) = self.balances.get(row) { Some(good) } else { None }
    }

    /// The ways to meet an ingredient with one item.
    fn picks(&mut self, each: &Ingredient, item: &Item) -> Vec<Pick> {
        let (used, remainder) = match each.usage() {
            Usage::Wear(wear) if item.max_damage() > 0 => {
                (1.0 / f64::from(item.max_damage().div_ceil(wear.max(1))), None)
            }
            Usage::Consume => (1.0, item.remainder().and_then(|left| self.plain_items.get(&left).copied())),
            _ => (0.0, None),
        };
        let variants = self.variants.get(&item.item_id()).cloned().unwrap_or_default();
        let mut goods: Vec<_> = variants
            .into_iter()
            .filter(|&row| self.good(row).is_some_and(|good| good.data.contains(each.data())))
            .collect();
        if goods.is_empty() || each.data().is_empty() {
            goods.extend(self.item_row(item.item_id(), each.data()));
        }
        goods.into_iter().map(|good| Pick { good, used, remainder }).collect()
    }

    /// Gives the row that an ingredient takes from. It is `None` if nothing is used up, or nothing can meet it.
    fn ingredient_row(&mut self, each: &Ingredient) -> Option<Row> {
        let wear = match each.usage() {
            Usage::Keep => return None,
            Usage::Wear(wear) => wear,
            _ => 0,
        };
        let key = (Arc::as_ptr(&each.choice).addr(), each.data().clone(), wear);
        if let Some(&known) = self.item_needs.get(&key) {
            return known;
        }
        let catalog = self.catalog;
        let items = each.items().iter().filter_map(|&item| catalog.item(item));
        let mut picks: Vec<_> = items.flat_map(|item| self.picks(each, item)).collect();
        picks.sort_by_key(|pick| pick.good);
        let row = match picks[..] {
            [] => None,
            _ if picks.iter().any(|pick| pick.used == 0.0) => None,
            [Pick { good, used: 1.0, remainder: None }] => Some(good),
            _ => {
                self.balances.push(Balance::Need(picks));
                Some(self.balances.len() - 1)
            }
        };
        self.item_needs.insert(key, row);
        row
    }

    fn demand_row(&mut self, demand: &Demand) -> Option<Row> {
        let good = |id: &Id| self.row_of(&Good { kind: demand.kind.clone(), id: id.clone(), data: Data::new() });
        let goods: Vec<_> = demand.ids().iter().filter_map(good).collect();
        if goods.len() < 2 {
            return goods.first().copied();
        }
        Some(*self.measured_needs.entry((demand.kind.clone(), demand.ids.clone())).or_insert_with(|| {
            self.balances
                .push(Balance::Need(goods.into_iter().map(|good| Pick { good, used: 1.0, remainder: None }).collect()));
            self.balances.len() - 1
        }))
    }

    fn craft(&mut self, recipe: &'a Recipe, is_factory: bool) -> Craft<'a> {
        let (catalog, mut takes, mut made) = (self.catalog, Vec::new(), Vec::<(Row, f64)>::new());
        for each in recipe.ingredients() {
            takes.extend(self.ingredient_row(each).map(|row| (row, f64::from(each.count()))));
            if let [item] = each.items()
                && catalog.item(*item).is_some_and(|item| item.fuel().is_some())
            {
                *self.uses_of_fuel.entry(*item).or_default() += 1;
            }
        }
        takes.extend(recipe.needs().iter().filter_map(|need| Some((self.demand_row(need)?, need.amount() as f64))));
        let mut add = |row: Option<Row>, amount| match made.iter_mut().find(|made| Some(made.0) == row) {
            Some(made) => made.1 += amount,
            None => made.extend(row.map(|row| (row, amount))),
        };
        for output in recipe.outputs() {
            let weights: f64 = output.choices().iter().map(|(weight, _)| f64::from(*weight)).sum();
            for (weight, stack) in output.choices() {
                add(
                    self.item_row(stack.item(), stack.data()),
                    output.chance() * f64::from(*weight) / weights * f64::from(stack.count()),
                );
            }
        }
        recipe.yields().iter().for_each(|thing| add(self.row_of(&thing.into()), thing.amount as f64));
        let total: f64 = made.iter().map(|made| made.1).sum();
        let with_base = |(row, amount): (Row, f64)| {
            let catalyst = self.good(row).map_or(0, |good| recipe.catalyst(good.id.as_str()));
            (row, amount, (amount - catalyst as f64).max(0.0))
        };
        let mut makes: Vec<_> = made.into_iter().map(with_base).collect();
        let given = |thing: &Quantity| {
            Some((self.row_of(&thing.into())?, thing.amount as f64 * amounts::ticks_of_work(recipe) as f64, 0.0))
        };
        makes.extend(recipe.gives().iter().filter_map(given));

        let batch = number(recipe, "batch").filter(|&batch| is_factory && batch >= 1.0).unwrap_or(1.0);
        let seconds = number(recipe, "time").filter(|_| is_factory).map(|time| time * batch);
        let extraction = number(recipe, "cost").filter(|_| is_factory).map(|cost| cost * total);
        let cost =
            seconds.unwrap_or(amounts::ticks_of_work(recipe) as f64 / TICKS_PER_SECOND) + extraction.unwrap_or(0.0);
        let can_be_met = recipe.ingredients().iter().all(|each| catalog.usable_items(each).next().is_some());
        // FactorioLab's data has recipes that are made by hand, with no machine.
        let can_run = is_factory || can_be_met && self.workshops.running_or_drawing(recipe).next().is_some();
        let is_source = takes.is_empty() || extraction.is_some();
        let mut craft =
            Craft { recipe, cost: cost.max(0.0), batch, takes, makes, main_product: None, is_source, can_run };
        let mut products = craft.makes.iter().map(|made| made.0).filter(|&row| craft.gain_of(row) > 0.0);
        let namesake =
            products.clone().find(|&row| self.good(row).is_some_and(|good| good.id.name() == recipe.id().name()));
        craft.main_product = namesake.or_else(|| products.next());
        craft
    }

    /// A good is raw if no recipe gains any. Outside FactorioLab's data, so is the one that a crafting tree takes as raw among
    /// goods that only make each other, such as wheat and hay bales.
    fn raw_prices(&self, factories: &HashSet<&str>) -> Vec<Option<f64>> {
        let is_gained = |row: Row| {
            self.makers[row].iter().any(|&craft| self.crafts[craft].can_run && self.crafts[craft].gain_of(row) > 0.0)
        };
        let is_factorys = |good: &Good| factories.contains(good.id.prefix());
        let has_made_variant = |good: &Good| self.rows_meant_by(good).into_iter().skip(1).any(is_gained);
        let mut is_raw: Vec<_> = (0..self.balances.len())
            .map(|row| self.good(row).is_some_and(|good| !is_gained(row) && !has_made_variant(good)))
            .collect();

        let reached = self.reachable_from(&is_raw);
        let stranded = (0..self.balances.len())
            .filter(|&row| !reached[row] && self.good(row).is_some_and(|good| !is_factorys(good)));
        let stranded: Vec<_> = stranded.collect();
        if !stranded.is_empty() {
            let guide = Guide::new(self.catalog);
            let routed = guide.routes().iter().map(|route| match route.measured() {
                Some(thing) => Good::from(&thing).id,
                None => self
                    .catalog
                    .item(route.item())
                    .map_or_else(|| route.recipe().id().clone(), |item| item.entry().id().clone()),
            });
            let routed: HashSet<_> = routed.collect();
            let by_chance_alone =
                |row: Row| self.makers[row].iter().all(|&craft| is_left_to_chance(self.crafts[craft].recipe));
            let unrouted: Vec<_> = stranded
                .into_iter()
                .filter(|&row| self.good(row).is_some_and(|good| !routed.contains(&good.id)))
                .collect();
            // A tree counts no chances, so it takes as raw what can be had here once the rest is.
            unrouted.iter().filter(|&&row| !by_chance_alone(row)).for_each(|&row| is_raw[row] = true);
            let reached = self.reachable_from(&is_raw);
            unrouted.iter().filter(|&&row| !reached[row]).for_each(|&row| is_raw[row] = true);
        }
        // A game's unit of a fluid may be tiny, so a usual craft's worth counts as one item.
        let portions =
            amounts::portions(self.catalog.recipes().iter().filter(|recipe| !factories.contains(recipe.mod_id())));
        let price = |good: &Good| match is_factorys(good) {
            true if &*good.kind == "energy" => RAW_PRICE / JOULES_LIKE_AN_ITEM,
            true => RAW_PRICE,
            false => RAW_PRICE / portions.get(&*good.kind).map_or(1.0, |portion| portion.max(1.0)),
        };
        is_raw.into_iter().enumerate().map(|(row, is_raw)| self.good(row).filter(|_| is_raw).map(price)).collect()
    }

    /// The rows that can be had by starting with nothing but these.
    fn reachable_from(&self, starts: &[bool]) -> Vec<bool> {
        // A step waits for some rows, and then gives others. Each pick of a need is one too.
        let crafts = self.crafts.iter().filter(|craft| craft.can_run);
        let mut steps: Vec<(Vec<Row>, Vec<Row>)> = crafts
            .map(|craft| (craft.takes.iter().map(|it| it.0).collect(), craft.makes.iter().map(|it| it.0).collect()))
            .collect();
        for (row, balance) in self.balances.iter().enumerate() {
            if let Balance::Need(picks) = balance {
                steps.extend(
                    picks.iter().map(|pick| (vec![pick.good], pick.remainder.into_iter().chain([row]).collect())),
                );
            }
        }
        let (mut waiting, mut lacking) =
            (vec![Vec::new(); starts.len()], Vec::from_iter(steps.iter().map(|step| step.0.len())));
        steps.iter().enumerate().for_each(|(place, step)| step.0.iter().for_each(|&row| waiting[row].push(place)));
        let free = steps.iter().filter(|step| step.0.is_empty()).flat_map(|step| step.1.iter().copied());
        let (mut open, mut reached): (Vec<_>, _) =
            ((0..starts.len()).filter(|&row| starts[row]).chain(free).collect(), vec![false; starts.len()]);
        while let Some(row) = open.pop() {
            if !std::mem::replace(&mut reached[row], true) {
                for &step in &waiting[row] {
                    lacking[step] -= 1;
                    open.extend(steps[step].1.iter().filter(|_| lacking[step] == 0));
                }
            }
        }
        reached
    }
}

fn is_left_to_chance(recipe: &Recipe) -> bool {
    recipe.outputs().iter().any(|output| output.chance() < 1.0 || output.choices().len() > 1)
}
