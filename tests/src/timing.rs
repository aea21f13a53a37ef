//! Timing for benchmarks.

use std::time::{Duration, Instant};

/// Each contender's best time in seconds. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (began, mut best) = (Instant::now(), [f64::MAX; N]);
    for _ in (0..).take_while(|&round| round < 5 || began.elapsed() < Duration::from_secs(2)) {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// How long `work` takes, in seconds, and what it gives.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

/// Seconds, in the unit that suits them.
pub fn show(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{:.*} {unit}", if seconds / size < 10.0 { 2 } else { 0 }, seconds / size)
}

/// Runs the groups that the command line names, or else all.
pub fn run_groups(groups: &[(&str, fn())]) {
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    groups
        .iter()
        .filter(|(name, _)| asked.is_empty() || asked.iter().any(|word| word == name))
        .for_each(|(_, run)| run());
}

/// This process's resident memory, where the system is Linux.
pub fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
