use craftbox::{Context, Definitions, Loader, Package, State, Structure};

fn saw_a_log(mods: &std::path::Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Definitions::new();
    game.item("log");
    game.item("plank");
    game.machine("saw").output_slots(1).category("sawing");
    game.recipe("plank", "sawing", Structure::Shapeless).row(["log"]).output("4 plank");
    let mut runtime = Loader::new(Package::empty("base", "1.0.0")).define(game).mods(mods).load()?;
    let catalog = runtime.catalog().clone();

    let mut state = State::new(42); // a serde value, for your own save
    runtime.reconcile(&mut state)?;
    state.add_machine("my saw", catalog.parse_machine("saw")?)?;

    let (mut inputs, mut outputs) = ([Some(catalog.parse_stack("log")?)], [None]); // the slots are yours
    runtime.craft(&mut state, &"my saw".into(), &mut inputs, &mut outputs, &Context::new())?;
    assert_eq!(outputs, [Some(catalog.parse_stack("4 plank")?)]);
    Ok(())
}
