//! Passes what mods print, and the library's warnings, to the game.

use std::io::{self, Write};
use std::sync::{Arc, Once, PoisonError, RwLock};

use tracing::{Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

use crate::plain::LogLevel;

/// Gets each line, from any thread. The line is safe to print.
pub type Log = dyn Fn(LogLevel, &str) + Send + Sync;

static LOG: RwLock<Option<Arc<Log>>> = RwLock::new(None);

/// Sets the log of the whole process, or removes it.
pub fn set_log(log: Option<Box<Log>>) {
    static SUBSCRIBED: Once = Once::new();
    SUBSCRIBED.call_once(|| {
        let plain = tracing_subscriber::fmt().with_ansi(false).without_time().with_target(false).with_level(false);
        // If the process has a subscriber already, that one gets the lines.
        plain.with_writer(Line(LogLevel::Info)).try_init().ok();
    });
    let former = std::mem::replace(&mut *LOG.write().unwrap_or_else(PoisonError::into_inner), log.map(Arc::from));
    // With no lock held, since it releases the game's callback.
    drop(former);
}

struct Line(LogLevel);

impl MakeWriter<'_> for Line {
    type Writer = Self;

    fn make_writer(&self) -> Self {
        Self(self.0)
    }

    fn make_writer_for(&self, event: &Metadata<'_>) -> Self {
        Self(match *event.level() {
            Level::ERROR => LogLevel::Error,
            Level::WARN => LogLevel::Warning,
            _ => LogLevel::Info,
        })
    }
}

impl Write for Line {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let log = LOG.read().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(log) = log {
            log(self.0, String::from_utf8_lossy(line).trim());
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
