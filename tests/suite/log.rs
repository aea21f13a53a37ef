//! What the library logs. All tests share one log, because `tracing` remembers for the whole process
//! whether anybody listens.

use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex};

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

static LOG: LazyLock<Log> = LazyLock::new(|| {
    let log = Log::default();
    let writer = log.clone();
    tracing_subscriber::fmt().with_writer(move || writer.clone()).without_time().with_ansi(false).init();
    log
});

/// The lines that are logged about the mod `id` while `work` runs. No other test may use that id.
pub fn lines_of(id: &str, work: impl FnOnce()) -> Vec<String> {
    let log = LOG.clone();
    work();
    let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    text.lines().filter(|line| line.contains(&format!("mod_id=\"{id}\""))).map(|line| line.trim().into()).collect()
}
