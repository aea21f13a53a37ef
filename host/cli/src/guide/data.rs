//! The catalog as the guide's scripts read it: arrays, with places in them for references.
//! `site/types.d.ts` describes the form.

use std::collections::HashMap;

use craftbox::{Catalog, Entry, Id, Ingredient, Item, ItemId, Machine, Output, Recipe, Stack, Translations, Usage};
use serde_json::{Value as Json, json};

use super::examples::Outcome;
use crate::language::translate;
use crate::skipped::Skipped;

type Outcomes<'a> = HashMap<(&'a Id, usize), Outcome>;

/// The keys of a recipe's view that its row holds in a shorter form.
const IN_RECIPE_ROW: [&str; 6] = ["id", "mod", "category", "structure", "inputs", "outputs"];

pub(super) struct Writer<'a> {
    mods: HashMap<&'a str, usize>,
    pub items: HashMap<ItemId, usize>,
    /// By kind and id. Their rows follow those of the items.
    pub things: HashMap<(&'a str, &'a Id), usize>,
    categories: HashMap<&'a str, usize>,
    choice_places: HashMap<(&'a str, Vec<&'a str>), usize>,
    choices: Vec<Json>,
}

fn is_default(value: &Json) -> bool {
    match value {
        Json::Array(list) => list.is_empty(),
        Json::Object(fields) => fields.is_empty(),
        other => other.is_null() || other == false || other == 0,
    }
}

/// Adds to `row` an object of the fields that are not null, if there are any.
fn with_extras<const N: usize>(mut row: Vec<Json>, fields: [(&str, Option<Json>); N]) -> Json {
    let fields = fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    row.extend(Some(fields.collect::<serde_json::Map<_, _>>()).filter(|map| !map.is_empty()).map(Json::Object));
    row.into()
}

/// `items` are sorted by id, and the measured `things` by kind and id. Each has the number of its icon.
pub fn of(
    catalog: &Catalog,
    translations: &Translations,
    items: &[(&Item, Option<usize>)],
    things: &[((&str, &Entry), Option<usize>)],
    outcomes: &Outcomes<'_>,
) -> Json {
    let mut writer = Writer {
        mods: catalog.mods().iter().map(|info| info.id()).zip(0..).collect(),
        items: items.iter().map(|(item, _)| item.item_id()).zip(0..).collect(),
        things: things.iter().map(|&((kind, entry), _)| (kind, entry.id())).zip(items.len()..).collect(),
        categories: catalog.categories().iter().map(|category| category.id().as_str()).zip(0..).collect(),
        choice_places: HashMap::new(),
        choices: Vec::new(),
    };
    let recipes: Json = catalog.recipes().iter().map(|recipe| writer.recipe(catalog, recipe)).collect();
    let mut machines: Vec<_> = catalog.machines().iter().map(|each| writer.machine(catalog, each, outcomes)).collect();
    machines.iter_mut().for_each(|machine| translate(machine, "block", translations));
    let name = |kind: &str, id: &Id| json!(translations.name(kind, id.as_str()));
    let about = |kind: &str, id: &Id| ("description", translations.description(kind, id.as_str()).map(Json::from));
    let item = |&(item, icon): &(&Item, _)| {
        let (entry, remainder) = (item.entry(), item.remainder().map(|left| writer.items[&left]));
        let row = vec![
            json!(entry.id()),
            name("item", entry.id()),
            json!(writer.mods[entry.mod_id()]),
            json!(icon),
            json!(item.max_stack()),
            json!(item.max_damage()),
            json!(remainder),
        ];
        let upgrade = item.upgrade().map(|each| json!(each));
        with_extras(row, [("fuel", writer.fuel(catalog, item)), ("upgrade", upgrade), about("item", entry.id())])
    };
    let thing = |&((kind, entry), icon): &((&str, &Entry), _)| {
        let (id, place) = (format!("{kind} {}", entry.id()), writer.mods[entry.mod_id()]);
        let row = vec![id.into(), name(kind, entry.id()), place.into(), json!(icon), 0.into(), 0.into(), Json::Null];
        with_extras(row, [("kind", Some(kind.into())), about(kind, entry.id())])
    };
    let measured_tags = catalog.registries().iter().filter(|registry| registry.is_measured()).flat_map(|registry| {
        registry.tags().map(|(id, members)| json!([id, writer.places_of(registry.kind(), members)]))
    });
    let skipped = Skipped::new(catalog);
    let makers = |(place, (item, _)): (usize, &(&Item, _))| {
        skipped.making(item.item_id()).iter().map(move |recipe| json!([place, recipe.id(), recipe.reason()]))
    };
    let info = |info: &craftbox::ModInfo| {
        let mut json = json!({ "id": info.id(), "version": info.version() });
        translate(&mut json, "mod", translations);
        json
    };
    Json::from_iter([
        ("mods", catalog.mods().iter().map(info).collect::<Json>()),
        ("items", items.iter().map(item).chain(things.iter().map(thing)).collect()),
        ("tags", catalog.tags().map(|(id, items)| json!([id, writer.sorted(items)])).chain(measured_tags).collect()),
        (
            "categories",
            catalog
                .categories()
                .iter()
                .map(|category| json!([category.id(), name("category", category.id())]))
                .collect(),
        ),
        ("skipped", items.iter().enumerate().flat_map(makers).collect()),
        ("skippedFiles", catalog.skipped_recipes().len().into()),
        ("machines", machines.into()),
        ("recipes", recipes),
        ("choices", writer.choices.into()),
    ])
}

