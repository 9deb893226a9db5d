//! Lets the core call Python's readers of other languages.

use std::cell::RefCell;

use dcg_core::eval::{CodeCall, CodeReader, Source};
use pyo3::prelude::*;

use crate::words::Marked;

type Returned = Vec<(String, Vec<Marked>, Vec<(Marked, Marked)>, usize, usize, bool, usize)>;

pub struct Reader<'f> {
    function: &'f Py<PyAny>,
    error: RefCell<Option<PyErr>>,
}

impl<'f> Reader<'f> {
    /// Runs `work` with a reader, and raises what the reader raised: code that was not read is not cleared.
    pub fn with<T>(function: &'f Py<PyAny>, work: impl FnOnce(&dyn CodeReader) -> T) -> PyResult<T> {
        let reader = Reader { function, error: RefCell::default() };
        let result = work(&reader);
        reader.error.into_inner().map_or(Ok(result), Err)
    }
}

impl CodeReader for Reader<'_> {
    fn read(&self, source: &Source) -> Vec<CodeCall> {
        let Source { language, code, file, variables, endings } = source;
        let returned = Python::attach(|py| {
            self.function.call1(py, (*language, *code, *file, variables, endings))?.extract::<Returned>(py)
        });
        let calls = returned.unwrap_or_else(|error| {
            self.error.replace(Some(error));
            Vec::new()
        });
        calls
            .into_iter()
            .map(|(name, operands, options, start, end, certain, moves)| CodeCall {
                name,
                operands: operands.into_iter().map(|operand| operand.0).collect(),
                options: options.into_iter().map(|(name, value)| (name.0, value.0)).collect(),
                span: start..end,
                certain,
                moves,
            })
            .collect()
    }
}
