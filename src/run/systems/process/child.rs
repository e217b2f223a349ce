//! A process and its pipes. Each pipe has a thread, since any of them can block for ever.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::run::systems::protocol::{MAX_REPLY_BYTES, TICK};

const TAIL_BYTES: usize = 4_000;
const TAIL_LINES: usize = 15;
/// How long a system may take to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong,
}

pub(super) struct Child {
    process: Box<dyn ChildWrapper>,
    watchdog: Option<std::process::Child>,
    requests: Option<Sender<String>>,
    lines: Receiver<Line>,
    was_asked: bool,
    is_ended: bool,
    pub slowest_reply: Duration,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Child {
    /// Starts `command` in a group of its own: the shell and wrappers such as `cargo run` put
    /// the real system among its descendants, and all of them must end with it.
    pub fn start(command: &str, folder: Option<&Path>) -> io::Result<Self> {
        let mut shell = shell(command);
        shell.command_mut().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        forget_own_package(shell.command_mut());
        folder.map(|folder| shell.command_mut().current_dir(folder));
        let mut process = shell.spawn()?;
        let pipes = (process.stdin().take(), process.stdout().take(), process.stderr().take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            return Err(io::Error::other("its pipes are missing"));
        };
        let (requests, pending) = mpsc::channel::<String>();
        // A failed write means that the process has gone, which its output shows.
        thread::spawn(move || pending.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        // Bounded, so that a system that floods its output cannot fill the memory.
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || read_lines(output, &sender));
        let stderr = Arc::<Mutex<_>>::default();
        let tail = Arc::clone(&stderr);
        let stderr_reader = thread::spawn(move || keep_tail(errors, &tail));
        Ok(Self {
            watchdog: watchdog(process.id()),
            process,
            requests: Some(requests),
            lines,
            was_asked: false,
            is_ended: false,
            slowest_reply: Duration::ZERO,
            stderr,
            stderr_reader,
        })
    }

    pub fn send(&mut self, request: String) {
        self.was_asked = true;
        if let Some(requests) = &self.requests {
            requests.send(in_ascii(request) + "\n").ok();
        }
    }

    pub fn close_input(&mut self) {
        self.requests = None;
    }

    pub fn receive(&self, patience: Duration) -> Result<Line, RecvTimeoutError> {
        self.lines.recv_timeout(patience)
    }

    /// A line that has come since the last reply.
    pub fn unasked_line(&self) -> Option<Line> {
        self.was_asked.then(|| self.lines.try_recv().ok())?
    }

    /// Closes the input, and looks through what the process writes until it ends or is ended.
    pub fn find_in_last_lines(&mut self, is_wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        self.close_input();
        // A process that is a reply behind may still be working on the last request.
        let deadline = Instant::now() + GRACE + self.slowest_reply;
        let mut has_ended = false;
        while Instant::now() < deadline {
            match self.receive(if has_ended { TICK } else { Duration::from_millis(1) }) {
                Ok(Line::Whole(line)) if is_wanted(&line) => return Some(line),
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) if !has_ended => {
                    has_ended = self.wait(Duration::ZERO).is_some();
                }
                Err(_) => break,
            }
        }
        self.wait(deadline.saturating_duration_since(Instant::now()));
        self.end_group();
        None
    }

    pub fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        // On Windows the wrapper's own `try_wait` uses up the news of the job's end, for which
        // `wait` would then wait for ever.
        let process = if cfg!(windows) { self.process.inner_mut() } else { &mut *self.process };
        poll(patience, || process.try_wait().ok().flatten())
    }

    /// Ends the process and its group at once, and returns the tail of its stderr.
    pub fn kill(mut self) -> String {
        self.end_group();
        poll(Duration::from_millis(500), || self.stderr_reader.is_finished().then_some(()));
        let mut tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(tail.make_contiguous());
        let lines: Vec<_> = text.trim_end().lines().collect();
        lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")
    }

    fn end_group(&mut self) {
        // The number of a group that has ended may go to another.
        if std::mem::replace(&mut self.is_ended, true) {
            return;
        }
        // These fail only where nothing is left to end.
        self.process.start_kill().ok();
        if let Some(watchdog) = &mut self.watchdog {
            watchdog.kill().and_then(|()| watchdog.wait()).ok();
        }
        self.process.wait().ok();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.close_input();
        self.wait(GRACE);
        self.end_group();
    }
}

/// `cargo run` describes scentree's package in the environment. A system that is itself started by
/// cargo would take that for a change, and rebuild its dependencies each time.
fn forget_own_package(command: &mut Command) {
    if std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME")) {
        for (name, _) in std::env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"]
                .iter()
                .any(|it| name.to_string_lossy().starts_with(it))
            {
                command.env_remove(name);
            }
        }
    }
}

#[cfg(unix)]
fn shell(command: &str) -> CommandWrap {
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(command);
    let mut shell = CommandWrap::from(shell);
    shell.wrap(process_wrap::std::ProcessGroup::leader());
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> CommandWrap {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    // With `/S`, the outer quotes are always taken off, and so the command keeps its own.
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{command}\""));
    let mut shell = CommandWrap::from(shell);
    shell.wrap(process_wrap::std::JobObject);
    shell
}

/// A shell that ends the group once its input closes, which happens even if scentree is killed. It
/// has a group of its own, so that a signal to scentree's spares it.
#[cfg(unix)]
fn watchdog(group: u32) -> Option<std::process::Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(format!("read -r _; kill -s KILL -- -{group}")).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

#[cfg(windows)]
fn watchdog(_: u32) -> Option<std::process::Child> {
    None
}

/// JSON that reads the same in any encoding, since on Windows a program's input is seldom UTF-8.
fn in_ascii(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

fn poll<T>(patience: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(1)),
            outcome => return outcome,
        }
    }
}

fn read_lines(output: impl Read, lines: &SyncSender<Line>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let mut limited = output.by_ref().take(MAX_REPLY_BYTES as u64 + 1);
        match limited.read_until(b'\n', &mut line).ok()? {
            0 => return None,
            length if length > MAX_REPLY_BYTES => return lines.send(Line::TooLong).ok(),
            _ if line.trim_ascii().is_empty() => {}
            _ => lines.send(Line::Whole(line)).ok()?,
        }
    }
}

fn keep_tail(mut errors: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; TAIL_BYTES];
    while let Ok(length @ 1..) = errors.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..length]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
