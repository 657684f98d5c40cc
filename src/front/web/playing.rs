//! The game's page: its own board, the controls that every game has, and what just happened.

use maud::{Markup, html};

use super::reply::{Reply, problem};
use crate::base::error::{Error, Result};
use crate::base::text::words;
use crate::marking::play::{View, button};
use crate::model::report::Diagnostic;
use crate::render::html::{explained, prose, sentence, tagged};
use crate::render::text::{diagnostics, printed_lines};
use crate::services::student::{Assignment, Player};

const MOST_MOVES: usize = 8;

pub struct GameState {
    pub player: Player,
    /// The compile errors in the student's code, while the game runs on that code.
    errors: Vec<Diagnostic>,
    /// What is being replayed.
    heading: Markup,
    /// Words for the next reply alone.
    said: Markup,
}

impl GameState {
    pub fn new(assignment: Assignment, seed: Option<u64>) -> Result<Self> {
        let player = Player::new(assignment, Some(seed.unwrap_or_else(any_seed)))?;
        Ok(Self { player, errors: Vec::new(), heading: html! {}, said: html! {} })
    }

    /// The game as it is, for a tab whose move was meant for an earlier position.
    pub fn refuse(&mut self) -> Reply {
        self.said = html! { p.note { "That move was not made, as another tab has changed the game. This is how it stands." } };
        Reply { is_done: false, ..self.play(&[]) }
    }

    /// Makes the moves in `lines`, stopping at the first that is refused.
    pub fn play(&mut self, lines: &[String]) -> Reply {
        let mut notice = html! {};
        let outcome = (|| {
            if self.player.plays_own_code()
                && lines.first().is_none_or(|line| line != "use reference")
            {
                notice = self.reload()?;
            }
            let before = self.player.session.view().moves.len();
            lines.iter().take(MOST_MOVES).try_for_each(|line| self.make(line.trim()))?;
            Ok(self.player.session.view().moves.len() > before)
        })();
        let view = self.player.session.view();
        let happened = outcome.as_ref().map_or_else(problem, |_| happened(&view));
        let story = html! { (self.heading) (notice) (std::mem::take(&mut self.said)) (self.compile_errors()) (happened) };
        let mut reply = Reply::default()
            .with("board", self.player.session.page())
            .with("controls", self.controls(&view))
            .with("happened", story);
        reply.is_done = outcome.is_ok();
        reply.moved = outcome == Ok(true);
        reply
    }

    pub fn replay(&mut self, check: &str) -> Result<Reply> {
        self.reload()?;
        let (check, failure) = self.player.replay(Some(check))?;
        self.heading = html! {
            p.note.teacher { b { "Replaying: " } (sentence(&check.claim)) }
            @if failure.input.is_empty() {
                (explained(&failure.explanation, &failure.input, ""))
                p { "That takes many runs to see. Here is one of them." }
            }
        };
        Ok(Reply::default())
    }

    fn make(&mut self, line: &str) -> Result<()> {
        let session = &mut self.player.session;
        let view = session.view();
        let is_known = |name: &str| session.commands().iter().any(|command| command.name == name);
        let usages = || {
            words::list(
                session.commands().iter().map(|command| format!("`{}`", command.usage())),
                "or",
            )
        };
        if let Some(said) = match line {
            "help" => Some(format!(
                "Type {}. In any game there are also `step`, `undo`, `reset` and `seed [NUMBER]`.",
                usages()
            )),
            "seed" => Some(format!(
                "The seed is {}. The same seed and moves always give the same game.",
                view.seed
            )),
            _ => None,
        } {
            self.said = html! { p.note { (sentence(&said)) } };
            return Ok(());
        }
        let unknown = Error::input(format!("that is no move. Type {}.", usages()));
        if !line.starts_with("step") && line != "undo" {
            self.heading = html! {};
        }
        match line {
            "undo" => session.undo().map(drop),
            _ if line == "reset" || line == "restart" || line.starts_with("seed ") => {
                let seed = match line.strip_prefix("seed ") {
                    Some(typed) => typed
                        .trim()
                        .parse()
                        .map_err(|_| Error::input("a seed is a whole number, as in `seed 7`."))?,
                    None if line == "restart" => any_seed(),
                    None => view.seed,
                };
                session.reset(seed, &[]);
                Ok(())
            }
            "step" => session.steps(1, &mut |_| ()).map(drop),
            "step all" => session.steps(view.queued.len().max(1), &mut |_| ()).map(drop),
            "use mine" => self.reload().map(drop),
            "use reference" => self.player.use_reference().map(|()| self.errors.clear()),
            _ if is_known(line.split(' ').next().unwrap_or_default()) => {
                session.play(line, &mut |_| ()).map(drop)
            }
            _ if is_known("call") => session.play(&format!("call {line}"), &mut |_| ()).map(drop),
            _ => Err(unknown),
        }
    }

    /// Runs the game on the student's latest code. Returns a notice if that code has been edited.
    fn reload(&mut self) -> Result<Markup> {
        let Some(reloaded) = self.player.use_own_code()? else { return Ok(html! {}) };
        // The failure that was being replayed was the old code's.
        (self.errors, self.heading) = (reloaded.diagnostics, html! {});
        let breach = self.player.session.view().first_breach;
        Ok(html! {
            @if reloaded.is_edit {
                p.note { "Picked up your edit, and played the moves so far on it. " (sentence(&breach.unwrap_or_default())) }
            }
        })
    }

    fn compile_errors(&self) -> Markup {
        html! { @if !self.errors.is_empty() { pre { (tagged(&diagnostics(&self.errors, 1))) } } }
    }

    fn controls(&self, view: &View) -> Markup {
        let is_own = self.player.plays_own_code();
        html! {
            @if self.player.assignment.work.is_some() {
                p.switch role="group" aria-label="What the game runs on" {
                    button type="button" data-move="use mine" aria-pressed=(is_own) { "My code" }
                    button type="button" data-move="use reference" aria-pressed=(!is_own) { "A correct program" }
                }
            } @else {
                p.faint { "This runs on a correct program." }
            }
            p.buttons {
                (button("Step", "step", !view.queued.is_empty()))
                @if !view.queued.is_empty() { (button("Step to the end", "step all", false)) }
                button type="button" data-move="undo" aria-disabled=(view.moves.is_empty()) { "Undo" }
                (button("Restart", "restart", false))
                @if self.player.can_trace_move() { button type="button" data-trace-move { "Trace this move" } }
            }
            @if let Some(next) = view.queued.first() {
                p.faint { (words::count(view.queued.len(), "move")) " to go. The next is " code { (words::clipped(next, 60)) } "." }
            }
        }
    }
}

/// A small one, so that it is easy to type again.
fn any_seed() -> u64 {
    rand::random_range(1..100_000)
}

fn happened(view: &View) -> Markup {
    let (happened, printed) = (&view.happened, printed_lines(&view.happened.printed));
    html! {
        @if happened.said.is_empty() && happened.breaches.is_empty() {
            p.faint { @if view.moves.is_empty() { "Make a move." } @else { (words::count(view.moves.len(), "move")) " so far." } }
        }
        div.said { p { (prose(&happened.said)) } }
        @if !printed.is_empty() { p.faint { "The code printed:" } pre { (tagged(&printed)) } }
        @for breach in &happened.breaches {
            div.breach {
                p.bad { b { "✗ Your code goes wrong here." } @if happened.is_corrected { " The game goes on as a correct program does." } }
                (explained(breach, &Default::default(), ""))
            }
        }
    }
}
