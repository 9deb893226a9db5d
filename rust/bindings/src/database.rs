//! The database, and analysis against it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use dcg_core::cached_allow::{CachedAllow, Facts};
use dcg_core::database::{self, entries::key};
use dcg_core::eval::{Analyser, Readings, Request};
use dcg_core::files::{Files, Probe, hash, observe};
use dcg_core::locations::Machine;
use dcg_core::pack;
use dcg_core::paths::places::{Places, Relation};
use dcg_core::paths::{can_be_opened, from_os};
use dcg_core::{payload, report};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::json;
use crate::reader::Reader;
use crate::report::{Analysis, getters};
use crate::scan::review_of;
use crate::system::{Locations, absolute};
use crate::words::{Marked, Text, texts};

/// The name that a secret is given under, and where its value stands.
type SecretValue = (Option<String>, (usize, usize));

/// How many commands a thread takes at a time.
const BATCH: usize = 128;
pub const STACK_SIZE: usize = 8 << 20;

#[pyclass(frozen, module = "dcg._core")]
pub struct Call(pub payload::Call);

getters!(Call {
    agent -> &str = |this| &this.0.agent;
    event -> &str = |this| this.0.event.name();
    session -> &str = |this| &this.0.session;
    prompt -> &str = |this| &this.0.prompt;
    is_remote -> bool = |this| this.0.remote;
    is_probe -> bool = |this| this.0.is_probe();
    allow -> &str = |this| &this.0.allow;
    tool -> &str = |this| &this.0.tool;
    command -> Option<Text> = |this| this.0.command().map(|command| Text(command.into()));
    shells -> Vec<String> = |this| this.0.shells.clone();
    edits -> Vec<Text> = |this| texts(this.0.edits.iter().flat_map(|edit| [&edit.path, &edit.to]).filter(|path| !path.is_empty()));
    cwd -> Text = |this| Text(this.0.cwd.clone());
    project -> Text = |this| Text(this.0.project.clone());
    payload -> PyResult<Py<PyAny>> = |this| Python::attach(|py| Ok(json::to_python(py, &this.0.payload)?.unbind()));
});

#[pyclass(frozen, module = "dcg._core")]
/// The last field is the cache folder, if the database belongs there.
pub struct Database(pub database::Database, pub Machine, Option<String>);

pub fn analysis(report: report::Analysis, command: &str) -> Analysis {
    Analysis { report, command: command.into(), observations: Vec::new(), learned: Vec::new() }
}

impl Database {
    fn languages(&self, names: Vec<String>) -> PyResult<Vec<String>> {
        match names.iter().find(|name| !self.0.knows_language(name)) {
            Some(name) => Err(PyValueError::new_err(format!(
                "unknown shell `{name}`, expected `bash`, `powershell` or `cmd`"
            ))),
            None => Ok(names),
        }
    }

    pub fn analyser(&self) -> Analyser<'_> {
        let readings = self.2.as_ref().map(|folder| Readings::stored(folder, &self.0));
        Analyser::new(&self.0, &self.1, Files::default(), readings.unwrap_or_default())
    }

    /// Gives `take` each command that is not clear, on this thread, while other threads go on with the rest.
    /// Those only spot code, so they never need the interpreter.
    fn sift(
        &self,
        commands: &[Text],
        request: Request,
        mut take: impl FnMut(usize, report::Analysis) -> PyResult<()>,
    ) -> PyResult<()> {
        let next = AtomicUsize::new(0);
        let work = |found: Sender<_>| {
            let mut analyser = self.analyser();
            let starts = std::iter::repeat_with(|| next.fetch_add(BATCH, Ordering::Relaxed))
                .take_while(|&start| start < commands.len());
            let indices = starts.flat_map(|start| start..commands.len().min(start + BATCH));
            let analyses = indices.map(|index| {
                (index, analyser.analyse_with_spans(Request { command: &commands[index].0, ..request }))
            });
            // A failed send means that `take` has raised, and nothing more is wanted.
            _ = analyses
                .filter(|(_, analysis)| !analysis.is_clear())
                .try_for_each(|one| found.send(one).ok());
        };
        let (found, to_take) = mpsc::channel();
        thread::scope(|scope| {
            if commands.len() <= BATCH {
                work(found);
            } else {
                for found in vec![found; thread::available_parallelism().map_or(1, usize::from)] {
                    thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || work(found))?;
                }
            }
            to_take.into_iter().try_for_each(|(index, analysis)| take(index, analysis))
        })
    }
}

