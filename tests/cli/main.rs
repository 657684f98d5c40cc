//! The binary, driven as a user drives it.

#![allow(clippy::unwrap_used)]

mod audit;
mod authoring;
mod bad_input;
mod batch;
mod broken_code;
mod cache;
mod class;
#[cfg(target_os = "linux")]
mod confinement;
mod declared;
mod diagnosis;
mod differential;
mod effects;
mod expectations;
mod feedback;
mod format_1;
mod formats;
mod hand_ins;
mod java;
mod languages;
mod layers;
mod limits;
mod live;
mod manual;
mod misbehaving;
mod mixed;
mod newcomers;
mod pack;
mod paper;
mod plain_tools;
mod programs;
mod python;
mod quiz;
mod randomness;
mod repl;
mod samples;
mod serve;
mod submissions;
mod suites;
mod support;
#[cfg(unix)]
mod terminal;
mod true_feedback;
mod watch;
mod workspace;
mod written;
mod wrong_work;
