//! End-to-end tests of the library, through its public API. One program, as linking is slow.

mod access;
mod bench;
mod corpus;
mod crafting;
mod data;
mod data_packs;
mod diagnostics;
mod examples;
mod hooks;
mod jobs;
mod load_order;
mod matcher;
mod matcher_properties;
mod model;
mod moving;
mod packages;
mod registries;
mod shipped;
mod site;
