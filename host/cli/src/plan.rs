//! `craftbox plan`.

use std::collections::{HashMap, HashSet};

use craftbox::{Catalog, CraftingStep, CraftingTree, Data, Guide, ItemId, Tally, printable};
use serde_json::{Value as Json, json};

use crate::skipped::Skipped;
use crate::{Out, Verdict, load};

/// Deeper branches are drawn at this depth.
const DEEPEST: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// What to make
    item: String,
    /// How many
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Take this item as a raw material, and do not craft it
    #[arg(long, value_name = "ITEM")]
    have: Vec<String>,
    /// Use this recipe for what it makes
    #[arg(long, value_name = "ID")]
    recipe: Vec<String>,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let runtime = args.load.load()?;
    let catalog = runtime.catalog();
    let item = |text: &String| catalog.parse_stack(text).map(|stack| stack.item());
    let (target, have) = (item(&args.item)?, args.have.iter().map(item).collect::<Result<Vec<_>, _>>()?);
    let recipes = args.recipe.iter().map(|id| catalog.parse_recipe(id)).collect::<Result<Vec<_>, _>>()?;
    let tree = Guide::with_preferences(catalog, &have, &recipes).tree(target, args.count)?;
    for unused in
        recipes.iter().filter(|recipe| tree.steps().iter().all(|step| step.route().recipe().id() != recipe.id()))
    {
        tracing::warn!("this plan has no use for the recipe {}", unused.id());
    }
    let skipped = Skipped::new(catalog);
    if out.json {
        let material = |tally: &Tally| {
            let mut json = tally_json(catalog, tally);
            if !skipped.making(tally.item()).is_empty() {
                json["skipped"] = skipped.json(tally.item());
            }
            json
        };
        let materials: Vec<_> = tree.materials().iter().map(material).collect();
        let tallies = |tallies: &[Tally]| tallies.iter().map(|tally| tally_json(catalog, tally)).collect::<Vec<_>>();
        let step = |step: &CraftingStep<'_>| {
            json!({
                "item": name(catalog, step.route().item()), "recipe": step.route().recipe().id(),
                "machine": step.route().machine().id(), "times": step.times(), "inputs": tallies(step.inputs()),
            })
        };
        out.json_line(&json!({
            "item": name(catalog, target), "count": args.count, "steps": tree.steps().iter().map(step).collect::<Vec<_>>(),
            "materials": materials, "leftovers": tallies(tree.leftovers()),
        }))?;
        return Ok(true);
    }
    draw(catalog, &tree, target, args.count, out)?;
    for (title, tallies) in [("raw materials", tree.materials()), ("leftovers", tree.leftovers())] {
        out.line(format_args!("\n{title}:{}", if tallies.is_empty() { " none" } else { "" }))?;
        tallies
            .iter()
            .try_for_each(|t| out.line(format_args!("  {}", text(catalog, t.item(), t.data(), t.count()))))?;
    }
    let note =
        |tally: &Tally| Some(format!("  {} is made by {}", name(catalog, tally.item()), skipped.text(tally.item())?));
    let notes: Vec<_> = tree.materials().iter().filter_map(note).collect();
    if !notes.is_empty() {
        out.line(format_args!(
            "\ncounted as raw, though a recipe that was not loaded makes them:\n{}",
            notes.join("\n")
        ))?;
    }
    Ok(true)
}

fn name(catalog: &Catalog, item: ItemId) -> &str {
    catalog.item(item).map_or("", |item| item.entry().id().as_str())
}

fn text(catalog: &Catalog, item: ItemId, data: &Data, count: u64) -> String {
    let data = if data.is_empty() { String::new() } else { format!(" {}", json!(data)) };
    format!("{count} {}{}", name(catalog, item), printable(&data))
}

fn tally_json(catalog: &Catalog, tally: &Tally) -> Json {
    let mut json = json!({ "item": name(catalog, tally.item()), "count": tally.count() });
    if !tally.data().is_empty() {
        json["data"] = json!(tally.data());
    }
    json
}

/// Each item's branch is drawn once, with the crafts for all of its uses.
fn draw(catalog: &Catalog, tree: &CraftingTree<'_>, target: ItemId, count: u64, out: &mut Out) -> std::io::Result<()> {
    let steps: HashMap<_, _> = tree.steps().iter().map(|step| (step.route().item(), step)).collect();
    let (mut open, mut drawn) = (vec![(String::new(), "", target, Data::new(), count)], HashSet::new());
    while let Some((indent, twig, item, data, count)) = open.pop() {
        let line = format!("{indent}{twig}{}", text(catalog, item, &data, count));
        let Some(step) = steps.get(&item).filter(|_| data.is_empty()) else {
            out.line(line)?;
            continue;
        };
        if !drawn.insert(item) {
            out.line(format_args!("{line}  (made above)"))?;
            continue;
        }
        out.line(format_args!(
            "{line}  ({} × {} in {})",
            step.times(),
            step.route().recipe().id(),
            step.route().machine().id()
        ))?;
        let below = match twig {
            "├─ " if indent.chars().count() < 3 * DEEPEST => indent + "│  ",
            "└─ " if indent.chars().count() < 3 * DEEPEST => indent + "   ",
            _ => indent,
        };
        for (number, input) in step.inputs().iter().rev().enumerate() {
            let twig = if number == 0 { "└─ " } else { "├─ " };
            open.push((below.clone(), twig, input.item(), input.data().clone(), input.count()));
        }
    }
    Ok(())
}
