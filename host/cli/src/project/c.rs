//! Building a mod in C: bindings from wit-bindgen, zig as the compiler, and then a component.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_bindgen_core::wit_parser::Resolve;

use super::{WORK, files_below, kit, tools};

const ZIG: &str = "0.15.2";

/// Writes `guest.h`, `guest.c`, and an object that holds the contract.
pub fn write_bindings(work: &Path) -> Result<()> {
    let (mut resolve, mut files) = (Resolve::default(), wit_bindgen_core::Files::default());
    let (package, _) = resolve.push_dir(work.join("wit"))?;
    let world = resolve.select_world(&[package], Some("guest"))?;
    wit_bindgen_c::Opts::default().build().generate(&mut resolve, world, &mut files)?;
    files.iter().try_for_each(|(name, contents)| kit::write(&work.join(name), contents))
}

/// It is most of the file, and full of this machine's paths. The linker would drop the names of
/// functions with it, and backtraces need those.
fn without_debug_info(module: &[u8]) -> Result<Vec<u8>> {
    let mut stripped = wasm_encoder::Module::new();
    for payload in wasmparser::Parser::new(0).parse_all(module) {
        let payload = payload?;
        let is_debug_info =
            matches!(&payload, wasmparser::Payload::CustomSection(section) if section.name().starts_with(".debug_"));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_debug_info) {
            stripped.section(&wasm_encoder::RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    Ok(stripped.finish())
}

pub fn build(folder: &Path, draft: &Path) -> Result<()> {
    let mut zig = Command::new(tools::from_pypi("ziglang", ZIG)?.join("python"));
    // `-I` keeps Python from importing anything out of the mod's folder.
    zig.current_dir(folder).args(["-I", "-m", "ziglang", "cc", "--target=wasm32-wasi", "-mexec-model=reactor"]);
    // Left alone, zig drops assertions and reserves 16 MiB of stack.
    zig.args(["-O2", "-Wall", "-UNDEBUG", "-Wl,-z,stack-size=1048576", "-I", WORK, "-o"]).arg(draft);
    zig.args(["craftbox.c", "guest.c", "guest_component_type.o"].map(|name| Path::new(WORK).join(name)));
    for entry in files_below(folder) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "c") {
            // Short for messages, and never taken for an option.
            zig.arg(Path::new(".").join(path.strip_prefix(folder)?));
        }
    }
    tools::run_as("zig cc", &mut zig, tools::REINSTALL)?;

    let mut encoder = wit_component::ComponentEncoder::default();
    encoder.validate(true).module(&without_debug_info(&std::fs::read(draft)?)?)?;
    encoder.adapter(WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER)?;
    Ok(std::fs::write(draft, encoder.encode()?)?)
}
