//! What a game does to a world by its own authority.

use craftbox::{Holder, TickLimit, Value, WorldError};

use super::{loader, script};
use crate::site::{ADA, HERE, Site, THERE};

/// Ada's mill and chest, under a mod that refuses strangers and all breaking, and notes who breaks a block.
fn guarded() -> Site {
    let guard = "craftbox.hooks.access(function() if craftbox.context.actor() == nil then return false, 'no' end end)
        craftbox.hooks.before_break(function() return false, 'no' end)
        craftbox.hooks.after_break(function() craftbox.storage.set('mod', 'by', craftbox.context.actor() and 'somebody' or 'nobody') end)";
    let mut site = Site::new(&loader().mods(script("p", "1.0.0", guard)));
    site.build(ADA, "m:mill", HERE).build(ADA, "chest", THERE);
    site
}

#[test]
fn the_game_inserts_and_extracts_with_nobody_asked() {
    let mut site = guarded();
    let mut insert = |to, stack| site.world.insert_items(to, &site.stack(stack)).map(|rest| site.text(&rest));
    assert_eq!(insert(Holder::Block(HERE), "5003 m:gem"), Ok("3 gem".into()));
    assert_eq!(insert(Holder::Block(HERE), "coal"), Ok("coal".into()));
    assert_eq!(insert(Holder::Slot(HERE, 1), "2 m:sand"), Ok("".into()));
    assert_eq!(insert(Holder::Block(THERE), "100 coal"), Ok("".into()));
    assert_eq!(insert(Holder::Slot(HERE, 2), "coal"), Err(WorldError::NoSlot(HERE, 2)));
    assert_eq!(insert(Holder::Inventory, "coal"), Err(WorldError::NoInventory));
    site.tick(20);

    let mut extract = |from, most| site.world.extract_items(from, |_| true, most).map(|taken| site.text(&taken));
    assert_eq!(
        [extract(Holder::Block(HERE), 3), extract(Holder::Block(HERE), 3)],
        [Ok("3 plate".into()), Ok("plate".into())]
    );
    assert_eq!(
        [extract(Holder::Block(HERE), 3), extract(Holder::Block(THERE), 70)],
        [Ok("".into()), Ok("64 coal, 6 coal".into())]
    );
    assert_eq!(site.world.extract_items(Holder::Block(THERE), |_| false, 9), Ok(vec![]));
    assert_eq!((site.inputs(HERE), site.inputs(THERE)), ("4998 gem".into(), "30 coal".into()));
}

#[test]
fn destroying_gives_all_that_a_block_held_and_the_mods_hear_of_it() {
    let mut site = guarded();
    site.fill(ADA, "5 m:ore", HERE).tick(3);
    site.refuses(|site| site.world.break_block(ADA, HERE));
    let yielded = site.world.destroy_block(HERE).unwrap();
    assert_eq!(site.text(&yielded), "mill, 3 ore, dust, ore");
    assert_eq!((site.world.state().machines().len(), site.inventory(ADA)), (0, "".into()));
    assert_eq!(site.world.state().storage("p").next(), Some(("by", &Value::from("nobody"))));
    assert_eq!(site.world.destroy_block(HERE), Err(WorldError::NoBlock(HERE)));
}

#[test]
fn what_threads_do_in_a_world_is_the_same_and_is_saved() {
    let (folder, [mut plain, mut site]) = (tempfile::tempdir().unwrap(), [(); 2].map(|()| Site::new(&loader())));
    for site in [&mut plain, &mut site] {
        (0..50).for_each(|x| _ = site.build(ADA, "m:mill", [x, 0, 0]).fill(ADA, "80 m:ore", [x, 0, 0]));
        site.build(ADA, "hopper", [0, -1, 0]).build(ADA, "chest", [0, -2, 0]).tick(3);
    }
    site.world.save_as(folder.path().join("save")).unwrap();
    (0..20).for_each(|_| assert_eq!(site.world.tick_in_parallel(TickLimit::Unlimited).events, plain.tick(1)));
    site.world.save().unwrap();
    drop(site);
    assert_eq!(Site::open(&loader(), &folder.path().join("save")).snapshot(), plain.snapshot());
}
