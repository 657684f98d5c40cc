//! Landlock: which files a child may read, and the one folder that it may write to.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    make_bitflags, path_beneath_rules,
};

use super::checked;
use crate::base::sandbox::platform::Plan;

/// The newest version whose rights are named here. An older kernel enforces those that it knows.
const VERSION: ABI = ABI::V5;
/// The system paths that every child may read, since programs need them to start.
const SYSTEM: [&str; 12] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/usr/share/zoneinfo",
];
/// The rights in the scratch folder: plain files and folders, but no links, devices or execution.
const IN_SCRATCH: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    ReadFile | ReadDir | WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer | Truncate
});

pub struct Rules {
    ruleset: OwnedFd,
    /// Those of [`IN_SCRATCH`] that this kernel knows.
    in_scratch: BitFlags<AccessFs>,
}

pub fn is_available() -> bool {
    kernels_version() != ABI::Unsupported
}

fn kernels_version() -> ABI {
    // SAFETY: with this flag the call reads no memory, and returns the version.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, 1) };
    ABI::from(version as i32)
}

impl Rules {
    pub fn new(command: &Command, plan: &Plan) -> io::Result<Self> {
        let reads = plan.access.reads.iter().map(|path| path.as_path());
        let reads = reads.chain(SYSTEM.map(Path::new)).chain([Path::new(command.get_program())]);
        let ruleset = || -> Result<Option<OwnedFd>, RulesetError> {
            let ruleset =
                Ruleset::default().handle_access(AccessFs::from_all(VERSION))?.create()?;
            let ruleset =
                ruleset.add_rules(path_beneath_rules(reads, AccessFs::from_read(VERSION)))?;
            Ok(ruleset.add_rules(path_beneath_rules(["/dev/null"], IN_SCRATCH))?.into())
        };
        Ok(Self {
            ruleset: ruleset().map_err(io::Error::other)?.ok_or(io::ErrorKind::Unsupported)?,
            in_scratch: IN_SCRATCH & AccessFs::from_all(kernels_version()),
        })
    }

    /// Adds rules for `.` and `/proc/self`, which only the child can resolve, and applies the
    /// ruleset. A runtime reads its own memory map to tell a stack overflow from a crash.
    pub fn enforce(&self) -> io::Result<()> {
        self.allow(c".", self.in_scratch)?;
        let _ = self.allow(c"/proc/self", AccessFs::ReadFile.into());
        // SAFETY: this takes no pointers.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0)
        })
        .map(drop)
    }

    fn allow(&self, folder: &CStr, rights: BitFlags<AccessFs>) -> io::Result<()> {
        const PATH_BENEATH: i32 = 1;
        #[repr(C, packed)]
        struct Rule(u64, i32);
        // SAFETY: `folder` ends in a zero, and `Rule` has the layout that the kernel takes.
        unsafe {
            let folder = checked(libc::open(folder.as_ptr(), libc::O_PATH | libc::O_CLOEXEC))?;
            let (ruleset, rule) = (self.ruleset.as_raw_fd(), Rule(rights.bits(), folder));
            checked(libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset,
                PATH_BENEATH,
                &raw const rule,
                0,
            ))
            .map(drop)
        }
    }
}
