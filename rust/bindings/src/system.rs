//! Locations, repositories and processes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use dcg_core::files::{self, Files};
use dcg_core::{locations, paths, process, repository};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::report::getters;
use crate::words::Word;

/// An absolute path in the core's notation.
pub fn absolute(path: &std::path::Path) -> PyResult<String> {
    let text = paths::from_os(path);
    let base = if paths::is_absolute(&text) { "/".into() } else { paths::from_os(&std::env::current_dir()?) };
    Ok(paths::absolute(&base, &text))
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Locations {
    pub inner: locations::Locations,
    #[pyo3(get)]
    home: String,
    #[pyo3(get)]
    system_dir: String,
    #[pyo3(get)]
    config_dirs: Vec<String>,
    #[pyo3(get)]
    state_dir: String,
    #[pyo3(get)]
    cache_dir: String,
    #[pyo3(get)]
    off_switch: String,
    #[pyo3(get)]
    project_dir: Option<String>,
    #[pyo3(get)]
    environment: HashMap<String, String>,
    #[pyo3(get)]
    identity: String,
    #[pyo3(get)]
    database: String,
}

#[pymethods]
impl Locations {
    #[new]
    #[pyo3(signature = (cwd, gate = None))]
    fn new(cwd: PathBuf, gate: Option<&str>) -> PyResult<Self> {
        let inner =
            locations::Locations::new(&mut Files::default(), &absolute(&cwd)?, gate.unwrap_or_default());
        let (off_switch, database) = (inner.off_switch(), inner.database());
        let locations::Locations {
            machine,
            system_dir,
            config_dirs,
            state_dir,
            cache_dir,
            project_dir,
            environment,
            identity,
        } = inner.clone();
        let (home, environment) = (machine.home, environment.into_iter().collect());
        Ok(Locations {
            inner,
            home,
            system_dir,
            config_dirs,
            state_dir,
            cache_dir,
            off_switch,
            project_dir,
            environment,
            identity,
            database,
        })
    }

    fn is_off(&self) -> bool {
        self.inner.is_off()
    }
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Repository(repository::Repository);

getters!(Repository {
    root -> Word<'_> = |this| Word(&this.0.root);
    git_dir -> Word<'_> = |this| Word(&this.0.git_dir);
    common_dir -> Word<'_> = |this| Word(&this.0.common_dir);
});

#[pyfunction]
pub fn find_repository(directory: PathBuf) -> PyResult<Option<Repository>> {
    let mut files = Files::default();
    let directory = paths::physical(&mut files, "/", &absolute(&directory)?, true);
    Ok(repository::Repository::find(&mut files, &directory).map(Repository))
}

#[pyfunction]
pub fn stamp(path: PathBuf) -> u64 {
    files::stamp(&paths::from_os(&path))
}

#[pyfunction]
#[pyo3(signature = (argv, *, cwd = None, env = None, input = &[][..], timeout = None))]
pub fn run(
    py: Python,
    argv: Vec<OsString>,
    cwd: Option<PathBuf>,
    env: Option<HashMap<OsString, OsString>>,
    input: &[u8],
    timeout: Option<f64>,
) -> PyResult<(Option<i32>, Vec<u8>, Vec<u8>)> {
    let (program, args) = argv.split_first().ok_or_else(|| PyValueError::new_err("argv is empty"))?;
    let mut command = Command::new(program);
    command.args(args);
    if let Some(cwd) = cwd {
        command.current_dir(cwd);
    }
    if let Some(env) = env {
        command.env_clear().envs(env);
    }
    let timeout = timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
    let finished = py.detach(|| process::run(&mut command, input, timeout))?;
    Ok((finished.status, finished.stdout, finished.stderr))
}

#[pyfunction]
#[pyo3(signature = (content, key = &[][..]))]
pub fn digest(content: &[u8], key: &[u8]) -> String {
    hmac_sha256::HMAC::mac(content, key).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[pyclass(module = "dcg._core")]
pub struct Lock(Option<File>);

#[pymethods]
impl Lock {
    #[new]
    fn new(py: Python, path: PathBuf, timeout: f64) -> Lock {
        let deadline = Instant::now() + Duration::try_from_secs_f64(timeout).unwrap_or_default();
        let acquire = || {
            let file = File::options().create(true).append(true).read(true).open(&path).ok()?;
            loop {
                match file.try_lock() {
                    Ok(()) => return Some(file),
                    Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                        sleep(Duration::from_millis(5))
                    }
                    Err(_) => return None,
                }
            }
        };
        Lock(py.detach(acquire))
    }

    fn __enter__(&self) -> bool {
        self.0.is_some()
    }

    fn __exit__(&mut self, _kind: Py<PyAny>, _error: Py<PyAny>, _traceback: Py<PyAny>) {
        self.0 = None;
    }
}
