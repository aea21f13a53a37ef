//! FactorioLab's data files, as games and as mods.

pub mod corpus;
mod mistakes;
mod plant;
mod running;
