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

/// This process's resident memory, where the system is Linux.
pub fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
