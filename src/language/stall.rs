//! Saying where code was when it was stopped for taking too long.
//!
//! The very line differs from run to run, and a report must not. So a busy program is placed at the
//! head of its outermost loop.

use super::Program;
use super::tree::line_of;

/// A file of the student's, and a line of it. `stack` is as the runtime prints it, innermost first.
pub fn place<'a>(program: &'a Program, stack: &str, is_waiting: bool) -> Option<(&'a str, usize)> {
    let frames: Vec<_> = stack.lines().filter_map(|line| frame(program, line)).collect();
    if is_waiting {
        return frames.first().copied();
    }
    let Some(grammar) = super::of(&program.wording).descriptor().grammar else {
        return frames.last().copied();
    };
    let mut outermost_first: Vec<_> = Vec::new();
    for frame in frames.into_iter().rev() {
        if !outermost_first.contains(&frame) {
            outermost_first.push(frame);
        }
    }
    let in_loop = |kinds: &[&str]| {
        outermost_first.iter().find_map(|&(path, line)| {
            let tree = grammar.parse(program.own_files.get(path)?);
            let holds = |node: &tree_sitter::Node| {
                (line_of(*node)..=node.end_position().row + 1).contains(&line)
            };
            Some((path, line_of(tree.all(kinds).into_iter().find(holds)?)))
        })
    };
    in_loop(grammar.while_loops)
        .or_else(|| in_loop(grammar.for_loops))
        .or(outermost_first.first().copied())
}

/// The student's file and line that one line of a stack trace names.
fn frame<'a>(program: &'a Program, line: &str) -> Option<(&'a str, usize)> {
    let prefix = super::of(&program.wording).descriptor().frame_prefix;
    program.own_files.paths().find_map(|path| {
        let (_, rest) = line.split_once(&prefix(path))?;
        Some((path, rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
    })
}
