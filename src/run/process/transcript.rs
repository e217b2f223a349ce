//! A process that is only listened to.

use super::Process;
use super::child::Child;
use crate::evidence::Breakdown;
use crate::run::SystemError;
use crate::run::protocol::TICK;

/// The lines of a process's output as they come. An error ends them, and the process too.
pub(crate) struct Transcript {
    process: Process,
    child: Option<Child>,
}

impl Transcript {
    pub fn start(process: Process) -> Result<Self, SystemError> {
        let mut child = process.start()?;
        child.close_input();
        Ok(Self { process, child: Some(child) })
    }

    fn read(&self, child: &mut Child) -> Result<Option<Vec<u8>>, String> {
        // A process that never pauses would keep the wait from noticing an interrupt.
        self.process.heed_interrupt()?;
        if let Some(line) = self.process.next_line(child, "line")? {
            return Ok(Some(line));
        }
        match child.wait(40 * TICK) {
            Some(status) if !status.success() => {
                Err(format!("{} failed ({status})", self.process.role))
            }
            _ => Ok(None),
        }
    }
}

impl Iterator for Transcript {
    type Item = Result<Vec<u8>, SystemError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut child = self.child.take()?;
        match self.read(&mut child).transpose()? {
            Ok(line) => {
                self.child = Some(child);
                Some(Ok(line))
            }
            Err(message) => Some(Err(SystemError(Breakdown { message, stderr: child.kill() }))),
        }
    }
}
