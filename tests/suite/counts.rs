//! A count and an id that are written in a form that we do not read.

use crate::bench::{assert_reports, diagnostics, game};

const ITEMS: &str = "items = { salt = {}, coal = {} }\ntags.salts = ['salt']\nmachines.m.categories = ['c']";

fn recipe(input: &str, output: &str) -> craftbox::Loader {
    game(&format!(
        "{ITEMS}\nrecipes.r = {{ category = 'c', structure = 'subset', inputs = [{input}], outputs = [{output}] }}"
    ))
}

#[test]
fn the_remedy_is_the_right_form_wherever_a_stack_is_read() {
    let catalog = game(ITEMS).load_catalog().unwrap();
    for (written, right) in [
        ("2x g:salt", "2 g:salt"),
        ("2X G:Salt", "2 g:salt"),
        ("g:salt x2", "2 g:salt"),
        ("g:salt x 2", "2 g:salt"),
        ("2*salt", "2 salt"),
        ("2 * salt", "2 salt"),
        ("2 x salt", "2 salt"),
        ("2×salt", "2 salt"),
        ("x2 salt", "2 salt"),
        ("salt*2", "2 salt"),
        ("salt 2", "2 salt"),
        ("salt (2)", "2 salt"),
        ("salt: 2", "2 salt"),
        ("2.0 salt", "2 salt"),
        ("+2 salt", "2 salt"),
        ("1,000 salt", "1000 salt"),
    ] {
        let (remedy, cell) = (format!("write `{right}`"), format!("'{written}'"));
        assert_reports(&recipe(&cell, "'coal'"), "bad-id", &remedy);
        assert_reports(&recipe("'coal'", &cell), "bad-id", &remedy);
        assert_reports(&recipe("'coal'", &format!("{{ pool = [{{ item = {cell} }}] }}")), "bad-id", &remedy);
        let error = catalog.parse_stack(written).unwrap_err().to_string();
        assert!(error.ends_with(&remedy), "{error}");
        assert!(catalog.parse_stack(right).is_ok());
    }
}

#[test]
fn tags_choices_and_numbers_that_are_no_counts() {
    for (written, words) in [
        ("'2x #salts'", "write `2 #salts`"),
        ("'#g:salts x2'", "write `2 #g:salts`"),
        ("'coal | 2 salt'", "before all choices"),
        ("{ any_of = ['2 salt'] }", "as `count`"),
        ("'2.5 salt'", "at least 1, as in `2 salt`"),
        ("'-1 salt'", "at least 1"),
        ("'1,5 salt'", "at least 1"),
        ("'Rock Salt'", "write `rock_salt`"),
    ] {
        assert_reports(&recipe(written, "'coal'"), "bad-id", words);
    }
}

#[test]
fn where_no_count_can_stand_none_is_suggested() {
    assert_reports(&game(&format!("{ITEMS}\ntags.t = ['2x g:salt']")), "bad-id", "so write `g:salt`");
    let found = diagnostics(&game("items.'Tier 2' = {}"));
    assert!(found[0].to_string().contains("write `tier_2`"), "{found:?}");
}
