//! JSON for the hook, which cannot afford to import Python's.

use dcg_core::bytes;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::Value;

use crate::words::{bytes_of, string_of};

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => string_of(py, text),
        Value::Array(items) => {
            items.iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            fields
                .iter()
                .try_for_each(|(key, field)| dict.set_item(string_of(py, key)?, to_python(py, field)?))?;
            Ok(dict.into_any())
        }
    }
}

fn from_python(value: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if value.is_none() {
        Value::Null
    } else if let Ok(text) = value.cast::<PyString>() {
        Value::String(bytes::marked(&bytes_of(text)?))
    } else if let Ok(flag) = value.cast::<PyBool>() {
        flag.is_true().into()
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map(Value::from).or_else(|_| value.extract::<u64>().map(Value::from))?
    } else if let Ok(number) = value.cast::<PyFloat>() {
        number.value().into()
    } else if let Ok(dict) = value.cast::<PyDict>() {
        Value::Object(
            dict.iter()
                .map(|(key, field)| Ok((bytes::marked(&bytes_of(key.cast()?)?), from_python(&field)?)))
                .collect::<PyResult<_>>()?,
        )
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        // Collecting from Python's iterator would import `operator`, for a hint of its length.
        value.extract::<Vec<Bound<PyAny>>>()?.iter().map(from_python).collect::<PyResult<_>>()?
    } else {
        return Err(PyTypeError::new_err(format!("{} cannot be written as JSON", value.get_type())));
    })
}

pub fn parse<'py>(py: Python<'py>, json: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    let json = bytes::unescaped_json(json);
    let text =
        std::str::from_utf8(&json).map_or_else(|_| bytes::marked(&json).into(), std::borrow::Cow::Borrowed);
    to_python(py, &serde_json::from_str(&text).map_err(|error| PyValueError::new_err(error.to_string()))?)
}

#[pyfunction]
pub fn from_json<'py>(text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    match text.cast::<PyBytes>() {
        Ok(bytes) => parse(text.py(), bytes.as_bytes()),
        Err(_) => parse(text.py(), &bytes_of(text.cast()?)?),
    }
}

#[pyfunction]
#[pyo3(signature = (value, *, strict = false))]
pub fn to_json(value: &Bound<PyAny>, strict: bool) -> PyResult<String> {
    let json = from_python(value)?.to_string();
    if !bytes::has_raw(&json) {
        return Ok(json);
    }
    let (mut escaped, prefix) = (String::new(), if strict { r"\\x" } else { r"\udc" });
    for chunk in bytes::from_text(&json).utf8_chunks() {
        escaped.push_str(chunk.valid());
        escaped.extend(chunk.invalid().iter().map(|byte| format!("{prefix}{byte:02x}")));
    }
    Ok(escaped)
}
