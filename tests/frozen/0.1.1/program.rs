//! A game, written against release 0.1.1. It uses what that added.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use craftbox::*;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Packed = Vec<Option<PackedStack<SaveId>>>;

/// What a game at level 2 keeps in its own save.
pub type Kept = (SaveTables, State, DetachedMachine, Packed, Ownership, Quantity, Limits, Phrase, Face);

const ADA: IdentityId = IdentityId(1);
const HERE: Position = [1, 2, 3];

const fn shareable<T: Send + Sync + 'static>() {}
const _: () = shareable::<(Offer, Download, View, Feed, Lock, Translations, DetachedMachine, Changes)>();

fn game(fixtures: &Path, cache: &Path) -> Loader {
    let mut game = Definitions::new();
    game.kind("gas").measured();
    game.entry("gas", "air");
    game.tag_of_kind("gas", "breathable", ["air"]);
    game.item("peat").fuel(FuelDef::new("chemical", "100 power").leaves("salt"));
    game.item("fan").upgrade(UpgradeDef::new().speed(1.0).draw(0.5).extra_yield(0.1));
    game.block("duct").conduit("gas", 5);
    game.block("vent").mover("out", MoverDef::new(1).kind("gas").from("back").to("front").every(2));
    game.machine("bellows")
        .automatic()
        .category("blowing")
        .speed(2.0)
        .draws("1 power")
        .tank("heat", TankDef::new("energy", 10, TankRole::Input))
        .tank("air", TankDef::new("gas", 100, TankRole::Output).filter("#breathable"))
        .slot_group("fuel", SlotGroupDef::new(SlotRole::Fuel, 1).category("chemical"))
        .faces("air", ["up"]);
    game.recipe("blow", "blowing", Structure::Shapeless).row(["leather"]).output("string").gives("1 air").ticks(20).closed();
    game.rename_data_key("colour", "tint");
    Loader::new(fixtures.join("game")).define(game).cache(cache).grant(Permission::Act)
}

fn loader(fixtures: &Path, cache: &Path) -> Loader {
    game(fixtures, cache).mods(fixtures.join("showcase/voltworks"))
}

struct Bellows {
    inputs: Vec<Option<Stack>>,
    outputs: Vec<Option<Stack>>,
    ownership: Ownership,
}

impl SlotSource for Bellows {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        Some(MachineSlots::new(&mut self.inputs, &mut self.outputs, Context::new().at(HERE).owned(self.ownership)))
    }
}

/// Stops in the middle of a job, with the machine detached and a tank in the state.
pub fn start(fixtures: &Path, cache: &Path) -> Result<Kept> {
    let (mut runtime, mut state) = (loader(fixtures, cache).load()?, State::new(7));
    let (catalog, key) = (runtime.catalog().clone(), MachineKey::from(1));
    runtime.reconcile(&mut state)?;
    state.add_identity(IdentityKind::Player, "ada", Some(ADA))?;
    state.set_unlocked(ADA, catalog.parse_recipe("blow")?, true)?;
    runtime.add_block(&mut state, 2, catalog.parse_block("voltworks:barrel")?)?;
    let water = Quantity::new("fluid", "base:water".parse()?, 70);
    assert_eq!(runtime.fill(&mut state, &2.into(), None, &water)?, 70);

    let block = catalog.parse_block("bellows")?;
    let mut bellows = Bellows { inputs: vec![None], outputs: vec![None; 9], ownership: Ownership::new(block, ADA) };
    runtime.add_block(&mut state, key.clone(), block)?;
    let peat = catalog.parse_stack("peat")?;
    assert!(runtime.wants(&state, &key, &bellows.inputs, &peat)?.is_some_and(|want| want.group.is_some()));
    for stack in [peat, catalog.parse_stack("3 leather")?] {
        assert_eq!(runtime.feed(&mut state, &key, &mut bellows.inputs, &stack)?, None);
    }
    (0..4).for_each(|_| assert_eq!(runtime.tick_within(&mut state, &mut bellows, TickLimit::Steps(9)).cut, None));
    let changes = state.take_changes();
    state.mark_saved_up_to(changes.revision());
    assert!(!changes.into_records().is_empty());

    let (mut tables, mut limits) = (SaveTables::new(&catalog), Limits::default());
    limits.reach = 5;
    let (detached, slots) = (runtime.detach(&mut state, &key)?, tables.pack_slots(&catalog, &bellows.inputs)?);
    Ok((tables, state, detached, slots, bellows.ownership, water, limits, Stop::Paused.phrase(), Face::West))
}

pub fn resume(fixtures: &Path, cache: &Path, kept: Kept) -> Result {
    let (mut tables, mut state, detached, slots, ownership, water, limits, phrase, face) = kept;
    let mut runtime = loader(fixtures, cache).load()?;
    let (catalog, key) = (runtime.catalog().clone(), MachineKey::from(1));
    assert_eq!((tables.reconcile(&catalog)?, runtime.reconcile(&mut state)?), (vec![], vec![]));
    assert_eq!((limits.reach, phrase.key(), face.opposite()), (5, Some("stop-paused"), Face::East));
    assert_eq!(runtime.drain(&mut state, &2.into(), Some("fluid"), &water.with_amount(999))?, 70);

    let mut bellows = Bellows { inputs: tables.unpack_slots(&catalog, &slots)?, outputs: vec![None; 9], ownership };
    runtime.attach_all(&mut state, &BTreeMap::new(), [(key.clone(), detached)])?;
    let context = Context::new().owned(ownership);
    assert_eq!(runtime.status(&state, &key, &bellows.inputs, &bellows.outputs, &context)?.progress, Some(0.3));
    assert_eq!(runtime.fast_forward(&mut state, &key, &mut bellows, 1000)?, 0);
    assert!(bellows.outputs.contains(&Some(catalog.parse_stack("3 string")?)));
    let tanks = runtime.tanks(&state, &key)?;
    assert_eq!(tanks.iter().map(|tank| (&*tank.name, tank.amount)).collect::<Vec<_>>(), [("heat", 70), ("air", 60)]);
    Ok(())
}

