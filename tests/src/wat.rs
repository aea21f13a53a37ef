//! Guests in the text format, for what no compiler would emit.

use craftbox::Package;

use crate::packages::manifest;

/// A mod whose component is these bytes.
pub fn with_component(id: &str, bytes: Vec<u8>) -> Package {
    Package::from_files(id, [("mod.toml", manifest(id, "component = 'guest.wasm'").into()), ("guest.wasm", bytes)])
}

/// A guest of one core module with these `fields`, whose `init` has this body. `before` stands in
/// the component ahead of the module, and may define the core instance `$host`.
pub fn component(before: &str, fields: &str, init: &str) -> Vec<u8> {
    let imports = if before.contains("$host") { r#"(with "host" (instance $host))"# } else { "" };
    let text = format!(
        r#"(component {before}
            (core module $module {fields} (func (export "init") {init}))
            (core instance $instance (instantiate $module {imports}))
            (func $init (canon lift (core func $instance "init")))
            (instance $setup (export "init" (func $init)))
            (export "craftbox:mods/setup@1.0.0" (instance $setup)))"#
    );
    wat::parse_str(text).unwrap()
}

/// For `before`: imports one function without parameters or results, as `"host" "f"`.
pub fn import(interface: &str, function: &str) -> String {
    format!(
        r#"(import "{interface}" (instance $imported (export "{function}" (func))))
        (core func $f (canon lower (func $imported "{function}")))
        (core instance $host (export "f" (func $f)))"#
    )
}
