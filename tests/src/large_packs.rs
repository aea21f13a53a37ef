//! Generated packs of any size, and grids to look up in them.

use std::collections::HashMap;

use craftbox::{
    Catalog, Definitions, Ingredient, IngredientDef, ItemId, Limits, Loader, Machine, OutputDef, Package, Recipe,
    Stack, Structure,
};
use fastrand::Rng;

pub type Grid = Vec<Option<Stack>>;

/// An item that this many recipes name, such as the stick, is one that all mods use.
const COMMON_USES: usize = 10;

pub fn loader(game: Definitions) -> Loader {
    let mut limits = Limits::default();
    limits.definitions = u64::MAX;
    Loader::new(Package::empty("g", "1.0.0")).limits(limits).define(game)
}

pub fn load(game: Definitions) -> Catalog {
    loader(game).load_catalog().unwrap()
}

/// `total` recipes, made by copying `recipes` again and again. Each copy has items and tags of its own, as a mod has,
/// and takes the common ingredients from the first. Machines and categories are shared, under their bare names.
pub fn copies_of(source: &Catalog, recipes: &[&Recipe], total: usize) -> Definitions {
    let mut uses = HashMap::<&[ItemId], usize>::new();
    for recipe in recipes {
        let distinct: std::collections::HashSet<_> = recipe.ingredients().iter().map(Ingredient::items).collect();
        distinct.into_iter().for_each(|items| *uses.entry(items).or_default() += 1);
    }
    let is_common = |each: &Ingredient| uses[each.items()] >= COMMON_USES;
    let named = |copy: usize, id: &str| {
        let (mark, id) = id.strip_prefix('#').map_or(("", id), |tag| ("#", tag));
        format!("{mark}{copy}/{}", id.replace(':', "/"))
    };
    let item = |copy, item| named(copy, source.item(item).unwrap().entry().id().as_str());

    let mut game = Definitions::new();
    for machine in source.machines() {
        let copy = game.machine(machine.id().name()).grid(machine.width() as u32, machine.height() as u32);
        machine.categories().iter().for_each(|category| _ = copy.category(category.name()));
    }
    source
        .categories()
        .iter()
        .filter(|each| each.is_menu())
        .for_each(|each| _ = game.category(each.id().name()).menu());
    for copy in 0..total.div_ceil(recipes.len()) {
        source.items().iter().for_each(|each| _ = game.item(&item(copy, each.item_id())));
        for (tag, items) in source.tags() {
            game.tag(&named(copy, tag.as_str()), items.iter().map(|&each| item(copy, each)));
        }
        for recipe in recipes.iter().take(total - copy * recipes.len()) {
            let has_own = !recipe.ingredients().iter().all(is_common);
            let text = |each: &Ingredient| {
                let copy = if has_own && is_common(each) { 0 } else { copy };
                format!("{} {}", each.count(), each.names().map(|name| named(copy, name)).collect::<Vec<_>>().join("|"))
            };
            let new = game.recipe(&named(copy, recipe.id().as_str()), recipe.category().name(), recipe.structure());
            let (width, height) =
                if recipe.structure().is_positional() { recipe.size() } else { (recipe.ingredients().len(), 1) };
            let mut cells = vec![IngredientDef::from(""); width * height];
            for (number, each) in recipe.ingredients().iter().enumerate() {
                cells[slot_of(recipe, number, width)] = IngredientDef::from(&*text(each));
            }
            cells.chunks(width).for_each(|row| _ = new.row(row.to_vec()));
            for output in recipe.outputs() {
                let (_, stack) = &output.choices()[0];
                new.output(
                    OutputDef::from(&*format!("{} {}", stack.count(), item(copy, stack.item())))
                        .chance(output.chance()),
                );
            }
            if recipe.is_mirrored() {
                new.mirrored();
            }
        }
    }
    game
}

fn slot_of(recipe: &Recipe, ingredient: usize, width: usize) -> usize {
    let (x, y) = recipe.ingredients()[ingredient].position();
    if recipe.structure().is_positional() { y * width + x } else { ingredient }
}

/// Packs made to defeat an index. Each has the machine `g:bench`.
#[derive(Debug, Clone, Copy)]
pub enum WorstCase {
    /// Every ingredient is a tag, and every item is in about five of them.
    OverlappingTags,
    /// Subset recipes, looked up with every slot filled.
    Subsets,
    /// Nine recipes in ten have the same item in most of their cells.
    OneCommonItem,
    /// Full grids of 5 by 5 from a few items, looked up with one cell wrong.
    FiveByFive,
}

impl WorstCase {
    pub fn pack(self, recipes: usize) -> Catalog {
        let (mut game, rng) = (Definitions::new(), &mut Rng::with_seed(1));
        let (items, side) = if matches!(self, Self::FiveByFive) { (20, 5) } else { (2000, 3) };
        game.machine("bench").grid(side, side).category("all");
        (0..items).for_each(|number| _ = game.item(&format!("i{number}")));
        let item = |rng: &mut Rng| format!("i{}", rng.usize(..items));
        (0..500).for_each(|tag| game.tag(&format!("t{tag}"), (0..20).map(|_| item(rng))));
        for number in 0..recipes {
            let ordinary = if rng.u8(..3) == 0 { Structure::Shapeless } else { Structure::Shaped };
            let (structure, width, height) = match self {
                Self::Subsets => (Structure::Subset, rng.u32(2..=5), 1),
                Self::FiveByFive => (Structure::Shaped, 5, 5),
                _ => (ordinary, rng.u32(2..=3), rng.u32(1..=3)),
            };
            let (has_common, own_cell) = (number % 10 > 0, rng.u32(..width * height));
            let recipe = game.recipe(&format!("r{number}"), "all", structure).output(&*item(rng));
            for y in 0..height {
                let cell = |x| match self {
                    Self::OverlappingTags => format!("#t{}", rng.usize(..500)),
                    Self::OneCommonItem if has_common && y * width + x != own_cell && rng.u8(..4) > 0 => "i0".into(),
                    _ => item(rng),
                };
                recipe.row((0..width).map(cell).collect::<Vec<_>>().iter().map(String::as_str));
            }
        }
        load(game)
    }

