//! A process group, with its time and memory read from `proc_pidinfo`.

use std::io;
use std::mem::MaybeUninit;
use std::process::Command;
use std::time::Duration;

use super::sampled::{Sample, Sampled};
use super::{Plan, RunningChild, Usage, unix};

unsafe extern "C" {
    /// Gives the nanoseconds in one of the kernel's units of time, as a numerator and a denominator.
    safe fn mach_timebase_info(fraction: &mut [u32; 2]) -> i32;
}

pub fn spawn(command: Command, plan: &Plan) -> io::Result<Box<dyn RunningChild>> {
    Ok(Box::new(Sampled::new(unix::spawn(command, plan)?, Box::new(sample))))
}

fn sample(id: u32) -> Option<Sample> {
    const SIZE: i32 = size_of::<libc::proc_taskinfo>() as i32;
    let mut task = MaybeUninit::<libc::proc_taskinfo>::uninit();
    // SAFETY: the buffer has `SIZE` bytes, and is read only if the call has filled them all.
    let task = unsafe {
        let buffer = task.as_mut_ptr().cast();
        let filled = libc::proc_pidinfo(id.cast_signed(), libc::PROC_PIDTASKINFO, 0, buffer, SIZE);
        (filled == SIZE).then(|| task.assume_init())?
    };
    let mut fraction = [1, 1];
    mach_timebase_info(&mut fraction);
    let units = task.pti_total_user + task.pti_total_system;
    let usage = Usage {
        processor: Duration::from_nanos(units) * fraction[0] / fraction[1],
        memory_bytes: task.pti_resident_size,
        threads: task.pti_threadnum.unsigned_abs().into(),
    };
    Some(Sample { usage, is_runnable: task.pti_numrunning > 0 })
}
