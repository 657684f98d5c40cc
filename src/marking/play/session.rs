//! A game in progress: a seed and a list of moves. Everything else follows by replaying them.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::Value;

use super::{Command, Game, Happened, MoveContext, MoveError, OnFrame, View};
use crate::base::error::{Error, Result};
use crate::base::random::Choices;
use crate::base::text::Text;
use crate::language::Program;
use crate::marking::runner::Conversation;
use crate::model::exercise::Exercise;

/// Makes an exercise's game as it is before the first move.
pub type NewGame = fn(&Exercise, &mut Choices) -> Box<dyn Game>;

pub struct Session {
    exercise: Arc<Exercise>,
    new_game: NewGame,
    program: Arc<Program>,
    seed: u64,
    position: Position,
    /// Moves that `step` will make: a failing case, or moves that were undone.
    queued: VecDeque<Move>,
    /// How many queued moves had been played before a reload, whose code halted on the first.
    stalled: usize,
}

#[derive(Clone)]
struct Move {
    line: String,
    /// The saved result of a step that cannot be repeated. See [`MoveContext::once`].
    memory: Option<Value>,
    /// Whether the program has been changed since that result was saved.
    is_outdated: bool,
}

/// The state of the game after `moves`.
struct Position {
    moves: Vec<Move>,
    game: Box<dyn Game>,
    happened: Happened,
    first_breach: Option<String>,
}

impl Session {
    pub fn new(exercise: Arc<Exercise>, new_game: NewGame, program: Program, seed: u64) -> Self {
        Self {
            position: Position::start(&exercise, new_game, seed, &program),
            exercise,
            new_game,
            program: Arc::new(program),
            seed,
            queued: VecDeque::new(),
            stalled: 0,
        }
    }

    pub fn commands(&self) -> &'static [Command] {
        self.position.game.commands()
    }

    pub fn arguments(&self, command: &str) -> Vec<&'static str> {
        self.position.game.arguments(command)
    }

    pub fn view(&self) -> View {
        let Position { moves, game, happened, first_breach } = &self.position;
        View {
            seed: self.seed,
            moves: moves.iter().map(|made| made.line.clone()).collect(),
            queued: self.queued.iter().map(|next| next.line.clone()).collect(),
            first_breach: first_breach.clone(),
            board: game.board(),
            happened: happened.clone(),
            next: game.next(),
        }
    }

    pub fn page(&self) -> maud::Markup {
        self.position.game.page()
    }

    /// Makes a move. One that is refused or halts changes nothing.
    pub fn play(&mut self, line: &str, on_frame: OnFrame) -> Result<View> {
        let before = self.position.moves.len();
        if self.stalled > 0 && self.queued.front().is_some_and(|next| next.line != line) {
            return Err(Error::input(format!(
                "this game is waiting at move {}, which your code cannot make. \
                 Mend the code and save it, or type `use reference` or `reset`.",
                before + 1
            )));
        }
        self.make(Move::new(line), on_frame)?;
        if self.position.moves.len() > before {
            match self.queued.pop_front() {
                Some(next) if next.line == line => {}
                _ => self.queued.clear(),
            }
            self.stalled = self.stalled.saturating_sub(1);
        }
        Ok(self.view())
    }

    /// Makes the next queued move, or else the game's natural next move, up to `most` times.
    /// It stops early where the program goes wrong or the game can go no further.
    pub fn steps(&mut self, most: usize, on_frame: OnFrame) -> Result<View> {
        let mut said = Text::default();
        for step in 0..most {
            let queued = self.queued.front().map(|next| next.line.clone());
            match self.play(&queued.unwrap_or_else(|| self.position.game.step()), on_frame) {
                Err(error) if step == 0 => return Err(error),
                Err(_) => break,
                Ok(view) => said += view.happened.said,
            }
            if !self.position.happened.breaches.is_empty() {
                break;
            }
        }
        self.position.happened.said = said;
        Ok(self.view())
    }

    pub fn undo(&mut self) -> Result<View> {
        let mut moves = self.position.moves.clone();
        let undone = moves.pop().ok_or(Error::input("there is no move to undo."))?;
        let unplayed = self.replay(moves)?;
        self.position.happened = Happened {
            said: Text::with_commands(&format!("Took back `{}`.\n", undone.line)),
            ..Happened::default()
        };
        self.queued = unplayed.into_iter().chain([undone]).chain(self.queued.drain(..)).collect();
        self.stalled = 0;
        Ok(self.view())
    }

    /// Starts again from `seed`, with `moves` waiting for `step`.
    pub fn reset(&mut self, seed: u64, moves: &[String]) -> View {
        self.seed = seed;
        self.position = Position::start(&self.exercise, self.new_game, self.seed, &self.program);
        self.queued = moves.iter().map(|line| Move::new(line)).collect();
        self.stalled = 0;
        self.view()
    }

    /// Changes the program, and plays the moves so far on it.
    pub fn reload(&mut self, program: Program) -> Result<View> {
        let previous = std::mem::replace(&mut self.program, Arc::new(program));
        let stalled = self.queued.iter().take(self.stalled);
        let outdated = |own: &Move| Move { is_outdated: own.memory.is_some(), ..own.clone() };
        let moves = self.position.moves.iter().chain(stalled).map(outdated).collect();
        let unplayed = self.replay(moves).inspect_err(|_| self.program = previous)?;
        let later: Vec<Move> = self.queued.iter().skip(self.stalled).map(outdated).collect();
        self.stalled = unplayed.len();
        self.queued = unplayed.into_iter().chain(later).collect();
        Ok(self.view())
    }

    fn make(&mut self, next: Move, on_frame: OnFrame) -> Result<()> {
        let mut program = Conversation::new(&self.program, self.exercise.manifest.limits);
        match self.position.advance(next, &self.exercise, self.seed, &mut program, on_frame) {
            Ok(()) | Err(MoveError::Halted) => Ok(()),
            Err(stop) => Err(error(stop)),
        }
    }

    /// Plays `moves` from the start, and returns those that the program could not get through.
    fn replay(&mut self, moves: Vec<Move>) -> Result<Vec<Move>> {
        let mut program = Conversation::new(&self.program, self.exercise.manifest.limits);
        let mut position = Position::start(&self.exercise, self.new_game, self.seed, &self.program);
        let mut unplayed = Vec::new();
        for (index, next) in moves.iter().enumerate() {
            match position.advance(
                next.clone(),
                &self.exercise,
                self.seed,
                &mut program,
                &mut |_| (),
            ) {
                Ok(()) => continue,
                Err(MoveError::Halted) => unplayed = moves[index..].to_vec(),
                // The game has gone differently and this move is now illegal, so drop the rest.
                Err(MoveError::Refused(_)) => {}
                Err(stop) => return Err(error(stop)),
            }
            break;
        }
        let halt = position.happened.breaches.first().filter(|_| !unplayed.is_empty());
        let halt = halt.map(|breach| {
            format!("Move {} cannot be made: {}", position.moves.len() + 1, breach.summary)
        });
        position.first_breach = position.first_breach.or(halt);
        self.position = position;
        Ok(unplayed)
    }
}

