//! The `[limits]` table. The defaults are well above what honest work needs.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;

use crate::base::files::ReadLimits;
use crate::base::sandbox;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    /// Processor time for one call.
    pub call_ms: NonZeroU32,
    /// What one call may print, and the size of any one file that it writes.
    pub output_kib: NonZeroU32,
    pub reply_kib: NonZeroU32,
    pub reply_depth: NonZeroU32,
    pub memory_mib: NonZeroU32,
    pub threads: NonZeroU32,
    pub scratch_mib: NonZeroU32,

    /// The files and folders in a submission, of any kind.
    pub files: NonZeroU32,
    /// Each text file, and all of them together. A zip is measured as it is unpacked.
    pub file_kib: NonZeroU32,
    pub text_kib: NonZeroU32,
    /// Each source file, and all of them together.
    pub source_kib: NonZeroU32,
    pub code_kib: NonZeroU32,
    pub code_files: NonZeroU32,
}

/// The limits that a single check may override.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CheckLimits {
    call_ms: Option<NonZeroU32>,
    output_kib: Option<NonZeroU32>,
    reply_kib: Option<NonZeroU32>,
}

impl CheckLimits {
    pub fn over(self, usual: Limits) -> Limits {
        Limits {
            call_ms: self.call_ms.unwrap_or(usual.call_ms),
            output_kib: self.output_kib.unwrap_or(usual.output_kib),
            reply_kib: self.reply_kib.unwrap_or(usual.reply_kib),
            ..usual
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        let limit = |n| NonZeroU32::new(n).expect("default limits are positive");
        Self {
            call_ms: limit(1_000),
            output_kib: limit(4_096),
            reply_kib: limit(1_024),
            reply_depth: limit(32),
            memory_mib: limit(512),
            threads: limit(500),
            scratch_mib: limit(16),
            files: limit(5_000),
            file_kib: limit(1_024),
            text_kib: limit(8_192),
            source_kib: limit(256),
            code_kib: limit(1_024),
            code_files: limit(500),
        }
    }
}

impl From<Limits> for sandbox::Limits {
    fn from(declared: Limits) -> Self {
        Self {
            time: Duration::from_millis(declared.call_ms.get().into()),
            output_bytes: u64::from(declared.output_kib.get()) << 10,
            reply_bytes: u64::from(declared.reply_kib.get()) << 10,
            memory_bytes: u64::from(declared.memory_mib.get()) << 20,
            scratch_bytes: u64::from(declared.scratch_mib.get()) << 20,
            threads: declared.threads.get().into(),
        }
    }
}

impl From<Limits> for ReadLimits {
    fn from(limits: Limits) -> Self {
        let Limits { files, file_kib, text_kib, .. } = limits;
        let [files, file_kib, text_kib] = [files, file_kib, text_kib].map(|n| n.get().into());
        Self { files, file_kib, text_kib, keeps_any_data: false, opens_inner_zip: true }
    }
}
