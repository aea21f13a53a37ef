//! The steps of a load that concern guests: compiling them, and running `init`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

use super::Loader;
use super::candidate::Candidate;
use crate::runtime::error::FaultCause;
use crate::runtime::sandbox::{Compiled, Engine, Environment, Function, Guest, Interpreter, Unfit};
use crate::source::definitions::Definitions;
use crate::source::package::{FileError, ScriptLanguage, Scripts};
use crate::value::{Hook, Id, ModInfo, Permission, Report, Side, quoted};

pub(super) type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// The loader's options that only matter to guests.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub cache: Option<std::path::PathBuf>,
    pub progress: Option<Progress>,
    pub fresh_instances: bool,
    pub functions: BTreeMap<String, Function>,
}

pub(super) type Started = Guest;

pub(super) struct Code {
    compiled: BTreeMap<Arc<str>, Compiled>,
    functions: Arc<BTreeMap<Id, Function>>,
    fresh_instances: bool,
}

impl Code {
    /// `None` if the game cancels. wasmtime cannot be interrupted, so a load that may be cancelled compiles on a thread
    /// that it can leave behind. That finishes the guests which it has begun, and starts no more.
    pub fn compile(
        loader: &Loader,
        mut candidates: Vec<Candidate>,
        report: &mut Report,
    ) -> Option<(Self, Vec<Candidate>)> {
        // A thread of rayon's pool must not wait for work that needs the pool.
        if loader.cancel.is_none() || rayon::current_thread_index().is_some() {
            let code = Self::compile_all(loader, &mut candidates, &|| loader.is_cancelled(&mut Report::default()));
            return (!loader.is_cancelled(report)).then_some((code, candidates));
        }
        let (own_loader, is_left, (sender, receiver)) =
            (loader.clone(), Arc::new(AtomicBool::new(false)), mpsc::channel());
        let own_is_left = is_left.clone();
        let spawned =
            std::thread::Builder::new().name("craftbox compile".into()).stack_size(8 << 20).spawn(move || {
                let code = Self::compile_all(&own_loader, &mut candidates, &|| own_is_left.load(Ordering::Relaxed));
                sender.send((code, candidates)).ok();
            });
        while spawned.is_ok() {
            match receiver.recv_timeout(Duration::from_millis(10)) {
                Ok(compiled) => return Some(compiled),
                Err(RecvTimeoutError::Timeout) if loader.is_cancelled(report) => {
                    is_left.store(true, Ordering::Relaxed);
                    return None;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        report.error("bad-component", "the thread that compiles the mods could not start, or has failed");
        None
    }

    fn compile_all(loader: &Loader, candidates: &mut [Candidate], is_left: &(dyn Fn() -> bool + Sync)) -> Self {
        let mut functions = BTreeMap::new();
        let game = &mut candidates[0];
        for (name, function) in &loader.code.functions {
            match Id::qualify(name, game.manifest.info.id()) {
                Ok(id) => drop(functions.insert(id, function.clone())),
                Err(error) => drop(game.report.error("bad-id", error.to_string()).remedy("a function's name is an id")),
            }
        }

        let has_code =
            |candidate: &&mut Candidate| candidate.manifest.info.has_code && loader.runs(candidate.manifest.info.side);
        let with_code: Vec<_> = candidates.iter_mut().filter(has_code).collect();
        let (total, done) = (with_code.len(), Mutex::new(0));
        let progress = |step| {
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += step;
            loader.code.progress.iter().filter(|_| !is_left()).for_each(|progress| progress(*done, total));
        };
        let mut compiled = BTreeMap::new();
        if total > 0 {
            progress(0);
            let engine = Engine::new(&loader.limits, loader.code.cache.as_deref());
            let scripts = with_code.iter().filter_map(|candidate| candidate.manifest.script.as_ref());
            let languages: BTreeSet<_> = scripts.map(|(_, language)| *language).collect();
            let interpreter =
                |language| (language, Interpreter::get(language, &loader.limits, loader.code.cache.as_deref()));
            let interpreters = languages.into_iter().map(interpreter).collect();
            compiled.par_extend(with_code.into_par_iter().filter(|_| !is_left()).filter_map(|candidate| {
                let result = compile_one(loader, engine.as_ref(), &interpreters, candidate);
                candidate.is_incomplete |= result.is_none();
                progress(1);
                Some((candidate.manifest.info.id.clone(), result?))
            }));
        }
        Self { compiled, functions: Arc::new(functions), fresh_instances: loader.code.fresh_instances }
    }

    /// Runs each guest's `init`, in load order. `mods` have the permissions that were granted.
    pub fn start(
        &self,
        loader: &Loader,
        mods: &[(&Candidate, ModInfo)],
        report: &mut Report,
    ) -> Vec<Option<(Guest, Definitions)>> {
        let versions = mods.iter().flat_map(|(_, info)| {
            info.renamed_from.iter().chain([&info.id]).map(|id| (id.clone(), (info.side, info.version.clone())))
        });
        let versions = Arc::new(versions.collect::<BTreeMap<_, _>>());
        let start = |(candidate, info): &(&Candidate, ModInfo)| {
            let compiled =
                self.compiled.get(&info.id).filter(|_| !loader.is_cancelled(&mut Report::default()))?.clone();
            let (limits, files) = (candidate.limits.clone(), candidate.files.clone());
            let environment = Environment {
                info: info.clone(),
                limits,
                files,
                mods: versions.clone(),
                dependencies: candidate.manifest.dependencies.iter().map(|each| each.written_as.clone()).collect(),
                uses_former_ids: candidate.manifest.uses_former_ids.clone(),
                functions: self.functions.clone(),
                fresh_instances: self.fresh_instances,
                asks_to_act: candidate.manifest.info.may(Permission::Act),
            };
            report.about(&info.id);
            match Guest::start(compiled, environment) {
                Ok((mut guest, mut definitions)) => {
                    report.diagnostics.append(&mut guest.take_mistakes());
                    check_hooks(candidate, info, &mut definitions.callbacks.hooks, report);
                    check_acting(candidate, info, report);
                    Some((guest, definitions))
                }
                Err(fault) => {
                    let code = match fault.cause() {
                        FaultCause::Limit(_) => "limit-exceeded",
                        FaultCause::Syntax(_) => "syntax",
                        _ => "init-failed",
                    };
                    let remedy = match fault.backtrace() {
                        [] if candidate.manifest.script.is_some() => "mend the script".into(),
                        [] => "mend the guest's `init`".into(),
                        frames => format!("it was in {}", frames.join(" < ")),
                    };
                    report.error(code, fault.to_string()).at(&fault.0.origin).remedy(remedy);
                    None
                }
            }
        };
        mods.iter().map(start).collect()
    }
}

type Interpreters = BTreeMap<ScriptLanguage, Result<Interpreter, Unfit>>;

fn read_scripts(
    engine: Result<&Engine, &Unfit>,
    interpreters: &Interpreters,
    candidate: &mut Candidate,
) -> Option<Compiled> {
    let Candidate { manifest, files, limits, report, .. } = candidate;
    let (name, language) = manifest.script.as_ref()?;
    let label = format!("{}/{}", files.label, name.text);
    let diagnostic = match (engine, interpreters.get(language)?, Scripts::read(files, &name.text, *language, limits)) {
        (Ok(engine), Ok(interpreter), Ok(scripts)) => return Some(interpreter.with(scripts, engine)),
        (Err(Unfit { cause, remedy }), ..) | (_, Err(Unfit { cause, remedy }), _) => {
            report.error("bad-component", format!("cannot run {}: {cause}", quoted(&label))).remedy(remedy)
        }
        (.., Err(error @ FileError::Missing)) => error.report(&label, report).remedy("check the name"),
        (.., Err(error)) => error.report(&label, report),
    };
    diagnostic.at(&name.origin);
    None
}

fn compile_one(
    loader: &Loader,
    engine: Result<&Engine, &Unfit>,
    interpreters: &Interpreters,
    candidate: &mut Candidate,
) -> Option<Compiled> {
    let swapped = loader.mod_options.get(candidate.manifest.info.id()).and_then(|options| options.component.as_deref());
    if candidate.manifest.script.is_some() && swapped.is_none() {
        return read_scripts(engine, interpreters, candidate);
    }
    let Candidate { manifest, files, limits, report, .. } = candidate;
    let name = manifest.component.as_ref().or(manifest.script.as_ref().map(|(name, _)| name))?;
    let label = if swapped.is_some() {
        "the component that was swapped in".into()
    } else {
        format!("{}/{}", files.label, name.text)
    };
    let bytes = match swapped {
        Some(bytes) if bytes.len() as u64 > limits.component_bytes => {
            Err(FileError::Limit("component_bytes", limits.component_bytes))
        }
        Some(bytes) => Ok(bytes.into()),
        None => files.read(&name.text, "component_bytes", limits.component_bytes),
    };
    let diagnostic = match bytes {
        Ok(bytes) => match engine.map_err(Unfit::clone).and_then(|engine| engine.compile(&bytes, limits)) {
            Ok(compiled) => return Some(compiled),
            Err(Unfit { cause, remedy }) => {
                report.error("bad-component", format!("cannot load {}: {cause}", quoted(&label))).remedy(remedy)
            }
        },
        Err(error) => error.report(&label, report),
    };
    if swapped.is_none() {
        diagnostic.at(&name.origin);
    }
    None
}

fn check_acting(candidate: &Candidate, granted: &ModInfo, report: &mut Report) {
    let diagnostic = match candidate.manifest.info.may(Permission::Act) {
        true if granted.side == Side::Client => report
            .error("wrong-side", "a client-only mod cannot have the `act` permission")
            .remedy("set `side = \"server\"` in mod.toml"),
        true if !granted.may(Permission::Act) => report.warning(
            "permission-refused",
            "its requests to change the world are refused: the game does not grant it the `act` permission",
        ),
        _ => return,
    };
    diagnostic.at(&candidate.manifest.origin);
}

fn check_hooks(candidate: &Candidate, granted: &ModInfo, hooks: &mut BTreeSet<Hook>, report: &mut Report) {
    hooks.retain(|&hook| {
        let name = hook.name();
        let diagnostic = if hook.decides() && granted.side == Side::Client {
            report
                .error("wrong-side", format!("a client-only mod cannot subscribe to `{name}`"))
                .remedy("set `side = \"server\"` in mod.toml")
        } else if !hook.vetoes() || granted.may(Permission::Veto) {
            return true;
        } else if candidate.manifest.info.may(Permission::Veto) {
            report.warning(
                "permission-refused",
                format!("its `{name}` hook is not called: the game refuses it the `veto` permission"),
            )
        } else {
            let diagnostic =
                report.error("missing-permission", format!("it subscribes to `{name}` without the `veto` permission"));
            diagnostic.remedy("add `permissions = [\"veto\"]` under `[mod]`")
        };
        diagnostic.at(&candidate.manifest.origin);
        false
    });
}
