//! A guest for tests of renames. It tells which ids it is shown, and migrates items as its settings say.

use craftbox_sdk::prelude::*;

fn setting(name: &str) -> Option<String> {
    Some(environment::setting(name)?.as_text()?.into())
}

craftbox_sdk::init!(|| {
    item(&setting("defines").unwrap_or("cell".into())).max_damage(10).max_stack(64);
    machine("mirror").processor("reflect");
    processor("reflect", reflect).example(setting("names").as_deref(), ["base:paper"]);
    hooks::on_migrate_item(migrate);
    if let Some(event) = setting("sends") {
        events::declare(&event);
        command("send", "Sends its event", move |_| {
            events::emit(&event, Data::new());
            Ok(String::new())
        });
    }
    if let Some(event) = setting("hears") {
        hooks::on_event(&event, |_| {
            let block = world::block_at(craftbox_sdk::Position { x: 0, y: 0, z: 0 }).map(|block| block.id);
            let heard = storage::keys(Scope::Mod, "").len();
            storage::set(Scope::Mod, &heard.to_string(), block.unwrap_or_default());
            Data::new()
        });
    }
});

/// Passes a stack on as it was shown, with a paper that tells how that was.
fn reflect(slots: &Slots) -> Option<Craft> {
    let stack = slots[0].clone()?;
    let mut words = vec![stack.item.clone()];
    words.extend(stack.data.keys().cloned());
    words.extend(setting("tag").iter().flat_map(|tag| catalog::tag_items(tag)));
    words.extend(setting("mod").and_then(|id| environment::mod_version(&id)));
    let paper = Stack::new("base:paper", 1).with("base:text", words.join(" "));
    Some(Craft::new().consume(0, stack.count).produce(paper).produce(stack))
}

/// A charge becomes ten times as much, except that 13 brings on the setting `misdeed`.
fn migrate(previous: &str, item: &str, data: &mut Data) {
    let key = |name: &str| format!("{}:{name}", environment::mod_id());
    let charge = data.get(&key("charge")).and_then(Value::as_integer).unwrap_or(1);
    match setting("misdeed").filter(|_| charge == 13).as_deref() {
        Some("panic") => panic!("unlucky"),
        Some("spin") => loop {
            std::hint::black_box(charge);
        },
        Some("write") => storage::set(Scope::Mod, "seen", true),
        Some("add") => drop(data.insert("base:name".into(), "mine".into())),
        Some("remove") => drop(data.remove("base:name")),
        Some("wear") => drop(data.insert("craftbox:damage".into(), 11.into())),
        _ => {}
    }
    data.insert(key("charge"), (charge * 10).into());
    data.insert(key("was"), format!("{item} {previous}").into());
}
