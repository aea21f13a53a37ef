//! The C header.

use cbindgen::{Builder, Config};

const SOURCES: [&str; 5] = [
    "host/bindings/src/plain.rs",
    "host/c/src/calling.rs",
    "host/c/src/callbacks.rs",
    "host/c/src/hot.rs",
    "host/c/src/outcome.rs",
];

pub fn write() -> Result<String, Box<dyn std::error::Error>> {
    let mut config = Config::from_file("host/c/cbindgen.toml")?;
    config.autogen_warning = Some(format!("// {}", crate::NOTICE));
    let mut header = Vec::new();
    SOURCES.iter().fold(Builder::new().with_config(config), Builder::with_src).generate()?.write(&mut header);
    Ok(String::from_utf8(header)?)
}
