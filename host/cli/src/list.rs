//! `craftbox list`.

use craftbox::{Catalog, Entry, Machine, Recipe, Registry, SlotGroup, Tank};
use serde_json::{Value as Json, json};

use crate::{Out, Verdict, language, load, show};

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// The game and the mods, in load order
    Mods,
    /// Every registry's entries, with their integers
    Ids,
    /// The registries, and which of them are measured
    Kinds,
    /// Machines, with their grids, categories, tanks and slot groups
    Machines,
    /// Processors' odds, which edits can change
    Odds,
    /// Recipes
    Recipes,
    /// Tags, with their items or measured things
    Tags,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to list
    what: What,
    #[command(flatten)]
    language: language::Args,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = args.load.load()?;
    let catalog = runtime.catalog();
    let (key, header, mut rows): (_, &[_], Vec<Json>) = match args.what {
        What::Mods => ("mods", &["id", "version", "side", "code", "name"], mods(catalog)),
        What::Ids => ("ids", &["kind", "integer", "id", "name", "details"], ids(catalog, out.json)),
        What::Kinds => ("kinds", &["kind", "measured", "entries", "max"], kinds(catalog)),
        What::Machines => {
            let row = if out.json { machine_json } else { machine_text };
            (
                "machines",
                &["id", "width", "height", "automatic", "categories", "processor", "equipment"],
                catalog.machines().iter().map(|machine| row(catalog, machine)).collect(),
            )
        }
        What::Odds => {
            let row = if out.json { recipe_json } else { recipe_text };
            let rows = catalog.odds().iter().map(|odds| as_odds(row(catalog, odds)));
            ("odds", &["id", "processor", "inputs", "outputs", "edited_by"], rows.collect())
        }
        What::Tags => ("tags", &["id", "items", "kind", "members"], tags(catalog)),
        What::Recipes => {
            let row = if out.json { recipe_json } else { recipe_text };
            (
                "recipes",
                &["id", "category", "structure", "inputs", "outputs", "edited_by", "details"],
                catalog.recipes().iter().map(|r| row(catalog, r)).collect(),
            )
        }
    };
    if let Some(translations) = args.language.read(&args.load, catalog)? {
        for row in &mut rows {
            let kind = match args.what {
                What::Mods => "mod".to_owned(),
                What::Machines => "block".to_owned(),
                What::Ids => row["kind"].as_str().unwrap_or_default().to_owned(),
                _ => break,
            };
            language::translate(row, &kind, &translations);
        }
    }
    let measured = matches!(args.what, What::Tags).then(|| measured_tags(catalog));
    if out.json {
        let mut json = json!({ key: rows });
        if let Some(measured) = measured {
            json["measured_tags"] = measured.into();
        }
        out.json_line(&json)?;
    } else {
        rows.extend(measured.into_iter().flatten());
        let is_optional = |key: &str| ["details", "equipment", "kind", "members"].contains(&key);
        let is_used = |key: &&str| !is_optional(key) || rows.iter().any(|row| !row[key].is_null());
        out.line(show::json_columns(&header.iter().copied().filter(is_used).collect::<Vec<_>>(), &rows))?;
    }
    Ok(true)
}

/// One cell; null if there is nothing to say, so that a column of those can be left out.
fn details(parts: impl IntoIterator<Item = Option<String>>) -> Json {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    json!((!parts.is_empty()).then(|| parts.join("; ")))
}

fn tank(tank: &Tank) -> Option<String> {
    let only = tank.filter().map(|ids| format!(" ({})", show::joined(ids))).unwrap_or_default();
    Some(format!("{} tank {}: {} {}{only}", tank.role(), tank.name(), tank.capacity(), tank.kind()))
}

fn slot_group(group: &SlotGroup) -> Option<String> {
    let filter: Vec<String> = serde_json::from_value(json!(group)["filter"].take()).unwrap_or_default();
    let only = [group.categories(), &filter].concat();
    let only = if only.is_empty() { String::new() } else { format!(" ({})", only.join(", ")) };
    let wear = if group.wear() > 0 { format!(", worn by {}", group.wear()) } else { String::new() };
    Some(format!("{} group {}: {}{only}{wear}", group.role(), group.name(), show::counted(group.slots(), "slot")))
}

fn mover(view: &Json) -> Option<String> {
    let faces = |key: &str| Some(show::joined(view[key].as_array()?.iter().filter_map(Json::as_str)));
    let period = show::counted(view["every"].as_u64()? as usize, "tick");
    Some(format!(
        "moves {} {} from {} to {} in {period}",
        view["amount"],
        view["kind"].as_str()?,
        faces("from")?,
        faces("to")?
    ))
}

fn kinds(catalog: &Catalog) -> Vec<Json> {
    let row = |registry: &Registry| {
        let entries = registry.entries().len();
        json!({ "kind": registry.kind(), "measured": registry.is_measured(), "entries": entries, "max": registry.max() })
    };
    catalog.registries().iter().map(row).collect()
}

