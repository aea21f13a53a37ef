//! What the language gives a script.

use super::{HERE, answer_of, fault_in, game, machine, site};
use crate::bench::assert_reports;

#[test]
fn chance_and_time_do_not_depend_on_a_restart() {
    let body = "if (api.context.tick() === 1) throw 1;
        return say([Math.random(), Math.random(), new Date().toISOString(), new Date(0).getTimezoneOffset()].join(' '));";
    let answers = [false, true].map(|restarts| {
        let mut site = site(&game(&machine(body), &[]));
        let first = site.ask(HERE, "it");
        site.tick(1);
        if restarts {
            fault_in(&mut site);
        } else {
            site.ask(HERE, "behave");
        }
        site.tick(39);
        [first, site.ask(HERE, "it")]
    });
    assert_eq!(answers[0], answers[1]);
    let [first, second] = answers[0].each_ref().map(|answer| answer.split(' ').collect::<Vec<_>>());
    assert_eq!(second[2..], ["1970-01-01T00:00:02.000Z", "0"]);
    assert!(first[0] != first[1] && first[0] != second[0], "{answers:?}");
    assert!((0.0..1.0).contains(&first[0].parse::<f64>().unwrap()));
}

#[test]
fn nothing_of_a_system_is_there() {
    let names = "['std', 'os', 'require', 'process', 'fetch', 'setTimeout', 'print', 'scriptArgs', 'console']";
    assert_eq!(answer_of(&format!("return say({names}.filter((name) => name in globalThis));")), "console");
}

#[test]
fn a_promise_is_settled_within_its_call() {
    let body =
        "Promise.reject(1).catch(() => api.storage.set('mod', 'a', 1)); return say(api.storage.keys('mod').length);";
    let mut site = site(&game(&machine(body), &[]));
    assert_eq!([site.ask(HERE, "it"), site.ask(HERE, "behave")], ["0", "1"]);
    assert_reports(&game("await new Promise(() => {});", &[]), "init-failed", "nothing settles");
}

#[test]
fn memory_does_not_grow_with_calls() {
    let body =
        "for (let i = 0; i < 50; i++) { api.storage.set('machine', 'k', ['x'.repeat(500), new Uint8Array(500), i]);
        api.storage.get('machine', 'k'); } return say('x'.repeat(1000));";
    let mut site = site(&game(&machine(body), &[]));
    let mut after = |calls| {
        for _ in 0..calls {
            site.ask(HERE, "it");
            site.tick(1);
        }
        site.stats("m").memory_bytes
    };
    assert_eq!(after(5), after(100));
}
