//! Finds the files that `dcg scan` reads, and reviews scripts and task files in parallel.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use dcg_core::eval::{Request, Review};
use dcg_core::files::{Files, decode};
use dcg_core::paths;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{WalkBuilder, WalkState};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::database::{Database, STACK_SIZE, analysis};
use crate::reader::Reader;
use crate::report::Analysis;

/// How many files may wait between two stages, and after how many a thread forgets what it saw of the disk.
const WAITING_PATHS: usize = 1024;
const WAITING_TEXTS: usize = 32;
const FILES_REMEMBERED: usize = 256;
/// How much of a file may say what kind it is.
const HEAD: usize = 256;

/// A path with its kind, text and perhaps analysis; or with no kind, and why it cannot be read.
type Found = (OsString, Option<String>, String, Option<Analysis>);

/// How the core reviews a kind of text. `path` is given for a whole file.
pub fn review_of<'a>(kind: &'a str, path: Option<&'a str>) -> Option<Review<'a>> {
    match kind {
        "make" => path.map(Review::Makefile),
        "package" => path.map(Review::Package),
        "bash" | "powershell" | "cmd" | "python" => {
            Some(path.map_or(Review::Step(kind), |path| Review::Script(kind, path)))
        }
        _ => None,
    }
}

#[pyfunction]
pub fn script_text(content: Vec<u8>) -> String {
    let text = decode(content);
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Selection {
    root: PathBuf,
    names: GlobSet,
    kinds: Vec<String>,
    interpreters: Vec<(String, String)>,
    generated: Vec<String>,
    include: Gitignore,
    exclude: Gitignore,
}

fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn patterns(lines: &[String]) -> PyResult<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for line in lines {
        let anchored = line.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(line)).map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}

#[pymethods]
impl Selection {
    #[new]
    fn new(
        root: PathBuf,
        names: Vec<(String, String)>,
        interpreters: Vec<(String, String)>,
        generated: Vec<String>,
        include: Vec<String>,
        exclude: Vec<String>,
    ) -> PyResult<Self> {
        let (mut set, mut kinds) = (GlobSetBuilder::new(), Vec::new());
        for (glob, kind) in names {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
            kinds.push(kind);
        }
        let (include, exclude) = (patterns(&include)?, patterns(&exclude)?);
        let names = set.build().map_err(invalid)?;
        Ok(Selection { root, names, kinds, interpreters, generated, include, exclude })
    }

    fn may_read(&self, path: PathBuf) -> bool {
        self.takes(&path, false)
    }

    fn kind(&self, path: PathBuf, start: &[u8]) -> Option<&str> {
        self.kind_of(&path, start)
    }
}

impl Selection {
    fn matches(&self, patterns: &Gitignore, path: &Path, is_folder: bool) -> bool {
        let inside = path.strip_prefix(&self.root).ok().or(path.file_name().map(Path::new));
        inside.is_some_and(|inside| patterns.matched_path_or_any_parents(inside, is_folder).is_ignore())
    }

    /// Whether the file is worth opening. One that the user `named` may have any extension.
    fn takes(&self, path: &Path, named: bool) -> bool {
        (named || path.extension().is_none() || self.by_name(path).is_some())
            && (self.include.is_empty() || self.matches(&self.include, path, false))
            && (self.exclude.is_empty() || !self.matches(&self.exclude, path, false))
    }

    fn by_name(&self, path: &Path) -> Option<&str> {
        let lowered = path.to_string_lossy().to_ascii_lowercase();
        let kind = &self.kinds[*self.names.matches(lowered).first()?];
        Some(kind.as_str()).filter(|kind| !kind.is_empty())
    }

    fn kind_of(&self, path: &Path, start: &[u8]) -> Option<&str> {
        let start = String::from_utf8_lossy(&start[..start.len().min(HEAD)]);
        let is_generated = self.generated.iter().any(|mark| start.contains(mark));
        self.by_name(path).or_else(|| self.by_shebang(&start)).filter(|_| !is_generated)
    }

    fn by_shebang(&self, start: &str) -> Option<&str> {
        let line = start.trim_start_matches('\u{FEFF}').strip_prefix("#!")?.lines().next()?;
        let known = |word| self.interpreters.iter().find(|(name, _)| name == paths::name(word));
        line.split_whitespace().find_map(known).map(|(_, kind)| kind.as_str())
    }

    /// The kind and text of a file, if it is of any kind.
    fn read(&self, path: &Path, max_size: u64) -> io::Result<Option<(&str, String)>> {
        let (mut file, mut content) = (File::open(path)?, Vec::with_capacity(HEAD));
        (&mut file).take(HEAD as u64).read_to_end(&mut content)?;
        let Some(kind) = self.kind_of(path, &content) else { return Ok(None) };
        let size = file.metadata()?.len();
        if size > max_size {
            return Err(io::Error::other(format!("larger than {max_size} bytes; raise --max-file-size")));
        }
        content.reserve(size as usize + 1);
        file.take(max_size).read_to_end(&mut content)?;
        Ok(Some((kind, script_text(content))))
    }
}

