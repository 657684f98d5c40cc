//! The system's list of processes, which is the one place that gives the state of their threads.

use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION as Process, SYSTEM_THREAD_INFORMATION as Thread,
};

use crate::base::sandbox::platform::Usage;
use crate::base::sandbox::platform::sampled::Sample;

/// The states Ready, Running, Standby, Transition and DeferredReady.
const RUNNABLE: [u32; 5] = [1, 2, 3, 6, 7];
/// Where `Process::Reserved1` holds the user time and the kernel time, in units of 100 ns.
const TIMES: std::ops::Range<usize> = 32..48;

/// A buffer for the list. It holds `u64`s, since the system wants it aligned.
#[derive(Default)]
pub struct ProcessList(Vec<u64>);

impl ProcessList {
    pub fn sample(&mut self, id: u32) -> Option<Sample> {
        self.refresh()?;
        let mut entry = self.0.as_ptr().cast::<Process>();
        // SAFETY: the system has filled the buffer with a chain of entries, each followed by its
        // threads. They need not be aligned.
        let (process, is_runnable) = unsafe {
            let mut process = entry.read_unaligned();
            while process.UniqueProcessId.addr() != id as usize {
                let step = Some(process.NextEntryOffset).filter(|step| *step > 0)?;
                entry = entry.byte_add(step as usize);
                process = entry.read_unaligned();
            }
            let thread = |index| entry.add(1).cast::<Thread>().add(index).read_unaligned();
            let mut threads = (0..process.NumberOfThreads as usize).map(thread);
            (process, threads.any(|own| RUNNABLE.contains(&own.ThreadState)))
        };
        let (times, _) = process.Reserved1[TIMES].as_chunks();
        let units: u64 = times.iter().copied().map(u64::from_le_bytes).sum();
        let usage = Usage {
            processor: Duration::from_nanos(units * 100),
            memory_bytes: process.WorkingSetSize as u64,
            threads: process.NumberOfThreads.into(),
        };
        Some(Sample { usage, is_runnable })
    }

    fn refresh(&mut self) -> Option<()> {
        loop {
            let (size, mut needed) = (size_of_val(&*self.0) as u32, 0);
            let buffer = self.0.as_mut_ptr().cast();
            // SAFETY: the buffer has `size` bytes.
            match unsafe {
                NtQuerySystemInformation(SystemProcessInformation, buffer, size, &mut needed)
            } {
                // Twice the size leaves room for processes that start meanwhile.
                STATUS_INFO_LENGTH_MISMATCH => {
                    self.0.resize(2 * needed.max(size).max(1 << 16) as usize / 8, 0)
                }
                status => return (status >= 0).then_some(()),
            }
        }
    }
}
