//! The flags that say what to plan.

use anyhow::{Context as _, Result, ensure};
use craftbox::{Catalog, Id, Item, ModInfo, RateGoal, Recipe};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// So much of an item or a fluid in each minute, such as "60 iron-plate"
    #[arg(long, required = true, value_name = "PER_MINUTE ITEM", value_parser = parse_amount)]
    want: Vec<(f64, String)>,
    /// Make as much as the limited inputs allow, with the wanted rates as proportions
    #[arg(long, requires = "input")]
    most: bool,
    /// Take something from outside, up to this rate, in place of making it
    #[arg(long, value_name = "PER_MINUTE ITEM", value_parser = parse_amount)]
    input: Vec<(f64, String)>,
    /// Take something from outside at this cost for each; a raw item costs 1000, and a second of crafting 1
    #[arg(long, value_name = "COST ITEM", value_parser = parse_amount)]
    price: Vec<(f64, String)>,
    /// Do not use this recipe
    #[arg(long, value_name = "RECIPE")]
    forbid: Vec<String>,
    /// Make this recipe's main product in no other way; "RECIPE for ITEM" names another of its products
    #[arg(long, value_name = "RECIPE")]
    force: Vec<String>,
    /// Use this machine wherever it can be, in place of the fastest
    #[arg(long, value_name = "MACHINE")]
    machine: Vec<String>,
    /// Put so many of an upgrade in each machine that has use for it; "2 ITEM in MACHINE" does so for one kind
    #[arg(long, value_name = "COUNT ITEM", value_parser = parse_amount)]
    upgrade: Vec<(f64, String)>,
    /// Burn this wherever it suits
    #[arg(long, value_name = "ITEM")]
    fuel: Vec<String>,
    /// Also make the power and the fuel that the machines use
    #[arg(long)]
    own_power: bool,
}

/// A decimal or a fraction, and then a name.
fn parse_amount(text: &str) -> Result<(f64, String), String> {
    let (number, name) =
        text.trim().split_once(char::is_whitespace).ok_or("write a number and then an id, as in \"60 iron-plate\"")?;
    if number.contains(',') {
        return Err("a comma could mark thousands or decimals; write 1500 or 1.5".into());
    }
    let (top, bottom) = number.split_once('/').unwrap_or((number, "1"));
    let parts = top.replace('_', "").parse::<f64>().ok().zip(bottom.parse::<f64>().ok());
    let amount = parts.map(|(top, bottom)| top / bottom).filter(|amount| amount.is_finite() && *amount >= 0.0);
    let name = name.trim();
    if name.starts_with(|first: char| first.is_ascii_digit())
        && name.split_once(' ').is_some_and(|(word, _)| word.parse::<f64>().is_ok())
    {
        return Err("it has two numbers; write 1500 with no space".into());
    }
    Ok((amount.ok_or("it must start with a number from 0 up, such as 60, 0.5 or 1/3")?, name.into()))
}

/// A bare name is the game's, unless a factory game is loaded beside it: whoever plans with one means its coal and its water.
/// If neither has such a thing and just one mod has, it is that mod's.
fn look_up<T>(catalog: &Catalog, text: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let text = text.trim();
    let (kind, name) = text.split_at(text.rfind(' ').map_or(0, |space| space + 1));
    let in_just_one = |is_searched: fn(&ModInfo) -> bool| {
        let mods = catalog.mods().iter().filter(|info| is_searched(info));
        let mut found = mods.filter_map(|info| parse(&format!("{kind}{}:{name}", info.id())).ok());
        found.next().filter(|_| found.next().is_none())
    };
    match in_just_one(ModInfo::is_factory_data) {
        Some(found) => Ok(found),
        None => parse(text).or_else(|error| in_just_one(|_| true).ok_or(error)),
    }
}

fn recipe<'a>(catalog: &'a Catalog, text: &str) -> Result<&'a Recipe> {
    look_up(catalog, text, |text| {
        let id = Id::qualify(text, catalog.game())?;
        Ok(catalog.odds().iter().find(|odds| *odds.id() == id).map_or_else(|| catalog.parse_recipe(text), Ok)?)
    })
}

fn item<'a>(catalog: &'a Catalog, text: &str) -> Result<&'a Item> {
    look_up(catalog, text, |text| catalog.item(catalog.parse_stack(text)?.item()).context("it is no item"))
}

impl Args {
    pub fn resolve(&self, catalog: &Catalog) -> Result<RateGoal> {
        let good = |text: &str| look_up(catalog, text, |text| Ok(catalog.parse_good(text)?));
        let machine = |text: &str| look_up(catalog, text, |text| Ok(catalog.parse_machine(text)?));
        let mut goal = RateGoal::new();
        for (per_minute, text) in &self.want {
            goal = goal.want(good(text)?, *per_minute);
        }
        for (per_minute, text) in &self.input {
            goal = goal.limit(good(text)?, *per_minute);
        }
        for (cost, text) in &self.price {
            goal = goal.price(good(text)?, *cost);
        }
        for text in &self.forbid {
            goal = goal.forbid(recipe(catalog, text)?);
        }
        for text in &self.force {
            goal = match text.split_once(" for ") {
                Some((name, product)) => goal.force_for(recipe(catalog, name)?, good(product)?),
                None => goal.force(recipe(catalog, text)?),
            };
        }
        for text in &self.machine {
            goal = goal.machine(machine(text)?);
        }
        for (count, text) in &self.upgrade {
            let (name, only_in) =
                text.split_once(" in ").map_or((&**text, None), |(name, only_in)| (name, Some(only_in)));
            let upgrade = item(catalog, name)?;
            ensure!(upgrade.upgrade().is_some(), "`{}` is no upgrade", upgrade.entry().id());
            ensure!(count.fract() == 0.0, "a machine holds a whole number of upgrades, and not {count}");
            goal = goal.upgrade(upgrade, *count as u32, only_in.map(machine).transpose()?);
        }
        for text in &self.fuel {
            let fuel = item(catalog, text)?;
            ensure!(fuel.fuel().is_some(), "`{}` is no fuel", fuel.entry().id());
            goal = goal.fuel(fuel);
        }
        let goal = if self.own_power { goal.making_own_power() } else { goal };
        Ok(if self.most { goal.for_the_most() } else { goal })
    }
}
