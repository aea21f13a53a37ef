//! The shape of the API. The port in `tests/ports/lua` uses all of it.

use std::collections::BTreeSet;

use craftbox::{Limits, Target};
use craftbox_tests::packages::read_folder;
use craftbox_tests::root;

use super::{ADA, HERE, answer_of, game};
use crate::site::Site;

#[test]
fn editors_know_exactly_the_functions_that_there_are() {
    let body = "local names = {}
        local function list(path, members)
          for name, member in pairs(members) do
            if type(member) == 'table' then list(path .. name .. '.', member) end
            if type(member) == 'function' then names[#names + 1] = path .. name end
          end
        end
        list('craftbox.', api)
        list('for_blocks.', api.hooks.for_blocks('base:stone'))
        list('Slots:', getmetatable(slots).__index)
        return say(table.concat(names, ' '))";
    let present: BTreeSet<String> = answer_of(body).split(' ').map(String::from).collect();

    let texts = read_folder(&root().join("sdk/lua/src")).into_values().map(|bytes| String::from_utf8(bytes).unwrap());
    let mut declared = BTreeSet::new();
    for line in texts.collect::<String>().lines() {
        let Some((name, _)) = line.strip_prefix("function ").and_then(|rest| rest.split_once('(')) else { continue };
        declared.insert(name.replace("HooksForBlocks.", "for_blocks.").replace("BlockHooks.", "for_blocks."));
        declared.extend(name.strip_prefix("BlockHooks.").map(|hook| format!("craftbox.hooks.{hook}")));
    }
    assert_eq!(present, declared);
}

#[test]
fn a_value_comes_back_as_it_was_stored() {
    let body = "api.storage.set('machine', 'k', { 1, 1.0, math.mininteger, api.bytes('\\0\\xff'), {}, api.map(), { a = false } })
        api.storage.set('mod', 'copy', api.storage.get('machine', 'k'))
        return say('')";
    let mut site = super::site(&game(&super::machine(body), &[]));
    site.ask(HERE, "it");
    let (_, copy) = site.world.state().storage("m").next().unwrap();
    let expected = r#"[1,1.0,-9223372036854775808,{"$bytes":[0,255]},[],{},{"a":false}]"#;
    assert_eq!(serde_json::to_string(copy).unwrap(), expected);
}

#[test]
fn a_slow_start_of_the_second_instance_does_not_get_requests_refused() {
    let main = "for _ = 1, 3e6 do end
        craftbox.hooks.access(function() end)
        craftbox.command('fill', 'Fills a chest', function()
          for _ = 1, 2 do craftbox.must(craftbox.world.give({ x = 0, y = 0, z = 0 }, 'base:stick')) end
        end)";
    let mut site = Site::new(&game(main, &[]));
    site.build(ADA, "chest", HERE);
    let command = site.catalog.parse_command("m:fill").unwrap();
    site.world.run_command(ADA, command, &[], Target::Place(HERE)).unwrap();
    assert_eq!(site.inputs(HERE), "2 stick");
    assert!(site.stats("m").fuel > Limits::default().fuel_per_call, "it still pays for the start");
}

#[test]
fn a_hook_that_keeps_failing_is_not_restarted_for_every_request() {
    let main = "for _ = 1, 3e6 do end
        craftbox.hooks.access(function() error('no') end)
        craftbox.command('fill', 'Fills a chest', function()
          for _ = 1, 20 do craftbox.world.give({ x = 0, y = 0, z = 0 }, 'base:stick') end
        end)";
    let mut limits = Limits::default();
    limits.faults = u64::MAX;
    let mut site = Site::new(&game(main, &[]).limits(limits));
    site.build(ADA, "chest", HERE);
    let command = site.catalog.parse_command("m:fill").unwrap();
    site.world.run_command(ADA, command, &[], Target::Place(HERE)).unwrap();
    assert_eq!(site.stats("m").faults, 2, "after the first start, and after the one that used up the allowance");
}

#[test]
fn each_script_in_the_docs_loads_and_the_readmes_mill_grinds() {
    let scripts = |page| craftbox_tests::manual::blocks(page, "lua");
    let in_manual = scripts("docs/lua.md");
    assert!(in_manual.len() >= 4);
    for script in &in_manual {
        game(script, &[]).load().unwrap_or_else(|error| panic!("{script}\n{error}"));
    }

    let whole_mod = scripts("README.md").remove(0);
    assert!(whole_mod.lines().count() < 10);
    let mut site = Site::new(&game(&whole_mod, &[]));
    site.build(ADA, "m:mill", HERE).fill(ADA, "stone", HERE);
    assert_eq!(site.world.craft(ADA, HERE, 1), Ok(1));
    assert!(site.outputs(HERE).ends_with("dust") && site.inputs(HERE).is_empty());
}
