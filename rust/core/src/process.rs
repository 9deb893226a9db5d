//! Runs a program under a deadline. This serves the core's callers; analysis never uses it.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Input up to this size fits in any pipe, and so needs no thread to write it.
const PIPE_SIZE: usize = 4096;

/// A program that works while its caller goes on. It is killed if this is dropped first.
pub struct Running {
    child: Child,
    outputs: [mpsc::Receiver<Vec<u8>>; 2],
}

pub struct Finished {
    /// `None` if the deadline passed; -1 if a signal ended the program.
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub fn run(command: &mut Command, input: &[u8], timeout: Option<Duration>) -> io::Result<Finished> {
    Running::start(command, input)?.finish(timeout)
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
        Ok(Running { outputs: [drain(child.stdout.take()), drain(child.stderr.take())], child })
    }

    pub fn finish(mut self, timeout: Option<Duration>) -> io::Result<Finished> {
        let deadline = Instant::now() + timeout.unwrap_or(Duration::from_secs(u32::MAX.into()));
        let left = || deadline.saturating_duration_since(Instant::now());
        let [stdout, stderr] = self.outputs.each_ref().map(|output| output.recv_timeout(left()).ok());
        let mut status = self.child.try_wait()?;
        while status.is_none() && !left().is_zero() {
            thread::sleep(Duration::from_micros(20));
            status = self.child.try_wait()?;
        }
        let status = status.filter(|_| stdout.is_some()).map(|status| status.code().unwrap_or(-1));
        Ok(Finished { status, stdout: stdout.unwrap_or_default(), stderr: stderr.unwrap_or_default() })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe?.read_to_end(&mut bytes).ok()?;
        sender.send(bytes).ok()
    });
    receiver
}
