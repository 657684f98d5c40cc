//! A report in each format: text, a page, JUnit XML, and what the autograding platforms take.
//! Also a trace and the answer to `why`, as text.

pub mod html;
pub mod junit;
pub mod platforms;
pub mod summary;
pub mod text;
pub mod trace;
pub mod why;
