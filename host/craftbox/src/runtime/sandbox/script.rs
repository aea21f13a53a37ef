//! `craftbox:script/host`, which only our interpreters import. `interpreters/wit` describes it.

use std::sync::Arc;

use wasmtime::component::Linker;
use wasmtime::{Result, StoreContextMut};

use super::host::{Host, misuse};
use super::traceback::ScriptError;
use super::wit::{self, Node};
use crate::runtime::error::FaultCause;
use crate::source::definitions::{RecipeDef, Site};
use crate::source::package::{Scripts, script_content};

/// A script can make mistakes in a loop.
const MAX_MISTAKES: usize = 1000;
/// What looking for a likely spelling is charged as.
const SEARCH_BYTES: usize = 25_000;

type Context<'a> = StoreContextMut<'a, Host>;

pub(super) fn link(linker: &mut Linker<Host>) -> Result<()> {
    let mut host = linker.instance("craftbox:script/host")?;
    host.func_wrap("main-file", |mut store: Context<'_>, ()| Ok((store.data_mut().scripts(0)?.main.clone(),)))?;
    host.func_wrap("source", |mut store: Context<'_>, (path,): (String,)| Ok((store.data_mut().source(&path)?,)))?;
    host.func_wrap("at", |mut store: Context<'_>, (file, line): (String, u32)| store.data_mut().at(&file, line))?;
    host.func_wrap("define", |mut store: Context<'_>, (content,): (Vec<Node>,)| store.data_mut().define(content))?;
    host.func_wrap("write", |mut store: Context<'_>, (is_error, text): (bool, Vec<u8>)| {
        store.data_mut().charge(text.len())?;
        store.data_mut().output.write(is_error, &text);
        Ok(())
    })?;
    host.func_wrap("fail", |_, (is_syntax_error, message, frames): (bool, String, String)| -> Result<()> {
        Err(ScriptError { is_syntax_error, message, frames }.into())
    })
}

impl Host {
    fn scripts(&mut self, bytes: usize) -> Result<Arc<Scripts>> {
        self.charge(bytes)?;
        self.scripts.clone().ok_or_else(|| misuse("it has no script"))
    }

    fn source(&mut self, path: &str) -> Result<Result<Vec<u8>, String>> {
        let scripts = self.scripts(path.len())?;
        let Some(file) = scripts.get(path) else {
            self.charge(SEARCH_BYTES)?;
            return Ok(Err(scripts.why_missing(&path[..path.floor_char_boundary(300)])));
        };
        self.charge(file.bytes.len())?;
        Ok(Ok(file.bytes.clone()))
    }

    fn at(&mut self, file: &str, line: u32) -> Result<()> {
        let scripts = self.scripts(file.len())?;
        let site =
            scripts.get(file).filter(|_| self.definitions.is_some()).map(|file| Site::new(&file.shown, line as usize));
        self.charge(site.as_ref().map_or(0, Site::len))?;
        Site::set_current(site);
        Ok(())
    }

    fn define(&mut self, content: Vec<Node>) -> Result<()> {
        let scripts = self.scripts(0)?;
        let main = || scripts.get(&scripts.main).map(|file| Site::new(&file.shown, 1));
        let site = Site::current().or_else(main).ok_or_else(|| misuse("it has no script"))?;
        // Each node is looked for in the statement.
        self.charge(content.len() * (64 + site.len() / 16))?;
        self.registering(size_of::<RecipeDef>() + 2 * wit::nodes_size(&content))?;

        let nodes: Vec<_> = content.into_iter().map(Into::into).collect();
        let is_loaded = |id: &str| self.environment.version_of(id).is_some();
        let report = self.mistakes.about(&self.environment.info.id);
        let defined = script_content::parse(&nodes, &site, &self.environment.info.id, &is_loaded, report);
        self.mistakes.diagnostics.truncate(MAX_MISTAKES);
        let limit = self.environment.limits.definitions;
        let definitions = self.registering(0)?;
        definitions.append(defined.map_err(misuse)?);
        if definitions.len() as u64 > limit { Err(FaultCause::Limit("definitions").into()) } else { Ok(()) }
    }
}