impl<'a> Writer<'a> {
    pub fn sorted(&self, items: &[ItemId]) -> Vec<usize> {
        let mut places: Vec<_> = items.iter().map(|item| self.items[item]).collect();
        places.sort_unstable();
        places
    }

    pub fn choice(&mut self, kind: &'a str, names: Vec<&'a str>, members: impl FnOnce(&Self) -> Vec<usize>) -> usize {
        let choice = *self.choice_places.entry((kind, names.clone())).or_insert(self.choices.len());
        if choice == self.choices.len() {
            self.choices.push(json!([names, members(self)]));
        }
        choice
    }

    fn ingredient(&mut self, each: &'a Ingredient) -> Json {
        let choice = self.choice("item", each.names().collect(), |writer| writer.sorted(each.items()));
        let extras = [
            ("keep", (each.usage() == Usage::Keep).then_some(true.into())),
            ("wear", if let Usage::Wear(damage) = each.usage() { Some(damage.into()) } else { None }),
            ("data", (!each.data().is_empty()).then(|| json!(each.data()))),
        ];
        with_extras(
            vec![choice.into(), each.count().into(), each.position().0.into(), each.position().1.into()],
            extras,
        )
    }

    fn draw(&self, weight: u32, stack: &Stack) -> Json {
        let data = (!stack.data().is_empty()).then(|| json!(stack.data()));
        [json!(weight), json!(self.items[&stack.item()]), json!(stack.count())].into_iter().chain(data).collect()
    }

    fn outputs(&self, outputs: &[Output]) -> Json {
        let choice = |(weight, stack): &(u32, Stack)| self.draw(*weight, stack);
        outputs
            .iter()
            .map(|output| json!([output.chance(), output.choices().iter().map(choice).collect::<Json>()]))
            .collect()
    }

    fn recipe(&mut self, catalog: &Catalog, recipe: &'a Recipe) -> Json {
        let mut row = vec![
            json!(recipe.id()),
            self.mods[recipe.mod_id()].into(),
            self.categories[recipe.category().as_str()].into(),
            recipe.structure().to_string().into(),
            recipe.size().0.into(),
            recipe.size().1.into(),
            recipe.ingredients().iter().map(|each| self.ingredient(each)).collect(),
            self.outputs(recipe.outputs()),
        ];
        // Whatever else the recipe has goes with it, unless it is the default.
        if let Json::Object(mut rest) = json!(recipe.view(catalog)) {
            rest.retain(|key, value| !IN_RECIPE_ROW.contains(&key.as_str()) && !is_default(value));
            self.recipe_amounts(recipe, &mut rest);
            row.extend((!rest.is_empty()).then_some(rest.into()));
        }
        row.into()
    }

    fn machine(&mut self, catalog: &Catalog, machine: &'a Machine, outcomes: &Outcomes<'_>) -> Json {
        let examples = machine.processor().into_iter().flat_map(|processor| processor.examples());
        let examples = examples.enumerate().map(|(place, example)| {
            let inputs: Json = example.inputs().iter().map(|each| self.ingredient(each)).collect();
            let outcome = outcomes.get(&(machine.id(), place));
            let outputs = match outcome {
                Some(Outcome::Tried(stacks)) => stacks.iter().map(|stack| json!([1, [self.draw(1, stack)]])).collect(),
                _ => self.outputs(example.outputs()),
            };
            json!({ "inputs": inputs, "outputs": outputs, "unsure": matches!(outcome, Some(Outcome::Unsure)) })
        });
        let examples: Json = examples.collect();
        let categories: Vec<_> = machine.categories().iter().map(|id| self.categories[id.as_str()]).collect();
        let mut json = json!(machine.view(catalog));
        json["item"] = json!(catalog.item_id(machine.id().as_str()).map(|item| self.items[&item]));
        (json["categories"], json["examples"]) = (json!(categories), examples);
        self.outfit(catalog, machine, &mut json);
        json
    }
}
