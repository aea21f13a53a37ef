//! What peers accept of each other, and how they translate.

use std::io::Write;

use craftbox::{
    Catalog, Data, Definitions, Handshake, HandshakeError, Loader, Package, PackedStack, SaveId, SaveTables, Session,
    TableError, WireId,
};
use craftbox_tests::packages::data_mod;

use crate::bench::game;

const GAME: &str = "kinds.creature = {}\nitems = { x = {}, y = {} }\ntags.t = ['x']\nmachines.m.categories = ['c']\n\
    recipes.r = { category = 'c', structure = 'shapeless', inputs = ['#t'], outputs = ['y'] }";

fn peer(loader: &Loader) -> (Catalog, Handshake) {
    let catalog = loader.load_catalog().unwrap();
    let handshake = Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap();
    (catalog, handshake)
}

fn with(mods: impl IntoIterator<Item = Package>) -> Loader {
    mods.into_iter().fold(game(GAME), Loader::mods)
}

fn meet(here: &Loader, there: &Loader) -> Result<Session, String> {
    let (here, there) = (peer(here).1, peer(there).1);
    assert_eq!(here.accept(there.hello()).is_ok(), there.accept(here.hello()).is_ok(), "both sides decide alike");
    here.accept(there.hello()).map_err(|error| error.to_string())
}

#[test]
fn a_refusal_says_what_to_do_about_each_mod() {
    let here = with([Package::empty("a", "1.0.0"), Package::empty("b", "1.0.0")]);
    assert_eq!(
        meet(&here, &with([Package::empty("b", "1.1.0"), Package::empty("c", "2.0.0")])).unwrap_err(),
        "your mods do not match the other side's: the other side lacks `a` 1.0.0: remove it, or have them install it; \
         you have `b` 1.0.0 and the other side has 1.1.0: use the same version; \
         the other side has `c` 2.0.0: install it, or have them remove it"
    );
    let error =
        meet(&with([data_mod("a", "", "items.p = {}")]), &with([data_mod("a", "", "items.q = {}")])).unwrap_err();
    assert!(
        error.contains("`a` registers other things here than on the other side, such as the item `a:p` (2 in all)"),
        "{error}"
    );
}

#[test]
fn one_sided_mods_are_allowed_and_their_integers_are_errors() {
    let sided = |side: &str| with([data_mod(side, &format!("side = '{side}'"), "entries.creature.elk = {}")]);
    let session = meet(&sided("server"), &sided("client")).unwrap();
    assert_eq!(
        session.incoming("creature").unwrap().get(WireId(0)).unwrap_err().to_string(),
        "the creature `client:elk` is not known on the receiving side"
    );
    assert!(session.differing_recipes().is_empty());
}

#[test]
fn recipes_are_compared_without_their_integers() {
    let differing = |there: Loader| meet(&game(GAME), &there).unwrap().differing_recipes().to_vec();
    assert!(differing(game(&GAME.replace("x = {}, y = {}", "y = {}, x.pin = 9"))).is_empty());
    for (old, new) in [
        ("['y'] }", "['2 y'] }"),
        ("'shapeless'", "'subset'"),
        ("tags.t = ['x']", "tags.t = ['x', 'y']"),
        ("['y'] }", "['y'], ticks = 1 }"),
    ] {
        assert_eq!(differing(game(&GAME.replace(old, new))), ["g"], "{new}");
    }
    let extra = "recipes.r = { category = 'g:c', structure = 'subset', inputs = ['g:y'], outputs = ['g:x'] }";
    assert_eq!(differing(with([data_mod("s", "side = 'server'", extra)])), ["s"]);
}