#[pymethods]
impl Database {
    #[staticmethod]
    #[pyo3(signature = (locations, *, stale = false))]
    fn open(locations: &Locations, stale: bool) -> Option<Database> {
        let database = database::Database::open(&locations.0.database())?;
        let is_usable = database.is_whole() && (stale || database.is_fresh(&locations.0));
        is_usable
            .then(|| Database(database, locations.0.machine.clone(), Some(locations.0.cache_dir.clone())))
    }

    #[staticmethod]
    #[pyo3(signature = (content, locations = None))]
    fn from_bytes(content: &[u8], locations: Option<&Locations>) -> PyResult<Database> {
        let database = database::Database::from_bytes(content.to_vec()).filter(database::Database::is_whole);
        Ok(Database(
            database.ok_or_else(|| PyValueError::new_err("this is no dcg database"))?,
            Machine::from_environment(),
            locations.map(|locations| locations.0.cache_dir.clone()),
        ))
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::parse(py, self.0.json(key::SETTINGS).unwrap_or_default())
    }

    fn rule<'py>(&self, py: Python<'py>, rule_id: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.json(rule_id).map(|text| json::parse(py, text)).transpose()
    }

    fn target_options(&self, program: &str) -> HashMap<&str, &str> {
        dcg_core::target_options(&self.0, program).into_iter().collect()
    }

    fn secret_values(&self, text: Marked) -> Vec<SecretValue> {
        let text = &text.0;
        let starts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        let character = |byte| starts.partition_point(|&start| start < byte);
        let values = dcg_core::secrets::values(&self.0, text).into_iter();
        values.map(|(name, span)| (name, (character(span.start), character(span.end)))).collect()
    }

    #[pyo3(signature = (payload, agent = None))]
    fn decode(&self, payload: &[u8], agent: Option<&str>) -> PyResult<Call> {
        payload::Call::decode(&self.0, payload, agent).map(Call).map_err(PyValueError::new_err)
    }

    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    #[pyo3(signature = (command, cwd, reader, *, shells = vec!["bash".into()], project = None, invocations = false))]
    fn analyse(
        &self,
        py: Python,
        command: Text,
        cwd: PathBuf,
        reader: Py<PyAny>,
        shells: Vec<String>,
        project: Option<PathBuf>,
        invocations: bool,
    ) -> PyResult<Analysis> {
        let (shells, project, cwd) =
            (&self.languages(shells)?, &absolute(project.as_ref().unwrap_or(&cwd))?, &absolute(&cwd)?);
        let command = &*command.0;
        let request = Request { command, shells, cwd, project, invocations, ..Request::default() };
        py.detach(|| {
            Reader::with(&reader, |reader| analysis(self.analyser().analyse(request, Some(reader)), command))
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    #[pyo3(signature = (commands, cwd, reader, take, *, shells = vec!["bash".into()], project = None))]
    fn analyse_many(
        &self,
        py: Python,
        commands: Vec<Text>,
        cwd: PathBuf,
        reader: Py<PyAny>,
        take: Py<PyAny>,
        shells: Vec<String>,
        project: Option<PathBuf>,
    ) -> PyResult<()> {
        let (shells, project, cwd) =
            (&self.languages(shells)?, &absolute(project.as_ref().unwrap_or(&cwd))?, &absolute(&cwd)?);
        let request = Request { shells, cwd, project, ..Request::default() };
        py.detach(|| {
            let mut analyser = self.analyser();
            self.sift(&commands, request, |index, mut found| {
                let command = &*commands[index].0;
                if found.unread_code {
                    let request = Request { command, ..request };
                    found = Reader::with(&reader, |reader| analyser.analyse(request, Some(reader)))?;
                }
                match found.is_clear() {
                    true => Ok(()),
                    false => Python::attach(|py| take.call1(py, (index, analysis(found, command))).map(drop)),
                }
            })
        })
    }

    #[pyo3(signature = (texts, file, project, reader, *, invocations = false))]
    fn review(
        &self,
        py: Python,
        texts: Vec<(Marked, PyBackedStr, PathBuf, String)>,
        file: Option<PathBuf>,
        project: PathBuf,
        reader: Py<PyAny>,
        invocations: bool,
    ) -> PyResult<Vec<Analysis>> {
        let (file, project) = (file.as_deref().map(absolute).transpose()?, &absolute(&project)?);
        py.detach(|| {
            let mut analyser = self.analyser();
            let review = |(Marked(command), kind, cwd, host): (Marked, PyBackedStr, PathBuf, String)| {
                let (review, cwd) = (review_of(&kind, file.as_deref()), &absolute(&cwd)?);
                let host = serde_json::from_value(host.into()).ok().filter(|_| review.is_some());
                let host = host.ok_or_else(|| PyValueError::new_err("no such kind of text, or host"))?;
                let request = Request {
                    command: &command,
                    cwd,
                    project,
                    host,
                    review,
                    invocations,
                    ..Request::default()
                };
                Reader::with(&reader, |reader| analysis(analyser.analyse(request, Some(reader)), &command))
            };
            texts.into_iter().map(review).collect()
        })
    }

    fn uses_of(&self, py: Python, paths: Vec<PathBuf>, project: PathBuf) -> PyResult<Vec<&'static str>> {
        let (paths, project): (Vec<_>, _) =
            (paths.iter().map(|path| from_os(path)).collect(), absolute(&project)?);
        Ok(py.detach(|| self.analyser().uses_of(&paths, &project)))
    }

    fn relations(&self, place: &str, path: PathBuf) -> HashSet<&'static str> {
        let name = |(relation, _)| match relation {
            Relation::Holds => "holds",
            Relation::Is => "is",
            Relation::Inside(_) => "inside",
        };
        Places::new(&self.0, &self.1.home)
            .relations(place, &dcg_core::paths::from_os(&path))
            .into_iter()
            .map(name)
            .collect()
    }

    fn analyse_call(&self, py: Python, call: &Call, reader: Py<PyAny>) -> PyResult<Analysis> {
        let request = Request::of(&call.0, &self.0);
        py.detach(|| {
            let mut analyser = self.analyser();
            analyser.readings.learned = Some(Vec::new());
            let found = Reader::with(&reader, |reader| analyser.analyse(request, Some(reader)))?;
            Ok(Analysis {
                learned: analyser.readings.learned.take().unwrap_or_default(),
                observations: analyser.files.observations().collect(),
                ..analysis(found, request.command)
            })
        })
    }

    fn remember(
        &self,
        locations: &Locations,
        call: &Call,
        analysis: &Analysis,
        stamps: HashMap<PathBuf, (u64, Option<Vec<Text>>)>,
        searched: HashMap<PathBuf, Vec<PathBuf>>,
        by_command: bool,
    ) -> PyResult<()> {
        let mut facts = Facts::default();
        for (path, (stamp, names)) in stamps {
            let names: Option<Vec<_>> = names.map(|names| names.into_iter().map(|name| name.0).collect());
            facts.add_file(from_os(&path), stamp, names.as_deref());
        }
        let searches = searched.into_iter().map(|(folder, roots)| {
            let roots: Vec<_> = roots.iter().map(|root| from_os(root)).collect();
            (from_os(&folder), Probe::Repositories, hash(&roots))
        });
        facts.observations.extend(searches);
        let findings = &analysis.report.findings;
        // git's `build/` ignores a folder, and not a file or link that takes its place.
        let targets = findings.iter().filter_map(|finding| Some(finding.target.as_ref()?.path.clone()));
        let nodes =
            targets.filter(|path| can_be_opened(path)).map(|path| (observe(&path, Probe::Node), path));
        facts.observations.extend(nodes.map(|(node, path)| (path, Probe::Node, node)));
        if !findings.is_empty() {
            CachedAllow::of_findings(&locations.0, &self.0, &call.0, findings).write(&facts)?;
        }
        if by_command && analysis.report.has_code {
            facts.observations.extend(analysis.observations.iter().cloned());
            CachedAllow::of_command(&locations.0, &self.0, &call.0).write(&facts)?;
        }
        Ok(())
    }
}

#[pyfunction]
pub fn build_database(py: Python, description: &str) -> PyResult<Vec<u8>> {
    py.detach(|| database::build(description)).map_err(PyValueError::new_err)
}

#[pyfunction]
pub fn tool_call(typed: Text) -> PyResult<Text> {
    dcg_core::tool::respelled(&typed.0).map(Text).map_err(PyValueError::new_err)
}

#[pyfunction]
pub fn pack_schema() -> String {
    pack::schema()
}
