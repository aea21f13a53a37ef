//! Scripts that misbehave. Nothing changes, the error says why, and the next call works.

use craftbox::{FaultCause, Holder, Limits, ModStatus};

use super::{ADA, BODY, HERE, answer_of, fault_in, game, limited, line_of, machine, site};
use crate::bench::assert_reports;

calls! {
    a_loop_after_a_write: "api.storage.set('mod', 'a', 1) while true do end" => FaultCause::Limit("fuel_per_call"), "main.lua:6";
    a_pattern_that_backtracks: "local _ = ('a'):rep(99):find(('a*'):rep(20) .. 'b')" => FaultCause::Limit("fuel_per_call"), "main.lua:6";
    a_long_move_of_nothing: "table.move({}, 1, 1 << 60, 2)" => FaultCause::Limit("fuel_per_call"), "main.lua:6";
    an_answer_that_loops_when_read: "return setmetatable({}, { __index = function() while true do end end })" => FaultCause::Limit("fuel_per_call"), "main.lua:6";
    a_finalizer_that_loops: "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()" => FaultCause::Limit("fuel_per_call"), "";
    a_debug_hook_that_loops: "debug.sethook(function() while true do end end, 'r') math.abs(1)" => FaultCause::Limit("fuel_per_call"), "";
    an_error_that_loops_when_shown: "error(setmetatable({}, { __tostring = function() while true do end end }))" => FaultCause::Limit("fuel_per_call"), "";
    an_error_that_fails_when_shown: "error(setmetatable({}, { __tostring = error }))" => FaultCause::Exception(_), "";
    a_yield_to_the_host: "coroutine.yield()" => FaultCause::Exception(_), "outside a coroutine";
    deep_recursion_through_c: "local function f() return ('x'):gsub('.', f) end f()" => FaultCause::Exception(_), "stack overflow";
    deeply_nested_source: "assert(load('return ' .. ('('):rep(100000)))" => FaultCause::Exception(_), "";
    a_flood_of_errors: "while true do pcall(error) end" => FaultCause::Limit("fuel_per_call"), "main.lua:6";
    a_flood_of_host_calls: "while true do api.environment.mod_id() end" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_logs: "while true do print('line') end" => FaultCause::Limit("fuel_per_call"), "";
    a_flood_of_storage: "local text = ('x'):rep(9000) for n = 1, 1e9 do api.storage.set('mod', 'k' .. n, text) end" => FaultCause::Limit("storage_bytes"), "";
    a_flood_of_timers: "for n = 1, 1e9 do api.timers.start('mod', 't' .. n, 1) end" => FaultCause::Limit("storage_bytes"), "";
    a_huge_argument: "api.storage.set('mod', 'a', api.bytes(('x'):rep(1024):rep(5 << 10)))" => FaultCause::Limit("bytes_per_call"), "";
    a_long_key: "api.storage.set('mod', ('k'):rep(2000), true)" => FaultCause::Misuse(_), "main.lua:6";
    a_timer_of_no_ticks: "api.timers.start('mod', 'ring', 0)" => FaultCause::Misuse(_), "0 ticks";
    a_random_number_below_zero: "api.context.random(0)" => FaultCause::Misuse(_), "below 0";
    defining_after_init: "api.define { items = { late = {} } }" => FaultCause::Exception(_), "only while the script loads";
    defining_after_init_past_the_api: "select(2, debug.getupvalue(api.item, 1)).is_in_init = true api.item('late')" => FaultCause::Misuse(_), "outside `init`";
    acting_in_a_processor: "api.world.give('inventory', 'base:diamond')" => FaultCause::Misuse(_), "main.lua:6";
    an_unknown_item: "return { produce = { 'base:papper' } }" => FaultCause::BadAnswer(_), "did you mean `base:paper`?";
    a_malformed_id: "return { produce = { 'Not\\x1b[2J an id' } }" => FaultCause::BadAnswer(_), "not a valid id";
    a_count_of_zero: "return { produce = { '0 base:paper' } }" => FaultCause::BadAnswer(_), "a count of 0";
    an_overflowing_count: "return { produce = { { item = 'base:paper', count = 4294967297 } } }" => FaultCause::Exception(_), "4294967297";
    taking_nothing: "return { consume = { { slot = 1, count = 0 } } }" => FaultCause::BadAnswer(_), "count of 0 from slot 1";
    taking_twice: "return { consume = { { slot = 1 }, { slot = 1 } } }" => FaultCause::BadAnswer(_), "takes 2 from slot 1";
    taking_from_an_empty_slot: "return { consume = { { slot = 2 } } }" => FaultCause::BadAnswer(_), "slot 2, which holds 0";
    a_wrong_slot: "return { consume = { { slot = 99 } } }" => FaultCause::BadAnswer(_), "slot 99, and the machine has 2";
    too_many_stacks: "local all = {} for n = 1, 300 do all[n] = 'base:paper' end return { produce = all }" => FaultCause::BadAnswer(_), "more than 256";
    data_that_is_not_a_number: "return { produce = { { item = 'base:paper', data = { x = 0 / 0 } } } }" => FaultCause::Exception(_), "finite";
    data_that_holds_itself: "local x = {} x[1] = x return { produce = { { item = 'base:paper', data = { x = x } } } }" => FaultCause::Exception(_), "holds itself";
    data_that_doubles_at_each_depth: "local x = {} for _ = 1, 30 do x = { x, x } end api.storage.set('mod', 'a', x)" => FaultCause::Limit(_), "";
    data_that_is_too_large: "return { produce = { { item = 'base:paper', data = { x = ('x'):rep(1024):rep(300) } } } }" => FaultCause::BadAnswer(_), "larger than";
}

