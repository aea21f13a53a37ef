//! Each error has its file, line, source line and traceback.

use craftbox::FaultCause;

use super::{BODY, answer_of, assert_mistake, fault_in, fault_of, game, line_of, machine, site};

#[test]
fn a_syntax_error() {
    assert_mistake(&game("local a = 1\n\nlocal = = 2", &[]), "syntax", "main.lua:3", "<name> expected");
    // Lua cuts a name of this length short in its own messages.
    let name = "long_".repeat(15);
    let broken = [(&*format!("lib/{name}.lua"), "\nreturn { ;; }")];
    let place = format!("lib/{name}.lua:2");
    assert_mistake(&game(&format!("require 'lib.{name}'"), &broken), "syntax", &place, "unexpected symbol");
}

#[test]
fn an_error_has_a_traceback_across_files_and_coroutines() {
    let library = "local lib = {}\nfunction lib.sift()\n  error('no sand')\nend\nreturn lib";
    let fault = fault_in(&mut site(&game(&machine("require('lib.sié').sift()"), &[("lib/sié.lua", library)])));
    assert_eq!(
        format!("{fault:#}"),
        "the mod m failed in process(m:obey) at m/lib/sié.lua:3: no sand
    3 | error('no sand')
    in sift (lib/sié.lua:3)
    in main.lua:6"
    );
    let fault = fault_of("local step = coroutine.wrap(function()\nerror('inside')\nend)\nstep()");
    assert_eq!(fault.backtrace(), ["main.lua:7", "main.lua:9"]);
}

#[test]
fn whatever_is_raised_has_its_line() {
    for (statement, words) in [
        ("error('plain', 0)", "plain"),
        ("error()", "is nil"),
        ("error({})", "is a table"),
        ("error({ message = 'boxed' })", "boxed"),
        ("error(setmetatable({}, { __tostring = function() return 'shown' end }))", "shown"),
        ("a = slots[2].item", "attempt to index a boolean value"),
        ("missing()", "global 'missing'"),
        ("a = ('x'):rep({})", "bad argument #1 to 'rep'"),
        ("api.context.random('six')", "`below` must be a whole number"),
        ("api.storage.get('world', 'k')", "one of mod, machine"),
        ("api.storage.set('mod', 'k', { 1, a = 2 })", "both numbers and names"),
        ("api.storage.set('mod', 'k', '\\xff')", "not UTF-8"),
        ("slots.find('base:stone')", "a colon"),
        ("api.item('late')", "only while the script loads"),
        ("error('\\xff\\x1b[2J')", "?\\u{1b}[2J"),
    ] {
        let fault = fault_of(&format!("local a\n{statement}\nreturn say(a)"));
        assert!(matches!(fault.cause(), FaultCause::Exception(text) if text.contains(words)), "{fault:#}");
        assert_eq!(line_of(&fault), BODY + 1, "{fault:#}");
    }
}

#[test]
fn an_error_that_load_catches_is_no_fault() {
    assert_eq!(answer_of("return say(select(2, load(function() error('unread', 0) end)))"), "unread");
}

#[test]
fn an_answer_of_the_wrong_shape_points_at_the_function() {
    for (answer, words) in [
        ("{ produse = {} }", "unknown key `produse`"),
        ("{ consume = { slot = 1 } }", "needs braces too"),
        ("{ consume = { { slot = 0 } } }", "from 1 to"),
        ("{ produce = { { item = 'base:paper', count = 1.5 } } }", "not 1.5"),
        ("'base:paper'", "must be a table"),
    ] {
        let fault = fault_of(&format!("return {answer}"));
        assert!(fault.to_string().contains(words), "{fault}");
        assert_eq!(line_of(&fault), 4);
    }
}

#[test]
fn running_out_of_fuel_has_the_line_of_the_loop() {
    for endless in ["while true do end", "repeat until false", "for _ = 1, math.huge do end", "::again:: goto again"] {
        let fault = fault_of(&format!("local function spin()\nmath.abs(1)\n{endless}\nmath.abs(2)\nend\nspin()"));
        assert_eq!(fault.cause(), &FaultCause::Limit("fuel_per_call"));
        assert_eq!(fault.backtrace(), ["spin (main.lua:8)", "main.lua:11"], "{endless}");
    }
}

#[test]
fn a_typo_in_an_id_is_marked_in_its_statement() {
    let main = r#"craftbox.item("dust")
local structure = "shapeless"
craftbox.recipe("brick", {
  category = "base:crafting",
  inputs = { "4 dusst" },
  structure = structure,
  outputs = { "base:stone" },
})"#;
    let mistake = assert_mistake(&game(main, &[]), "unknown-item", "main.lua:5", "did you mean `m:dust`?");
    let location = mistake.location().unwrap();
    assert!(location.source()[location.span()].contains("dusst"));
    let main = "\ncraftbox.machine('mill', { processor = 'grnd' })\ncraftbox.processor('grind', print)";
    assert_mistake(&game(main, &[]), "unknown-processor", "main.lua:2", "did you mean `m:grind`?");
}

#[test]
fn a_misspelt_key_of_content_has_its_line() {
    let main = "craftbox.define {\n  items = {\n    dust = { max_stak = 16 },\n  },\n}";
    assert_mistake(&game(main, &[]), "unknown-key", "main.lua:3", "max_stack");
}

#[test]
fn lines_are_the_same_however_the_file_was_saved() {
    for saved in ["\u{feff}-- é\r\n\r\nmissing()\r\n", "-- é\r\rmissing()", "#!/bin/lua\n\nmissing()"] {
        assert_mistake(&game(saved, &[]), "init-failed", "main.lua:3", "global 'missing'");
    }
}
