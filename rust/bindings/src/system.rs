//! Locations, repositories and processes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use dcg_core::files::{self, Files};
use dcg_core::paths::dialect::{Dialect, Reading, System, from_agent};
use dcg_core::paths::spelling::Spelling;
use dcg_core::switch::Management;
use dcg_core::{bytes, locations, paths, process, repository};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::report::getters;
use crate::words::{Marked, Text, Word, texts};

/// An absolute path in the core's notation. It may have unknown parts.
pub fn absolute(path: &std::path::Path) -> PyResult<String> {
    let text = bytes::marked(path.as_os_str().as_encoded_bytes());
    let text = if cfg!(windows) { from_agent(&System::Windows, &text) } else { text };
    let base = if paths::is_absolute(&text) { "/".into() } else { paths::from_os(&std::env::current_dir()?) };
    Ok(paths::absolute(&base, &text))
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Locations(pub locations::Locations);

getters!(Locations {
    home -> Text = |this| Text(this.0.machine.home.clone());
    system_dir -> Text = |this| Text(this.0.system_dir.clone());
    config_dirs -> Vec<Text> = |this| texts(&this.0.config_dirs);
    state_dir -> Text = |this| Text(this.0.state_dir.clone());
    cache_dir -> Text = |this| Text(this.0.cache_dir.clone());
    off_switch -> Text = |this| Text(this.0.off_switch());
    system_switch -> Text = |this| Text(this.0.system_switch());
    project_dir -> Option<Text> = |this| this.0.project_dir.clone().map(Text);
    environment -> HashMap<String, String> = |this| this.0.environment.iter().cloned().collect();
    identity -> &str = |this| &this.0.identity;
    database -> Text = |this| Text(this.0.database());
} and {
    #[new]
    #[pyo3(signature = (cwd, gate = None))]
    fn new(cwd: PathBuf, gate: Option<&str>) -> PyResult<Self> {
        let (cwd, gate) = (absolute(&cwd)?, gate.unwrap_or_default());
        // The gate must come to the same identity.
        Ok(Locations(locations::Locations::new(&mut Files::sparing(), &cwd, gate)))
    }

    fn is_off(&self) -> bool {
        self.0.off_by_user().or_else(|| self.0.off_by_system()).is_some()
    }

    fn is_off_for_all(&self) -> bool {
        self.0.off_by_system().is_some()
    }

    fn asked_off(&self) -> Vec<&'static str> {
        self.0.asked_off()
    }

    fn is_managed(&self) -> bool {
        Management::read().is_some()
    }

    fn permits(&self, way: &str) -> bool {
        Management::read().is_none_or(|policy| policy.permits(way))
    }

    fn contact(&self) -> Option<String> {
        Management::read()?.contact
    }

    fn note_event(&self, event: &str, way: &str) -> PyResult<()> {
        Ok(self.0.note_event(event, way).map(drop)?)
    }
});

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
    Ok(repository::Repository::find(&mut files, &directory).map(|found| {
        // A linked worktree has these as they were once typed.
        let [git_dir, common_dir] =
            [found.git_dir, found.common_dir].map(|it| paths::spelled(&mut files, &it));
        Repository(repository::Repository { root: found.root, git_dir, common_dir })
    }))
}

#[pyfunction]
pub fn spelled(path: PathBuf) -> PyResult<OsString> {
    Ok(paths::to_os(&paths::spelled(&mut Files::default(), &absolute(&path)?)).as_os_str().into())
}

#[pyfunction]
pub fn ignores_case(folder: PathBuf) -> PyResult<bool> {
    let (mut spelling, folder) = (Spelling::default(), absolute(&folder)?);
    spelling.admit(&folder);
    Ok(spelling.ignores_case(&folder))
}

#[pyfunction]
pub fn path_in_bash(folder: PathBuf, word: Marked) -> PyResult<OsString> {
    let (machine, directory) = (locations::Machine::from_environment(), &absolute(&folder)?);
    let temp = machine.windows_temp().unwrap_or("/tmp");
    let path =
        Reading { system: &machine.system, dialect: Dialect::Posix, directory, temp, distribution: "" }
            .path(&word.0);
    Ok(paths::to_os(&path).as_os_str().into())
}

