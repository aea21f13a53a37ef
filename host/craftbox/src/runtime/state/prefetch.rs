//! Has the processor start to fetch memory that will soon be needed. Any address will do, even one that is not in use.

/// So many machines before its turn, one is fetched.
pub(crate) const READ_AHEAD: usize = 16;

/// Both ends, which may be in two lines of the cache.
#[inline]
pub(crate) fn prefetch(address: usize, bytes: usize) {
    prefetch_line(address);
    prefetch_line(address.wrapping_add(bytes - 1));
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[allow(unsafe_code)]
fn prefetch_line(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has this instruction, and it is only a hint, which reads nothing and cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn prefetch_line(_: usize) {}
