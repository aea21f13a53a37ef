//! What the language gives a script.

use std::collections::BTreeSet;

use craftbox::Package;
use craftbox_tests::packages::{files, manifest};

use super::{HERE, answer_of, fault_in, game, machine, site};

#[test]
fn the_order_of_pairs_does_not_depend_on_when_the_collector_runs() {
    let order = |between: &str| {
        answer_of(&format!(
            "local set, objects, seen = {{}}, {{}}, {{}}
            for n = 1, 20 do objects[n] = {{}} set['k' .. n], set[objects[n]] = n, -n end
            for n = 1, 20, 2 do set['k' .. n], set[objects[n]] = nil, nil end
            {between}
            for n = 19, 1, -2 do set['k' .. n], set[objects[n]] = n, -n end
            for _, n in pairs(set) do seen[#seen + 1] = n end
            return say(table.concat(seen, ' '))"
        ))
    };
    let collected = order("collectgarbage()");
    assert_eq!(collected.split(' ').count(), 40);
    assert_eq!(collected, order(""));
}

#[test]
fn chance_addresses_and_the_order_of_keys_do_not_depend_on_a_restart() {
    let body = "if api.context.tick() == 1 then error('restart') end
        local set, seen = {}, { math.random(1 << 40), math.random(1 << 40), tostring({}), ('%p'):format(say) }
        for n = 1, 20 do set[{}], set['k' .. n] = n, -n end
        for _, n in pairs(set) do seen[#seen + 1] = n end
        return say(table.concat(seen, ' '))";
    let answers = [false, true].map(|restarts| {
        let mut site = site(&game(&machine(body), &[]));
        let first = site.ask(HERE, "it");
        site.tick(1);
        if restarts {
            fault_in(&mut site);
        } else {
            site.ask(HERE, "behave");
        }
        site.tick(1);
        [first, site.ask(HERE, "it")]
    });
    assert_eq!(answers[0], answers[1]);
    let rolls: BTreeSet<_> = answers[0].iter().flat_map(|answer| answer.split(' ').take(2)).collect();
    assert_eq!(rolls.len(), 4, "{answers:?}");
}

#[test]
fn nothing_of_a_system_is_there() {
    let body = "local found = {}
        for name, value in pairs { os = os, io = io, dofile = dofile, loadfile = loadfile, loadlib = package.loadlib,
          searchers = package.searchers, console = debug.debug, load = load } do found[#found + 1] = name end
        return say(table.concat(found, ' '))";
    assert_eq!(answer_of(body), "load");
    assert!(answer_of("return say(select(2, load(string.dump(say))))").contains("only text"));
}

#[test]
fn each_mod_has_globals_of_its_own() {
    let other = files([("mod.toml", &*manifest("a", "script = 'a.lua'")), ("a.lua", "secret, string.rep = 1, nil")]);
    let loader = game(&machine("return say(tostring(secret) .. ('!'):rep(2))"), &[]);
    assert_eq!(site(&loader.mods(Package::from_files("a", other))).ask(HERE, "it"), "nil!!");
}

#[test]
fn the_api_works_whatever_a_script_does_to_the_globals() {
    let main = machine("return say(slots:find('base:stone') .. api.with_damage('2 base:stick', 1).count)")
        + "\ntype, pairs, ipairs, next, string.match, table.concat = nil";
    assert_eq!(site(&game(&main, &[])).ask(HERE, "it"), "12");
}

#[test]
fn a_small_mod_takes_under_a_megabyte_and_blocks_of_any_size_keep_their_bytes() {
    let mut site = site(&game(&machine("pcall(error) return say(1)"), &[]));
    site.ask(HERE, "it");
    assert!(site.stats("m").memory_bytes < 1_000_000);

    let main = "local sizes, texts = {}, {}
        for size = 1, 600 do sizes[size] = size end
        -- A string has a header of about 24 bytes.
        for power = 10, 16 do for off = -28, -20 do sizes[#sizes + 1] = (1 << power) + off end end
        for round = 1, 2 do
          for place, size in ipairs(sizes) do texts[place] = string.char(place % 251):rep(size) end
          collectgarbage()
          for place, text in ipairs(texts) do assert(text == string.char(place % 251):rep(sizes[place])) end
        end";
    game(main, &[]).load().unwrap();
}

#[test]
fn memory_does_not_grow_with_calls_or_caught_errors() {
    let body = "for n = 1, 50 do
          api.storage.set('machine', 'k', { ('x'):rep(500), n })
          api.storage.get('machine', 'k')
          pcall(api.storage.set, 'machine', 'k', { ('x'):rep(500), 1, print })
          for _ = 1, 4 do pcall(error, n) end
        end
        return say(('x'):rep(1000))";
    let mut site = site(&game(&machine(body), &[]));
    let mut after = |calls| {
        for _ in 0..calls {
            site.ask(HERE, "it");
            site.tick(1);
        }
        site.stats("m").memory_bytes
    };
    assert_eq!(after(30), after(100));
}