/// A generator at work, and a barrel in a region that is not loaded.
pub fn build(fixtures: &Path, cache: &Path) -> Result<World> {
    let mut world = World::new(loader(fixtures, cache).load()?, 7);
    let catalog = world.catalog().clone();
    world.add_identity(IdentityKind::Player, "ada", Some(ADA))?;
    world.set_veto(|attempt| match attempt.position {
        Some([_, height, _]) if height < 0 => Err(Phrase::new("base", "too-deep", "it is too deep").with("height", height)),
        _ => Ok(()),
    });
    world.build(ADA, catalog.parse_block("voltworks:generator")?, HERE, None)?;
    world.turn(ADA, HERE, Face::Up)?;
    assert_eq!(world.insert_items(Holder::Block(HERE), &catalog.parse_stack("2 coal")?)?, None);
    world.build(ADA, catalog.parse_block("voltworks:barrel")?, [99, 0, 0], None)?;
    world.fill(ADA, [99, 0, 0], None, &catalog.parse_quantity("40 water")?)?;
    assert!(world.take_activity().is_empty());
    (0..11).for_each(|_| drop(world.tick_in_parallel(TickLimit::Unlimited)));
    assert!(matches!(world.take_activity()[..], [(_, Activity::Working)]));
    assert_eq!(world.unload_region(Region::around([99, 0, 0], 1))?, 1);
    Ok(world)
}

/// Opens the file of a world from [`build`].
pub fn reopen(fixtures: &Path, cache: &Path, file: &Path) -> Result {
    let mut world = World::open(loader(fixtures, cache).load()?, file, OnMissing::Refuse)?.world;
    assert_eq!((world.require_block(HERE)?.facing(), world.tanks(HERE)?[0].amount), (Face::Up, 200));
    assert!(matches!(world.require_block([99, 0, 0]), Err(WorldError::Unloaded(_))));
    assert_eq!(world.load_region(Region::ALL, TimeAway::CatchUp)?.blocks, 1);
    assert_eq!(world.tanks([99, 0, 0])?[0].amount, 40);
    Ok(world.begin_save()?.write()?)
}

/// What is sent on a connection: the server's hello, a piece of its mod, its first update, and a client's request.
pub fn messages(fixtures: &Path, cache: &Path) -> Result<[Vec<u8>; 4]> {
    let mut world = build(fixtures, cache)?;
    let offer = loader(fixtures, cache).offer(world.catalog())?;
    let hello = Handshake::new(world.catalog(), world.tables())?.exact().offering(&offer)?.hello().to_vec();
    let mut download = game(fixtures, cache).join(&hello, &ModStore::in_memory())?.accept();
    let piece = offer.upload().answer(&download.request().ok_or("nothing is lacking")?)?;
    world.connect_client(ADA, Region::ALL)?;
    let request = Request::MoveItems { source: Holder::Slot(HERE, 0), target: Holder::Inventory, only: None, most: 1 };
    Ok([hello, piece, world.updates().remove(0).1, request.to_bytes(ADA, 5)])
}

/// Plays both ends of a connection against those messages.
pub fn meet(fixtures: &Path, cache: &Path, [hello, piece, update, request]: [Vec<u8>; 4]) -> Result {
    let joining = game(fixtures, cache).join(&hello, &ModStore::in_memory())?;
    assert_eq!((&*joining.mods()[0].id, &*joining.mods()[0].permissions), ("voltworks", &[Permission::Act][..]));
    let mut download = joining.accept();
    download.request();
    download.receive(&piece)?;
    let catalog = download.finish()?.load_catalog()?;
    let session = Handshake::new(&catalog, &SaveTables::new(&catalog))?.exact().accept(&hello)?;
    assert!(session.differing_recipes().is_empty() && session.differing_files().is_empty());
    let mut view = View::new(&catalog);
    assert_eq!(view.receive(&update)?, [HERE]);
    view.tick();
    assert_eq!(view.block(HERE).and_then(|block| block.contents).map(|inside| inside.tanks[0].amount), Some(220));

    let mut world = build(fixtures, cache)?;
    let client = world.connect_client(ADA, Region::ALL)?;
    world.serve(client, &request, |request| Ok(assert_eq!(request.positions(), [HERE])))?;
    assert_eq!(world.inventory(ADA)?, [Some(catalog.parse_stack("coal")?)]);
    world.disconnect_client(client);
    Ok(())
}

/// The tools for a pack: translations, a lock, and a plan of rates.
pub fn look_up(fixtures: &Path, cache: &Path) -> Result {
    let loader = loader(fixtures, cache);
    let catalog = loader.load_catalog()?;
    let german = loader.assets()?.translations(&catalog, &"de-AT".parse::<Language>()?);
    assert_eq!(german.name("item", "voltworks:battery").as_deref(), Some("Batterie"));
    loader.locked(Lock::new(&catalog).to_string().parse()?).load_catalog()?;

    let goal = RateGoal::new().want(catalog.parse_good("iron_ingot")?, 60.0);
    let plan = RatePlanner::new(&catalog).plan(&goal)?;
    assert!(plan.inputs.iter().any(|rate| rate.good.id.name() == "iron_ore" && (rate.per_minute - 30.0).abs() < 0.01));
    Ok(())
}
