//! Namespaces: a child sees no other process, and its scratch folder is a small
//! file system in memory.
//!
//! Three processes take part. The grader's own child is the *keeper*, which stays outside and
//! passes on how the *program* ended. The first process inside is the *anchor*, which only waits
//! for the grader to let go of a pipe, or to die. When it exits, the kernel ends all the others.

use std::ffi::{CStr, CString};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};

use super::{checked, works_in_a_child};
use crate::base::sandbox::MOST_SCRATCH_FILES;
use crate::base::sandbox::platform::Plan;

const KINDS: i32 = libc::CLONE_NEWPID | libc::CLONE_NEWNS;
/// Namespaces used only without seccomp: they take milliseconds to make, and add nothing to it.
const WITHOUT_SECCOMP: i32 = libc::CLONE_NEWNET | libc::CLONE_NEWIPC;

/// The child's side.
pub struct Namespaces {
    setting: Setting,
    exit_pipe: PipeReader,
    programs_id: PipeWriter,
}

/// The grader's side.
pub struct ExitPipe {
    held: Option<PipeWriter>,
    programs_id: PipeReader,
}

struct Setting {
    kinds: i32,
    /// The lines that give the user and the group the same ids inside.
    maps: [String; 2],
    /// A folder to cover with a file system in memory, and the options for that.
    scratch: Option<(CString, CString)>,
}

pub fn are_available(has_seccomp: bool) -> bool {
    let setting = Setting::new(has_seccomp, Some((&std::env::temp_dir(), 1 << 20)));
    setting
        .is_ok_and(|setting| works_in_a_child(|| setting.enter().and_then(|()| close_all_but(0))))
}

impl Namespaces {
    pub fn new(plan: &Plan) -> io::Result<(Self, ExitPipe)> {
        let scratch =
            plan.access.folder.is_none().then_some((plan.scratch, plan.limits.scratch_bytes));
        let ((exit_pipe, held), (id_reader, id_writer)) = (io::pipe()?, io::pipe()?);
        Ok((
            Self {
                setting: Setting::new(plan.guards.has_seccomp, scratch)?,
                exit_pipe,
                programs_id: id_writer,
            },
            ExitPipe { held: Some(held), programs_id: id_reader },
        ))
    }

    /// Enters the namespaces and forks the anchor and the program. Only the program returns.
    pub fn enter(&self) -> io::Result<()> {
        self.setting.enter()?;
        // SAFETY: this process has one thread, and the buffers outlive the calls that use them.
        unsafe {
            let anchor = checked(libc::fork())?;
            if anchor == 0 {
                let _ = close_all_but(self.exit_pipe.as_raw_fd());
                while libc::read(self.exit_pipe.as_raw_fd(), [0_u8].as_mut_ptr().cast(), 1) < 0 {}
                libc::_exit(0);
            }
            let program = checked(libc::fork())?;
            if program != 0 {
                libc::write(self.programs_id.as_raw_fd(), program.to_ne_bytes().as_ptr().cast(), 4);
                keep(anchor, program);
            }
        }
        Ok(())
    }
}

impl ExitPipe {
    /// The program's id, as the grader sees it.
    pub fn program(&self) -> io::Result<u32> {
        let mut id = [0; 4];
        (&self.programs_id).read_exact(&mut id)?;
        Ok(u32::from_ne_bytes(id))
    }

    pub fn close(&mut self) {
        self.held = None;
    }
}

impl Setting {
    fn new(has_seccomp: bool, scratch: Option<(&Path, u64)>) -> io::Result<Self> {
        // SAFETY: these take nothing, and cannot fail.
        let ids = unsafe { [libc::geteuid(), libc::getegid()] };
        let scratch = scratch.map(|(folder, bytes)| -> io::Result<_> {
            let options = format!("size={bytes},nr_inodes={MOST_SCRATCH_FILES},mode=700");
            Ok((CString::new(folder.as_os_str().as_bytes())?, CString::new(options)?))
        });
        let kinds = if has_seccomp { KINDS } else { KINDS | WITHOUT_SECCOMP };
        Ok(Self {
            kinds,
            maps: ids.map(|id| format!("{id} {id} 1")),
            scratch: scratch.transpose()?,
        })
    }

    /// Makes the namespaces and mounts the scratch folder. Anyone but root needs a user namespace.
    fn enter(&self) -> io::Result<()> {
        // SAFETY: every pointer is null, or to a string that ends in a zero.
        unsafe {
            if libc::unshare(self.kinds) != 0 {
                checked(libc::unshare(self.kinds | libc::CLONE_NEWUSER))?;
                write(c"/proc/self/setgroups", "deny")?;
                write(c"/proc/self/uid_map", &self.maps[0])?;
                write(c"/proc/self/gid_map", &self.maps[1])?;
            }
            let Some((folder, options)) = &self.scratch else {
                return Ok(());
            };
            checked(libc::mount(
                null(),
                c"/".as_ptr(),
                null(),
                libc::MS_REC | libc::MS_PRIVATE,
                null(),
            ))?;
            let (kind, flags) =
                (c"tmpfs".as_ptr(), libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC);
            checked(libc::mount(kind, folder.as_ptr(), kind, flags, options.as_ptr().cast()))?;
            checked(libc::chdir(folder.as_ptr())).map(drop)
        }
    }
}

/// The keeper: waits for the program, kills the anchor, and exits with the program's status.
fn keep(anchor: i32, program: i32) -> ! {
    let _ = close_all_but(-1);
    let mut status = 0;
    // SAFETY: `status` outlives the call, and both ids are of this process's own children.
    unsafe {
        while libc::waitpid(program, &mut status, 0) < 0 {}
        libc::kill(anchor, libc::SIGKILL);
        libc::waitpid(anchor, null_mut(), 0);
        if libc::WIFSIGNALED(status) {
            libc::signal(libc::WTERMSIG(status), libc::SIG_DFL);
            libc::kill(libc::getpid(), libc::WTERMSIG(status));
        }
        libc::_exit(libc::WEXITSTATUS(status))
    }
}

/// Closes every descriptor but `kept`. A pipe left open here would never give its reader EOF.
fn close_all_but(kept: RawFd) -> io::Result<()> {
    // SAFETY: the process uses no other descriptor after this.
    unsafe {
        if kept > 0 {
            libc::syscall(libc::SYS_close_range, 0, kept - 1, 0);
        }
        checked(libc::syscall(libc::SYS_close_range, kept + 1, u32::MAX, 0)).map(drop)
    }
}

fn write(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: `path` ends in a zero, and `text` is as long as is said.
    unsafe {
        let file = checked(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        checked(libc::write(file, text.as_ptr().cast(), text.len())).map(drop)
    }
}
