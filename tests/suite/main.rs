//! End-to-end tests of the library, through its public API. One program, as linking is slow.

mod access;
mod bench;
mod budgets;
mod compile_cache;
mod corpus;
mod crafting;
mod data;
mod data_packs;
mod diagnostics;
mod examples;
mod hooks;
mod isolation;
mod jobs;
mod load_order;
mod matcher;
mod matcher_properties;
mod misbehaving_calls;
mod misbehaving_loads;
mod model;
mod moving;
mod packages;
mod registries;
mod shipped;
mod site;
