//! `craftbox list`.

use craftbox::{Catalog, Ingredient, Recipe};
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, load, show};

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// The game and the mods, in load order
    Mods,
    /// Every registry's entries, with their integers
    Ids,
    /// Machines, with their grids and categories
    Machines,
    /// Recipes
    Recipes,
    /// Tags, with their items
    Tags,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to list
    what: What,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = args.load.load()?;
    let catalog = runtime.catalog();
    let (key, header, rows): (_, &[_], Vec<Json>) = match args.what {
        What::Mods => ("mods", &["id", "version", "side", "code", "name"], mods(catalog)),
        What::Ids => ("ids", &["kind", "integer", "id", "name"], ids(catalog)),
        What::Machines => {
            ("machines", &["id", "width", "height", "automatic", "categories", "processor"], machines(catalog))
        }
        What::Tags => ("tags", &["id", "items"], tags(catalog)),
        What::Recipes => {
            let row = if out.json { recipe_json } else { recipe_text };
            (
                "recipes",
                &["id", "category", "structure", "inputs", "outputs", "edited_by"],
                catalog.recipes().iter().map(|r| row(catalog, r)).collect(),
            )
        }
    };
    if out.json {
        out.json_line(&json!({ key: rows }))?;
    } else {
        out.line(show::json_columns(header, &rows))?;
    }
    Ok(true)
}

fn mods(catalog: &Catalog) -> Vec<Json> {
    let row = |info: &craftbox::ModInfo| {
        json!({
            "id": info.id(), "version": info.version(), "side": info.side(), "code": info.has_code(),
            "name": info.name(), "description": info.description(),
        })
    };
    catalog.mods().iter().map(row).collect()
}

fn ids(catalog: &Catalog) -> Vec<Json> {
    let entries = catalog
        .registries()
        .iter()
        .flat_map(|registry| registry.entries().iter().map(|entry| (registry.kind(), entry)));
    let row = |(kind, entry): (_, &craftbox::Entry)| json!({ "kind": kind, "integer": entry.integer().0, "id": entry.id(), "name": entry.name(), "mod": entry.mod_id() });
    entries.map(row).collect()
}

fn machines(catalog: &Catalog) -> Vec<Json> {
    let row = |machine: &craftbox::Machine| {
        json!({
            "id": machine.id(), "name": machine.name(), "width": machine.width(), "height": machine.height(),
            "output_slots": machine.output_slots(), "automatic": machine.is_automatic(),
            "categories": machine.categories(), "processor": machine.processor().map(|processor| processor.id()),
        })
    };
    catalog.machines().iter().map(row).collect()
}

fn tags(catalog: &Catalog) -> Vec<Json> {
    let ids = |items: &[_]| items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<Vec<_>>();
    catalog.tags().map(|(id, items)| json!({ "id": id, "items": ids(items) })).collect()
}

fn recipe_text(catalog: &Catalog, recipe: &Recipe) -> Json {
    json!({
        "id": recipe.id(), "category": recipe.category(), "structure": recipe.structure().to_string(),
        "inputs": show::pattern(recipe),
        "outputs": recipe.outputs().iter().map(|output| show::output(catalog, output)).collect::<Vec<_>>(),
        "edited_by": recipe.edited_by().collect::<Vec<_>>(),
    })
}

pub fn recipe_json(catalog: &Catalog, recipe: &Recipe) -> Json {
    let input = |each: &Ingredient| {
        let mut json = show::ingredient_json(each);
        json["position"] = json!(recipe.structure().is_positional().then(|| each.position()));
        json
    };
    let output = |each| show::output_json(catalog, each);
    json!({
        "id": recipe.id(), "mod": recipe.mod_id(), "category": recipe.category(), "structure": recipe.structure().to_string(),
        "inputs": recipe.ingredients().iter().map(input).collect::<Vec<_>>(),
        "outputs": recipe.outputs().iter().map(output).collect::<Vec<_>>(),
        "ticks": recipe.ticks(), "priority": recipe.priority(), "mirrored": recipe.is_mirrored(),
        "guide_only": recipe.is_guide_only(), "handler": recipe.handler(), "data_from": recipe.data_from(),
        "edited_by": recipe.edited_by().collect::<Vec<_>>(),
    })
}
