//! A job object, which limits a child's memory, and ends it and all that it started, even if the
//! grader is killed.

mod processes;

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::ptr::null;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use super::portable::Plain;
use super::sampled::Sampled;
use super::{Plan, RunningChild};
use processes::ProcessList;

/// Windows counts memory that is promised but untouched, so its limit is this many times the
/// watchdog's. It stops a program that grows too fast for the watchdog.
const COMMITTED_MEMORY: u64 = 2;

pub fn spawn(mut command: Command, plan: &Plan) -> io::Result<Box<dyn RunningChild>> {
    let job = job(plan.limits.memory_bytes * COMMITTED_MEMORY)?;
    // Ctrl-C then reaches only the grader, and is never taken for the student's own failure.
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    let mut plain = Plain::spawn(command)?;
    // SAFETY: both handles are open. It fails for a child that has ended, which needs no job.
    unsafe { AssignProcessToJobObject(job.as_raw_handle(), plain.child().as_raw_handle()) };
    let (mut job, mut list) = (Some(job), ProcessList::default());
    plain.end_the_rest = Box::new(move || drop(job.take()));
    Ok(Box::new(Sampled::new(plain, Box::new(move |id| list.sample(id)))))
}

fn job(memory_bytes: u64) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        JobMemoryLimit: memory_bytes.try_into().unwrap_or(usize::MAX),
        ..Default::default()
    };
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_JOB_MEMORY
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the new handle has no other owner, and `limits` is what this kind of setting takes.
    unsafe {
        let job = HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()));
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        match SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(job),
        }
    }
}
