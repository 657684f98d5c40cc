//! A report in each format: text, a page, JUnit XML, and what the autograding platforms take.

pub mod html;
pub mod junit;
pub mod platforms;
pub mod summary;
pub mod text;