impl Move {
    fn new(line: &str) -> Self {
        Self { line: line.to_owned(), memory: None, is_outdated: false }
    }
}

impl Position {
    fn start(exercise: &Exercise, new_game: NewGame, seed: u64, program: &Program) -> Self {
        let mut game = new_game(exercise, &mut Choices::seeded(seed, "start"));
        game.set_wording(&program.wording);
        Self { moves: Vec::new(), game, first_breach: None, happened: Happened::default() }
    }

    fn advance(
        &mut self,
        next: Move,
        exercise: &Exercise,
        seed: u64,
        program: &mut Conversation,
        on_frame: OnFrame,
    ) -> Result<(), MoveError> {
        let words: Vec<&str> = next.line.split_whitespace().collect();
        let (command, arguments) =
            words.split_first().ok_or(MoveError::Refused("type a move.".into()))?;
        let mut game = self.game.copy();
        let mut context = MoveContext {
            choices: Choices::seeded(seed, &format!("move {}", self.moves.len())),
            program,
            line: &next.line,
            exercise,
            happened: Happened { line: next.line.clone(), ..Happened::default() },
            memory: next.memory.clone(),
            is_outdated: next.is_outdated,
            is_move: true,
            on_frame,
        };
        let outcome = match game.play(command, arguments, &mut context) {
            Err(MoveError::Misused) => Err(MoveError::Refused(usage(game.commands(), command))),
            outcome => outcome,
        };
        match outcome {
            Ok(()) if !context.is_move => {
                self.happened = Happened { unmoved: true, ..context.happened }
            }
            Ok(()) => {
                (self.game, self.happened) = (game, context.happened);
                if let Some(breach) = self.happened.breaches.first() {
                    let number = self.moves.len() + 1;
                    self.first_breach
                        .get_or_insert(format!("Move {number} goes wrong: {}", breach.summary));
                }
                self.moves.push(Move { memory: context.memory, line: next.line.clone(), ..next });
            }
            Err(MoveError::Halted) => {
                self.happened =
                    Happened { unmoved: true, said: Text::default(), ..context.happened };
            }
            Err(_) => {}
        }
        outcome
    }
}

fn usage(commands: &[Command], name: &str) -> String {
    match commands.iter().find(|command| command.name == name) {
        Some(command) => command.misuse(),
        None => format!("`{name}` is no move in this game."),
    }
}

fn error(stop: MoveError) -> Error {
    match stop {
        MoveError::Refused(why) => Error::Input(why),
        MoveError::Machine(cause) => Error::Machine(cause),
        MoveError::Misused | MoveError::Halted | MoveError::Interrupted => Error::Interrupted,
    }
}
