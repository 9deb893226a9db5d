//! Runs a program under a deadline. This serves the core's callers; analysis never uses it.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Input up to this size fits in any pipe, and so needs no thread to write it.
const PIPE_SIZE: usize = 4096;

/// A program that works while its caller goes on. It is killed if this is dropped first.
pub struct Running {
    child: Arc<Mutex<Child>>,
    /// Its output and status.
    ended: mpsc::Receiver<(Vec<u8>, i32)>,
    stderr: mpsc::Receiver<Vec<u8>>,
}

pub struct Finished {
    /// `None` if the deadline passed; -1 if a signal ended the program.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub fn run(command: &mut Command, input: &[u8], timeout: Option<Duration>) -> io::Result<Finished> {
    Ok(Running::start(command, input)?.finish(timeout))
}

impl Running {
    pub fn start(command: &mut Command, input: &[u8]) -> io::Result<Running> {
        #[cfg(windows)]
        crate::windows::keep_streams_private();
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // A program may well stop reading, so a failed write is no fault.
        match child.stdin.take() {
            Some(mut stdin) if input.len() <= PIPE_SIZE => _ = stdin.write_all(input),
            Some(mut stdin) => {
                let input = input.to_vec();
                thread::spawn(move || stdin.write_all(&input));
            }
            None => {}
        }
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let child = Arc::new(Mutex::new(child));
        let ending = child.clone();
        // The program is reaped as soon as it ends, so that none is left a zombie while its answer waits.
        let ended = meanwhile(move || Some((drain(stdout)?, status_of(&ending)?)));
        Ok(Running { child, ended, stderr: meanwhile(move || drain(stderr)) })
    }

    pub fn finish(self, timeout: Option<Duration>) -> Finished {
        let deadline = Instant::now() + timeout.unwrap_or(Duration::from_secs(u32::MAX.into()));
        let left = || deadline.saturating_duration_since(Instant::now());
        let (stdout, status) = self.ended.recv_timeout(left()).ok().unzip();
        let stderr = self.stderr.recv_timeout(left()).unwrap_or_default();
        Finished { status, stdout: stdout.unwrap_or_default(), stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(mut child) = self.child.lock()
            && matches!(child.try_wait(), Ok(None))
        {
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}

fn meanwhile<T: Send + 'static>(work: impl FnOnce() -> Option<T> + Send + 'static) -> mpsc::Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()?).ok());
    receiver
}

fn drain(pipe: Option<impl Read>) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    pipe?.read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// It does not block, since the lock must stay free for whoever would kill the program.
fn status_of(child: &Mutex<Child>) -> Option<i32> {
    let started = Instant::now();
    loop {
        match child.lock().ok()?.try_wait() {
            Ok(None) => {}
            ended => return Some(ended.ok().flatten().and_then(|status| status.code()).unwrap_or(-1)),
        }
        thread::sleep(Duration::from_micros(20).max(started.elapsed() / 16));
    }
}
