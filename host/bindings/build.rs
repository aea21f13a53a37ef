//! Writes the code that calls each operation by its name.

use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/api");
    let api = craftbox_generator::Api::read(Path::new("src/api"))?;
    let file = PathBuf::from(std::env::var("OUT_DIR")?).join("dispatch.rs");
    Ok(std::fs::write(file, craftbox_generator::dispatch(&api))?)
}
