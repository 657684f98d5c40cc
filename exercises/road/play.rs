//! Road Rage as a game: the paper's game loop, on the program's `Prize` and `Character`.

use maud::Markup;

use super::character::{ATTRIBUTES, Character, NewCharacter};
use super::page;
use super::prizes::{self, Prize};
use super::spaces::{Road, SPACES};
use super::storing::{self, Storing};
use super::updates::{self, Updates};
use crate::base::random::Choices;
use crate::base::text::{Tag, Text, words};
use crate::marking::play::{Command, Game, MoveContext, MoveError, number};

const COMMANDS: &[Command] = &[
    Command { name: "roll", arguments: "[1-4]", help: "move along the road" },
    Command { name: "play", arguments: "", help: "roll until the end of the road" },
    Command { name: "display", arguments: "", help: "run displayRoad, which lists every space" },
    Command {
        name: "new",
        arguments: "[NAME]",
        help: "call the constructor, and go back to the start",
    },
    Command { name: "prize", arguments: "TYPE VALUE", help: "update the character with one prize" },
    Command { name: "name", arguments: "NAME", help: "ask a prize with this name for its name" },
    Command {
        name: "store",
        arguments: "[full]",
        help: "store the box in an empty or a full array",
    },
];

#[derive(Clone)]
pub struct RoadGame {
    road: Road,
    character: Character,
    /// Whether the program's constructor has been called yet.
    is_set_up: bool,
}

