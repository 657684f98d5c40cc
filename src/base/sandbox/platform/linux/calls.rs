//! Seccomp: the system calls that a child may make. Any other fails with `ENOSYS`, which runtimes
//! tolerate. None can open a connection or act on another process.

use std::collections::BTreeMap;
use std::io;
use std::sync::OnceLock;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// A placeholder in the filter, which the child replaces with its own process id.
const OWN_ID: u32 = 0x7fff_5e1f;

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Files, which Landlock guards.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_getdents64, SYS_readlinkat,
    SYS_faccessat, SYS_faccessat2, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_ftruncate, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_execve,
    SYS_fsync, SYS_fdatasync,
    // What an event loop does with its own pair of sockets.
    SYS_recvfrom, SYS_getsockname, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore,
    // Threads, signals and waiting.
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_membarrier, SYS_sched_yield,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6, SYS_restart_syscall, SYS_wait4,
    SYS_waitid, SYS_setitimer, SYS_getitimer, SYS_exit, SYS_exit_group,
    // Questions about itself and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_uname,
    SYS_sysinfo, SYS_sched_getaffinity, SYS_getcpu, SYS_getrandom,
];

/// Extra calls for a compiler, which starts a linker that makes its output executable. No student's
/// code runs in either.
#[rustfmt::skip]
const TO_COMPILE: &[c_long] = &[
    SYS_clone, SYS_fchmod, SYS_fchmodat, SYS_fallocate, SYS_msync,
    SYS_copy_file_range, SYS_flock,
];

/// The older forms of those calls: for any child, and for a compiler.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: [&[c_long]; 2] = [
    &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename,
        SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_pause, SYS_time, SYS_getrlimit,
        SYS_arch_prctl, SYS_epoll_wait, SYS_alarm,
    ],
    &[SYS_fork, SYS_vfork, SYS_chmod],
];
/// `renameat` and `getrlimit`, which the `libc` crate does not name here.
#[cfg(not(target_arch = "x86_64"))]
const OLDER: [&[c_long]; 2] = [&[38, 163], &[]];

pub struct Filter(BpfProgram);

pub fn is_available() -> bool {
    Filter::new(false).is_ok_and(|mut filter| super::works_in_a_child(|| filter.enforce()))
}

impl Filter {
    pub fn new(may_fork: bool) -> io::Result<Self> {
        static COMPILED: [OnceLock<Option<BpfProgram>>; 2] = [const { OnceLock::new() }; 2];
        let compiled = COMPILED[usize::from(may_fork)].get_or_init(|| compile(may_fork).ok());
        Ok(Self(compiled.clone().ok_or(io::ErrorKind::Unsupported)?))
    }

    pub fn enforce(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_ID) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

fn compile(may_fork: bool) -> Result<BpfProgram, BackendError> {
    let mut rules = BTreeMap::new();
    for (call, argument, comparison, values) in conditions() {
        for value in values {
            let condition = SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                comparison.clone(),
                value as u64,
            )?;
            rules.entry(call).or_insert_with(Vec::new).push(SeccompRule::new(vec![condition])?);
        }
    }
    let to_compile = TO_COMPILE.iter().chain(OLDER[1]).filter(|_| may_fork);
    rules.extend(ALWAYS.iter().chain(OLDER[0]).chain(to_compile).map(|call| (*call, Vec::new())));
    let (refuse, allow) = (SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow);
    SeccompFilter::new(rules, refuse, allow, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// Calls that are allowed where one argument, given by its index, has one of these values.
fn conditions() -> Vec<(c_long, u8, SeccompCmpOp, Vec<c_int>)> {
    // Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    let opening = MaskedEq((O_TRUNC | O_ACCMODE) as u64);
    let ways_to_open = vec![O_RDONLY, O_WRONLY, O_RDWR, O_WRONLY | O_TRUNC, O_RDWR | O_TRUNC];
    let on_descriptors =
        vec![F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK];
    vec![
        (SYS_openat, 2, opening.clone(), ways_to_open.clone()),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1, opening, ways_to_open),
        (SYS_clone, 0, MaskedEq(CLONE_THREAD as u64), vec![CLONE_THREAD]),
        (SYS_kill, 0, Eq, vec![OWN_ID as c_int]),
        (SYS_tgkill, 0, Eq, vec![OWN_ID as c_int]),
        // Java makes a pair when it first reads a file. Neither end can be connected elsewhere.
        (SYS_socketpair, 0, Eq, vec![AF_UNIX]),
        // With no address, it can send only to the other end of such a pair.
        (SYS_sendto, 5, Eq, vec![0]),
        (SYS_prlimit64, 0, Eq, vec![0]),
        (SYS_prctl, 0, Eq, vec![PR_SET_NAME, PR_GET_NAME]),
        (SYS_fcntl, 1, Eq, on_descriptors),
        (SYS_ioctl, 1, Eq, [TCGETS, FIOCLEX, FIONBIO, FIONREAD].map(|call| call as c_int).into()),
    ]
}
