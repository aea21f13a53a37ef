//! Time and heap at one size and at ten times that. Apart from the other benchmarks, as counting slows the allocator.

use craftbox::{Catalog, Definitions, Guide, IdentityKind, Loader, World};
use craftbox_tests::factory::Factory;
use craftbox_tests::large_packs::Tangle;
use craftbox_tests::packages::data_mod;
use craftbox_tests::timing::{run_groups, show, timed};
use craftbox_tests::{corpus, guests, large_packs};

/// The best time of `work`, the heap that its result holds, and the most that it held meanwhile.
fn measure<T>(work: impl Fn() -> T) -> [f64; 3] {
    let mut kept = None;
    let heap = allocation_counter::measure(|| kept = Some(work()));
    drop(kept);
    [(0..3).map(|_| timed(&work).0).fold(f64::MAX, f64::min), heap.bytes_current as f64, heap.bytes_max as f64]
}

fn row(what: &str, size: usize, at: impl Fn(usize) -> [f64; 3]) {
    let (small, [time, kept, peak]) = (at(size / 10), at(size));
    let heap = |bytes: f64, before: f64| format!("{:.1} MB ({:.1}×)", bytes / 1e6, bytes / before);
    println!(
        "| {what} | {size} | {} ({:.1}×) | {} | {} |",
        show(time),
        time / small[0],
        heap(kept, small[1]),
        heap(peak, small[2])
    );
}

fn copies(source: &Catalog, recipes: usize) -> Loader {
    large_packs::loader(large_packs::copies_of(source, &source.recipes().iter().collect::<Vec<_>>(), recipes))
}

fn loading() {
    let vanilla = Loader::new(corpus::path("vanilla-26.1.zip")).load_catalog().unwrap();
    let load = |loader: Loader| measure(|| loader.load_catalog().unwrap());
    row("Loading recipes, with their items and tags", 100_000, |size| load(copies(&vanilla, size)));
    row("Loading ids", 100_000, |size| {
        let mut game = Definitions::new();
        (0..size).for_each(|number| _ = game.item(&format!("item_{number}")));
        load(large_packs::loader(game))
    });
    row("Loading mods without code", 2000, |size| {
        let content = "items.a = {}\nrecipes.a = { category = 'base:crafting', structure = 'shapeless', inputs = ['a'], outputs = ['a'] }";
        let one =
            |number: usize| data_mod(&format!("m{number}"), &format!("[dependencies]\nm{} = '*'", number / 2), content);
        load((1..size).map(one).fold(guests::base().mods(data_mod("m0", "", "")), Loader::mods))
    });
    row("Loading mods with code, cache warm", 200, |size| {
        let loader =
            (0..size).map(|number| guests::renamed_pan(&format!("pan{number}"))).fold(guests::base(), Loader::mods);
        // The heap is counted on this thread alone, so it has to be the one that compiles.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        loader.load().unwrap();
        pool.install(|| measure(|| loader.load().unwrap()))
    });
}

fn machines() {
    let state_of = |factory: Factory| factory.state;
    for size in [100_000, 1_000_000] {
        row("Adding idle machines to a `State`", size, |size| measure(|| state_of(Factory::idle("assembler", size))));
        row("The same, and setting them going", size, |size| measure(|| state_of(Factory::busy(size))));
    }
    row("Placing idle furnaces in a `World`", 100_000, |size| {
        measure(|| {
            let mut world = World::new(guests::base().load().unwrap(), 0);
            let (catalog, owner) =
                (world.catalog().clone(), world.add_identity(IdentityKind::Player, "a", None).unwrap());
            let furnace = catalog.parse_block("furnace").unwrap();
            (0..size as i32).for_each(|x| _ = world.build(owner, furnace, [x, 0, 0], None).unwrap());
            world
        })
    });
}

fn analysis() {
    let source =
        Loader::new(corpus::path("vanilla-1.20.1.zip")).mods(corpus::path("create.zip")).load_catalog().unwrap();
    let (size, pack) = (10 * source.recipes().len(), |size| copies(&source, size).load_catalog().unwrap());
    row("Analysing ten copies of vanilla with Create", size, |size| {
        let catalog = pack(size);
        assert!(catalog.analyze().iter().all(|finding| finding.diagnostic().code() != "analysis-incomplete"));
        measure(|| catalog.analyze())
    });
    row("Making their `Guide`", size, |size| {
        let catalog = pack(size);
        measure(|| Guide::new(&catalog))
    });
}

fn tangles() {
    for (what, tangle, size) in [
        ("Analysing recipes that recycle at a loss", Tangle::Recycling, 20_000),
        ("Analysing recipes that recycle at a gain", Tangle::GenerousRecycling, 20_000),
        ("Analysing one ring of recipes", Tangle::Ring, 20_000),
        ("Analysing recipes that all feed each other", Tangle::Web, 20_000),
        ("Analysing recipes on nested tags", Tangle::NestedTags, 2000),
        ("Analysing rivals on nested tags", Tangle::NestedRivals, 2000),
    ] {
        row(what, size, |size| {
            let catalog = large_packs::load(tangle.definitions(size));
            measure(|| catalog.analyze())
        });
    }
}

fn main() {
    println!("| Work | Size | Time | Heap kept | Heap at most |\n|---|---|---|---|---|");
    run_groups(&[("loading", loading), ("machines", machines), ("analysis", analysis), ("tangles", tangles)]);
}
