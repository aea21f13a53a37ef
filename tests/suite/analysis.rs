//! What `Catalog::analyze` finds in a pack, and what it keeps quiet about.

use crate::bench::game;

const GAME: &str = r##"
    items = { a = {}, b = {}, c = {}, x = {}, y = {}, bucket = {}, milk = { remainder = "bucket" }, saw = { max_damage = 2 } }
    tags.ab = ["a", "b"]
    machines.bench = { grid = [3, 3], categories = ["any"] }
"##;

/// Recipes `r0`, `r1` and so on, each as its structure, inputs and output, and then any other keys.
fn pack(recipes: &[(&str, &str, &str)], more: &str) -> craftbox::Catalog {
    let recipe = |(number, (structure, inputs, output)): (usize, &(&str, &str, &str))| {
        format!(
            "recipes.r{number} = {{ category = 'any', structure = '{structure}', outputs = [{output}], inputs = {inputs} }}\n"
        )
    };
    game(&format!("{GAME}{more}\n{}", recipes.iter().enumerate().map(recipe).collect::<String>()))
        .load_catalog()
        .unwrap()
}

fn found(recipes: &[(&str, &str, &str)], more: &str) -> Vec<String> {
    let line = |finding: &craftbox::Finding<'_>| {
        let subjects: Vec<_> = finding.subjects().iter().map(|id| id.name()).collect();
        format!("{} {}", finding.diagnostic().code(), subjects.join(" "))
    };
    pack(recipes, more).analyze().iter().map(line).collect()
}

#[test]
fn conflicts_are_found_across_tags_shifts_mirrors_turns_and_structures() {
    for (first, second) in [
        (("shaped", "[['a', '#ab']]"), ("shaped", "[['#ab', 'b | c | x']]")),
        (("identical", "[['', '', ''], ['', 'a', 'b']]"), ("shaped", "[['a', 'b']]")),
        (("shaped", "[['a', 'b']]"), ("shaped", "[['b', 'a']], mirrored = true")),
        (("identical", "[['', 'a', ''], ['', 'b', '']]"), ("rotating", "[['a', '', ''], ['', 'b', ''], ['', '', '']]")),
        (("shaped", "[['a'], ['b']]"), ("shapeless", "['b', '#ab']")),
        (("shapeless", "['a', 'b']"), ("subset", "['b', 'a']")),
    ] {
        let recipes = [(first.0, first.1, "'x'"), (second.0, second.1, "'y'")];
        assert_eq!(found(&recipes, ""), ["recipe-conflict r0 r1"], "{recipes:?}");
        let catalog = pack(&recipes, "");
        let findings = catalog.analyze();
        let (machine, grid) = findings[0].example().unwrap();
        assert_eq!(catalog.find_all(machine, grid).unwrap().len(), 2);
    }
}

#[test]
fn what_is_meant_is_not_reported() {
    assert_eq!(found(&[("subset", "['a']", "'x'"), ("subset", "['a', 'b']", "'y'")], ""), [""; 0]);
    assert_eq!(found(&[("shaped", "[['a', 'b']]", "'x'"), ("shapeless", "['a', 'b']", "'x'")], ""), [""; 0]);
    assert_eq!(
        found(&[("shaped", "[['a']]", "'x'"), ("shaped", "[['a']]", "'y'")], "categories.any.menu = true"),
        [""; 0]
    );
}

#[test]
fn a_recipe_that_others_cover_between_them_never_wins() {
    let recipes = [("shaped", "[['#ab']]", "'x'"), ("shaped", "[['a']]", "'x'"), ("shaped", "[['b']]", "'x'")];
    assert_eq!(found(&recipes, ""), ["never-wins r0"]);
    assert_eq!(found(&recipes[..2], ""), [""; 0]);
}

#[test]
fn dead_ends_are_found_with_their_cause() {
    let unlisted = "categories.lost = {}\nrecipes.z = { category = 'lost', structure = 'subset', inputs = ['a'], outputs = ['x'] }";
    for (recipes, more, words) in [
        (&[][..], unlisted, "no machine lists the category `g:lost`"),
        (&[("shaped", "[['a', 'a', 'a', 'a']]", "'x'")], "", "has a grid that fits"),
        (&[("shaped", "[['2 saw']]", "'x'")], "", "no slot holds `2 g:saw`"),
        (&[("shaped", "[['#none']]", "'x'")], "tags.none = []", "no item is in `#g:none`"),
    ] {
        let catalog = pack(recipes, more);
        let first = catalog.analyze()[0].diagnostic().clone();
        assert!(first.code() == "cannot-be-made" && first.message().contains(words), "{first}");
    }
    assert_eq!(found(&[], "tags.none = []"), ["empty-tag none"]);
}

#[test]
fn a_loop_that_gains_is_found_with_its_steps() {
    let catalog =
        pack(&[("shapeless", "['9 a']", "'x'"), ("shapeless", "['x']", "'5 c'"), ("shapeless", "['c']", "'2 a'")], "");
    let findings = catalog.analyze();
    assert_eq!((findings.len(), findings[0].diagnostic().code(), findings[0].steps().len()), (1, "item-loop", 3));
    let times = |name| findings[0].steps().iter().find(|(recipe, _)| recipe.id().name() == name).unwrap().1 as i64;
    let (r0, r1, r2) = (times("r0"), times("r1"), times("r2"));
    let net = [2 * r2 - 9 * r0, r0 - r1, 5 * r1 - r2];
    assert!(net.iter().all(|&gain| gain >= 0) && net.iter().any(|&gain| gain > 0), "{net:?}");
}

#[test]
fn loops_count_tags_by_products_catalysts_chances_and_wear() {
    for (recipes, is_loop) in [
        (&[("shapeless", "['9 a']", "'x'"), ("shapeless", "['x']", "'9 a'")][..], false),
        (&[("shapeless", "['9 a']", "'x'"), ("shapeless", "['x']", "'9 a', 'c'")], true),
        (&[("shapeless", "['#ab']", "'x'"), ("shapeless", "['x']", "'2 b'")], true),
        (&[("shapeless", "['a', 'c']", "'2 a'")], false),
        (&[("shapeless", "['a', { item = 'c', keep = true }]", "'2 a'")], true),
        (&[("shapeless", "['a', { item = 'saw', wear = 1 }]", "'2 a'")], false),
        (&[("shapeless", "['a']", "{ item = 'a', count = 3, chance = 0.3 }")], false),
        (&[("shapeless", "['a']", "{ item = 'a', count = 3, chance = 0.4 }")], true),
        (&[("shapeless", "['milk']", "'x'"), ("shapeless", "['x']", "'milk'")], true),
        (&[("shapeless", "['milk']", "'x'"), ("shapeless", "['x', 'bucket']", "'milk'")], false),
    ] {
        let found = found(recipes, "");
        assert_eq!(
            found.iter().map(|line| line.starts_with("item-loop")).collect::<Vec<_>>(),
            [true][..is_loop.into()],
            "{recipes:?}"
        );
    }
}
