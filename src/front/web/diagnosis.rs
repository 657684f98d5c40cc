//! The page for `why` and `trace`: the suspected lines, and a panel with a slider over the steps.

use maud::{Markup, html};
use serde::Deserialize;

use super::exercise_state::ExerciseState;
use super::reply::{Reply, problem};
use crate::base::error::{Error, Result};
use crate::base::text::{Text, harmless};
use crate::model::trace::{Trace, Value};
use crate::render::html::{explained, sentence, tagged};
use crate::render::why::Detail;
use crate::render::{trace as shown, why};

/// What to trace.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Traced {
    /// The failing case of this check, or of the first that has one if it is empty.
    Failure(String),
    LastMove,
    Typed(String),
}

pub fn page(has_game: bool) -> Markup {
    html! {
        section {
            h2 { "Which line is wrong?" }
            div #why aria-live="polite" { (ask("Find the line", 0)) }
        }
        section {
            h2 { "Step through your code" }
            p.buttons {
                button type="button" data-trace="" { "Trace the failing case" }
                button type="button" data-trace-move { "Trace the last move" }
            }
            form.typing #traced {
                label for="typed" { @if has_game { "Or type a move to trace" } @else { "Or type a call to trace" } }
                input #typed autocomplete="off" autocapitalize="off" spellcheck="false";
                button { "Trace" }
            }
            div #trace {}
        }
    }
}

fn ask(label: &str, times: usize) -> Markup {
    html! { p.buttons { button.main type="button" data-why=(times) { (label) } } }
}

/// `times` is how often it has been asked before. `check` may be empty.
pub fn why(exercise_state: &ExerciseState, check: &str, times: usize) -> Reply {
    let detail = Detail::after(times);
    Reply::default().with("why", match exercise_state.why(Some(check).filter(|own| !own.is_empty())) {
        Ok(answer) => html! {
            pre.why { (tagged(&why::render(&answer, detail))) }
            @if let Some(more) = detail.more(&answer) { (ask(&format!("Show {more}"), times + 1)) }
        },
        Err(error) => html! { (problem(&error)) (ask("Try again", 0)) },
    })
}

/// Puts the page back as it is before anything is asked, since the code has changed.
pub fn outdated() -> Reply {
    Reply::default()
        .with("why", ask("Find the line", 0))
        .with("trace", html! { p.note { "Your code has changed. Trace it again." } })
}

pub fn trace(exercise_state: &ExerciseState, traced: Traced) -> Reply {
    let assignment = &exercise_state.assignment;
    let found: Result<Trace> = match traced {
        Traced::Failure(check) => {
            assignment.trace(Some(&*check).filter(|own| !own.is_empty())).and_then(|found| {
                found.ok_or(Error::input(
                    "no public check on your code fails, so there is no case to trace.",
                ))
            })
        }
        Traced::LastMove => exercise_state.with_game(|game| game.player.trace_move()).flatten(),
        Traced::Typed(line) => {
            exercise_state.with_game(move |game| game.player.trace_typed(line.trim())).flatten()
        }
    };
    Reply::default()
        .with("trace", found.map_or_else(|error| problem(&error), |found| panel(&found)))
}

/// Holds every step, so that the slider needs no request. The script shows one at a time.
fn panel(trace: &Trace) -> Markup {
    html! {
        @if let Some(check) = &trace.check { p { "The failing case of " b { (check) } ":" } }
        @if !trace.input.is_empty() { pre { (tagged(&trace.input)) } }
        @for caution in shown::cautions(trace) { p.note { (sentence(&caution)) } }
        @if !trace.steps.is_empty() {
            div.slider {
                button type="button" data-go="back" { "Back" }
                button.main type="button" data-go="step" { "Step" }
                button type="button" data-go="over" { "Step over" }
                input #slider type="range" min="1" max=(trace.steps.len()) value="1" aria-label="Step";
                output for="slider" {}
            }
            div.stepper {
                div { @for (file, text) in trace.files.iter() { (source(file, text)) } }
                div #step aria-live="polite" {}
            }
            @for index in 0..trace.steps.len() { (step(trace, index)) }
        }
        @if let Some(mistake) = &trace.mistake {
            div.breach { p.bad { b { "✗ This is what goes wrong." } } (explained(mistake, &Text::default(), "")) }
        }
    }
}

fn source(file: &str, text: &str) -> Markup {
    html! {
        figure.source data-file=(file) hidden {
            figcaption.faint { (harmless(file)) }
            ol tabindex="0" { @for line in text.lines() { li { (harmless(line)) } } }
        }
    }
}

fn step(trace: &Trace, index: usize) -> Markup {
    let step = &trace.steps[index];
    html! {
        template data-file=(step.place.file) data-line=(step.place.line) data-over=(trace.over(index).unwrap_or(index) + 1) {
            p { (sentence(&shown::doing(step))) }
            table.variables {
                @for value in trace.values(index) {
                    tr.changed[value.is_changed()] {
                        th scope="row" {
                            @match trace.last_change(index, value.name) {
                                Some(earlier) => button type="button" data-go=(earlier + 1) title="Go to where it last changed" { (harmless(value.name)) },
                                None => (harmless(value.name)),
                            }
                        }
                        td { (self::value(&value)) }
                    }
                }
            }
            @if !step.printed.is_empty() { p.faint { "It has just printed:" } pre { (harmless(&step.printed)) } }
        }
    }
}

fn value(value: &Value) -> Markup {
    html! {
        @match shown::items(value).filter(|items| !items.is_empty()) {
            Some(items) => ol.items {
                @for (item, is_changed) in items { li { @if is_changed { mark { (harmless(item)) } } @else { (harmless(item)) } } }
            },
            None if value.is_changed() => {
                mark { (harmless(value.now)) }
                @if let Some(before) = value.before { " " span.faint { "was " (harmless(before)) } }
            },
            None => (harmless(value.now)),
        }
    }
}
