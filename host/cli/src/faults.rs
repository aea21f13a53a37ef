//! Noticing mods' faults, most of which are nobody's error: the library only counts those of hooks and timers.

use craftbox::{Fault, Runtime, RuntimeError, WorldError};

/// The lines that follow a fault's message: a script's line of source, and the calls that led there.
pub fn details(fault: &Fault) -> Vec<String> {
    format!("{fault:#}").lines().skip(1).map(Into::into).collect()
}

/// How often each mod had faulted at some moment.
pub struct FaultCounts(Vec<u64>);

impl FaultCounts {
    pub fn of(runtime: &Runtime) -> Self {
        Self(runtime.stats().map(|(_, stats)| stats.faults).collect())
    }

    /// The faults that the same runtime has had since, as far as it remembers them.
    pub fn since(&self, runtime: &Runtime) -> Vec<Fault> {
        let mut faults = Vec::new();
        for ((_, stats), before) in runtime.stats().zip(&self.0) {
            let known = stats.recent_faults.len();
            let new = usize::try_from(stats.faults - before).unwrap_or(known);
            faults.extend(stats.recent_faults.into_iter().skip(known.saturating_sub(new)));
        }
        faults
    }
}

pub fn runtime_error(error: &anyhow::Error) -> Option<&RuntimeError> {
    match error.downcast_ref() {
        Some(WorldError::Runtime(error)) => Some(error),
        _ => error.downcast_ref(),
    }
}

/// The fault that an error is, or that caused a refusal.
pub fn fault_behind(error: &RuntimeError) -> Option<&Fault> {
    match error {
        RuntimeError::Fault(fault) => Some(fault),
        RuntimeError::Vetoed { fault, .. } => fault.as_ref(),
        _ => None,
    }
}

pub fn fault_in(error: &anyhow::Error) -> Option<&Fault> {
    fault_behind(runtime_error(error)?)
}

/// Who failed, and in what. The rest of a fault's text differs between builds and languages.
pub fn summary(fault: &Fault) -> String {
    format!("{} failed in {}", fault.mod_id(), fault.call())
}

/// Takes faults' wording out of an answer of `tick` or `inspect`, so that two builds give the same.
pub fn strip_wording(answer: &mut serde_json::Value) {
    strip_causes(answer, &["fault"]);
}

/// Takes out the wording of the stalls that have one of `reasons`.
pub fn strip_causes(answer: &mut serde_json::Value, reasons: &[&str]) {
    let stalls = match answer.get_mut("stalled") {
        Some(serde_json::Value::Array(stalls)) => &mut stalls[..],
        Some(stall) => std::slice::from_mut(stall),
        None => return,
    };
    for stall in stalls.iter_mut().filter_map(serde_json::Value::as_object_mut) {
        if stall.get("reason").is_some_and(|reason| reasons.iter().any(|each| reason == each)) {
            stall.remove("cause");
        }
    }
}