#[test]
fn each_session_translates_for_its_own_peer() {
    let pinned = |x: u32, y: u32| peer(&game(&GAME.replace("x = {}, y = {}", &format!("x.pin = {x}, y.pin = {y}"))));
    let ((host, hosts), (ada, adas), (_, bobs)) = (pinned(5, 6), pinned(7, 8), pinned(8, 7));
    let (with_ada, with_bob) = (hosts.accept(adas.hello()).unwrap(), hosts.accept(bobs.hello()).unwrap());
    let worn = |catalog: &Catalog, text| catalog.parse_stack(text).unwrap().with_data(Data::new().with_damage(3));
    let packet = adas.accept(hosts.hello()).unwrap().send_stack(&worn(&ada, "2 x")).unwrap();
    assert_eq!(
        (with_ada.receive_stack(&packet), with_bob.receive_stack(&packet)),
        (Ok(worn(&host, "2 x")), Ok(worn(&host, "2 y")))
    );
    assert_eq!(with_bob.incoming("item").unwrap().get(WireId(8)), Ok(SaveId(5)));
    assert!(matches!(
        with_ada.receive_stack(&PackedStack { item: WireId(5), ..packet }),
        Err(TableError::UnknownInteger { integer: 5, .. })
    ));
}

#[test]
fn a_hundred_thousand_ids_take_under_two_mebibytes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let words: Vec<String> = (0..5000).map(|_| (0..rng.usize(4..9)).map(|_| rng.lowercase()).collect()).collect();
    let names: std::collections::BTreeSet<_> =
        (0..100_100).map(|_| [(); 3].map(|()| &*words[rng.usize(..words.len())]).join("_")).collect();
    let (mut names, mut items): (Vec<_>, _) = (names.into_iter().take(100_000).collect(), Definitions::new());
    rng.shuffle(&mut names);
    names.iter().for_each(|name| _ = items.item(name));
    let (catalog, handshake) = peer(&Loader::new(Package::empty("some_large_game", "1.0.0")).define(items));
    assert!(catalog.items().len() == 100_000 && handshake.hello().len() < 2 << 20, "{} bytes", handshake.hello().len());
    assert_eq!(handshake.accept(handshake.hello()).unwrap().peer_table("item").unwrap().entries().len(), 100_000);
}

/// A hello as docs/formats.md describes it, from a game `g` with these item tables.
fn forged(format: u32, tables: &[(&[u32], &str)]) -> Vec<u8> {
    let deflate = |bytes: Vec<u8>| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&bytes).unwrap();
        encoder.finish().unwrap()
    };
    let mods = postcard::to_stdvec(&vec![("g", "1.0.0", 0u32, None::<()>)]).unwrap();
    let tables =
        postcard::to_stdvec(&tables.iter().map(|(steps, ids)| ("item", steps, ids)).collect::<Vec<_>>()).unwrap();
    [&b"CBOX"[..], &postcard::to_stdvec(&(format, deflate(mods), deflate(tables))).unwrap()].concat()
}

#[test]
fn a_hostile_hello_gets_a_quick_error_and_a_sparse_one_works() {
    let (_, ours) = peer(&game("items = { x = {}, y = {} }"));
    let sparse = ours.accept(&forged(1, &[(&[3, 3_999_999_997], "g:y\ng:x\n")])).unwrap();
    assert_eq!(sparse.incoming("item").unwrap().get(WireId(4_000_000_000)), Ok(SaveId(0)));

    for (hello, words) in [
        (forged(2, &[]), "format 2, and this craftbox reads format 1"),
        (forged(1, &[(&[0, 1], "g:x\ng:x\n")]), "`g:x` is there twice"),
        (forged(1, &[(&[1, 0], "g:x\ng:y\n")]), "integer 1 is there twice"),
        (forged(1, &[(&[9, u32::MAX], "g:x\ng:y\n")]), "reserved"),
        (forged(1, &[(&[0], "g:x\ng:y\n")]), "not as many integers"),
        (forged(1, &[(&[0, 1], "g:x\ng:y\n"), (&[], "")]), "a table is there twice"),
        (forged(1, &[(&[0], "g:\u{1b}[2J\n")]), "`g:\\u{1b}[2J` is not a valid id"),
        (forged(1, &[(&[], &"g:x\n".repeat(2_000_000))]), "far larger"),
        (vec![0; Handshake::MAX_HELLO_BYTES + 1], "far larger"),
        (b"GET / HTTP/1.1".into(), "not a craftbox handshake"),
    ] {
        assert!(ours.accept(&hello).unwrap_err().to_string().contains(words), "{words}");
    }
    for length in 0..ours.hello().len() {
        assert!(matches!(ours.accept(&ours.hello()[..length]), Err(HandshakeError::Malformed(_))), "cut at {length}");
    }
}
