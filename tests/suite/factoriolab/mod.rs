//! FactorioLab's data files, as games and as mods.

mod corpus;
mod mistakes;
mod plant;
mod running;