fn entry_details(catalog: &Catalog, registry: &Registry, entry: &Entry) -> Json {
    let id = entry.id().as_str();
    if let Some(block) = catalog.block(id).filter(|_| registry.kind() == "block") {
        let keeps = block.keeps_contents().then(|| "keeps its contents".into());
        let conduit = block.conduit().map(|conduit| format!("carries {} {} a tick", conduit.rate(), conduit.kind()));
        let view = json!(block.view(catalog));
        let movers = view["movers"].as_array().into_iter().flatten().map(mover);
        return details(block.tanks().iter().map(tank).chain([keeps, conduit]).chain(movers));
    }
    let Some(item) = catalog.item_id(id).and_then(|item| catalog.item(item)).filter(|_| registry.kind() == "item")
    else {
        return Json::Null;
    };
    let fuel = item.fuel().map(|fuel| {
        let leaves = fuel.leaves().map(|item| format!(", leaves {item}")).unwrap_or_default();
        format!("fuel ({}): gives {}{leaves}", fuel.category(), fuel.gives())
    });
    let upgrade = item.upgrade().map(|upgrade| {
        let shares = [("speed", upgrade.speed()), ("draw", upgrade.draw()), ("yield", upgrade.extra_yield())];
        let shares = shares.into_iter().filter(|(_, share)| *share != 0.0);
        let shares = shares.map(|(name, share)| format!("{name} {:+}%", show::percent(share)));
        let only = upgrade.only_with().map(|property| format!("only with {property}"));
        let category = upgrade.category().map(|category| format!(" ({category})")).unwrap_or_default();
        format!("upgrade{category}: {}", show::joined(shares.chain(only)))
    });
    details([fuel, upgrade])
}

fn mods(catalog: &Catalog) -> Vec<Json> {
    let row = |info: &craftbox::ModInfo| {
        json!({
            "id": info.id(), "version": info.version(), "side": info.side(), "code": info.has_code(),
            "name": info.name(), "description": info.description(), "authors": info.authors(), "license": info.license(),
            "homepage": info.homepage(), "signer": info.signer().map(ToString::to_string),
        })
    };
    catalog.mods().iter().map(row).collect()
}

fn ids(catalog: &Catalog, is_json: bool) -> Vec<Json> {
    let mut rows = Vec::new();
    for registry in catalog.registries() {
        for entry in registry.entries() {
            let mut row = show::entry_json(catalog, registry.kind(), entry);
            (row["kind"], row["integer"]) = (json!(registry.kind()), json!(entry.integer().0));
            if !is_json {
                row["details"] = entry_details(catalog, registry, entry);
            }
            rows.push(row);
        }
    }
    rows
}

fn machine_json(catalog: &Catalog, machine: &Machine) -> Json {
    json!(machine.view(catalog))
}

fn machine_text(catalog: &Catalog, machine: &Machine) -> Json {
    let own = [
        (machine.speed() != 1.0).then(|| format!("speed {}", machine.speed())),
        (!machine.draws().is_empty()).then(|| format!("draws {} a tick", show::joined(machine.draws()))),
        machine.handler().map(|handler| format!("handler {handler}")),
    ];
    let parts = machine.tanks().iter().map(tank).chain(machine.slot_groups().iter().map(slot_group));
    let mut row = machine_json(catalog, machine);
    row["equipment"] = details(own.into_iter().chain(parts));
    row
}

fn measured_tags(catalog: &Catalog) -> Vec<Json> {
    let mut rows = Vec::new();
    for registry in catalog.registries().iter().filter(|registry| registry.is_measured()) {
        rows.extend(
            registry.tags().map(|(id, members)| json!({ "id": id, "kind": registry.kind(), "members": members })),
        );
    }
    rows
}

fn tags(catalog: &Catalog) -> Vec<Json> {
    let ids = |items: &[_]| items.iter().filter_map(|&item| Some(catalog.item(item)?.entry().id())).collect::<Vec<_>>();
    catalog.tags().map(|(id, items)| json!({ "id": id, "items": ids(items) })).collect()
}

fn recipe_text(catalog: &Catalog, recipe: &Recipe) -> Json {
    let items = (!recipe.ingredients().is_empty()).then(|| show::pattern(recipe));
    let needs = recipe.needs().iter().map(ToString::to_string);
    let inputs = items.into_iter().chain(needs).chain(recipe.draws().iter().map(|draw| format!("{draw} a tick")));
    let items = recipe.outputs().iter().map(|output| show::output(catalog, output));
    let yields = recipe.yields().iter().map(ToString::to_string);
    let outputs = items.chain(yields).chain(recipe.gives().iter().map(|give| format!("{give} a tick")));
    let is_per_tick = !recipe.draws().is_empty() || !recipe.gives().is_empty();
    let notes = [
        is_per_tick.then(|| show::counted(recipe.ticks().max(1) as usize, "tick")),
        recipe.is_closed().then(|| "closed".into()),
        recipe.has_fixed_yield().then(|| "fixed yield".into()),
    ];
    let properties = recipe.properties().map(|(name, value)| Some(format!("{name} = {}", json!(value))));
    json!({
        "id": recipe.id(), "category": recipe.category(), "structure": recipe.structure().to_string(),
        "inputs": show::joined(inputs), "outputs": show::joined(outputs),
        "edited_by": recipe.edited_by().collect::<Vec<_>>(), "details": details(notes.into_iter().chain(properties)),
    })
}

/// Keeps what odds have of a recipe's row.
fn as_odds(mut row: Json) -> Json {
    let kept = ["id", "mod", "inputs", "outputs", "edited_by"].map(|key| (key, row[key].take()));
    kept.into_iter().chain([("processor", row["category"].take())]).collect()
}

fn recipe_json(catalog: &Catalog, recipe: &Recipe) -> Json {
    json!(recipe.view(catalog))
}
