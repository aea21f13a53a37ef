//! Sums a guest's memories and tables, for the mod and for all mods.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wasmtime::{ResourceLimiter, Result};

use crate::runtime::error::FaultCause;
use crate::value::Limits;

pub(super) struct Memory {
    pub used: u64,
    /// The limit that it went over. When exceptions need more room, wasmtime drops our error for one of its own.
    pub exceeded: Option<&'static str>,
    limit: u64,
    pool: Arc<AtomicU64>,
    pool_limit: u64,
}

impl Memory {
    pub fn new(limits: &Limits, pool: Arc<AtomicU64>) -> Self {
        Self { used: 0, exceeded: None, limit: limits.memory_bytes, pool, pool_limit: limits.total_memory_bytes }
    }

    /// Going over is a fault and not a failed allocation, so no result depends on other mods' use.
    fn grow(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit: usize) -> Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        let bytes = (desired.saturating_sub(current) as u64).saturating_mul(unit as u64);
        if self.used.saturating_add(bytes) > self.limit {
            return self.exceed("memory_bytes");
        }
        let take = |total: u64| total.checked_add(bytes).filter(|&total| total <= self.pool_limit);
        if self.pool.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_err() {
            return self.exceed("total_memory_bytes");
        }
        self.used += bytes;
        Ok(true)
    }

    fn exceed(&mut self, limit: &'static str) -> Result<bool> {
        self.exceeded = Some(limit);
        Err(FaultCause::Limit(limit).into())
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.pool.fetch_sub(self.used, Ordering::Relaxed);
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        self.grow(current, desired, maximum, 1)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> Result<bool> {
        self.grow(current, desired, maximum, size_of::<usize>())
    }

    /// Each memory reserves gigabytes of address space, however small it is.
    fn memories(&self) -> usize {
        8
    }

    fn tables(&self) -> usize {
        64
    }

    fn instances(&self) -> usize {
        256
    }
}