impl Game for RoadGame {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        match (command, arguments) {
            ("roll" | "play", _) if self.is_over() => Err(MoveError::Refused(
                "this is the end of the road. Type `new` to walk it again.".into(),
            )),
            ("roll", []) => self.roll(context.choices.between(1..=4), context),
            ("roll", [moves]) => self.roll(number(moves, "a roll", 1..=4)?, context),
            ("play", []) => self.roll_to_the_end(context),
            ("display", []) => self.display(context),
            ("new", []) => self.construct("Jamal", context),
            ("new", name) => self.construct(&words::clipped(&name.join(" "), 30), context),
            ("prize", [kind, value]) => {
                self.apply(kind, number(value, "a prize's value", 0..=100_000)? as i64, context)?;
                context.say(self.amounts());
                Ok(())
            }
            ("name", [_, ..]) => {
                let prize = Prize::new(&arguments.join(" "), "money", 25);
                let name = name_of(&prize, context)?;
                context.say(format!("get_name() on {prize} gives {name:?}."));
                Ok(())
            }
            ("store", [] | ["full"]) => store(!arguments.is_empty(), true, context),
            _ => Err(MoveError::Misused),
        }
    }

    fn step(&self) -> String {
        self.next()[0].to_owned()
    }

    fn next(&self) -> Vec<&'static str> {
        if self.is_over() { vec!["new", "display"] } else { vec!["roll", "play", "display"] }
    }

    fn board(&self) -> Text {
        let Character { name, money, experience, position } = &self.character;
        let status = format!(" · position {position} · money {money} · experience {experience}   ");
        let key = Tag::Caution.of('$')
            + Tag::Faint.of(" money  ")
            + Tag::Blue.of('*')
            + Tag::Faint.of(" experience");
        let initial = name.chars().next().filter(char::is_ascii_alphabetic).unwrap_or('@');
        self.road.draw(*position as usize, initial) + Tag::Strong.of(name) + status + key + "\n"
    }

    fn page(&self) -> Markup {
        page::draw(&self.road, &self.character)
    }

    fn copy(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

/// After a breach the game goes on from the right values, so that each fault shows only once.
impl RoadGame {
    pub fn new(choices: &mut Choices) -> Self {
        Self { road: Road::new(choices), character: Character::new("Jamal"), is_set_up: false }
    }

    fn is_over(&self) -> bool {
        self.character.position >= SPACES as u64
    }

    fn construct(&mut self, name: &str, context: &mut MoveContext) -> Result<(), MoveError> {
        (self.character, self.is_set_up) = (Character::new(name), true);
        let case = NewCharacter { name: name.to_owned() };
        let Some(made) = context.run_if_written(("1c-i.builds", "Character::new"), &case)? else {
            return Ok(());
        };
        for (check, judge) in ATTRIBUTES {
            context.correct((check, "Character::new"), judge(&case, &made));
        }
        Ok(())
    }

    /// The game's first move makes the character and the prizes.
    fn set_up(&mut self, context: &mut MoveContext) -> Result<(), MoveError> {
        if !self.is_set_up {
            let character = self.character.clone();
            self.construct(&character.name, context)?;
            store(false, false, context)?;
            self.character = character;
        }
        Ok(())
    }

    fn roll(&mut self, moves: usize, context: &mut MoveContext) -> Result<(), MoveError> {
        self.set_up(context)?;
        self.character.position += moves as u64;
        let Character { name, position, .. } = &self.character;
        context.say(format!("{name} rolls {moves}, and moves to position {position}."));
        self.arrive(context)
    }

    /// Rolls until the end of the road. Moves to empty spaces are reported together on one line.
    fn roll_to_the_end(&mut self, context: &mut MoveContext) -> Result<(), MoveError> {
        self.set_up(context)?;
        let mut passed = Vec::new();
        while !self.is_over() {
            self.character.position += context.choices.between(1..=4) as u64;
            passed.push(self.character.position);
            if self.is_over() || self.road.prize_at(self.character.position as usize).is_some() {
                context.say(format!(
                    "{} moves to {}.",
                    self.character.name,
                    words::list(passed.drain(..), "and")
                ));
                self.arrive(context)?;
            }
        }
        Ok(())
    }

    fn arrive(&mut self, context: &mut MoveContext) -> Result<(), MoveError> {
        let position = self.character.position;
        if let Some(prize) = self.road.prize_at(position as usize).cloned() {
            self.apply(&prize.kind, prize.value, context)?;
            let name = name_of(&prize, context)?;
            context
                .say(Tag::Good.of(format!(
                    "Congratulations you are in position {position} and found {name}"
                )));
            context.say(self.amounts());
        }
        if self.is_over() {
            context.say(Tag::Strong.of("You reached the end of the road"));
        }
        Ok(())
    }

    fn apply(
        &mut self,
        kind: &str,
        value: i64,
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        let case =
            Updates { start: self.character.clone(), prizes: vec![(kind.to_owned(), value)] };
        let check = format!(
            "1c-ii.{}",
            if ["money", "experience"].contains(&kind) { kind } else { "other" }
        );
        let subject = (&*check, "update_values");
        let seen = context.run_if_written(subject, &case)?.unwrap_or_default();
        for step in case.steps(&seen) {
            context.correct(
                subject,
                updates::adds_its_value(&step).and_then(|()| updates::leaves_the_rest(&step)),
            );
        }
        self.character = self.character.after(kind, value);
        Ok(())
    }

    fn amounts(&self) -> String {
        format!("Money = {} and experience = {}", self.character.money, self.character.experience)
    }

    /// Lists every space, in four columns so that the road fits on one screen.
    fn display(&self, context: &mut MoveContext) -> Result<(), MoveError> {
        context.only_look();
        let mut columns = vec![Text::default(); 4];
        for space in 0..SPACES {
            let content = match self.road.prize_at(space) {
                Some(prize) => Tag::Good.of(words::clipped(&name_of(prize, context)?, 9)),
                None => Tag::Faint.of("empty"),
            };
            columns[space / 13].line(Text::from(format!("Space {space:<3}")) + content);
        }
        let joined = (1..4)
            .fold(columns[0].clone(), |left, index| left.next_to(&columns[index], 20 * index));
        context.say(Text::join(joined.lines(), "\n"));
        Ok(())
    }
}

fn name_of(prize: &Prize, context: &mut MoveContext) -> Result<String, MoveError> {
    let subject = ("1b-i.name", "get_name");
    let Some(seen) = context.run_if_written(subject, prize)? else {
        return Ok(prize.name.clone());
    };
    context.judge(subject, prizes::returns_the_name(prize, &seen));
    Ok(words::clipped(&seen.name, 60))
}

fn store(is_full: bool, tells: bool, context: &mut MoveContext) -> Result<(), MoveError> {
    let case = Storing { is_full };
    let Some(changes) = context.run_if_written(("1b-ii.stored", "store_prize"), &case)? else {
        return Ok(());
    };
    for (index, prize) in changes.iter().filter(|_| tells) {
        context.say(format!("all_prizes[{index}] is now {}.", prize.as_deref().unwrap_or("empty")));
    }
    context.judge(("1b-ii.values", "store_prize"), storing::stores_the_box(&case, &changes));
    context.judge(("1b-ii.index", "store_prize"), storing::stores_only_at_3(&case, &changes));
    Ok(())
}
