//! From C's pointers to references. Null is an error, and anything else is trusted.

use std::ffi::{CStr, c_char};

use craftbox_bindings::{Code, Error, Result};

#[cold]
pub fn null(name: &str) -> Error {
    Error::new(Code::BadArgument, format!("`{name}` is null"))
}

pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller has promised text that ends with a zero.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map(Some).map_err(|error| Error::new(Code::BadArgument, format!("`{name}` is not UTF-8: {error}")))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the same promise.
    unsafe { optional_text(text, name) }?.ok_or_else(|| null(name))
}

#[inline]
fn check<T>(start: *const T, count: usize, name: &str) -> Result<()> {
    // A negative count, taken for unsigned, is a common slip.
    if start.is_null() || !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(no_array(start.is_null(), name));
    }
    Ok(())
}

#[cold]
fn no_array(is_null: bool, name: &str) -> Error {
    if is_null {
        null(name)
    } else {
        Error::new(Code::BadArgument, format!("`{name}` is misaligned, or absurdly long"))
    }
}

#[inline]
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(start, count, name)?;
    // SAFETY: the caller has promised that many.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// Stores a result, unless the caller does not want it.
#[inline]
pub unsafe fn give<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller has promised room for one.
        unsafe { place.write_unaligned(value) }
    }
}

/// Stores changed slots where they came from. They were copied, since a callback may read the original meanwhile.
pub unsafe fn give_back<T: Copy>(start: *mut T, values: &[T]) {
    if !values.is_empty() {
        // SAFETY: the same array has just been read, with this length.
        unsafe { start.copy_from_nonoverlapping(values.as_ptr(), values.len()) }
    }
}
