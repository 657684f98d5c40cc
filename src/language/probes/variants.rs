//! One build that holds many variants of the code, and chooses among them as it runs.
//!
//! Each variant is a copy of the smallest statement or condition that holds its change. So a
//! thousand of them cost about as much to compile as a thousand lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use tree_sitter::Node;

use super::wraps::{self, Wrap, labelled};
use super::{Builder, Form, Probes, Variants, line_probes};
use crate::base::error::Result;
use crate::base::files::Files;
use crate::base::protocol::Probe;
use crate::language::fixes::Fix;
use crate::language::tree::{Tree, descendants, lineage};
use crate::language::{Grammar, Program};

const MOST_ROUNDS: usize = 8;
/// After this many failed builds, each further one puts off the less likely half of the variants.
const ROUNDS_WITH_ALL: usize = 3;
/// How many variants may each get a copy of a whole function's body.
const MOST_ISOLATED: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Inline,
    /// It has its own copy of the function's body, so that any error which it causes is inside it.
    Isolated,
    Rejected,
}

/// The part of a file that variants stand in for: its start, its end and its form.
type Switch = (usize, usize, Form);

struct Batch<'a> {
    builder: &'a Builder<'a>,
    probes: &'a dyn Probes,
    fixes: &'a [Fix],
    states: Vec<State>,
    /// The number that selects each fix in the latest source. 0 for one that is not in it.
    numbers: Vec<usize>,
}

pub fn build(
    builder: &Builder,
    probes: &dyn Probes,
    (code, fixes): (&Files, &[Fix]),
    deadline: Option<Instant>,
) -> Result<Option<Variants>> {
    let states = vec![State::Inline; fixes.len()];
    let mut batch = Batch { builder, probes, fixes, states, numbers: Vec::new() };
    for round in 0..MOST_ROUNDS {
        if round >= ROUNDS_WITH_ALL {
            batch.fixes = &fixes[..batch.fixes.len().div_ceil(2)];
        }
        batch.numbers = vec![0; batch.fixes.len()];
        let files =
            code.iter().enumerate().map(|(file, (path, text))| (path, batch.source(file, text)));
        let files: Files = files.collect();
        let (program, is_built) = builder.build(&files)?;
        log::debug!(
            "{} variants give {} errors",
            batch.numbers.iter().filter(|own| **own > 0).count(),
            program.diagnostics.len()
        );
        if is_built {
            let probe = |variant: &usize| {
                (*variant > 0).then(|| Probe { variant: *variant, ..builder.probe() })
            };
            let fixed = batch.numbers.iter().map(probe).collect();
            return Ok(Some(Variants {
                program: Arc::new(program),
                unfixed: builder.probe(),
                fixed,
            }));
        }
        let (has_blamed, has_broken_others) = batch.reject_blamed(&program, &files);
        let has_isolated = has_broken_others && batch.isolate(has_blamed);
        if (!has_blamed && !has_isolated) || deadline.is_some_and(|own| Instant::now() > own) {
            break;
        }
    }
    Ok(None)
}

