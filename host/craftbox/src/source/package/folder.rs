//! A folder that no path leads out of.

#[cfg(not(target_family = "wasm"))]
pub(crate) use cap_std::fs::{Dir, Metadata};
#[cfg(target_family = "wasm")]
pub(crate) use {absent::Dir, std::fs::Metadata};

#[cfg(not(target_family = "wasm"))]
pub(super) fn open(path: &std::path::Path) -> std::io::Result<Dir> {
    Dir::open_ambient_dir(path, cap_std::ambient_authority())
}

/// The guide's planner is this library compiled to WebAssembly, for which cap-std does not build.
#[cfg(target_family = "wasm")]
pub(super) fn open(_: &std::path::Path) -> std::io::Result<Dir> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(target_family = "wasm")]
mod absent {
    use std::{fs, io};

    /// There are none.
    pub enum Dir {}

    impl Dir {
        pub fn symlink_metadata(&self, _: &str) -> io::Result<fs::Metadata> {
            match *self {}
        }

        pub fn open(&self, _: &str) -> io::Result<fs::File> {
            match *self {}
        }

        pub fn read_dir(&self, _: &str) -> io::Result<fs::ReadDir> {
            match *self {}
        }
    }
}
