use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    item("sickle");
    hooks::for_blocks(["#base:logs"]).on_use(&["sickle"], |_| {
        let log = context::position().ok_or("there is nothing to cut")?;
        world::break_block(log, Holder::Inventory)?;
        world::give(Holder::Inventory, "base:stick")?;
        Ok(Used::Done("timber".into()))
    });
command("greet", "Says hello", |words| Ok(format!("hello, {}", words.join(" and "))));
// In the `init!` of the mod `bank`:
function("balance", |_caller, arguments| {
    let name = arguments.get("bank:name").and_then(Value::as_text).ok_or("whose balance?")?;
    Ok(Data::from([("bank:coins".into(), storage::get(Scope::Mod, name).unwrap_or(0.into()))]))
});

events::declare("paid");                                        // in the `init!` of `bank`
let _ = || events::emit("paid", Data::from([("coins".into(), 5.into())])); // in a call that may write storage

hooks::on_event("bank:paid", |arguments| {                      // in the `init!` of any mod
    storage::set(Scope::Mod, "last payment", arguments["bank:coins"].clone());
    Data::new()
});
let _ = || -> Result<Data, String> { // of a mod that has `bank` among its dependencies:
let answer = context::call("bank:balance", Data::from([("bank:name".into(), "ada".into())]))?;
 Ok(answer) };});