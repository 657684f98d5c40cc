//! A job object, which ends a child and all that it started, even if the grader is killed.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::Command;

use win32job::{ExtendedLimitInfo, Job};

use super::RunningChild;
use super::portable::Plain;

pub fn spawn(command: Command) -> io::Result<Box<dyn RunningChild>> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let mut held = Plain::spawn(command)?;
    // This fails for a child that has ended already, which then needs no job.
    let _ = job.assign_process(held.child().as_raw_handle() as isize);
    let mut job = Some(job);
    held.end_the_rest = Box::new(move || drop(job.take()));
    Ok(Box::new(held))
}
