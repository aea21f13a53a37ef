//! `craftbox check`.

use std::io::IsTerminal;

use craftbox::Severity;
use serde_json::json;

use crate::show::counted;
use crate::{Out, Verdict, diagnostics, load};

pub fn run(args: &load::Args, out: &mut Out) -> Verdict {
    let loaded = args.loader()?.load();
    let (found, load_order): (_, Vec<&str>) = match &loaded {
        Ok(runtime) => {
            (runtime.catalog().diagnostics(), runtime.catalog().mods().iter().map(|info| info.id()).collect())
        }
        Err(error) => (error.diagnostics(), error.load_order().iter().map(String::as_str).collect()),
    };
    let count = |severity| found.iter().filter(|diagnostic| diagnostic.severity() == severity).count();
    if out.json {
        let found: Vec<_> = found.iter().map(diagnostics::to_json).collect();
        out.json_line(&json!({ "load_order": load_order, "diagnostics": found }))?;
        return Ok(count(Severity::Error) == 0);
    }
    diagnostics::draw(found, out.stdout.is_terminal(), &mut out.stdout)?;
    if let Ok(runtime) = &loaded {
        let catalog = runtime.catalog();
        let (items, recipes) = (counted(catalog.items().len(), "item"), counted(catalog.recipes().len(), "recipe"));
        out.line(format_args!("loaded {}", load_order.join(", ")))?;
        out.line(format_args!("{items}, {}, {recipes}", counted(catalog.machines().len(), "machine")))?;
    }
    out.line(format_args!(
        "{}, {}",
        counted(count(Severity::Error), "error"),
        counted(count(Severity::Warning), "warning")
    ))?;
    Ok(count(Severity::Error) == 0)
}
