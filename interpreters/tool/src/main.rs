//! The steps of `interpreters/build` that need the WIT. It runs in the root of the checkout.

mod glue;

use std::fs;

use anyhow::{Result, bail};
use glue::Language;
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_bindgen_core::wit_parser::{Resolve, WorldId};
use wit_component::{ComponentEncoder, StringEncoding};

fn main() -> Result<()> {
    let mut resolve = Resolve::default();
    resolve.push_dir("wit")?;
    let (package, _) = resolve.push_dir("interpreters/wit")?;
    let world = resolve.select_world(&[package], Some("interpreter"))?;

    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["js-glue", output] => Ok(fs::write(output, glue::generate(&resolve, world, Language::JavaScript)?)?),
        ["lua-glue", output] => Ok(fs::write(output, glue::generate(&resolve, world, Language::Lua)?)?),
        ["component", module, output] => Ok(fs::write(output, component(&resolve, world, &fs::read(module)?)?)?),
        _ => bail!("usage: interpreter-tool js-glue OUTPUT | lua-glue OUTPUT | component MODULE OUTPUT"),
    }
}

/// Leaves out the custom sections, which hold names and paths that no script's author needs.
fn component(resolve: &Resolve, world: WorldId, module: &[u8]) -> Result<Vec<u8>> {
    let mut stripped = wasm_encoder::Module::new();
    for payload in wasmparser::Parser::new(0).parse_all(module) {
        if let Some((id, range)) = payload?.as_section().filter(|(id, _)| *id != 0) {
            stripped.section(&wasm_encoder::RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    let mut module = stripped.finish();
    wit_component::embed_component_metadata(&mut module, resolve, world, StringEncoding::UTF8)?;
    let mut encoder = ComponentEncoder::default();
    encoder.validate(true).module(&module)?;
    encoder.adapter(WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER)?;
    encoder.encode()
}
