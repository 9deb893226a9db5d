//! A lock on a file, between processes. It ends when the file is closed, so no crash leaves it held.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// `None` if the file cannot be made, or the wait ends first.
pub fn acquire(path: &Path, wait: Duration, is_shared: bool) -> Option<File> {
    let (file, started) =
        (File::options().create(true).append(true).read(true).open(path).ok()?, Instant::now());
    loop {
        match if is_shared { file.try_lock_shared() } else { file.try_lock() } {
            Ok(()) => return Some(file),
            Err(TryLockError::WouldBlock) if started.elapsed() < wait => sleep(Duration::from_millis(1)),
            Err(_) => return None,
        }
    }
}
