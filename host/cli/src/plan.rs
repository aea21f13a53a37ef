//! `craftbox plan`.

use std::collections::{HashMap, HashSet};

use craftbox::{Catalog, CraftingStep, CraftingTree, Data, Guide, ItemId, Quantity, Tally, printable};
use serde_json::{Value as Json, json};

use crate::goal::Goal;
use crate::skipped::Skipped;
use crate::{Out, Verdict, drops, load, show};

/// Deeper branches are drawn at this depth.
const DEEPEST: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// What to make: an item, or a measured thing such as a fluid
    item: String,
    /// How many
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Take this item or measured thing as a raw material, and do not craft it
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
    let item = |text: &String| Goal::parse(catalog, text);
    let (target, have) = (item(&args.item)?, args.have.iter().map(item).collect::<Result<Vec<_>, _>>()?);
    let recipes = args.recipe.iter().map(|id| catalog.parse_recipe(id)).collect::<Result<Vec<_>, _>>()?;
    let supplied: Vec<_> = have.iter().filter_map(Goal::thing).cloned().collect();
    let guide = Guide::with_supplies(catalog, &Vec::from_iter(have.iter().filter_map(Goal::item)), &supplied, &recipes);
    let tree = match &target {
        Goal::Item(item) => guide.tree(*item, args.count)?,
        Goal::Measured(thing) => guide.tree_of_amount(&thing.with_amount(args.count))?,
    };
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
            let sources = drops::of(catalog, tally.item());
            if !sources.is_empty() {
                json["odds"] = sources.iter().map(drops::Source::json).collect();
            }
            json
        };
        let materials: Vec<_> = tree.materials().iter().map(material).collect();
        let tallies = |tallies: &[Tally]| tallies.iter().map(|tally| tally_json(catalog, tally)).collect::<Vec<_>>();
        let naming = |goal: &Goal, mut json: Json| {
            json["item"] = goal.id(catalog).into();
            goal.thing().into_iter().for_each(|thing| json["kind"] = json!(thing.kind));
            json
        };
        let step = |step: &CraftingStep<'_>| {
            let json = json!({
                "recipe": step.route().recipe().id(), "machine": step.route().machine().id(), "times": step.times(),
                "inputs": tallies(step.inputs()), "needs": step.needs(), "draws": step.draws(),
            });
            naming(&Goal::of(step.route()), json)
        };
        let json = json!({
            "count": args.count, "steps": tree.steps().iter().map(step).collect::<Vec<_>>(),
            "materials": materials, "leftovers": tallies(tree.leftovers()), "draws": tree.draws(),
            "measured_materials": tree.measured_materials(), "measured_leftovers": tree.measured_leftovers(),
        });
        out.json_line(&naming(&target, json))?;
        return Ok(true);
    }
    draw(catalog, &tree, target, args.count, out)?;
    let extracted = from_sources(catalog, &tree);
    if !extracted.is_empty() {
        out.line(format_args!("\nfrom sources, such as drills and pumps:\n  {}", extracted.join("\n  ")))?;
    }
    let mut list = |title: &str, tallies: &[Tally], things: &[Quantity]| {
        out.line(format_args!("\n{title}:{}", if tallies.is_empty() && things.is_empty() { " none" } else { "" }))?;
        let items = tallies.iter().map(|tally| text(name(catalog, tally.item()), tally.data(), tally.count()));
        items.chain(things.iter().map(Quantity::to_string)).try_for_each(|line| out.line(format_args!("  {line}")))
    };
    list("raw materials", tree.materials(), tree.measured_materials())?;
    if !tree.draws().is_empty() {
        list("drawn while the machines run", &[], tree.draws())?;
    }
    list("leftovers", tree.leftovers(), tree.measured_leftovers())?;
    let drawn = |tally: &Tally| {
        let likeliest = drops::of(catalog, tally.item()).into_iter().next()?;
        Some(format!("  {} {}: {}", tally.count(), name(catalog, tally.item()), likeliest.text(tally.count())))
    };
    let drawn: Vec<_> = tree.materials().iter().filter_map(drawn).collect();
    if !drawn.is_empty() {
        out.line(format_args!("\ncounted as raw, though a machine can make them by chance:\n{}", drawn.join("\n")))?;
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

/// What the steps that take nothing make. In a game where ore is mined by a recipe, that is what a player asks about.
fn from_sources(catalog: &Catalog, tree: &CraftingTree<'_>) -> Vec<String> {
    let made = |step: &CraftingStep<'_>| {
        let route = step.route();
        let certain =
            route.recipe().outputs().iter().filter(|output| output.chance() == 1.0 && output.choices().len() == 1);
        let stacks = certain.map(|output| &output.choices()[0].1).filter(|stack| stack.item() == route.item());
        let each =
            route.measured().map_or_else(|| stacks.map(|stack| u64::from(stack.count())).sum(), |thing| thing.amount);
        format!("{} {}", u128::from(each) * u128::from(step.times()), Goal::of(route).id(catalog))
    };
    tree.steps().iter().filter(|step| step.inputs().is_empty() && step.needs().is_empty()).map(made).collect()
}

fn name(catalog: &Catalog, item: ItemId) -> &str {
    catalog.item(item).map_or("", |item| item.entry().id().as_str())
}

fn text(id: &str, data: &Data, count: u64) -> String {
    let data = if data.is_empty() { String::new() } else { format!(" {}", json!(data)) };
    format!("{count} {id}{}", printable(&data))
}

fn tally_json(catalog: &Catalog, tally: &Tally) -> Json {
    let mut json = json!({ "item": name(catalog, tally.item()), "count": tally.count() });
    if !tally.data().is_empty() {
        json["data"] = json!(tally.data());
    }
    json
}

/// Each item's branch is drawn once, with the crafts for all of its uses.
fn draw(catalog: &Catalog, tree: &CraftingTree<'_>, target: Goal, count: u64, out: &mut Out) -> std::io::Result<()> {
    let steps: HashMap<_, _> = tree.steps().iter().map(|step| (Goal::of(step.route()), step)).collect();
    let (mut open, mut drawn) = (vec![(String::new(), "", target, Data::new(), count)], HashSet::new());
    while let Some((indent, twig, item, data, count)) = open.pop() {
        let line = format!("{indent}{twig}{}", text(item.id(catalog), &data, count));
        let Some(step) = steps.get(&item).filter(|_| data.is_empty()) else {
            out.line(line)?;
            continue;
        };
        if !drawn.insert(item) {
            out.line(format_args!("{line}  (made above)"))?;
            continue;
        }
        let draws =
            if step.draws().is_empty() { String::new() } else { format!(", drawing {}", show::joined(step.draws())) };
        out.line(format_args!(
            "{line}  ({} × {} in {}{draws})",
            step.times(),
            step.route().recipe().id(),
            step.route().machine().id()
        ))?;
        let below = match twig {
            "├─ " if indent.chars().count() < 3 * DEEPEST => indent + "│  ",
            "└─ " if indent.chars().count() < 3 * DEEPEST => indent + "   ",
            _ => indent,
        };
        let items = step.inputs().iter().map(|input| (Goal::Item(input.item()), input.data().clone(), input.count()));
        let things = step.needs().iter().map(|thing| (Goal::measured(thing), Data::new(), thing.amount));
        for (number, (input, data, count)) in items.chain(things).rev().enumerate() {
            let twig = if number == 0 { "└─ " } else { "├─ " };
            open.push((below.clone(), twig, input, data, count));
        }
    }
    Ok(())
}
