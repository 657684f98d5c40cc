//! Which guards this machine has, and what is not enforced for want of the others.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::platform;
use crate::base::error::{Error, Result};
use crate::base::text::words;

/// The environment variable that lists the guards to use, or says `none`.
const VARIABLE: &str = "GRADER_GUARDS";
const NAMES: [&str; 4] = ["limits", "landlock", "seccomp", "namespaces"];

#[derive(Clone, Copy, Default)]
pub struct Guards {
    /// The system's resource limits and process-group kill. The other guards need this one.
    pub has_limits: bool,
    pub has_landlock: bool,
    pub has_seccomp: bool,
    pub has_namespaces: bool,
}

/// Something that a submission is kept from doing.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    Files,
    Permissions,
    Network,
    Signals,
    Processes,
    Memory,
    ProcessorTime,
}

impl Guards {
    pub fn here() -> Result<Self> {
        static FOUND: LazyLock<Result<Guards>> =
            LazyLock::new(|| wanted().map(platform::available));
        FOUND.clone()
    }

    /// Each guard's name, and whether it is in use.
    pub fn named(self) -> [(&'static str, bool); 4] {
        let used = [self.has_limits, self.has_landlock, self.has_seccomp, self.has_namespaces];
        std::array::from_fn(|index| (NAMES[index], used[index]))
    }

    pub fn unenforced(self) -> Vec<Promise> {
        let is_walled_in = self.has_seccomp || self.has_namespaces;
        let measures_time = cfg!(any(target_os = "linux", target_os = "macos", windows));
        let enforced = [
            (Promise::Files, self.has_landlock),
            (Promise::Permissions, self.has_seccomp),
            (Promise::Network, self.has_seccomp),
            (Promise::Signals, is_walled_in),
            (Promise::Processes, is_walled_in || (self.has_limits && cfg!(windows))),
            (Promise::Memory, self.has_limits),
            (Promise::ProcessorTime, self.has_limits && measures_time),
        ];
        enforced.into_iter().filter(|(_, holds)| !holds).map(|(promise, _)| promise).collect()
    }
}

fn wanted() -> Result<Guards> {
    let named = std::env::var(VARIABLE).ok().filter(|named| !named.is_empty());
    let named: Vec<&str> =
        named.as_deref().map_or(NAMES.into(), |named| named.split(',').map(str::trim).collect());
    if let Some(unknown) = named.iter().find(|name| !NAMES.contains(name) && **name != "none") {
        let fix = words::suggestion(unknown, &[&NAMES[..], &["none"]].concat());
        return Err(Error::input(format!("{VARIABLE} names no guard `{unknown}`. {fix}")));
    }
    let [_, has_landlock, has_seccomp, has_namespaces] = NAMES.map(|name| named.contains(&name));
    Ok(Guards { has_limits: !named.contains(&"none"), has_landlock, has_seccomp, has_namespaces })
}

impl Promise {
    /// What follows "A submission can".
    fn breach(self) -> &'static str {
        match self {
            Self::Files => "read and write your files",
            Self::Permissions => "change their permissions",
            Self::Network => "open sockets",
            Self::Signals => "end your other programs",
            Self::Processes => "leave programs running",
            Self::Memory => "use any amount of memory",
            Self::ProcessorTime => "lose marks for time on a very busy machine",
        }
    }

    /// A one-sentence warning about the unenforced promises, or `None` if there are none.
    pub fn warning(unenforced: &[Self]) -> Option<String> {
        let breaches = unenforced.iter().map(|promise| match promise {
            Self::Permissions if !unenforced.contains(&Self::Files) => {
                "change the permissions of your files"
            }
            _ => promise.breach(),
        });
        let breaches = words::list(breaches, "and");
        (!unenforced.is_empty())
            .then(|| format!("Not enforced on this machine: a submission can {breaches}."))
    }
}