#[pyfunction]
pub fn stamp(path: PathBuf) -> u64 {
    files::stamp(&paths::from_os(&path))
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Process(Mutex<Option<process::Running>>);

#[pymethods]
impl Process {
    #[new]
    #[pyo3(signature = (argv, *, cwd = None, env = None, input = &[][..]))]
    fn new(
        py: Python,
        argv: Vec<OsString>,
        cwd: Option<PathBuf>,
        env: Option<HashMap<OsString, OsString>>,
        input: &[u8],
    ) -> PyResult<Process> {
        let (program, args) = argv.split_first().ok_or_else(|| PyValueError::new_err("argv is empty"))?;
        let mut command = Command::new(program);
        command.args(args);
        if let Some(cwd) = cwd {
            command.current_dir(cwd);
        }
        if let Some(env) = env {
            command.env_clear().envs(env);
        }
        Ok(Process(Some(py.detach(|| process::Running::start(&mut command, input))?).into()))
    }

    fn finish(&self, py: Python, timeout: Option<f64>) -> PyResult<(Option<i32>, Vec<u8>, Vec<u8>)> {
        let running = self.0.lock().ok().and_then(|mut running| running.take());
        let running = running.ok_or_else(|| PyValueError::new_err("the process has been waited for"))?;
        let timeout = timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let finished = py.detach(|| running.finish(timeout));
        Ok((finished.status, finished.stdout, finished.stderr))
    }
}

#[cfg(windows)]
#[pyfunction]
pub fn detach(argv: Vec<OsString>, input: &[u8]) -> PyResult<()> {
    let (program, args) = argv.split_first().ok_or_else(|| PyValueError::new_err("argv is empty"))?;
    Ok(dcg_core::windows::detach(Command::new(program).args(args), input).map(drop)?)
}

#[pyfunction]
#[pyo3(signature = (content, key = &[][..]))]
pub fn digest(content: &[u8], key: &[u8]) -> String {
    hmac_sha256::HMAC::mac(content, key).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[pyfunction]
pub fn checksum(content: &[u8]) -> u64 {
    files::hash(&content)
}

fn blob_id(size: u64, mut content: impl std::io::Read) -> std::io::Result<String> {
    use sha1::{Digest, Sha1};
    let mut hasher = Sha1::new_with_prefix(format!("blob {size}\0"));
    std::io::copy(&mut content, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

#[pyfunction]
pub fn key_of(content: &[u8]) -> PyResult<String> {
    Ok(blob_id(content.len() as u64, content)?)
}

#[pyfunction]
pub fn key_of_file(py: Python, path: PathBuf) -> PyResult<String> {
    let file = File::open(path)?;
    Ok(py.detach(|| blob_id(file.metadata()?.len(), std::io::BufReader::with_capacity(1 << 16, file)))?)
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Mapped(memmap2::Mmap);

#[pymethods]
impl Mapped {
    #[staticmethod]
    fn open(path: PathBuf) -> Option<Mapped> {
        // SAFETY: this is for files that are only ever replaced by a rename.
        unsafe { memmap2::Mmap::map(&File::open(path).ok()?) }.ok().map(Mapped)
    }

    fn part(&self, start: usize, length: usize) -> &[u8] {
        self.0.get(start..).and_then(|rest| rest.get(..length)).unwrap_or_default()
    }
}

#[pyclass(module = "dcg._core")]
pub struct Lock(Option<File>);

#[pymethods]
impl Lock {
    #[new]
    #[pyo3(signature = (path, timeout, *, shared = false))]
    fn new(py: Python, path: PathBuf, timeout: f64, shared: bool) -> Lock {
        let wait = Duration::try_from_secs_f64(timeout).unwrap_or_default();
        Lock(py.detach(|| dcg_core::lock::acquire(&path, wait, shared)))
    }

    fn __enter__(&self) -> bool {
        self.0.is_some()
    }

    fn __exit__(&mut self, _kind: Py<PyAny>, _error: Py<PyAny>, _traceback: Py<PyAny>) {
        self.0 = None;
    }
}
