//! Packs whose shape is hard to analyse are still finished within the bound on work, or say that they were not.

use craftbox::{Catalog, Finding, Structure, Usage};
use craftbox_tests::large_packs::{Tangle, load};

fn codes(findings: &[Finding<'_>]) -> Vec<String> {
    findings.iter().map(|finding| finding.diagnostic().code().into()).collect()
}

/// For loops of recipes that name single items.
fn assert_gains(catalog: &Catalog, finding: &Finding<'_>) {
    let mut net = std::collections::HashMap::<_, i128>::new();
    for &(recipe, times) in finding.steps() {
        for each in recipe.ingredients().iter().filter(|each| each.usage() == Usage::Consume) {
            *net.entry(each.items()[0]).or_default() -= i128::from(times) * i128::from(each.count());
        }
        for (_, stack) in recipe.outputs().iter().flat_map(|output| output.choices()) {
            *net.entry(stack.item()).or_default() += i128::from(times) * i128::from(stack.count());
        }
    }
    let is_gain = net.values().all(|&count| count >= 0) && net.values().any(|&count| count > 0);
    assert!(is_gain, "{} in {catalog:?}", finding.diagnostic());
}

#[test]
fn large_packs_without_a_loop_are_searched_to_the_end() {
    for tangle in [Tangle::Recycling, Tangle::Ring, Tangle::Web] {
        assert_eq!(codes(&load(tangle.definitions(2000)).analyze()), [""; 0], "{tangle:?}");
    }
}

#[test]
fn one_loop_among_thousands_of_recipes_is_found() {
    for (tangle, input, output) in
        [(Tangle::Recycling, "i900", "2 i900"), (Tangle::Ring, "i1999", "2 i0"), (Tangle::Web, "i7", "i8")]
    {
        let mut game = tangle.definitions(2000);
        game.machine("press").category("pressing");
        game.recipe("cheat", "pressing", Structure::Shapeless).row([input]).output(output);
        if let Tangle::Web = tangle {
            game.recipe("back", "pressing", Structure::Shapeless).row(["i8"]).output("2 i7");
        }
        let catalog = load(game);
        let findings = catalog.analyze();
        assert_eq!(codes(&findings), ["item-loop"], "{tangle:?}");
        assert!(findings[0].subjects().iter().any(|id| id.name() == "cheat"));
        assert_gains(&catalog, &findings[0]);
    }
}

#[test]
fn a_pack_full_of_loops_gives_some_and_names_the_search_that_stopped() {
    let catalog = load(Tangle::GenerousRecycling.definitions(2000));
    let mut findings = catalog.analyze();
    let last = findings.pop().unwrap().diagnostic().clone();
    assert!(last.code() == "analysis-incomplete" && last.message().contains("item loops"), "{last}");
    assert_eq!(codes(&findings), ["item-loop"; 20]);
    findings.iter().for_each(|finding| assert_gains(&catalog, finding));
}

#[test]
fn a_loop_is_found_through_deeply_nested_tags() {
    let mut game = Tangle::NestedTags.definitions(600);
    assert_eq!(codes(&load(game.clone()).analyze()), [""; 0]);
    game.item("last");
    game.machine("press").category("pressing");
    game.recipe("squash", "pressing", Structure::Shapeless).row(["#t599"]).output("last");
    game.recipe("cheat", "pressing", Structure::Shapeless).row(["last"]).output("2 i0");
    let catalog = load(game);
    let findings = catalog.analyze();
    assert_eq!(codes(&findings), ["item-loop"]);
    assert!(findings[0].subjects().iter().any(|id| id.name() == "cheat"));
}

#[test]
fn a_loop_is_found_through_a_tag_whose_items_leave_different_things() {
    let mut game = Tangle::Ring.definitions(100);
    game.item("milk").remainder("i0");
    game.tag("drinks", ["milk", "i50"]);
    game.machine("press").category("pressing");
    game.recipe("cheat", "pressing", Structure::Shapeless).row(["#drinks"]).output("2 i1");
    assert_eq!(codes(&load(game).analyze()), ["item-loop"]);
}

#[test]
fn recipes_on_nested_tags_are_one_conflict_until_there_are_too_many_pairs() {
    let catalog = load(Tangle::NestedRivals.definitions(200));
    let findings = catalog.analyze();
    assert_eq!((codes(&findings), findings[0].subjects().len()), (vec!["recipe-conflict".into()], 200));
    let catalog = load(Tangle::NestedRivals.definitions(800));
    let findings = catalog.analyze();
    assert_eq!(codes(&findings), ["recipe-conflict", "analysis-incomplete"]);
    assert!(findings[1].diagnostic().message().contains("the search for conflicts"));
}
