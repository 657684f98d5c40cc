//! The wheel as a game: scramble it, spin it, and follow a game spin by spin.

use maud::Markup;

use super::cards::{CARDS, Card, prize_of};
use super::lines::Lines;
use super::round::{Played, Round};
use super::scramble::{NewWheel, right_colours, same_cards};
use super::script::{Script, different};
use super::{board, game, page};
use crate::base::text::{Tag, Text, words};
use crate::marking::play::{Command, Game, MoveContext, MoveError, number};
use crate::marking::runner::Violation;

const COMMANDS: &[Command] = &[
    Command { name: "scramble", arguments: "[SEED]", help: "build a new wheel and scramble it" },
    Command {
        name: "spin",
        arguments: "[POWER]",
        help: "spin once; in a game, take the next spin",
    },
    Command {
        name: "game",
        arguments: "[CARDS]",
        help: "start a two-player game, on these spins if given",
    },
    Command { name: "play", arguments: "", help: "play a game to its end" },
];

#[derive(Clone)]
pub struct WheelGame {
    cards: Vec<Card>,
    scrambled: bool,
    pointer: usize,
    /// Where the pointer was, if the last move spun the wheel.
    spun_from: Option<usize>,
    contest: Option<Contest>,
}

/// The program plays a whole game in one call. Its spins are then shown one at a time.
#[derive(Clone)]
struct Contest {
    script: Round,
    played: Played,
    /// What is wrong with the program's game, until a spin has been blamed for it.
    violation: Option<Violation>,
    /// Each player's spins so far.
    shown: [Vec<usize>; 2],
}

impl Default for WheelGame {
    fn default() -> Self {
        Self {
            cards: (1..=CARDS).map(Card::real).collect(),
            scrambled: false,
            pointer: 0,
            spun_from: None,
            contest: None,
        }
    }
}

