//! Each of its functions follows the orders in the machine's parameter of the function's name, such as
//! `drain water 40; wait thirsty`, and stores what the host answered under that name.

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    processor("processor", |slots| {
        let slot = slots.find("base:stone")?;
        let craft = Craft::new().consume(slot, 1).produce("base:gravel").ticks(5);
        (obey("processor") == Amendment::Keep).then_some(craft)
    });
    for name in ["first", "last"] {
        handler(name, move |_, _, _| obey(name));
    }
    hooks::after_place(|| _ = obey("placed"));
    hooks::on_event("base:player_joined", |arguments| {
        arguments.keys().for_each(|key| storage::set(Scope::Mod, key, true));
        Data::new()
    });
});

fn obey(name: &str) -> Amendment {
    let Some(Value::Text(orders)) = context::parameter(name) else { return Amendment::Keep };
    let mut answers = Vec::new();
    for order in orders.split("; ") {
        let number = |text: &str| text.parse::<u64>().unwrap();
        match order.split(' ').collect::<Vec<_>>()[..] {
            ["names"] => answers.push(tanks::names().join(" ")),
            ["get", tank] => answers.push(tanks::get(tank).map_or("none".into(), |level| {
                format!("{} {}, room for {}", level.amount, level.id.unwrap_or(level.kind), level.room)
            })),
            ["drain", tank, most] => answers.push(tanks::drain(tank, number(most)).to_string()),
            ["fill", tank, id, most] => answers.push(tanks::fill(tank, id, number(most)).to_string()),
            ["group", group] => answers.push(context::slot_group(group).map_or("none".into(), |slots| {
                slots.iter().map(|slot| slot.as_ref().map_or("_", |stack| &stack.item)).collect::<Vec<_>>().join(" ")
            })),
            ["wait", reason] => context::wait(reason),
            ["pass"] => context::pass(),
            ["refuse"] => return Amendment::Refuse("as ordered".into()),
            ["fault"] => panic!("as ordered"),
            ["until", what, detail] if !is_there(what, detail) => context::wait(what),
            ["unless", what, detail] if !is_there(what, detail) => context::pass(),
            ["until" | "unless", _, _] => {}
            _ => panic!("no such order: {order}"),
        }
    }
    storage::set(Scope::Machine, name, answers.join("; "));
    Amendment::Keep
}

fn is_there(what: &str, detail: &str) -> bool {
    match what {
        "water" => tanks::get("water").unwrap().amount >= detail.parse().unwrap(),
        "key" => storage::get(Scope::Mod, detail).is_some(),
        "note" => storage::get(Scope::Machine, detail).is_some(),
        "fuel" => context::slot_group("fuel").unwrap().find(detail).is_some(),
        "tick" => context::tick() >= detail.parse().unwrap(),
        "second" => std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() >= detail.parse().unwrap(),
        _ => panic!("no such thing: {what}"),
    }
}
