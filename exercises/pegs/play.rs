//! Peg solitaire as a game, click by click.

use maud::Markup;

use super::board::{HOLES, USUAL_START};
use super::clicks::Clicks;
use super::rules::{Click, Kind, Position, State};
use super::wiring::{self, FORWARDS, Forward, NewGame, START};
use super::{checks, draw, page, solver};
use crate::base::text::{Tag, Text, words};
use crate::marking::play::{Command, Game, MoveContext, MoveError, number};

const COMMANDS: &[Command] = &[
    Command {
        name: "click",
        arguments: "HOLE | X Y",
        help: "click a hole from 1 to 15, or a point in pixels",
    },
    Command { name: "start", arguments: "[HOLE]", help: "start a new game with that hole open" },
    Command { name: "hint", arguments: "", help: "ask the solver for the best click" },
    Command { name: "solve", arguments: "", help: "let the solver play to the end" },
];

#[derive(Clone)]
pub struct PegsGame {
    open: usize,
    position: Position,
}

impl Default for PegsGame {
    fn default() -> Self {
        Self { open: USUAL_START, position: Position::new(USUAL_START) }
    }
}

impl Game for PegsGame {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        let hole = |word| number(word, "a hole", HOLES);
        let pixel = |word: &str| {
            word.trim_matches(['(', ',', ')']).parse().map_err(|_| {
                MoveError::Refused(format!(
                    "`{word}` is no number of pixels. Hole 1 is at `click 266 86`."
                ))
            })
        };
        match (command, arguments) {
            ("start", []) => self.start(self.open, context),
            ("start", [open]) => self.start(hole(open)?, context),
            ("click", [target]) => self.narrated_click(Click::on(hole(target)?), context),
            ("click", [x, y]) => {
                self.narrated_click(Click { x: pixel(x)?, y: pixel(y)? }, context)?;
                if hole(x).is_ok() && hole(y).is_ok() {
                    context.say(Text::with_commands(&format!(
                        "Two numbers are pixels. To jump, click just the peg: `click {x}`."
                    )));
                }
                Ok(())
            }
            ("hint", []) => self.hint(context),
            ("solve", []) => self.solve(context),
            _ => Err(MoveError::Misused),
        }
    }

    fn step(&self) -> String {
        solver::best_click(self.position)
            .map_or("start".into(), |click| format!("click {}", click.typed()))
    }

    fn next(&self) -> Vec<&'static str> {
        match self.position.state {
            State::GameOver => vec!["click HOLE", "start"],
            _ => vec!["click HOLE", "hint", "solve"],
        }
    }

    fn board(&self) -> Text {
        draw::large(self.position)
    }

    fn page(&self) -> Markup {
        page::draw(self.position, self.open)
    }

    fn copy(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl PegsGame {
    fn start(&mut self, open: usize, context: &mut MoveContext) -> Result<(), MoveError> {
        *self = Self { open, position: Position::new(open) };
        context.say(format!("A new game, with hole {open} open."));
        if let Some(started) = context.run_if_written(START, &NewGame(open))? {
            context.correct(START, wiring::starts_right(&NewGame(open), &started));
        }
        Ok(())
    }

    /// Says whether the program was right. If not, the game goes on from the right position.
    fn click(&mut self, click: Click, context: &mut MoveContext) -> Result<bool, MoveError> {
        let before = self.position;
        let clicks = Clicks::at(self.open, before, click);
        let forward = Forward(clicks.clone());
        let forwarded = context.run_if_written(FORWARDS, &forward)?;
        let subject = (checks::check_for(before.kind(click)), before.state.name());
        let result = context.run_if_written(subject, &clicks)?.unwrap_or(before.after(click));

        let wiring = forwarded.and_then(|seen| wiring::only_forwards(&forward, &seen).err());
        let state = checks::right_result(&clicks, &result).err();
        self.position = if state.is_none() { result } else { before.after(click) };
        let breach = state
            .map(|violation| (subject, violation))
            .or(wiring.map(|violation| (FORWARDS, violation)));
        Ok(breach.map(|(subject, violation)| context.breach(subject, violation)).is_none())
    }

    fn narrated_click(&mut self, click: Click, context: &mut MoveContext) -> Result<(), MoveError> {
        let before = self.position;
        let is_right = self.click(click, context)?;
        let outcome = match (before.jump(click), self.position.state) {
            (Some(jump), _) => {
                format!("it jumps from {} over {} to {}", jump.from, jump.over, jump.to)
            }
            _ if self.position == before => why_nothing(before.kind(click)).to_owned(),
            (_, State::SecondClick { selected }) => {
                let landings = before.board.jumps_from(selected).map(|jump| jump.to);
                format!("selected. Now click where it lands: {}", words::list(landings, "or"))
            }
            _ if before.state == State::GameOver => "a new game starts".to_owned(),
            _ => "the selection is cancelled".to_owned(),
        };
        let who = if is_right { "Clicked" } else { "In a correct program, a click on" };
        context.say(format!("{who} {click}: {outcome}."));
        if before.jump(click).is_some() {
            self.announce_end(context);
        }
        Ok(())
    }

    fn hint(&self, context: &mut MoveContext) -> Result<(), MoveError> {
        context.only_look();
        let click = solver::best_click(self.position).ok_or_else(game_is_over)?;
        let fewest = solver::fewest_pegs(self.position.after(click).board);
        let advice = format!(
            "`click {}` leads to the best ending from here: {} left.",
            click.typed(),
            words::count(fewest, "peg")
        );
        context.say(Text::with_commands(&advice));
        Ok(())
    }

    fn solve(&mut self, context: &mut MoveContext) -> Result<(), MoveError> {
        solver::best_click(self.position).ok_or_else(game_is_over)?;
        let mut jumps = Vec::new();
        while let Some(click) = solver::best_click(self.position) {
            jumps
                .extend(self.position.jump(click).map(|jump| format!("{}→{}", jump.from, jump.to)));
            if !self.click(click, context)? {
                break;
            }
        }
        context.say(format!("The solver's jumps: {}", jumps.join(" ")));
        self.announce_end(context);
        Ok(())
    }

    fn announce_end(&self, context: &mut MoveContext) {
        match (self.position.state, self.position.board.pegs()) {
            (State::GameOver, 1) => context.say(Tag::Good.of("One peg is left. That is a win!")),
            (State::GameOver, pegs) => {
                context.say(format!("No jump is left, and {pegs} pegs remain."))
            }
            _ => {}
        }
    }
}

fn why_nothing(kind: Kind) -> &'static str {
    match kind {
        Kind::FirstStray => "nothing happens, as there is no peg there that can jump",
        Kind::SecondStray => "nothing happens, as the selected peg cannot land there",
        _ => "nothing happens. An empty hole starts a new game",
    }
}

fn game_is_over() -> MoveError {
    MoveError::Refused("the game is over. Type `start` for a new one, or `undo`.".into())
}
