//! Says why a file cannot be a guest, in a modder's terms.

use semver::Version;
use wasmtime::component::Component;

use crate::value::quoted;

const PACKAGE: &str = "craftbox:mods/";
const VERSION: Version = Version::new(1, 0, 0);

#[derive(Debug, Clone)]
pub(crate) struct Unfit {
    pub cause: String,
    pub remedy: &'static str,
}

impl Unfit {
    pub fn new(cause: impl Into<String>, remedy: &'static str) -> Self {
        Self { cause: cause.into(), remedy }
    }

    pub fn invalid(error: impl std::fmt::Display) -> Self {
        let cause = format!("it is damaged, or uses a feature of WebAssembly that mods may not: {error}");
        Self::new(cause, "build it again, with the compiler's default features")
    }
}

/// Puts a linker's error, if there is one, down to the import or version that is behind it.
pub(super) fn check<T>(component: &Component, linked: wasmtime::Result<T>) -> Result<T, Unfit> {
    let (engine, types) = (component.engine(), component.component_type());
    let imports: Vec<_> = types.imports(engine).map(|(name, _)| name).collect();
    let names = imports.iter().copied().chain(types.exports(engine).map(|(name, _)| name));
    let built_for = names.filter_map(|name| Version::parse(name.strip_prefix(PACKAGE)?.split_once('@')?.1).ok()).max();
    let foreign = imports.iter().find(|name| !name.starts_with(PACKAGE) && !name.starts_with("wasi:"));
    match (linked, built_for.filter(|version| *version > VERSION), foreign) {
        // One for a later 1.x runs as long as it uses nothing new.
        (Ok(linked), newer, _) if newer.as_ref().is_none_or(|version| version.major == VERSION.major) => Ok(linked),
        (Err(_), _, Some(import)) => Err(Unfit::new(
            format!("it imports {}, which craftbox does not provide", quoted(import)),
            "a mod may import only craftbox:mods and WASI 0.2; build it without what needs that",
        )),
        (_, Some(version), _) => Err(Unfit::new(
            format!("it was built for craftbox:mods {version}, and this game has {VERSION}"),
            "update the game, or build the mod against the WIT that the game has",
        )),
        (linked, None, _) => linked.map_err(|error| {
            Unfit::new(
                format!("its imports are not those of craftbox:mods {VERSION} and WASI 0.2: {error:#}"),
                "build it against the unchanged files of `craftbox wit`",
            )
        }),
    }
}