    pub fn grids(self, catalog: &Catalog, count: usize) -> Vec<Grid> {
        let one_miss_in = if matches!(self, Self::FiveByFive) { 1 } else { 2 };
        grids(catalog, catalog.machine("g:bench").unwrap(), count, one_miss_in)
    }
}

/// Packs made to defeat an analysis. Their items are `i0`, `i1` and so on.
#[derive(Debug, Clone, Copy)]
pub enum Tangle {
    /// Each item is made from three earlier ones, and can be recycled into half of them.
    Recycling,
    /// The same, but recycling gives back more than went in.
    GenerousRecycling,
    /// Each item turns into the next, and the last into the first.
    Ring,
    /// Each recipe makes any item from any three, at a loss.
    Web,
    /// Each tag holds an item and the tag before it. A recipe makes the next item from the tag and a key of its own.
    NestedTags,
    /// The same tags, and recipes that take nothing else, so that every two conflict.
    NestedRivals,
}

impl Tangle {
    pub fn definitions(self, recipes: usize) -> Definitions {
        let (mut game, rng) = (Definitions::new(), &mut Rng::with_seed(1));
        game.machine("bench").grid(3, 3).category("all");
        // Recipes that happen to share their inputs are beside the point here.
        if !matches!(self, Self::NestedTags | Self::NestedRivals) {
            game.category("all").menu();
        }
        (0..recipes + 20).for_each(|number| _ = game.item(&format!("i{number}")));
        let mut parts = Vec::new();
        for number in 0..recipes {
            let (own, next, product) = (format!("i{number}"), format!("i{}", (number + 1) % recipes), number / 2 + 20);
            let mut three_of = |items| rng.choose_multiple(0..items, 3);
            let each = |count, items: &[usize]| items.iter().map(|item| format!("{count} i{item}")).collect::<Vec<_>>();
            let (inputs, outputs) = match self {
                Self::Recycling | Self::GenerousRecycling if number % 2 == 0 => {
                    parts = three_of(product);
                    (each(2, &parts), each(1, &[product]))
                }
                Self::Recycling => (each(1, &[product]), each(1, &parts)),
                Self::GenerousRecycling => (each(1, &[product]), each(3, &parts)),
                Self::Ring => (vec![own], vec![next]),
                Self::Web => (each(1, &three_of(recipes / 4)), each(2, &[number / 4])),
                Self::NestedTags | Self::NestedRivals => {
                    let (tag, key) = (format!("#t{number}"), format!("key{number}"));
                    game.tag(&tag, [own].into_iter().chain(number.checked_sub(1).map(|inner| format!("#t{inner}"))));
                    game.item(&key);
                    if let Self::NestedTags = self { (vec![tag, key], vec![next]) } else { (vec![tag], vec![key]) }
                }
            };
            let recipe = game.recipe(&format!("r{number}"), "all", Structure::Shapeless);
            recipe.row(inputs.iter().map(String::as_str));
            outputs.iter().for_each(|output| _ = recipe.output(&**output));
        }
        game
    }
}

/// Grids made from the machine's recipes. One in `one_miss_in` then has a cell changed.
pub fn grids(catalog: &Catalog, machine: &Machine, count: usize, one_miss_in: usize) -> Vec<Grid> {
    let rng = &mut Rng::with_seed(2);
    let can_be_met = |recipe: &Recipe| recipe.ingredients().iter().all(|each| !each.items().is_empty());
    let recipes: Vec<_> =
        catalog.recipes().iter().filter(|recipe| machine.can_make(recipe) && can_be_met(recipe)).collect();
    let any_item = |rng: &mut Rng| Stack::new(rng.choice(catalog.items()).unwrap().item_id(), 1);
    let grid = |number: usize| {
        let (recipe, mut grid) = (*rng.choice(&recipes).unwrap(), vec![None; machine.input_slots()]);
        let shift = match (recipe.structure(), recipe.size()) {
            (Structure::Shaped, (width, height)) => {
                rng.usize(..=machine.height() - height) * machine.width() + rng.usize(..=machine.width() - width)
            }
            _ => 0,
        };
        for (number, each) in recipe.ingredients().iter().enumerate() {
            grid[shift + slot_of(recipe, number, machine.width())] =
                Stack::new(*rng.choice(each.items()).unwrap(), each.count());
        }
        if number.is_multiple_of(one_miss_in) {
            grid[shift + slot_of(recipe, rng.usize(..recipe.ingredients().len()), machine.width())] = any_item(rng);
        }
        if recipe.structure() == Structure::Subset {
            grid.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = any_item(rng));
        }
        if !recipe.structure().is_positional() {
            rng.shuffle(&mut grid);
        }
        grid
    };
    (0..count).map(grid).collect()
}