#[test]
fn no_pcall_coroutine_or_closing_outlives_a_limit() {
    for (misdeed, limit) in [
        ("while true do end", "fuel_per_call"),
        ("local _ = ('x'):rep(1 << 30)", "memory_bytes"),
        ("api.storage.set('mod', 'a', api.bytes(('x'):rep(1024):rep(5 << 10)))", "bytes_per_call"),
    ] {
        for guarded in [
            "pcall(function() MISDEED end) return say(1)",
            "xpcall(function() MISDEED end, say) return say(1)",
            "xpcall(error, function() MISDEED end) return say(1)",
            "coroutine.resume(coroutine.create(function() MISDEED end)) return say(1)",
            "load(function() MISDEED end) return say(1)",
            "pcall(function() local _ <close> = setmetatable({}, { __close = function() MISDEED end }) error() end) return say(1)",
        ] {
            let fault = fault_in(&mut site(&limited(game(&machine(&guarded.replace("MISDEED", misdeed)), &[]))));
            assert_eq!((fault.cause(), line_of(&fault)), (&FaultCause::Limit(limit), BODY), "{guarded}: {fault}");
        }
    }
}

#[test]
fn hoarding_and_endless_recursion_end_at_a_limit() {
    let mut limits = Limits::default();
    limits.memory_bytes = 2 << 20;
    for hoarding in [
        "local all = {} while true do all[#all + 1] = {} end",
        "local function f() return 1 + f() end f()",
        "local all = {} while true do all[#all + 1] = coroutine.create(print) end",
    ] {
        let body = format!("pcall(function() {hoarding} end) return say(1)");
        let fault = fault_in(&mut site(&game(&machine(&body), &[]).limits(limits.clone())));
        assert_eq!(fault.cause(), &FaultCause::Limit("memory_bytes"), "{hoarding}");
    }
}

#[test]
fn nesting_as_deep_as_lua_allows_fits_in_the_stack() {
    let body = "local depth = 0
        local function f() depth = depth + 1 return coroutine.wrap(function() return (('x'):gsub('.', f)) end)() end
        return say(select(2, pcall(f)):match('stack overflow') .. ' ' .. tostring(depth > 50))";
    assert_eq!(answer_of(body), "stack overflow true");
}

#[test]
fn the_memory_of_exceptions_counts_for_the_mod() {
    let used = |body| {
        let mut site = site(&game(&machine(body), &[]));
        site.ask(HERE, "it");
        site.stats("m").memory_bytes
    };
    let plain = used("pcall(print) return say(1)");
    assert!(used("pcall(error) return say(1)") > plain);

    let mut limits = Limits::default();
    limits.memory_bytes = plain;
    let fault = fault_in(&mut site(&game(&machine("pcall(error) return say(1)"), &[]).limits(limits)));
    assert_eq!(fault.cause(), &FaultCause::Limit("memory_bytes"));
}

#[test]
fn misbehaving_in_init() {
    for (code, main, words) in [
        ("limit-exceeded", "while true do end", "fuel_per_init"),
        ("limit-exceeded", "local _ = ('x'):rep(1 << 30)", "memory_bytes"),
        ("limit-exceeded", "for n = 1, 1e9 do craftbox.item('i' .. n) end", "`definitions`"),
        ("limit-exceeded", "while true do craftbox.category('c', { name = ('x'):rep(1e5) }) end", "definition_bytes"),
        ("init-failed", "craftbox.storage.set('mod', 'a', 1)", "is for after `init`"),
        ("reserved-prefix", "craftbox.item('base:mine')", "base:mine"),
    ] {
        assert_reports(&limited(game(main, &[])), code, words);
    }
}

#[test]
fn repeated_faults_quarantine_it_and_free_its_memory() {
    let mut limits = Limits::default();
    limits.faults = 2;
    let mut site = site(&game(&machine("error()"), &[]).limits(limits));
    fault_in(&mut site);
    site.put(ADA, &site.order(1, "it"), Holder::Block(HERE));
    site.world.craft(ADA, HERE, 1).unwrap_err();
    let stats = site.stats("m");
    assert_eq!((stats.status, stats.memory_bytes), (ModStatus::Quarantined, 0));
}