impl Batch<'_> {
    fn grammar(&self) -> &'static Grammar {
        self.probes.grammar()
    }

    fn source(&mut self, file: usize, text: &str) -> String {
        let (tree, probes) = (self.grammar().parse(text), self.probes);
        let watched = self.builder.watched(&tree, probes.grammar());
        let mut switches: BTreeMap<Switch, Vec<usize>> = BTreeMap::new();
        for (index, fix) in self.fixes.iter().enumerate().filter(|(_, fix)| fix.file == file) {
            if let Some(switch) = self.switch_for(&tree, &watched, fix, self.states[index]) {
                switches.entry(switch).or_default().push(index);
            }
        }
        // A switch on a function's whole body goes outside the probe of its first line.
        let (mut outer, mut lines, mut inner) = (Vec::new(), Vec::new(), Vec::new());
        let mut insides = Vec::new();
        for &node in &watched {
            if let Some(body) = node
                .child_by_field_name("body")
                .filter(|_| self.grammar().functions.contains(&node.kind()))
            {
                insides.push(probes.inside(body));
            }
            outer.extend(probes.for_variants(&tree, node));
            lines.extend(line_probes(probes, (&tree, node), |_, _, line| probes.cover(file, line)));
        }
        for ((start, end, form), members) in switches {
            let holder = if insides.contains(&(start..end)) { &mut outer } else { &mut inner };
            holder.extend(self.switch(text, start..end, form, &members));
        }
        wraps::applied(text, &[outer, lines, inner].into_iter().flatten().collect::<Vec<_>>())
    }

    fn switch_for(&self, tree: &Tree, watched: &[Node], fix: &Fix, state: State) -> Option<Switch> {
        let Range { start, end } = fix.range;
        let node = tree.root().descendant_for_byte_range(start, end)?;
        let function = lineage(node).find(|own| self.grammar().functions.contains(&own.kind()));
        let body = function.filter(|own| watched.contains(own))?.child_by_field_name("body")?;
        let whole =
            Some(self.probes.inside(body)).filter(|own| own.start <= start && end <= own.end)?;
        let mut around = lineage(node).take_while(|own| *own != body);
        let smallest = around
            .find_map(|own| Some((own.start_byte(), own.end_byte(), self.probes.form(tree, own)?)));
        match state {
            State::Rejected => None,
            State::Inline if start == end => Some((start, end, Form::Statement)),
            State::Inline if smallest.is_some() => smallest,
            _ => Some((whole.start, whole.end, Form::Statement)),
        }
    }

    fn switch(
        &mut self,
        text: &str,
        range: Range<usize>,
        form: Form,
        members: &[usize],
    ) -> Option<Wrap> {
        let first = self.numbers.iter().max().map_or(1, |last| last + 1);
        let (mut next, mut arms) = (first, String::new());
        for &index in members {
            let fix = &self.fixes[index];
            let code =
                [&text[range.start..fix.range.start], &fix.text, &text[fix.range.end..range.end]]
                    .concat();
            match self.with_ticks(&code, form) {
                Some(code) => arms += &labelled([index, 0], &self.probes.arm(form, next, &code)),
                None => {
                    self.states[index] = State::Rejected;
                    continue;
                }
            }
            self.numbers[index] = next;
            next += 1;
        }
        (next > first).then(|| Wrap::new(range, self.probes.switch(form, first..next, &arms)))
    }

    /// `code` with a tick in each loop. `None` if it does not parse, which would hide other errors.
    fn with_ticks(&self, code: &str, form: Form) -> Option<String> {
        let [before, after] =
            if form == Form::Statement { ["{", "\n}"] } else { ["{x = ", "\n;}"] };
        let whole = [before, code, after].concat();
        let tree = self.grammar().parse(&whole);
        let loops = descendants(tree.root()).filter(|node| self.grammar().is_loop(*node));
        let bodies = loops.filter_map(|node| node.child_by_field_name("body"));
        let ticks = bodies.map(|body| {
            Wrap::new(body.byte_range(), [format!("{{ {}", self.probes.tick()), " }".into()])
        });
        let ticked = wraps::applied(&whole, &ticks.collect::<Vec<_>>());
        let is_sound = !tree.root().has_error()
            && !descendants(tree.root()).any(|own| self.probes.is_a_syntax_error(own));
        is_sound.then(|| ticked[before.len()..ticked.len() - after.len()].to_owned())
    }

    /// Rejects each variant that has an error of its own. Says whether there was any, and whether
    /// there was an error in the code outside them.
    fn reject_blamed(&mut self, program: &Program, files: &Files) -> (bool, bool) {
        let labels: BTreeMap<&str, _> =
            files.iter().map(|(path, text)| (path, wraps::labels(text))).collect();
        let blamed = program.diagnostics.iter().map(|error| {
            let (labels, lines) = (
                labels.get(error.file.as_deref().unwrap_or_default()),
                error.line.iter().chain(&error.related_lines),
            );
            (
                &error.message,
                lines.filter_map(|line| Some((*labels?.get(*line)?)?[0])).collect::<Vec<_>>(),
            )
        });
        let (outside, inside): (Vec<_>, Vec<_>) =
            blamed.partition(|(_, variants)| variants.is_empty());
        let (before, mut has_blamed) = (self.states.clone(), false);
        // An error that the student's own lines have too is no fault of the variant that it is in.
        for (_, variants) in
            inside.iter().filter(|(message, _)| outside.iter().all(|own| own.0 != *message))
        {
            for &index in variants {
                // Another variant may have changed a variable's type, so the likeliest get a second chance.
                let is_in_doubt = !outside.is_empty()
                    && self.fixes[index].cost == 1
                    && before[index] == State::Inline;
                self.states[index] = if is_in_doubt { State::Isolated } else { State::Rejected };
                has_blamed = true;
            }
        }
        (has_blamed, !outside.is_empty())
    }

    /// Some variant has broken other code, as by leaving a variable unset or changing its type. So
    /// those most likely to do that are isolated, or else all of them. False if none is.
    fn isolate(&mut self, is_only_the_likely: bool) -> bool {
        let inline =
            |index: &usize| self.states[*index] == State::Inline && self.numbers[*index] > 0;
        let inline: Vec<usize> = (0..self.fixes.len()).filter(inline).collect();
        let likely: Vec<usize> =
            inline.iter().copied().filter(|own| self.fixes[*own].may_break_others).collect();
        let chosen = if likely.is_empty() && !is_only_the_likely { inline } else { likely };
        for (rank, index) in chosen.iter().enumerate() {
            self.states[*index] =
                if rank < MOST_ISOLATED { State::Isolated } else { State::Rejected };
        }
        !chosen.is_empty()
    }
}
