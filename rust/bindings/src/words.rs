//! Words and path patterns, as Python sees them.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dcg_core::files::Files;
use dcg_core::paths::pattern::{self, Reach};
use dcg_core::{bytes, paths, word};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString, PyType};

use crate::report::getters;
use crate::system::{absolute, ignores_case};

/// Text that crosses to or from Python, where a byte that is no UTF-8 is a lone surrogate.
#[derive(Clone)]
pub struct Text(pub String);

/// Like [`Text`], for a word that dcg's own Python worked out, whose markers are meant.
#[derive(Default, FromPyObject)]
#[pyo3(transparent)]
pub struct Marked(#[pyo3(from_py_with = marked)] pub String);

fn marked(text: &Bound<PyAny>) -> PyResult<String> {
    Ok(bytes::marked(&bytes_of(text.cast()?)?))
}

/// The bytes that a Python string stands for.
pub fn bytes_of<'t>(text: &'t Bound<PyString>) -> PyResult<Cow<'t, [u8]>> {
    if let Ok(text) = text.to_str() {
        return Ok(text.as_bytes().into());
    }
    let utf16: Vec<u8> = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?.extract()?;
    let mut found = Vec::new();
    bytes::from_units(utf16.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)), &mut found);
    Ok(found.into())
}

pub fn string_of<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    match bytes::from_text(text) {
        Cow::Borrowed(_) => Ok(PyString::new(py, text).into_any()),
        Cow::Owned(found) => PyBytes::new(py, &found).call_method1("decode", ("utf-8", "surrogateescape")),
    }
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let string = object.cast::<PyString>()?;
        Ok(Text(bytes::to_text(&bytes_of(&string)?).into()))
    }
}

impl<'py> IntoPyObject<'py> for Text {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        string_of(py, &self.0)
    }
}

pub fn texts<'t>(all: impl IntoIterator<Item = &'t String>) -> Vec<Text> {
    all.into_iter().cloned().map(Text).collect()
}

/// Becomes a `dcg.words.Word`, with bytes that are no UTF-8 as `os.fsdecode` gives them.
#[derive(PartialEq, Eq, Hash)]
pub struct Word<'w>(pub &'w str);

pub fn words(texts: &[String]) -> Vec<Word<'_>> {
    texts.iter().map(|text| Word(text)).collect()
}

impl<'py> IntoPyObject<'py> for Word<'_> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        CLASS.import(py, "dcg.words", "Word")?.call1((paths::to_os(&word::shown(self.0)).as_os_str(),))
    }
}

#[pyclass(frozen, eq, hash, module = "dcg._core")]
#[derive(PartialEq, Hash)]
pub struct PathPattern {
    pub path: String,
    pub any_case: bool,
    pub skips_links: bool,
}

getters!(PathPattern {
    base -> Option<Word<'_>> = |this| pattern::PathPattern(&this.path).base().map(Word);
    is_literal -> bool = |this| word::Word::new(&this.path).is_literal();
} and {
    #[new]
    #[pyo3(signature = (folder, glob = Marked::default()))]
    fn new(folder: PathBuf, glob: Marked) -> PyResult<Self> {
        let path = paths::absolute(&absolute(&folder)?, &word::globbed(&glob.0));
        Ok(PathPattern { path, any_case: false, skips_links: false })
    }

    fn pathspecs(&self, root: PathBuf) -> PyResult<Vec<std::ffi::OsString>> {
        let glob = word::Word::new(paths::below(&self.path, &absolute(&root)?).unwrap_or_default()).as_git_glob();
        // There, git may have a name in another case than the disk.
        let base = pattern::PathPattern(&self.path).base().unwrap_or("/");
        let magic = if self.any_case || ignores_case(paths::to_os(base).into_owned())? { ":(glob,icase)" } else { ":(glob)" };
        Ok(["", "/**"].map(|inside| paths::to_os(&[magic, &glob, inside].concat()).as_os_str().into()).into())
    }

    #[pyo3(signature = (seconds = None, *, exact = false))]
    fn expand(&self, py: Python, seconds: Option<f64>, exact: bool) -> Option<Vec<std::ffi::OsString>> {
        let deadline = seconds.map(|left| Instant::now() + Duration::try_from_secs_f64(left).unwrap_or_default());
        py.detach(|| {
            let mut files = Files::default();
            files.spelling.admit(&self.path);
            let reach = Reach { deadline, any_case: self.any_case || !exact, skips_links: self.skips_links, ..Reach::WIDEST };
            let found = pattern::PathPattern(&self.path).expand(&mut files, reach)?;
            let mut real: Vec<_> = found.iter().map(|path| paths::physical(&mut files, "/", path, false)).collect();
            real.retain(|path| files.exists(path));
            Some(real.iter().map(|path| paths::to_os(path).as_os_str().into()).collect())
        })
    }
});

#[pyfunction]
pub fn repositories_within(py: Python, folder: PathBuf) -> Vec<std::ffi::OsString> {
    let (mut files, folder) = (Files::default(), paths::from_os(&folder));
    files.spelling.admit(&folder);
    let roots = py.detach(|| files.repositories_within(&folder));
    roots.iter().map(|root| paths::to_os(root).as_os_str().into()).collect()
}
