//! What a goal can ask for, and why there may be no plan.

use craftbox::{Catalog, RateGoal, RatePlanner, RatesError};

use super::{catalog, crafts, listed, plan, rounded, want};

const CONTENT: &str = "
    entries.energy.power = {}
    [items]
    ore = {}
    scrap = {}
    plate = {}
    gear = {}
    coke = { fuel = { category = 'solid', gives = '1000 power' } }
    turbo = { upgrade = { speed = 0.5, draw = 1.0 } }
    thrift = { upgrade = { extra_yield = 0.25 } }
    [machines.mill]
    categories = ['work']
    automatic = true
    speed = 2
    draws = ['10 power']
    tanks.power = { kind = 'energy', capacity = 1000, role = 'input' }
    slot_groups.upgrades = { role = 'upgrade', slots = 2 }
    [machines.stove]
    categories = ['work']
    automatic = true
    draws = ['5 power']
    tanks.power = { kind = 'energy', capacity = 1000, role = 'input' }
    slot_groups.fuel = { role = 'fuel', categories = ['solid'] }
";

fn works() -> Catalog {
    let recipes = [
        ("smelt", "inputs = ['ore'], outputs = ['plate'], ticks = 40"),
        ("recycle", "inputs = ['3 scrap'], outputs = ['plate'], ticks = 40"),
        ("gear", "inputs = ['2 plate'], outputs = ['gear'], ticks = 20"),
        ("melt", "inputs = ['gear'], outputs = ['plate'], ticks = 20"),
    ];
    catalog(CONTENT, &recipes)
}

fn gears(catalog: &Catalog) -> RateGoal {
    want(catalog, 60.0, "m:gear")
}

#[test]
fn the_cost_is_the_seconds_of_crafting_and_a_thousand_for_each_raw_item() {
    let catalog = works();
    let plan = plan(&catalog, &gears(&catalog));
    assert_eq!((&*crafts(&plan), rounded(plan.cost)), ("60 gear, 120 smelt", 60.0 + 120.0 * 2.0 + 120.0 * 1000.0));
}

#[test]
fn a_recipe_can_be_forbidden_or_forced_and_an_input_priced() {
    let catalog = works();
    let [smelt, recycle] = ["m:smelt", "m:recycle"].map(|id| catalog.parse_recipe(id).unwrap());
    let good = |id| catalog.parse_good(id).unwrap();
    for goal in [
        gears(&catalog).forbid(smelt),
        gears(&catalog).force(recycle),
        gears(&catalog).force_for(recycle, good("m:plate")),
        gears(&catalog).price(good("m:scrap"), 300.0),
    ] {
        assert_eq!(crafts(&plan(&catalog, &goal)), "60 gear, 120 recycle", "{goal:?}");
    }
    let bought = plan(&catalog, &gears(&catalog).price(good("m:plate"), 5000.0));
    assert_eq!((&*crafts(&bought), &*listed(&bought.inputs)), ("60 gear", "120 plate"));
}

#[test]
fn a_limited_input_is_made_up_for_and_bounds_the_most() {
    let catalog = works();
    let good = |id| catalog.parse_good(id).unwrap();
    let limited = gears(&catalog).limit(good("m:ore"), 100.0);
    assert_eq!(listed(&plan(&catalog, &limited).inputs), "100 ore, 60 scrap");
    assert_eq!(RatePlanner::new(&catalog).plan(&limited.clone().for_the_most()).unwrap_err(), RatesError::Unlimited);

    let both = limited.limit(good("m:scrap"), 30.0);
    assert_eq!(listed(&plan(&catalog, &both.clone().for_the_most()).outputs), "55 gear");
    let error = RatePlanner::new(&catalog).plan(&both).unwrap_err().to_string();
    assert_eq!(error, "there is no plan: `m:ore` is limited to 100 a minute, and it takes 110");
}

#[test]
fn machines_upgrades_and_fuel_are_counted() {
    let catalog = works();
    let item = |id| catalog.item(catalog.item_id(id).unwrap()).unwrap();
    let outcome = |goal: RateGoal| {
        let plan = plan(&catalog, &goal);
        let machines =
            plan.steps.iter().map(|step| format!("{} {}", rounded(step.machines), step.machine.unwrap().id().name()));
        [machines.collect::<Vec<_>>().join(", "), listed(&plan.draws), listed(&plan.fuel), listed(&plan.inputs)]
            .join("; ")
    };
    let stove = catalog.parse_machine("m:stove").unwrap();
    assert_eq!(outcome(gears(&catalog)), "0.5 mill, 2 mill; 30000 power; ; 120 ore");
    assert_eq!(outcome(gears(&catalog).machine(stove)), "1 stove, 4 stove; ; 30 coke; 120 ore");
    assert_eq!(
        outcome(gears(&catalog).machine(stove).making_own_power()),
        "1 stove, 4 stove; ; 30 coke; 30 coke, 120 ore"
    );
    assert_eq!(outcome(gears(&catalog).upgrade(item("m:turbo"), 5, None)), "0.25 mill, 1 mill; 45000 power; ; 120 ore");
    assert_eq!(
        outcome(gears(&catalog).upgrade(item("m:thrift"), 1, None)),
        "0.4 mill, 1.28 mill; 20160 power; ; 76.8 ore"
    );
    assert_eq!(outcome(gears(&catalog).upgrade(item("m:turbo"), 2, Some(stove))), outcome(gears(&catalog)));
}

#[test]
fn where_there_is_no_plan_the_good_and_the_cause_are_named() {
    let catalog = works();
    let recipe = |id| catalog.parse_recipe(id).unwrap();
    let why = |goal: RateGoal| RatePlanner::new(&catalog).plan(&goal).unwrap_err().to_string();
    let no_plates = gears(&catalog).forbid(recipe("m:smelt")).forbid(recipe("m:recycle"));
    assert_eq!(
        why(no_plates.clone().forbid(recipe("m:melt"))),
        "there is no plan: `m:plate` cannot be had, as every recipe that makes it is forbidden: `m:melt`, `m:recycle`, `m:smelt`; \
         it is needed for `m:gear`"
    );
    assert!(why(no_plates).contains(
        "`m:plate` cannot be had, as without the forbidden `m:recycle`, `m:smelt` it comes only from a loop"
    ));
    assert!(why(gears(&catalog).force(recipe("m:melt"))).contains("the forced recipe `m:melt` is part of a loop"));
    assert!(
        why(gears(&catalog).force_for(recipe("m:melt"), catalog.parse_good("m:ore").unwrap()))
            .contains("gains no `m:ore`")
    );
}

#[test]
fn numbers_that_cannot_be_are_refused() {
    let catalog = works();
    let ore = catalog.parse_good("m:ore").unwrap();
    let mut goals = vec![RateGoal::new(), want(&catalog, 0.0, "m:gear")];
    for number in [f64::NAN, f64::INFINITY, -1.0, 1e300, 1e-300] {
        goals.push(want(&catalog, number, "m:gear"));
        goals.extend([gears(&catalog).limit(ore.clone(), number), gears(&catalog).price(ore.clone(), number)]);
        goals.push(gears(&catalog).ticks_per_second(number));
    }
    for goal in goals {
        assert!(matches!(RatePlanner::new(&catalog).plan(&goal), Err(RatesError::BadGoal(_))), "{goal:?}");
    }
}
