//! A guest that reads the world, changes it and calls other mods as a test tells it, well or badly.
//!
//! Its command and its function run the script that they are given, and its wand the one at `base:do` in its data. Its
//! settings give the scripts for its hooks.

mod script;

use craftbox_sdk::prelude::*;
use script::run;

fn texts(setting: &str) -> Vec<String> {
    let list = environment::setting(setting);
    list.iter().flat_map(|list| list.as_list().unwrap()).map(|text| text.as_text().unwrap().into()).collect()
}

fn script_in(data: &Data) -> &str {
    data.get("base:do").and_then(Value::as_text).unwrap_or_default()
}

fn run_setting(name: &str) -> Result<String, String> {
    run(environment::setting(name).as_ref().and_then(Value::as_text).unwrap_or_default())
}

/// Keeps the result of a call whose answer nobody reads.
fn note(what: &str, result: Result<String, String>) {
    let key = format!("note {:06}", storage::keys(Scope::Mod, "note").len());
    storage::set(Scope::Mod, &key, format!("{what}: {}", result.unwrap_or_else(|reason| reason)));
}

fn verdict() -> Verdict {
    run_setting("on_hook").map_or_else(Verdict::Refuse, |_| Verdict::NoObjection)
}

craftbox_sdk::init!(|| {
    command("do", "Runs a script", |words| run(&words.join(" ")));
    offer("do", |caller, arguments| {
        let text = format!("{caller} -> {}", run(script_in(arguments))?);
        Ok(Data::from([("base:text".into(), text.into())]))
    });
    if environment::setting("is_one_sided").is_none() {
        define();
    }
    for event in texts("events") {
        hooks::on_event(&event, |arguments| {
            note("event", run(script_in(arguments)));
            Data::new()
        });
    }
    let blocks = hooks::for_blocks(texts("blocks"));
    for hook in texts("hooks") {
        match hook.as_str() {
            "access" => blocks.access(|_| verdict()),
            "before-place" => blocks.before_place(verdict),
            "before-break" => blocks.before_break(verdict),
            "after-place" => blocks.after_place(|| note("placed", run_setting("on_hook"))),
            "after-break" => blocks.after_break(|| note("broken", run_setting("on_hook"))),
            "neighbour" => blocks.on_neighbour(|face| note(face.name(), run_setting("on_hook"))),
            "use" => {
                blocks.on_use(&[], |used| run_setting("on_hook").map(|_| UseOutcome::Done(used.held.item.clone())))
            }
            _ => panic!("there is no hook {hook}"),
        };
    }
    run_setting("init").unwrap();
});

fn define() {
    item("wand");
    hooks::on_use(&["wand"], |used| match run(script_in(&used.held.data)) {
        Err(reason) if reason == "pass" => Ok(UseOutcome::Pass),
        other => other.map(|text| UseOutcome::Done(format!("slot {} {:?}: {text}", used.slot, used.face))),
    });

    machine("robot").processor("obey").keeps_contents().tank("water", Tank::store("fluid", 1000));
    processor("obey", |slots| {
        let text = run(script_in(&slots[0].as_ref()?.data)).ok()?;
        Some(Craft::new().consume(0, 1).produce(Stack::new("base:paper", 1).with("base:text", text)))
    });
    hooks::on_timer("later", || {
        let script = storage::get(Scope::Machine, "script").unwrap();
        note("timer", run(script.as_text().unwrap()));
    });
    events::declare("ping");
}
