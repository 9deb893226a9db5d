//! Names this version of the source, so that a database is read only by code with the types that wrote it.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::xxh3_64_with_seed;

fn digest(path: &Path, seed: u64) -> io::Result<u64> {
    if path.is_file() {
        return Ok(xxh3_64_with_seed(&fs::read(path)?, seed));
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_fold(seed, |seed, path| digest(path, seed))
}

fn main() -> io::Result<()> {
    let mut whole = 0;
    for source in ["src", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={source}");
        whole = digest(Path::new(source), whole)?;
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={whole:016x}");
    Ok(())
}
