//! A game, written against release 0.1.

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::Path;

use craftbox::*;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Packed = Vec<Option<PackedStack<SaveId>>>;

/// What a game at level 2 keeps in its own save.
pub type Kept = (SaveTables, State, Ownership, Packed, NamedStack);

const fn shareable<T: Send + Sync + 'static>() {}
const _: () = shareable::<(Catalog, Runtime, State, SaveTables, Loader, Plan, Session, RuntimeError, LoadError, SaveError)>();

fn loader(fixtures: &Path, cache: &Path) -> Loader {
    let mut game = Definitions::new();
    game.kind("biome").max(255).padding(10);
    game.entry("biome", "swamp").pin(3).name("Swamp").property("wet", true);
    game.item("ash").max_stack(8).renamed_from("soot");
    game.block("urn").slots(2);
    game.tag("burnable", ["coal", "#logs"]);
    game.category("burning").name("Burning");
    game.machine("pyre").grid(2, 1).output_slots(1).category("burning").automatic().parameter("heat", 9);
    game.recipe("ash", "burning", Structure::Shapeless).row(["#burnable"]).output("2 ash").ticks(5);
    game.event("rain");
    let mut limits = Limits::default();
    limits.faults = 2;
    let loader = Loader::new(fixtures.join("game")).define(game).mods(fixtures.join("mods")).cache(cache);
    let loader = loader.limits(limits).side(Side::Both).setting("wires", "wires_per_ingot", 4);
    loader.permit("tour", Permission::Veto, true).function("echo", |call| Ok(call.arguments().clone()))
}

struct Pyre {
    inputs: Vec<Option<Stack>>,
    outputs: [Option<Stack>; 1],
    ownership: Ownership,
}

impl SlotSource for Pyre {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        Some(MachineSlots::new(&mut self.inputs, &mut self.outputs, Context::new().at([1, 2, 3]).owned(self.ownership)))
    }
}

/// The handshake that this game sends.
pub fn hello(fixtures: &Path, cache: &Path) -> Result<Handshake> {
    let catalog = loader(fixtures, cache).load_catalog()?;
    Ok(Handshake::new(&catalog, &SaveTables::new(&catalog))?)
}

/// Stops in the middle of a job.
pub fn start(fixtures: &Path, cache: &Path) -> Result<Kept> {
    let (mut runtime, mut state) = (loader(fixtures, cache).load()?, State::new(7));
    let (catalog, key) = (runtime.catalog().clone(), MachineKey::from("pyre"));
    runtime.reconcile(&mut state)?;
    let ada = state.add_identity(IdentityKind::Player, "ada", Some(IdentityId(1)))?;
    let (block, context) = (catalog.parse_block("pyre")?, Context::new().by(ada));
    let inputs = vec![Some(catalog.parse_stack("2 coal")?), None];
    let mut pyre = Pyre { inputs, outputs: [None], ownership: Ownership::new(block, ada) };
    runtime.check_place(&state, block.entry().id(), &context)?;
    state.add_machine(key.clone(), catalog.parse_machine("pyre")?)?;
    runtime.notify_placed(&mut state, block.entry().id(), &context);
    state.wake(&key);
    assert_eq!(runtime.tick(&mut state, &mut pyre), [TickEvent::Started(key)]);

    let mut tables = SaveTables::new(&catalog);
    let slots = tables.pack_slots(&catalog, &pyre.inputs)?;
    let worn = catalog.parse_stack("hammer")?.with_data(Data::new().with("base:owner", "ada")?.with_damage(2));
    Ok((tables, state, pyre.ownership, slots, catalog.name_stack(&worn)))
}

pub fn resume(fixtures: &Path, cache: &Path, (mut tables, mut state, ownership, slots, worn): Kept) -> Result {
    let mut runtime = loader(fixtures, cache).load()?;
    let catalog = runtime.catalog().clone();
    assert_eq!((tables.reconcile(&catalog)?, runtime.reconcile(&mut state)?), (vec![], vec![]));
    assert_eq!(tables.id("biome", tables.integer("biome", "base:swamp")?)?.name(), "swamp");
    assert_eq!(catalog.resolve_stack(&worn).data().damage(), 2);
    assert!(state.storage("tour").any(|(key, value)| key == "placed" && matches!(value, Value::List(_))));

    let mut pyre = Pyre { inputs: tables.unpack_slots(&catalog, &slots)?, outputs: [None], ownership };
    assert_eq!(state.machine(&"pyre".into()).and_then(MachineState::job).map(Job::done_at), Some(6));
    (0..10).for_each(|_| drop(runtime.tick(&mut state, &mut pyre)));
    assert_eq!(pyre.outputs, [Some(catalog.parse_stack("4 soot")?)]);
    let refusal = runtime.check_access(&state, Action::Take, &"base:pyre".parse()?, &Context::new().owned(ownership));
    assert!(matches!(refusal, Err(RuntimeError::Denied { action: Action::Take, .. })));
    Ok(())
}

