//! A guest that does what a test tells it, good or bad.
//!
//! Its settings say what to do in `init`, which hooks to subscribe to and how to answer them. Its
//! machines do what the text at `base:do` in the first slot's data says.

mod misdeeds;
mod subscriptions;

use craftbox_sdk::prelude::*;

fn text_setting(name: &str) -> String {
    environment::setting(name).and_then(|value| value.as_text().map(Into::into)).unwrap_or_default()
}

craftbox_sdk::init!(|| {
    let init = text_setting("init");
    if init != "one-sided" {
        machine("manual").grid(2, 1).processor("obey").parameter("tier", 3).category("own");
        machine("automatic").grid(2, 1).processor("obey").automatic();
        processor("obey", obey);
        recipe("handled", "own", Structure::Shapeless).row(["base:milk_bucket"]).output("base:cake").handler("amend");
        handler("amend", amend);
        misdeeds::commit(&init);
    }
    subscriptions::subscribe();
});

fn order(slots: &Slots) -> Option<&str> {
    slots[0].as_ref()?.data.get("base:do")?.as_text()
}

fn increment(scope: Scope, key: &str) -> i64 {
    let count = storage::get(scope, key).and_then(|value| value.as_integer()).unwrap_or(0) + 1;
    storage::set(scope, key, count);
    count
}

/// Turns one item of the first slot into paper, on which it writes what it was asked to find out.
fn obey(slots: &Slots) -> Option<Craft> {
    let order = order(slots)?;
    let (verb, argument) = order.split_once(' ').unwrap_or((order, ""));
    let craft = Craft::new().consume(0, 1);
    let report = match verb {
        "nothing" => return Some(craft.produce("base:paper")),
        "slowly" => return Some(craft.produce("base:paper").ticks(argument.parse().unwrap())),
        "answer" => return Some(misdeeds::bad_answer(argument)),
        "count" => format!("{} {}", increment(Scope::Mod, "count"), increment(Scope::Machine, "count")),
        "count-then" => {
            increment(Scope::Mod, "count");
            misdeeds::commit(argument)
        }
        "keys" => {
            storage::set(Scope::Mod, "can", true);
            storage::remove(Scope::Mod, "count");
            storage::keys(Scope::Mod, argument).join(",")
        }
        "context" => describe_context(),
        "catalog" => format!(
            "{:?}",
            (
                catalog::max_stack("base:bucket"),
                catalog::max_damage("nothing"),
                catalog::has_tag("base:coal", "#base:logs"),
                catalog::has_tag("base:oak_log", "base:logs"),
                catalog::tag_items("c:ingots"),
                catalog::property("creature", argument, "legs"),
            )
        ),
        "version" => format!("{:?}", environment::mod_version(argument)),
        "call" => format!("{:?}", context::call(argument, Data::from([("base:x".into(), 20.into())]))),
        "timer" => {
            timers::start(Scope::Machine, "ring", argument.parse().unwrap());
            timers::start(Scope::Mod, "ring", 1);
            timers::cancel(Scope::Mod, "ring");
            String::new()
        }
        _ => misdeeds::commit(order),
    };
    Some(craft.produce(Stack::new("base:paper", 1).with("base:text", report)))
}

fn amend(_recipe: &str, slots: &Slots, planned: Craft) -> Amendment {
    match order(slots) {
        None => Amendment::Keep,
        Some("refuse") => Amendment::Refuse("not today".into()),
        Some("more") => Amendment::Replace(planned.produce("base:sugar")),
        Some(other) => Amendment::Replace(misdeeds::bad_answer(other)),
    }
}

fn describe_context() -> String {
    let name = |identity: Option<craftbox_sdk::Identity>| identity.map_or("-".into(), |identity| identity.name);
    let position = context::position().map_or("-".into(), |at| format!("{},{},{}", at.x, at.y, at.z));
    let tier = context::parameter("tier").and_then(|tier| tier.as_integer()).unwrap_or(0);
    let (actor, owner, builder) = (name(context::actor()), name(context::owner()), name(context::builder()));
    let block = context::block().unwrap_or("-".into());
    format!("tick {} {block} at {position} tier {tier} by {actor} of {owner} from {builder}", context::tick())
}
