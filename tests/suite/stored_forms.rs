//! The serde forms of public types stay as they were released, and later data goes in sections.

use craftbox::{Context, Identity, IdentityId, Job, Limits, MachineState, Ownership, State};
use craftbox_tests::root;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::frozen::first::program::Kept;

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(root().join("tests/frozen/0.1").join(name)).unwrap()
}

#[test]
fn a_games_own_save_is_written_back_as_it_was() {
    let kept: Kept = postcard::from_bytes(&frozen("kept.postcard")).unwrap();
    assert_eq!(postcard::to_stdvec(&kept).unwrap(), frozen("kept.postcard"));
    assert_eq!(json!(kept), serde_json::from_slice::<Json>(&frozen("kept.json")).unwrap());
}

#[test]
fn unchanged_content_keeps_the_fingerprint_in_a_state() {
    let (_, released, ..): Kept = postcard::from_bytes(&frozen("kept.postcard")).unwrap();
    let cache = craftbox_tests::scratch("guests/compiled");
    let (_, now, ..) = crate::frozen::first::program::start(&root().join("tests/frozen/0.1"), &cache).unwrap();
    assert_eq!(json!(now)["header"], json!(released)["header"]);
}

#[track_caller]
fn assert_forms<T: Serialize + DeserializeOwned>(text: &Json, bytes: &[u8]) {
    assert_eq!(postcard::to_stdvec(&T::deserialize(text).unwrap()).unwrap(), bytes);
    assert_eq!(json!(postcard::from_bytes::<T>(bytes).unwrap()), *text);
}

#[test]
fn values_that_games_store_alone_have_their_released_forms() {
    let ownership = json!({ "builder": 1, "functional": true, "owner": 2, "share": "everybody" });
    assert_forms::<Ownership>(&ownership, b"\x01\x01\x01\x02\x02");
    assert_forms::<Identity>(
        &json!({ "id": 7, "kind": "agent", "name": "a", "faction": "f" }),
        b"\x07\x01\x01a\x01\x01f",
    );
    let context = json!({ "actor": 7, "position": [1, 0, -1], "ownership": ownership, "machine": { "text": "k" } });
    assert_forms::<Context>(&context, b"\x01\x07\x01\x02\x00\x01\x01\x01\x01\x01\x02\x02\x01\x01\x01k");

    let job = json!({
        "recipe": "a:r", "actor": null, "started_at": 3, "done_at": 9, "is_done": false,
        "inputs": [{ "item": "a:x", "count": 2, "data": {} }], "outputs": [],
    });
    let job_bytes = b"\x01\x03a:r\x00\x03\x09\x00\x01\x03a:x\x02\x01\x00\x00";
    assert_forms::<Job>(&job, job_bytes);
    let machine = json!({
        "key": { "number": 4 }, "kind": "a:m", "serial": 5, "crafts": 6, "choice": null, "job": job, "wake_at": [9, 1],
        "storage": { "a": { "values": {}, "timers": { "t": 8 } } },
    });
    let machine_bytes = [b"\x00\x04\x03a:m\x05\x06\x00\x01", &job_bytes[..], b"\x01\x09\x01\x01\x01a\x00\x01\x01t\x08"];
    assert_forms::<MachineState>(&machine, &machine_bytes.concat());

    let limits: Limits = postcard::from_bytes(&Vec::from_iter(1..=20)).unwrap();
    assert_eq!((limits.fuel_to_instantiate, limits.definitions, limits.faults), (1, 11, 20));
    assert_eq!(postcard::to_stdvec(&limits).unwrap(), Vec::from_iter(1..=20));
}

#[test]
fn later_limits_are_stored_amid_a_games_own_data() {
    let mut changed = Limits::default();
    (changed.reach, changed.faults) = (5, 3);
    for settings in [(Limits::default(), 7u8), (changed, 7)] {
        assert_eq!(postcard::from_bytes::<(Limits, u8)>(&postcard::to_stdvec(&settings).unwrap()).unwrap(), settings);
        assert_eq!(serde_json::from_value::<(Limits, u8)>(json!(settings)).unwrap(), settings);
    }
    assert!(serde_json::from_value::<Limits>(json!({ "raech": 5 })).unwrap_err().to_string().contains("`reach`"));
}

#[test]
fn a_gift_is_stored_in_a_section_of_its_ownership() {
    let mut gift: Ownership = postcard::from_bytes(b"\x01\x01\x01\x01\x00").unwrap();
    gift.give(IdentityId(1), Some(IdentityId(2)));
    let share = json!({ "extended": ["nobody", { "giver": ["required", [1, 1]] }] });
    let text = json!({ "builder": 1, "functional": true, "owner": 2, "share": share });
    assert_eq!(json!(gift), text);
    assert_forms::<Ownership>(&text, b"\x01\x01\x01\x02\x03\x00\x01\x05giver\x01\x02\x01\x01");
}

/// A state from a later release, with one more section on a record, by each way of storing it.
fn with_section(record: &str, need: u8) -> [Result<State, String>; 3] {
    let (_, state, ..): Kept = postcard::from_bytes(&frozen("kept.postcard")).unwrap();
    let section = [&b"\x01\x05magic"[..], &[need, 1, 42]].concat();

    let mut records = state.records();
    records.iter_mut().find(|(name, _)| name == record).unwrap().1.extend(&section);

    let mut text = json!(state);
    text["sections"] = json!({ record: { "magic": [(["optional", "required"][usize::from(need)]), [42]] } });

    let mut bytes = postcard::to_stdvec(&state).unwrap();
    bytes[0] = 2;
    bytes.extend([&[1, record.len() as u8], record.as_bytes(), &section].concat());
    [
        State::from_records(records).map_err(|error| error.to_string()),
        serde_json::from_value(text).map_err(|error| error.to_string()),
        // postcard keeps no message.
        postcard::from_bytes(&bytes).map_err(|_| "the section `magic`".into()),
    ]
}

#[test]
fn an_unknown_section_is_skipped_or_refused_by_name() {
    for record in ["header", "identity/1", "machine/0", "mod/tour", "value/tour/placed"] {
        for state in with_section(record, 0) {
            assert_eq!(state.unwrap().machines().len(), 1, "{record}");
        }
        for state in with_section(record, 1) {
            assert!(state.unwrap_err().contains("the section `magic`"), "{record}");
        }
    }
}

#[test]
fn a_state_with_sections_reads_back_from_the_middle_of_other_bytes() {
    let mut state = State::new(1);
    craftbox_tests::guests::base().load().unwrap().reconcile(&mut state).unwrap();
    assert!(json!(state)["sections"]["header"].is_object());
    let (read, after): (State, u8) = postcard::from_bytes(&postcard::to_stdvec(&(&state, 77u8)).unwrap()).unwrap();
    assert_eq!((json!(read), after), (json!(state), 77));
}
