//! The native part of the Python module: the shared layer, and the `craftbox` command. `_native.pyi` has its types.
//!
//! Calls that may run a mod let go of the interpreter's lock, so other threads go on and can be called back.

use std::ffi::OsString;
use std::path::PathBuf;

use craftbox_bindings::{self as layer, Code, Handle, Lender, Slot, hot};
use pyo3::prelude::*;

pyo3::import_exception!(craftbox_host._plain, CraftboxError);

type Triple = [u32; 3];

fn raised<T>(result: layer::Result<T>) -> PyResult<T> {
    result
        .map_err(|error| CraftboxError::new_err((error.code() as u32, error.message().to_owned(), error.diagnostics())))
}

fn triples(slots: &[Slot]) -> Vec<Triple> {
    slots.iter().map(|&slot| slot.into()).collect()
}

struct PythonLender {
    read: Py<PyAny>,
    write: Py<PyAny>,
    exception: Option<PyErr>,
}

impl Lender for PythonLender {
    fn read(&mut self, key: u64, slots: &mut Vec<Slot>) -> layer::Result<bool> {
        match Python::attach(|py| self.read.call1(py, (key,))?.extract::<Option<Vec<Triple>>>(py)) {
            Ok(lent) => Ok(lent.map(|lent| slots.extend(lent.into_iter().map(Slot::from))).is_some()),
            Err(exception) => {
                self.exception.get_or_insert(exception);
                Err(layer::Error::new(Code::CallbackFailed, "the callback raised an exception"))
            }
        }
    }

    fn write(&mut self, slots: &[Slot]) {
        if let Err(exception) = Python::attach(|py| self.write.call1(py, (triples(slots),))) {
            self.exception.get_or_insert(exception);
        }
    }
}

#[pymodule]
mod _native {
    use super::*;

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| craftbox_cli::run(arguments))
    }

    #[pyfunction]
    fn new_loader(game: Option<PathBuf>) -> PyResult<Handle> {
        raised(layer::new_loader(game.as_deref()))
    }

    #[pyfunction]
    fn free(handle: Handle) -> PyResult<()> {
        raised(layer::free(handle))
    }

    #[pyfunction]
    fn call(
        py: Python<'_>,
        handle: Handle,
        operation: &str,
        arguments: &str,
        bytes: &[u8],
    ) -> PyResult<(String, Vec<u8>)> {
        raised(py.detach(|| layer::call(handle, operation, arguments, bytes))).map(|answer| (answer.json, answer.bytes))
    }

    #[pyfunction]
    fn add_function(loader: Handle, id: &str, function: Py<PyAny>) -> PyResult<()> {
        let adapted = move |call: &str| {
            let reply = Python::attach(|py| function.call1(py, (call,))?.extract::<(bool, String)>(py));
            let (has_answered, text) = reply.map_err(|exception| exception.to_string())?;
            if has_answered { Ok(text) } else { Err(text) }
        };
        raised(layer::add_function(loader, id, Box::new(adapted)))
    }

    #[pyfunction]
    fn set_log(log: Py<PyAny>) {
        layer::set_log(Some(Box::new(move |level, line| {
            Python::attach(|py| {
                log.call1(py, (level as u32, line)).map_err(|error| error.write_unraisable(py, None)).ok()
            });
        })));
    }

    #[pyfunction]
    fn find(catalog: Handle, machine: u32, inputs: Vec<Triple>) -> PyResult<Option<u32>> {
        raised(hot::find(catalog, machine, &inputs.into_iter().map(Slot::from).collect::<Vec<_>>()))
    }

    #[pyfunction]
    fn craft(
        py: Python<'_>,
        runtime: Handle,
        key: u64,
        slots: Vec<Triple>,
        actor: Option<u64>,
        times: u32,
    ) -> PyResult<(u32, Vec<Triple>)> {
        let slots = slots.into_iter().map(Slot::from).collect();
        raised(py.detach(|| hot::craft(runtime, key, slots, actor, times)))
            .map(|(crafts, slots)| (crafts, triples(&slots)))
    }

    #[pyfunction]
    fn wake(runtime: Handle, key: u64) -> PyResult<()> {
        raised(hot::wake(runtime, key))
    }

    type Event = (u64, u32, u32, [i32; 3]);

    #[pyfunction]
    fn tick(py: Python<'_>, handle: Handle, lender: Option<(Py<PyAny>, Py<PyAny>)>) -> PyResult<Vec<Event>> {
        let mut lender = lender.map(|(read, write)| PythonLender { read, write, exception: None });
        let events = py.detach(|| hot::tick(handle, lender.as_mut().map(|lender| lender as &mut dyn Lender)));
        if let Some(exception) = lender.and_then(|lender| lender.exception) {
            return Err(exception);
        }
        Ok(raised(events)?
            .iter()
            .map(|event| (event.key, event.kind as u32, event.code as u32, event.position))
            .collect())
    }

    #[pyfunction]
    fn progress(handle: Handle, key: u64) -> PyResult<Option<f64>> {
        raised(hot::progress(handle, key))
    }

    #[pyfunction]
    fn level(handle: Handle, key: u64, tank: u32) -> PyResult<(u64, u64, i32)> {
        raised(hot::level(handle, key, tank)).map(|level| (level.amount, level.capacity, level.thing))
    }

    #[pyfunction]
    fn fill(runtime: Handle, key: u64, thing: u32, amount: u64) -> PyResult<u64> {
        raised(hot::fill(runtime, key, thing, amount))
    }

    #[pyfunction]
    fn drain(runtime: Handle, key: u64, thing: u32, amount: u64) -> PyResult<u64> {
        raised(hot::drain(runtime, key, thing, amount))
    }
}