impl Game for WheelGame {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        self.spun_from = ["spin", "play"].contains(&command).then_some(self.pointer);
        match (command, arguments) {
            ("scramble", []) => self.scramble(context.choices.seed(), context)?,
            ("scramble", [seed]) => {
                self.scramble(number(seed, "a seed", 0..=i32::MAX as usize)? as u32, context)?
            }
            ("spin", []) if self.is_in_game() => self.next_spin(context),
            ("spin", []) => self.free_spin(context.choices.between(1..=100), context),
            ("spin", [power]) if !self.is_in_game() => {
                self.free_spin(number(power, "a power", 1..=100)?, context)
            }
            ("spin", [_]) => {
                return Err(MoveError::Refused("a game's spins are set. Type just `spin`.".into()));
            }
            ("game", ids) => self.start_game(ids, context)?,
            ("play", []) => {
                if !self.is_in_game() {
                    self.start_game(&[], context)?;
                }
                while self.is_in_game() {
                    self.next_spin(context);
                }
            }
            _ => return Err(MoveError::Misused),
        }
        Ok(())
    }

    fn step(&self) -> String {
        self.next()[0].to_owned()
    }

    fn next(&self) -> Vec<&'static str> {
        match (self.is_in_game(), self.scrambled) {
            (true, _) => vec!["spin", "play"],
            (false, false) => vec!["scramble", "spin", "game"],
            (false, true) => vec!["game", "spin", "scramble"],
        }
    }

    fn board(&self) -> Text {
        let middle = match &self.contest {
            Some(contest) => Text::from("\n") + contest.hand_line(0) + "\n" + contest.hand_line(1),
            None if self.scrambled => Text::default(),
            None => "\nThe cards are still in id order.".into(),
        };
        board::draw(&self.cards, self.pointer, &middle)
    }

    fn page(&self) -> Markup {
        let hands = self.contest.as_ref().map(|contest| page::Hands {
            cards: contest.shown.each_ref().map(|spins| different(spins)),
            spinning: contest.next().map(|(player, _)| player),
        });
        page::draw(&self.cards, (self.spun_from, self.pointer), hands)
    }

    fn copy(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl WheelGame {
    fn is_in_game(&self) -> bool {
        self.contest.as_ref().is_some_and(|contest| contest.next().is_some())
    }

    fn scramble(&mut self, seed: u32, context: &mut MoveContext) -> Result<(), MoveError> {
        let cards = context.run(("scramble.moves", "scramble"), &NewWheel { seed })?.cards;
        let moved = (1..).zip(&cards).filter(|(place, card)| card.id != *place).count();
        context.say(format!("Scrambled: {moved} of the 40 cards moved."));
        if let Err(violation) = same_cards(&cards) {
            context.breach(("scramble.cards", "scramble"), violation);
        } else if let Err(violation) = right_colours(&cards) {
            context.breach(("scramble.colours", "scramble"), violation);
        } else if moved == 0 {
            let violation = Violation::new("The cards are still in id order.").mistake("unchanged");
            context.breach(
                ("scramble.moves", "scramble"),
                violation.showing(("a new order", "1 2 3 4 …")),
            );
        }
        *self = Self { cards, scrambled: true, ..Self::default() };
        Ok(())
    }

    fn free_spin(&mut self, power: usize, context: &mut MoveContext) {
        self.contest = None;
        self.pointer = (self.pointer + power) % CARDS;
        let card = self.cards.get(self.pointer);
        let card = card.map_or(Tag::Bad.of("no card!"), |card| card.tinted(card));
        context
            .say(Text::from(format!("Power {power} stops at place {}: ", self.pointer + 1)) + card);
    }

    fn start_game(&mut self, ids: &[&str], context: &mut MoveContext) -> Result<(), MoveError> {
        if same_cards(&self.cards).is_err() {
            context.say("The scrambled wheel is faulty, so this game uses one in id order.");
            *self = Self::default();
        }
        let ids = ids.iter().map(|id| number(id, "a card's id", 1..=CARDS));
        let given: Vec<usize> = ids.collect::<Result<_, _>>()?;
        let mut position = self.pointer;
        let spun = std::iter::repeat_with(|| {
            position = (position + context.choices.between(1..=100)) % CARDS;
            self.cards[position].known_id().unwrap_or(1)
        });
        let script =
            Script::from_spins(given.into_iter().chain(spun)).expect("the spins never run out");
        let lines =
            Lines::of(context.exercise).map_err(|error| MoveError::Refused(error.to_string()))?;
        let script = Round { script, lines: lines.into() };
        let played = context.run(("game.output", "play"), &script)?;
        context.say("A new game. Player 1 spins first.");
        self.contest = Some(Contest {
            violation: game::exact(&script, &played).err(),
            script,
            played,
            shown: Default::default(),
        });
        Ok(())
    }

    fn next_spin(&mut self, context: &mut MoveContext) {
        let Some(contest) = &mut self.contest else {
            return;
        };
        let Some((player, id)) = contest.next() else {
            return;
        };
        let card = Card::real(id);
        self.pointer = self.cards.iter().position(|other| *other == card).unwrap_or(0);
        let is_repeat = contest.shown[player].contains(&id);
        let spins = Text::from(format!("Player {} spins ", player + 1)) + card.tinted(card);
        context.say(if is_repeat {
            spins + Tag::Caution.of(": a repeat, so spin again")
        } else {
            spins
        });
        if let Some(violation) = contest.blame(id, is_repeat) {
            context.correct(("game.repeats", "play"), Err(violation));
        }
        contest.shown[player].push(id);
        if contest.next().is_none() {
            context.say(Text::from("\n") + contest.report());
            if let Some(violation) = contest.violation.take() {
                context.breach(("game.output", "play"), violation);
            }
        }
    }
}

impl Contest {
    /// Who spins next, and which card.
    fn next(&self) -> Option<(usize, usize)> {
        (0..2).find_map(|player| {
            Some((player, *self.script.turns[player].get(self.shown[player].len())?))
        })
    }

    /// Takes the game's violation, if the program's report shows that it went wrong at this spin.
    fn blame(&mut self, id: usize, is_repeat: bool) -> Option<Violation> {
        let listed = self.script.lines.ids_in(&self.played.output);
        let held: usize = self.shown.iter().map(|spins| different(spins).len()).sum();
        let was_kept = listed.get(held) == Some(&id);
        if listed.is_empty()
            || self.script.hands_are_listed_in(&self.played.output)
            || was_kept != is_repeat
            || (is_repeat && self.is_kept_later(id, &listed))
        {
            return None;
        }
        let (keeps, ignores) = (format!("keeps card {id}"), format!("does not keep card {id}"));
        let shown = if is_repeat { (ignores, keeps) } else { (keeps, ignores) };
        Some(self.violation.take()?.showing(shown))
    }

    /// True if the duplicate `id` in the report came from the next spin rather than this one, as
    /// when a program spins again after a repeat but keeps the new card without testing it.
    fn is_kept_later(&self, id: usize, listed: &[usize]) -> bool {
        let Some((player, _)) = self.next() else { return false };
        let (turn, done) = (&self.script.turns[player], self.shown[player].len());
        let held: usize = self.shown.iter().map(|spins| different(spins).len()).sum();
        turn.get(done + 1) == Some(&id) && listed.get(held + 1) != Some(&id)
    }

    fn hand_line(&self, player: usize) -> Text {
        let hand = different(&self.shown[player]);
        let total: usize = hand.iter().copied().map(prize_of).sum();
        let cards = Text::join(hand.iter().map(|id| board::label(&Card::real(*id))), " ");
        let is_spinning = self.next().is_some_and(|(next, _)| next == player);
        let name = Tag::Strong.of(format!(
            "{} Player {}  ",
            if is_spinning { '>' } else { ' ' },
            player + 1
        ));
        name + cards.padded(21) + format!("${total}")
    }

    /// The program's own report. The board shows the cards, so a right one is cut to its totals.
    fn report(&self) -> Text {
        let is_right = self.script.is_reported_by(&self.played.output);
        let lines = self.played.output.lines().filter(|line| !line.trim().is_empty());
        let lines = lines.filter(|line| !is_right || self.script.lines.ids_in(line).is_empty());
        Text::join(lines.take(16).map(|line| Tag::Strong.of(words::clipped(line, 200))), "\n")
    }
}