pub fn meet(fixtures: &Path, cache: &Path, their_hello: &[u8]) -> Result {
    let (session, catalog) = (hello(fixtures, cache)?.accept(their_hello)?, loader(fixtures, cache).load_catalog()?);
    assert!(session.differing_recipes().is_empty());
    let stack = catalog.parse_stack("3 wires:wire")?;
    assert_eq!(session.receive_stack(&session.send_stack(&stack)?)?, stack);
    let mut chunk = [0u8; 2];
    session.incoming("biome")?.translate(&[3u16, 3], &mut chunk)?;
    assert_eq!((chunk, session.incoming("biome")?.get(WireId(3))?), ([3, 3], SaveId(3)));
    Ok(())
}

pub fn look_up(fixtures: &Path, cache: &Path) -> Result {
    let catalog = loader(fixtures, cache).load_catalog()?;
    assert_eq!(catalog.mods().iter().map(ModInfo::id).collect::<Vec<_>>(), ["base", "tour", "wires"]);
    assert!(catalog.diagnostics().iter().all(|found| found.severity() != Severity::Error));
    let swamp = catalog.registry("biome").and_then(|biomes| biomes.at(CatalogId(3))).ok_or("no swamp")?;
    assert_eq!((swamp.name(), swamp.property("wet")), (Some("Swamp"), Some(&Value::Flag(true))));

    let (pyre, slots) = (catalog.parse_machine("pyre")?, [None, Some(catalog.parse_stack("oak_log")?)]);
    let found = catalog.find(pyre, &slots)?.ok_or("no match")?;
    assert_eq!((found.recipe().id().as_str(), found.slots(), catalog.find_all(pyre, &slots)?.len()), ("base:ash", vec![1], 1));
    assert!(MatchCache::new(NonZeroUsize::MIN).find(&catalog, pyre, &slots)?.is_some());
    assert!(matches!(catalog.parse_stack("asch"), Err(LookupError::Unknown { closest: Some(id), .. }) if id == *"base:ash"));
    assert!(catalog.analyze().iter().all(|finding| finding.diagnostic().code() != "analysis-incomplete"));

    let broken = Package::from_files("broken", [("mod.toml", "[mod]\nid = 'Broken'\nversion = '1.0.0'")]);
    let error = Loader::new(Package::empty("base", "1.0.0")).mods(broken).load().err().ok_or("it loaded")?;
    assert_eq!(error.diagnostics()[0].code(), "bad-id");
    Ok(())
}

pub fn craft(fixtures: &Path, cache: &Path) -> Result {
    let (mut runtime, mut state, key) = (loader(fixtures, cache).load()?, State::new(7), MachineKey::from(1));
    let (catalog, context) = (runtime.catalog().clone(), Context::new());
    state.add_machine(1, catalog.parse_machine("tour:robot")?)?;
    let (mut inputs, mut outputs) = ([Some(catalog.parse_stack("flint")?)], [None]);
    let failed = runtime.craft(&mut state, &key, &mut inputs, &mut outputs, &context);
    assert!(matches!(failed, Err(RuntimeError::Fault(fault)) if matches!(fault.cause(), FaultCause::Trap(_))));
    assert_eq!(runtime.stats().map(|(id, stats)| (id, stats.faults, stats.status)).next(), Some(("tour", 1, ModStatus::Running)));

    inputs = [Some(catalog.parse_stack("stone")?)];
    let plan = runtime.plan(&state, &key, &inputs, &context)?.ok_or("no plan")?;
    assert_eq!((plan.recipe(), plan.ticks(), plan.is_random(), plan.products().len()), (None, 2, true, 1));
    assert!(matches!(runtime.commit(&mut state, plan, &mut inputs, &mut outputs)?, Crafted::Started { done_at: 2, .. }));
    assert_eq!(state.remove_machine(&key)?[0].item.as_str(), "base:stone");
    assert_eq!(runtime.emit(&mut state, "player_joined", &Data::new(), &context)?[0].mod_id, "tour");
    Ok(())
}

pub fn build(fixtures: &Path, cache: &Path, file: &Path) -> Result {
    let mut world = World::new(loader(fixtures, cache).load()?, 7);
    let (catalog, ada) = (world.catalog().clone(), world.add_identity(IdentityKind::Agent, "ada", None)?);
    world.give(ada, &catalog.parse_stack("pyre")?)?;
    world.give(ada, &catalog.parse_stack("coal")?)?;
    world.place(ada, catalog.parse_block("pyre")?, [0, 0, 0], None)?;
    world.move_items(ada, Holder::Inventory, Holder::Block([0, 0, 0]), None, 1)?;
    (0..6).for_each(|_| drop(world.tick()));
    world.save_as(file)?;
    drop(world);

    let OpenedWorld { mut world, .. } = World::open(loader(fixtures, cache).load()?, file, OnMissing::Refuse)?;
    assert_eq!(world.block([0, 0, 0]).and_then(|block| block.ownership().owner()), Some(ada));
    assert_eq!(world.break_block(ada, [0, 0, 0])?, [catalog.parse_stack("pyre")?, catalog.parse_stack("2 ash")?]);
    Ok(world.save()?)
}
