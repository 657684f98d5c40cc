//! Running seeded scenarios on a program, and judging its replies.

pub mod answered;
mod conversation;
mod example;
mod feedback;
mod launch;
mod mark;
mod minimise;
mod near_miss;
mod probing;
pub mod reference;
pub mod reply;
mod report;
mod scenario;
mod schedule;
mod source_rules;
mod trials;
mod verdicts;
mod work;

pub use conversation::{Conversation, Warm};
pub use example::{Example, IsWanted, Miss};
pub use feedback::{explain, report as check_report};
pub use launch::cannot_start;
pub use mark::{Marker, Request};
pub use minimise::{Retry, minimise};
pub use scenario::{
    Cause, Counterexample, Judged, MistakeFinder, Scenario, Scenarios, TestJudge, Verdict,
    Violation,
};
pub use trials::{Case, Trials};
pub use work::Work;