struct Job {
    database: Py<Database>,
    selection: Py<Selection>,
    reader: Py<PyAny>,
    folder: PathBuf,
    project: String,
    max_size: u64,
    cleared: AtomicUsize,
}

impl Job {
    fn list(&self, in_repository: bool, paths: SyncSender<PathBuf>, found: &SyncSender<Found>) {
        let selection = self.selection.get();
        let mut builder = WalkBuilder::new(&self.folder);
        // Outside a repository nothing says where the project starts, so the folders above have no say.
        builder.hidden(false).ignore(false).require_git(in_repository).parents(in_repository);
        let visit = |entry: Result<ignore::DirEntry, ignore::Error>| {
            let goes_on = match entry {
                Err(error) => found.send((self.folder.clone().into(), None, error.to_string(), None)).is_ok(),
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    let is_excluded = selection.matches(&selection.exclude, entry.path(), true);
                    let is_skipped =
                        entry.file_name() == ".git" || is_excluded && selection.exclude.num_whitelists() == 0;
                    return if is_skipped { WalkState::Skip } else { WalkState::Continue };
                }
                Ok(entry) => {
                    let may_be_read = entry.file_type().is_some_and(|kind| kind.is_file())
                        && selection.takes(entry.path(), entry.depth() == 0);
                    !may_be_read || paths.send(entry.into_path()).is_ok()
                }
            };
            if goes_on { WalkState::Continue } else { WalkState::Quit }
        };
        builder.build_parallel().run(|| Box::new(&visit));
    }

    /// Counts the files that have no finding, and passes all others on to Python.
    fn review(&self, paths: &Mutex<Receiver<PathBuf>>, found: &SyncSender<Found>) {
        let mut analyser = self.database.get().analyser();
        let next = || paths.lock().ok()?.recv().ok();
        for (count, path) in std::iter::from_fn(next).enumerate() {
            if count % FILES_REMEMBERED == 0 {
                analyser.files = Files::default();
            }
            let (kind, text) = match self.selection.get().read(&path, self.max_size) {
                Ok(None) => continue,
                Ok(Some((kind, text))) => (Some(kind), text),
                Err(error) => (None, error.to_string()),
            };
            let (file, mut finished) = (paths::from_os(&path), None);
            if let review @ Some(_) = kind.and_then(|kind| review_of(kind, Some(&file))) {
                let (cwd, project) = (paths::parent(&file).unwrap_or("/"), &self.project);
                let request = Request { command: &text, cwd, project, review, ..Request::default() };
                // If the reader raises, Python goes over the file again and meets that itself.
                let report =
                    Reader::with(&self.reader, |reader| analyser.analyse(request, Some(reader))).ok();
                if report.as_ref().is_some_and(|report| report.is_clear() && !report.recovered) {
                    self.cleared.fetch_add(1, Ordering::Relaxed);
                    continue;
                }
                finished = report.map(|report| analysis(report, &text));
            }
            if found.send((path.into(), kind.map(String::from), text, finished)).is_err() {
                return;
            }
        }
    }
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Walk {
    job: Arc<Job>,
    found: Mutex<Receiver<Found>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

#[pymethods]
impl Walk {
    #[new]
    fn new(
        database: Py<Database>,
        selection: Py<Selection>,
        reader: Py<PyAny>,
        start: PathBuf,
        project: PathBuf,
        in_repository: bool,
        max_size: u64,
    ) -> PyResult<Self> {
        let count = if start.is_dir() { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        let (project, cleared) = (paths::from_os(&project), AtomicUsize::new(0));
        let job = Arc::new(Job { database, selection, reader, folder: start, project, max_size, cleared });
        let ((path_sender, paths), (sender, found)) =
            (sync_channel(WAITING_PATHS), sync_channel(WAITING_TEXTS));
        let (paths, mut threads) = (Arc::new(Mutex::new(paths)), Vec::new());
        for _ in 0..count {
            let (job, paths, sender) = (job.clone(), paths.clone(), sender.clone());
            threads.push(
                thread::Builder::new().stack_size(STACK_SIZE).spawn(move || job.review(&paths, &sender))?,
            );
        }
        let lister = job.clone();
        threads.push(thread::Builder::new().spawn(move || lister.list(in_repository, path_sender, &sender))?);
        Ok(Walk { job, found: found.into(), threads: threads.into() })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> Option<Found> {
        py.detach(|| {
            let found = self.found.lock().ok()?.recv().ok();
            if found.is_none() {
                // A thread that failed has left files unread, which must not pass for a clean scan.
                for thread in self.threads.lock().ok()?.drain(..) {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                }
            }
            found
        })
    }

    #[getter]
    fn cleared(&self) -> usize {
        self.job.cleared.load(Ordering::Relaxed)
    }
}
