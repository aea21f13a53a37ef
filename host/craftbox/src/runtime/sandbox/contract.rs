//! Says why a file cannot be a guest, in a modder's terms.

use semver::Version;
use wasmtime::component::Component;

use crate::value::quoted;

const PACKAGE: &str = "craftbox:mods/";
const VERSION: Version = Version::new(1, 1, 0);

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

/// The interface and function that a linker's error is about. wasmtime names them only in its text.
fn unmet_import(error: &wasmtime::Error) -> Option<String> {
    let text = format!("{error:#}");
    let mut names = text.split('`').skip(1).step_by(2);
    let (interface, _) = names.next()?.strip_prefix(PACKAGE)?.split_once('@')?;
    Some(match names.next() {
        Some(function) => quoted(&format!("{interface}.{}", function.trim_start_matches("[method]"))),
        None => quoted(interface),
    })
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
        (linked, Some(version), _) => {
            let need = linked.err().and_then(|error| unmet_import(&error));
            let need = need.map(|name| format!("it needs {name}: ")).unwrap_or_default();
            Err(Unfit::new(
                format!("{need}it was built for craftbox:mods {version}, and this game has {VERSION}"),
                "update the game, or build the mod against the WIT that the game has",
            ))
        }
        (linked, None, _) => linked.map_err(|error| {
            Unfit::new(
                format!("its imports are not those of craftbox:mods {VERSION} and WASI 0.2: {error:#}"),
                "build it against the unchanged files of `craftbox wit`",
            )
        }),
    }
}
