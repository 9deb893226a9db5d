//! `dcg._core`. It converts values and lets go of the interpreter during real work, and holds no policy.
//! `python/dcg/_core.pyi` documents it.

mod database;
mod documents;
mod json;
mod reader;
mod report;
mod scan;
mod system;
mod turn;
mod words;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::database::{Call, Database, build_database, pack_schema, tool_call};
    #[pymodule_export]
    use crate::documents::{from_yaml, sql_readings};
    #[pymodule_export]
    use crate::json::{from_json, to_json};
    #[pymodule_export]
    use crate::report::{Analysis, Finding, Invocation, Reading, Target};
    #[pymodule_export]
    use crate::scan::{Selection, Walk, script_text};
    #[cfg(windows)]
    #[pymodule_export]
    use crate::system::detach;
    #[pymodule_export]
    use crate::system::{
        Locations, Lock, Mapped, Process, Repository, checksum, digest, find_repository, ignores_case,
        key_of, key_of_file, path_in_bash, spelled, stamp,
    };
    #[pymodule_export]
    use crate::turn::{Coverage, Turn, birth_time, change_time, clone_file, session_key};
    #[pymodule_export]
    use crate::words::{PathPattern, repositories_within};

    #[pymodule_export]
    const PAUSE_SECONDS: u64 = dcg_core::turn::PAUSE.as_secs();
    #[pymodule_export]
    const VERSION: &str = dcg_core::VERSION;
    #[pymodule_export]
    const UNKNOWN: &str = dcg_core::word::Word::UNKNOWN.as_str();
    #[pymodule_export]
    const STAND_IN: &str = dcg_core::eval::STAND_IN;
    #[pymodule_export]
    const SQL_INNER_VERBS: &str = dcg_core::parse::sql::INNER_VERBS;
    #[pymodule_export]
    const MARKERS: [char; 5] = dcg_core::word::MARKERS;
}
