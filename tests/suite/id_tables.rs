//! Id tables and translators, as a game with its own save format uses them.

use craftbox::{Catalog, CatalogId, IdChangeKind, IdTable, SaveId, SaveTables, TableError, Translator, WireId};
use craftbox_tests::packages::data_mod;

use crate::bench::{assert_reports, game};

fn catalog(game_content: &str, mods: &[(&str, &str)]) -> Catalog {
    mods.iter()
        .fold(game(game_content), |loader, (id, content)| loader.mods(data_mod(id, "", content)))
        .load_catalog()
        .unwrap()
}

fn items(tables: &SaveTables) -> String {
    tables
        .table("item")
        .unwrap()
        .entries()
        .map(|(integer, id)| format!("{}={id}", integer.0))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_new_entry_takes_its_default_integer_if_that_was_never_used_and_else_the_next() {
    let (a, b, c) = (("a", "items.x = {}"), ("b", "items.x = {}"), ("c", "items.x = {}"));
    let mut tables = SaveTables::new(&catalog("items.x = {}", &[b]));
    let changes = tables.reconcile(&catalog("items.x = {}", &[a, b, c])).unwrap();
    assert_eq!(items(&tables), "0=g:x 1=b:x 3=c:x 4=a:x");
    let changes: Vec<_> = changes.iter().map(|each| (each.id.prefix(), each.change.clone())).collect();
    assert_eq!(
        changes,
        [("b", IdChangeKind::Moved(CatalogId(2))), ("c", IdChangeKind::Added), ("a", IdChangeKind::Added)]
    );

    let only_game = catalog("items.x = {}", &[]);
    assert!(tables.reconcile(&only_game).unwrap().iter().all(|each| each.change == IdChangeKind::Missing));
    assert_eq!(items(&tables), "0=g:x 1=b:x 3=c:x 4=a:x");
    tables.purge(&only_game);
    tables.reconcile(&catalog("items.x = {}", &[b])).unwrap();
    assert_eq!(items(&tables), "0=g:x 5=b:x", "purged integers stay spent");
}

#[test]
fn a_game_update_may_pin_an_integer_that_the_save_gave_to_a_mod() {
    let (old, new) = (
        catalog("items.x = {}", &[("a", "items.gem = {}")]),
        catalog("items = { x = {}, y.pin = 1 }", &[("a", "items.gem = {}")]),
    );
    let mut tables = SaveTables::new(&old);
    let gem = tables.pack(&old, &old.parse_stack("a:gem").unwrap()).unwrap();
    tables.reconcile(&new).unwrap();
    assert_eq!(
        (items(&tables), tables.unpack(&new, &gem)),
        ("0=g:x 1=a:gem 2=g:y".into(), Ok(new.parse_stack("a:gem").unwrap()))
    );
    assert_eq!(
        Translator::new(tables.table("item").unwrap(), &new.registries()[0].table()).get(SaveId(2)),
        Ok(CatalogId(1))
    );
}

#[test]
fn past_the_maximum_a_save_uses_its_gaps_and_then_refuses() {
    let with = |name: &str| {
        catalog("kinds.creature.max = 2\nentries.creature.pig.pin = 1", &[(name, "entries.creature.x = {}")])
    };
    let mut tables = SaveTables::new(&with("a"));
    tables.reconcile(&with("b")).unwrap();
    assert_eq!(tables.table("creature").unwrap().integer("b:x"), Some(SaveId(0)));
    let before = tables.clone();
    assert!(matches!(tables.reconcile(&with("c")), Err(TableError::Full { .. })) && tables == before);
}

#[test]
fn a_chain_of_renames_resolves_from_any_link_and_for_other_mods() {
    let newest = catalog("items.c.renamed_from = ['a', 'b']", &[("m", "tags.t = ['g:a']")]);
    assert_eq!(newest.tag("m:t").unwrap(), [newest.item_id("g:c").unwrap()]);
    for old in ["items = { pad = {}, a = {} }", "items = { pad = {}, b.renamed_from = 'a' }"] {
        let mut tables = SaveTables::new(&catalog(old, &[]));
        tables.reconcile(&newest).unwrap();
        assert_eq!(items(&tables), "0=g:pad 1=g:c");
    }
}

#[test]
fn two_names_that_become_one_both_keep_their_integers() {
    let mut tables = SaveTables::new(&catalog("items = { a = {}, b = {} }", &[]));
    for content in ["items.b.renamed_from = 'a'", "items = { c.renamed_from = 'b', a = {} }"] {
        tables.reconcile(&catalog(content, &[])).unwrap();
        tables = serde_json::from_str(&serde_json::to_string(&tables).unwrap()).unwrap();
    }
    assert_eq!([0, 1, 2].map(|n| tables.table("item").unwrap().id(SaveId(n)).unwrap().name()), ["c", "c", "a"]);
}

#[test]
fn a_loop_or_a_contest_of_renames_is_an_error() {
    assert_reports(&game("items.a.renamed_from = 'a'"), "bad-rename", "loop");
    assert!(
        crate::bench::diagnostics(&game("items = { a.renamed_from = 'b', b.renamed_from = 'a' }"))
            .iter()
            .filter(|d| d.message().contains("loop"))
            .count()
            == 2
    );
    assert_reports(&game("items = { a = {}, b.renamed_from = 'a' }"), "bad-rename", "still defined");
    assert_reports(&game("items = { b.renamed_from = 'a', c.renamed_from = 'a' }"), "bad-rename", "`g:b` is, too");
}

#[test]
fn chunks_translate_in_bulk_and_an_unmapped_integer_is_an_error() {
    let entries = |list: &[(u32, &str)]| {
        list.iter().map(|&(integer, id)| (integer, id.parse().unwrap())).collect::<Vec<_>>().into_iter()
    };
    let from = IdTable::from_entries(
        "block",
        entries(&[(1, "a:x"), (2, "a:gone"), (4_000_000_000, "a:far")]).map(|(n, id)| (WireId(n), id)),
    )
    .unwrap();
    let to =
        IdTable::from_entries("block", entries(&[(7, "a:x"), (300, "a:far")]).map(|(n, id)| (SaveId(n), id))).unwrap();
    let (translator, mut chunk) = (Translator::new(&from, &to), [0u16; 2]);
    translator.translate(&[4_000_000_000u32, 1], &mut chunk).unwrap();
    assert_eq!(chunk, [300, 7]);
    assert_eq!(translator.translate(&[4_000_000_000u32], &mut [0u8]), Err(TableError::DoesNotFit));
    assert_eq!(translator.translate(&[1u8], &mut chunk), Err(TableError::DoesNotFit));
    assert_eq!(
        translator.translate(&[1u16, 2], &mut chunk).unwrap_err().to_string(),
        "the block `a:gone` is not known on the receiving side"
    );
    assert_eq!(translator.get(WireId(0)).unwrap_err().to_string(), "the block integer 0 is not in its table");
}

#[test]
fn one_odd_integer_anywhere_in_a_chunk_is_treated_as_it_is_alone() {
    let (plain, gone, wide, far) = (1, 3, 4, 4_000_000_000);
    let from = [(plain, "a:x"), (gone, "a:gone"), (wide, "a:wide"), (far, "a:far")];
    let from = IdTable::from_entries("block", from.map(|(n, id)| (WireId(n), id.parse().unwrap()))).unwrap();
    let to = [(7, "a:x"), (70_000, "a:wide"), (9, "a:far")];
    let to = IdTable::from_entries("block", to.map(|(n, id)| (SaveId(n), id.parse().unwrap()))).unwrap();
    let translator = Translator::new(&from, &to);
    for (odd, place) in [plain, 2, gone, wide, 5, far].into_iter().flat_map(|odd| (0..20).map(move |at| (odd, at))) {
        let (mut chunk, mut narrow, mut broad) = ([plain; 20], [0u16; 20], [0u32; 20]);
        chunk[place] = odd;
        let expected: Result<Vec<_>, _> = chunk.iter().map(|&n| translator.get(WireId(n)).map(|id| id.0)).collect();
        assert_eq!(translator.translate(&chunk, &mut broad).map(|()| broad.to_vec()), expected);
        let expected = if odd == wide { Err(TableError::DoesNotFit) } else { expected };
        assert_eq!(translator.translate(&chunk, &mut narrow).map(|()| narrow.map(u32::from).to_vec()), expected);
    }
}

#[test]
fn stored_tables_are_validated() {
    let table =
        |entries: &str, retired: &str| format!(r#"{{"kind": "item", "entries": [{entries}], "retired": [{retired}]}}"#);
    let read = |format, tables: String| {
        serde_json::from_str::<SaveTables>(&format!(r#"{{"format": {format}, "tables": [{tables}]}}"#))
    };
    let mut sparse = read(1, table(r#"[4000000000, "a:x"], [0, "a:y"]"#, "")).unwrap();
    sparse.reconcile(&catalog("items.x = {}", &[])).unwrap();
    assert_eq!(items(&sparse), "0=a:y 1=g:x 4000000000=a:x");
    for (format, tables, words) in [
        (2, table("", ""), "format 2, and this craftbox reads format 1"),
        (1, table(r#"[1, "a:x"], [2, "a:x"]"#, ""), "`a:x` is there twice"),
        (1, table(r#"[1, "a:x"], [1, "a:y"]"#, ""), "integer 1 is there twice"),
        (1, table(r#"[4294967295, "a:x"]"#, ""), "reserved"),
        (1, table(r#"[1, "A:x"]"#, ""), "not a valid id"),
        (1, table(r#"[1, "a:x"]"#, "[1, null]"), "retired integer 1"),
        (1, table("", "[1, 2]"), "leads nowhere"),
        (1, [table("", ""), table("", "")].join(","), "`item` is there twice"),
    ] {
        assert!(read(format, tables).unwrap_err().to_string().contains(words), "{words}");
    }
}
