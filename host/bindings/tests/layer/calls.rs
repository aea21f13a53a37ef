use craftbox::{Context, State};
use craftbox_bindings::{Code, Lender, Result, Slot, free, hot};
use serde_json::json;

use crate::{ask, attempt, code_of, load, loader, number, slot};

#[test]
fn a_guest_drops_the_same_as_through_the_library() {
    let examples = craftbox_tests::root().join("host/cli/embedded/examples.zip");
    let loader = loader();
    ask(loader, "add_mods", json!({ "path": examples }));
    ask(loader, "permit", json!({ "permission": "act", "is_granted": true }));
    let (runtime, catalog) = load(loader);
    ask(runtime, "add_machine", json!({ "key": 1, "machine": "gold_pan:gold_pan" }));

    let mut direct = craftbox_tests::guests::base().mods(&examples).load().unwrap();
    let (own, mut state) = (direct.catalog().clone(), State::new(7));
    let pan = own.parse_machine("gold_pan:gold_pan").unwrap();
    direct.reconcile(&mut state).unwrap();
    state.add_machine(1, pan).unwrap();
    let mut stacks = vec![None; pan.input_slots() + pan.output_slots()];
    stacks[0] = Some(own.parse_stack("64 gravel").unwrap());
    let (inputs, outputs) = stacks.split_at_mut(pan.input_slots());
    direct.craft_many(&mut state, &1.into(), inputs, outputs, &Context::new(), 64).unwrap();

    let mut slots = vec![Slot::default(); stacks.len()];
    slots[0] = slot(catalog, json!({ "item": "gravel", "count": 64 }));
    let (crafts, slots) = hot::craft(runtime, 1, slots.into(), None, 64).unwrap();
    let named =
        |stack: &craftbox::Stack| json!({ "item": own.name_stack(stack).item, "count": stack.count(), "data": {} });
    let expected: Vec<_> = stacks.iter().map(|stack| stack.as_ref().map(named)).collect();
    assert_eq!(crafts, 64);
    assert!(expected.iter().flatten().count() > 2);
    assert_eq!(ask(catalog, "read_slots", json!({ "slots": slots[..] })), json!(expected));
}

#[test]
fn a_lookup_allocates_nothing_on_any_number_of_threads() {
    let (_, catalog) = load(loader());
    let table = number(catalog, "machine_number", json!({ "id": "crafting_table" })) as u32;
    for data in [json!(null), json!({ "base:mark": 1 })] {
        let mut grid = [Slot::default(); 9];
        grid[0] = slot(catalog, json!({ "item": "coal", "data": data }));
        grid[3] = slot(catalog, json!({ "item": "stick" }));
        let torch = hot::find(catalog, table, &grid).unwrap();
        assert_eq!(ask(catalog, "recipe_id", json!({ "number": torch })), "base:torch");
        let look_up = || (0..10_000).for_each(|_| assert_eq!(hot::find(catalog, table, &grid).unwrap(), torch));
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(allocation_counter::measure(look_up).count_total, 0));
            }
        });
    }
}

#[test]
fn a_catalog_that_another_thread_has_freed_is_stale_for_lookups_too() {
    let (_, catalog) = load(loader());
    let furnace = number(catalog, "machine_number", json!({ "id": "furnace" })) as u32;
    let ore = [slot(catalog, json!({ "item": "iron_ore" }))];
    assert!(hot::find(catalog, furnace, &ore).unwrap().is_some());
    std::thread::spawn(move || free(catalog).unwrap()).join().unwrap();
    assert_eq!(code_of(hot::find(catalog, furnace, &ore)), Code::BadHandle);
}

#[test]
fn forgotten_data_is_an_error_and_kept_data_stays() {
    let (_, catalog) = load(loader());
    let [kept, lost] = [1, 2].map(|mark| slot(catalog, json!({ "item": "coal", "data": { "base:mark": mark } })));
    assert_eq!(ask(catalog, "forget_data", json!({ "keep": [kept] })), 1);
    assert_eq!(ask(catalog, "read_slots", json!({ "slots": [kept] }))[0]["data"], json!({ "base:mark": 1 }));
    assert_eq!(code_of(attempt(catalog, "read_slots", json!({ "slots": [lost] }), &[])), Code::BadArgument);
}

#[test]
fn a_panic_is_an_error_and_its_object_can_only_be_freed() {
    struct Panicking;
    impl Lender for Panicking {
        fn read(&mut self, _: u64, _: &mut Vec<Slot>) -> Result<bool> {
            panic!("on purpose")
        }
        fn write(&mut self, _: &[Slot]) {}
    }
    let (runtime, catalog) = load(loader());
    ask(runtime, "add_machine", json!({ "key": 1, "machine": "furnace" }));
    hot::wake(runtime, 1).unwrap();
    let error = hot::tick(runtime, Some(&mut Panicking)).unwrap_err();
    assert_eq!((error.code(), error.message()), (Code::Internal, "craftbox has a bug: on purpose"));
    assert_eq!(code_of(hot::wake(runtime, 1)), Code::Internal);
    free(runtime).unwrap();
    assert_eq!(code_of(hot::wake(runtime, 1)), Code::BadHandle);
    assert_eq!(ask(catalog, "name", json!({ "kind": "item", "id": "coal" })), "Coal");
}

#[test]
fn a_machine_without_an_owner_cannot_be_shared() {
    let (runtime, _) = load(loader());
    let ada = number(runtime, "add_identity", json!({ "name": "ada" }));
    ask(runtime, "add_machine", json!({ "key": 1, "machine": "furnace", "builder": ada }));
    let share = || attempt(runtime, "share", json!({ "actor": ada, "key": 1, "share": "everybody" }), &[]);
    share().unwrap();
    ask(runtime, "transfer", json!({ "actor": ada, "key": 1 }));
    assert_eq!(code_of(share()), Code::NotPossible);
}

#[test]
fn a_block_that_is_unloaded_is_not_said_to_be_absent() {
    let world = number(loader(), "load_world", json!({}));
    let (ada, here) = (number(world, "add_identity", json!({ "name": "ada" })), [0, 0, 0]);
    ask(world, "build", json!({ "actor": ada, "block": "furnace", "position": here }));
    ask(world, "unload_region", json!({ "corner": here, "opposite": here }));
    for operation in ["orders", "find", "status"] {
        let error = attempt(world, operation, json!({ "position": here }), &[]).unwrap_err();
        assert!(error.message().contains("loaded"), "{operation}: {error:?}");
    }
}
