//! Scripts that misbehave. Nothing changes, the error says why, and the next call works.

use craftbox::{FaultCause, Holder, Limits, ModStatus};

use super::{ADA, BODY, HERE, fault_in, game, limited, machine, site};
use crate::bench::assert_reports;

calls! {
    a_loop_after_a_write: "api.storage.set('mod', 'a', 1); for (;;) {}" => FaultCause::Limit("fuel_per_call"), "main.js:6";
    a_regular_expression_that_backtracks: "/(a*)*b/.test('a'.repeat(60));" => FaultCause::Limit("fuel_per_call"), "main.js:6";
    a_huge_power: "for (let n = 3n; ; ) n = n ** 2n % (1n << 500000n);" => FaultCause::Limit("fuel_per_call"), "";
    promises_without_end: "const again = () => { Promise.resolve().then(again); }; again(); return say(1);" => FaultCause::Limit("fuel_per_call"), "";
    a_getter_that_loops: "return { get produce() { for (;;) {} } };" => FaultCause::Limit("fuel_per_call"), "main.js:6";
    an_error_that_loops_when_shown: "throw Object.assign(new Error(), { toString() { for (;;) {} } });" => FaultCause::Limit("fuel_per_call"), "";
    an_error_that_throws_when_shown: "throw Object.assign(new Error(), { toString() { throw this; } });" => FaultCause::Exception(_), "cannot be shown";
    deeply_nested_json: "JSON.parse('['.repeat(100000));" => FaultCause::Limit("stack_bytes"), "";
    deeply_nested_source: "eval('!'.repeat(100000));" => FaultCause::Limit(_), "";
    a_flood_of_host_calls: "for (;;) api.environment.modId();" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_logs: "for (;;) console.log('line');" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_storage: "for (let n = 0; ; n++) api.storage.set('mod', `${n}`, new Uint8Array(10000));" => FaultCause::Limit("storage_bytes"), "";
    a_flood_of_timers: "for (let n = 0; ; n++) api.timers.start('mod', `${n}`, 1);" => FaultCause::Limit("fuel_per_call"), "";
    a_huge_argument: "api.storage.set('mod', 'a', new Uint8Array(5 << 20));" => FaultCause::Limit("bytes_per_call"), "";
    a_long_key: "api.storage.set('mod', 'k'.repeat(2000), true);" => FaultCause::Misuse(_), "main.js:6";
    a_timer_of_no_ticks: "api.timers.start('mod', 'ring', 0);" => FaultCause::Exception(_), "ticks must be";
    defining_after_init: "api.define({ items: { late: {} } });" => FaultCause::Exception(_), "only during init";
    an_async_answer: "return (async () => say(1))();" => FaultCause::Exception(_), "cannot be async";
    an_unknown_item: "return { produce: ['base:papper'] };" => FaultCause::BadAnswer(_), "did you mean `base:paper`?";
    a_malformed_id: "return { produce: ['Not\\x1b[2J an id'] };" => FaultCause::BadAnswer(_), "not a valid id";
    a_count_of_zero: "return { produce: ['0 base:paper'] };" => FaultCause::BadAnswer(_), "a count of 0";
    an_overflowing_count: "return { produce: ['4294967297 base:paper'] };" => FaultCause::Exception(_), "4294967297";
    taking_twice: "return { consume: [{ slot: 0 }, { slot: 0 }] };" => FaultCause::BadAnswer(_), "takes 2 from slot 0";
    a_wrong_slot: "return { consume: [{ slot: 99 }] };" => FaultCause::BadAnswer(_), "slot 99";
    too_many_stacks: "return { produce: Array(300).fill('base:paper') };" => FaultCause::BadAnswer(_), "more than 256";
    data_that_is_not_a_number: "return { produce: [{ item: 'base:paper', data: { x: NaN } }] };" => FaultCause::Exception(_), "finite";
    data_that_holds_itself: "const x = []; x.push(x); return { produce: [{ item: 'base:paper', data: { x } }] };" => FaultCause::Exception(_), "holds itself";
    data_that_is_too_large: "return { produce: [{ item: 'base:paper', data: { x: new Uint8Array(1 << 20) } }] };" => FaultCause::BadAnswer(_), "larger than";
    changing_the_language_under_the_sdk: "Array.prototype.map = () => [7]; return say(1);" => FaultCause::Exception(_), "";
}

#[test]
fn no_catch_finally_or_promise_outlives_a_limit() {
    let large_frames = format!("const f = () => f({}); f();", "0,".repeat(5000));
    for (misdeed, words) in [
        ("for (;;) {}", "`fuel_per_call`"),
        ("const f = () => 1 + f(); f();", "`stack_bytes`"),
        (&large_frames, "Maximum call stack size"),
        ("new ArrayBuffer(1 << 30);", "`memory_bytes`"),
        ("for (const all = []; ; ) all.push(new ArrayBuffer(30 << 20));", "`memory_bytes`"),
        ("api.storage.set('mod', 'a', new Uint8Array(5 << 20));", "`bytes_per_call`"),
    ] {
        for guarded in [
            "try { MISDEED } catch {} return say(1);",
            "try { MISDEED } finally { return say(1); }",
            "new Promise(() => { MISDEED }).catch(() => {}); return say(1);",
            "Promise.resolve().then(() => { MISDEED }).catch(() => {}); return say(1);",
        ] {
            let fault = fault_in(&mut site(&limited(game(&machine(&guarded.replace("MISDEED", misdeed)), &[]))));
            assert!(fault.to_string().contains(words), "{guarded}: {fault}");
            assert_eq!(fault.location().map(|at| at.line()), Some(BODY), "{guarded}: {fault}");
        }
    }
}

#[test]
fn misbehaving_in_init() {
    for (code, main, words) in [
        ("limit-exceeded", "for (;;) {}", "fuel_per_init"),
        ("limit-exceeded", "for (;;) await 1;", "fuel_per_init"),
        ("limit-exceeded", "for (let n = 0; ; n++) api.item(`i${n}`);", "`definitions`"),
        ("limit-exceeded", "for (let n = 0; ; n++) api.define({ items: { [`i${n}`]: {} } });", "definition"),
        ("limit-exceeded", "for (const text = 'x'.repeat(1e5); ; ) api.category('c', text);", "definition_bytes"),
        ("init-failed", "api.storage.set('mod', 'a', 1);", "no world or catalog during init"),
        ("reserved-prefix", "api.item('base:mine');", "base:mine"),
    ] {
        assert_reports(&limited(game(&format!("import * as api from 'craftbox';\n{main}"), &[])), code, words);
    }
}

#[test]
fn repeated_faults_quarantine_it_and_free_its_memory() {
    let mut limits = Limits::default();
    limits.faults = 2;
    let mut site = site(&game(&machine("throw 1;"), &[]).limits(limits));
    fault_in(&mut site);
    site.put(ADA, &site.order(1, "it"), Holder::Block(HERE));
    site.world.craft(ADA, HERE, 1).unwrap_err();
    let stats = site.stats("m");
    assert_eq!((stats.status, stats.memory_bytes), (ModStatus::Quarantined, 0));
}
