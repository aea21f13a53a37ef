//! A guest that makes an author's ordinary slips. Its machine does what the text at `base:do` in
//! the first slot's data says, to the stack in the second.

use craftbox_sdk::prelude::*;

const DAMAGE: &str = "craftbox:damage";

craftbox_sdk::init!(|| {
    item("knife").max_damage(10).property("sharpness", 3);
    machine("bench").grid(2, 1).processor("obey").category("own");
    processor("obey", obey);
    recipe("upgrade", "own", Structure::Shapeless).row(["base:hammer"]).output("knife").data_from(0).handler("again");
    handler("again", |_, _, planned| Amendment::Replace(planned));
    match environment::setting("twice").as_ref().and_then(Value::as_text) {
        Some("processor") => drop(processor("obey", |_| None)),
        Some("handler") => handler("again", |_, _, _| Amendment::Keep),
        _ => {}
    }
});

fn obey(slots: &Slots) -> Option<Craft> {
    let order = slots[0].as_ref()?.data.get("base:do")?.as_text()?;
    let (verb, argument) = order.split_once(' ').unwrap_or((order, ""));
    let (knife, given) = (Stack::new("knife", 1), slots[1].clone());
    let made = match verb {
        "make" => Stack::new(argument, 1),
        "integer" => knife.with(DAMAGE, argument.parse::<i64>().ok()?),
        "float" => knife.with(DAMAGE, argument.parse::<f64>().ok()?),
        "damaged" => Stack::new(argument, 1).with_damage(1),
        "pass-on" => given?,
        "copy-data" => Stack { data: given?.data, ..knife },
        "wear" => given.map(|given| given.clone().with_damage(given.damage() + 5))?,
        _ => Stack::new("base:paper", 1).with("base:text", answer(verb, argument)),
    };
    Some(Craft::new().consume(0, 1).produce(made))
}

fn answer(verb: &str, argument: &str) -> String {
    match (verb, &argument.split(' ').collect::<Vec<_>>()[..]) {
        ("has-tag", [item, tag]) => catalog::has_tag(item, tag).to_string(),
        ("tag-items", [tag]) => catalog::tag_items(tag).join(","),
        ("max-stack", [item]) => format!("{:?}", catalog::max_stack(item)),
        ("max-damage", [item]) => format!("{:?}", catalog::max_damage(item)),
        ("property", [kind, id, name]) => format!("{:?}", catalog::property(kind, id, name)),
        ("timer", _) => {
            hooks::on_timer("ring", || {
                let rings = storage::get(Scope::Mod, "rings").and_then(|rings| rings.as_integer()).unwrap_or(0);
                storage::set(Scope::Mod, "rings", rings + 1);
            });
            timers::start(Scope::Mod, "ring", 1);
            String::new()
        }
        _ => panic!("the test asked for `{verb}`, which this guest does not know"),
    }
}
