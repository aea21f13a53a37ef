//! Grids merge and split where their owners allow.

use craftbox::{Face, GridId, Position};

use super::{site, x};
use crate::site::{ADA, BOB, EVE, Site};

impl Site {
    fn grid(&self, at: Position) -> GridId {
        self.world.block(at).unwrap().grid()
    }

    fn is_joined(&self, a: i32, b: i32) -> bool {
        self.grid(x(a)) == self.grid(x(b))
    }
}

#[test]
fn a_bridge_merges_one_owners_grids_unless_it_names_one_and_breaking_it_splits_them() {
    let mut site = site();
    site.row(ADA, x, "chest _ chest stone");
    let (small, large, stone) = (site.grid(x(0)), site.grid(x(2)), site.catalog.clone());
    let stone = stone.parse_block("stone").unwrap();
    assert_eq!(site.world.build(ADA, stone, x(1), Some(small)), Ok(small));
    assert!(!site.is_joined(0, 2));
    site.world.break_block(ADA, x(1)).unwrap();
    site.build(ADA, "stone", x(4));
    assert_eq!(site.world.build(ADA, stone, x(1), None), Ok(large));
    assert_eq!(site.world.transfer_grid(ADA, large, Some(BOB)), Ok(2));
    site.world.break_block(BOB, x(1)).unwrap();
    assert_eq!((site.grid(x(2)), site.world.grid(site.grid(x(0))).count()), (large, 1));
}

#[test]
fn grids_of_other_owners_and_gifts_do_not_merge() {
    let mut site = site();
    site.row(ADA, x, "chest _ _ _ chest").row(EVE, x, "_ _ chest").row(ADA, x, "_ stone");
    assert!(!site.is_joined(0, 2));
    site.world.transfer(EVE, x(2), Some(ADA)).unwrap();
    site.build(ADA, "stone", x(3));
    assert!(!site.is_joined(2, 4));
}

#[test]
fn a_stranger_who_breaks_a_plain_block_does_not_split_the_grid() {
    let mut site = site();
    site.row(ADA, x, "chest stone chest").world.break_block(EVE, x(1)).unwrap();
    assert!(site.is_joined(0, 2));
}

#[test]
fn a_large_split_and_a_facing_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut site) = (folder.path().join("world"), site());
    (0..2500).for_each(|n| _ = site.build(ADA, "cable", x(n)));
    site.face(ADA, x(0), Face::Up).face(ADA, x(1), Face::West).world.save_as(&path).unwrap();
    site.world.break_block(ADA, x(1200)).unwrap();
    site.world.break_block(ADA, x(0)).unwrap();
    site.build(ADA, "cable", x(0)).face(ADA, x(2), Face::Down);
    let before = site.snapshot();
    let site = site.reopened(&path);
    assert!(site.snapshot() == before && !site.is_joined(1199, 1201));
    assert_eq!([0, 1, 2].map(|n| site.world.block(x(n)).unwrap().facing()), [Face::North, Face::West, Face::Down]);
}

#[test]
fn with_one_builder_grids_and_networks_are_the_blocks_that_touch() {
    for seed in 0..4 {
        let (mut site, mut rng) = (site(), fastrand::Rng::with_seed(seed));
        for step in 0..600 {
            // Around the origin, eight of the library's cells meet.
            let at = [rng.i32(-7..7), rng.i32(-1..1), rng.i32(-7..7)];
            match site.world.block(at) {
                Some(_) => drop(site.world.break_block(ADA, at).unwrap()),
                None => drop(site.build(ADA, "cable", at)),
            }
            for (_, near) in Face::around(at).filter(|&(_, near)| site.world.block(near).is_some()).collect::<Vec<_>>()
            {
                let touching = super::histories::flood(near, |at| site.world.block(at).is_some());
                let grid: Vec<_> = site.world.grid(site.grid(near)).map(|block| block.position()).collect();
                assert_eq!(site.conduits(near), touching.len(), "seed {seed}, step {step}");
                assert_eq!(grid, Vec::from_iter(touching), "seed {seed}, step {step}");
            }
        }
    }
}

#[test]
fn which_piece_keeps_a_grids_id_does_not_depend_on_reopening() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut rng, mut steady, mut interrupted) =
        (folder.path().join("world"), fastrand::Rng::with_seed(1), site(), site());
    interrupted.world.save_as(&path).unwrap();
    for step in 0..1500 {
        let (who, at) = (if rng.u8(..5) == 0 { EVE } else { ADA }, [rng.i32(-5..5), 0, rng.i32(-5..5)]);
        let block = ["stone", "stone", "cable"][rng.usize(..3)];
        for site in [&mut steady, &mut interrupted] {
            site.try_build(who, block, at).or_else(|_| site.world.break_block(who, at).map(drop)).ok();
        }
        if step % 50 == 49 {
            interrupted = interrupted.reopened(&path);
            assert!(interrupted.snapshot() == steady.snapshot(), "at step {step}");
        }
    }
}
