//! Running seeded scenarios on a program, and judging its replies.

mod choices;
mod conversation;
mod feedback;
mod halt;
mod launch;
mod mark;
mod near_miss;
pub mod reply;
mod scenario;
mod shrink;
mod source_rules;
mod transcript;
mod trials;
mod work;

pub use choices::Choices;
pub use conversation::Conversation;
pub use feedback::explain;
pub use halt::Halt;
pub use mark::{Marker, Request};
pub use scenario::{Evidence, Fault, Judged, Scenario, Scenarios, Trouble, Verdict};
pub use shrink::{Attempt, shrink};
pub use transcript::{Exchange, Transcript};
pub use trials::{Case, Trials};
pub use work::Work;
