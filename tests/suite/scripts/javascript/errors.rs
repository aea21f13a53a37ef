//! Each error has its file, line, source line and traceback.

use craftbox::FaultCause;

use super::{BODY, assert_mistake, fault_in, fault_of, game, line_of, machine, site};

#[test]
fn a_syntax_error() {
    assert_mistake(&game("let a = 1;\n\nlet = = 2;", &[]), "syntax", "main.js:3", "SyntaxError");
    let broken = [("lib/a (1).js", "\nexport const a = {;")];
    assert_mistake(&game("import './lib/a (1).js';", &broken), "syntax", "lib/a (1).js:2", "SyntaxError");
}

#[test]
fn bad_json_is_an_exception_and_no_syntax_error_of_the_script() {
    assert_mistake(&game("\nJSON.parse('{');", &[]), "init-failed", "main.js:2", "SyntaxError");
}

#[test]
fn an_exception_has_a_traceback_across_files() {
    let main = format!("{}\nimport {{ sift }} from './lib/sié.js';", machine("sift(slots);"));
    let library = "export function sift(slots) {\n  [1].forEach(() => {\n    throw new Error('no sand');\n  });\n}";
    let fault = fault_in(&mut site(&game(&main, &[("lib/sié.js", library)])));
    assert_eq!(
        format!("{fault:#}"),
        "the mod m failed in process(m:obey) at m/lib/sié.js:3: Error: no sand
    3 | throw new Error('no sand');
    in lib/sié.js:3
    in sift (lib/sié.js:2)
    in main.js:6"
    );
}

#[test]
fn whatever_is_thrown_has_its_line() {
    for (statement, words) in [
        ("throw 'plain';", r#"it threw "plain""#),
        ("throw null;", "it threw null"),
        ("slots[1].item;", "TypeError"),
        ("missing();", "missing is not defined"),
        ("api.context.random(0);", "random's bound"),
        ("api.item('late');", "only during init"),
        ("throw new Error('\\ud800\\x1b[2J');", "\u{fffd}\\u{1b}[2J"),
        ("Promise.reject(new Error('unheard'));", "unheard"),
        ("(async () => { await 1; throw new Error('later'); })();", "later"),
        ("queueMicrotask(() => { throw new Error('queued'); });", "queued"),
    ] {
        let fault = fault_of(&format!("let a;\n{statement}\nreturn say(a);"));
        assert!(matches!(fault.cause(), FaultCause::Exception(text) if text.contains(words)), "{fault:#}");
        assert_eq!(line_of(&fault), BODY + 1, "{fault:#}");
    }
}

#[test]
fn an_answer_of_the_wrong_shape_points_at_the_function() {
    let fault = fault_of("return { produse: [] };");
    assert!(fault.to_string().contains(r#""produse" is unknown in a craft"#), "{fault}");
    assert_eq!(line_of(&fault), 4);
}

#[test]
fn running_out_of_fuel_has_the_line_of_the_loop() {
    for endless in ["for (;;) {}", "while (true) {}", "do {} while (true);", "for (let i = 0; i >= 0; i %= 9) i++;"] {
        let fault = fault_of(&format!("function spin() {{\nMath.abs(1);\n{endless}\nMath.abs(2);\n}}\nspin();"));
        assert_eq!(fault.cause(), &FaultCause::Limit("fuel_per_call"));
        assert_eq!(fault.backtrace(), ["spin (main.js:8)", "main.js:11"], "{endless}");
    }
}

#[test]
fn a_typo_in_an_id_is_marked_in_its_statement() {
    let main = r#"import { init, item, recipe } from "craftbox";
init(() => {
  const structure = "shapeless";
  item("dust");
  recipe("brick", {
    category: "base:crafting",
    inputs: ["4 dusst"],
    structure,
    outputs: ["base:stone"],
  });
});"#;
    let mistake = assert_mistake(&game(main, &[]), "unknown-item", "main.js:7", "did you mean `m:dust`?");
    let location = mistake.location().unwrap();
    assert!(location.source()[location.span()].ends_with("dusst"));
}

#[test]
fn lines_are_the_same_however_the_file_was_saved() {
    for saved in ["\u{feff}// é\r\n\r\nmissing();\r\n", "// é\r\rmissing();", "#!/bin/craftbox\n\nmissing();"] {
        assert_mistake(&game(saved, &[]), "init-failed", "main.js:3", "missing is not defined");
    }
}

#[test]
fn a_misspelt_key_of_content_has_its_line() {
    let main = "import { define } from 'craftbox';\ndefine({\n  items: {\n    dust: { max_stak: 16 },\n  },\n});";
    assert_mistake(&game(main, &[]), "unknown-key", "main.js:4", "max_stack");
}
