//! The races as a game: choose, bet and watch.

use maud::Markup;

use super::betting::{Bet, START};
use super::heat::{self, Heat, Judge, Lane, Results};
use super::racers::{FIBONACCIS, Mode, Racer, SORTS};
use super::{lanes, page, try_out};
use crate::base::text::{Tag, Text, words};
use crate::marking::play::{Command, Game, MoveContext, MoveError, number};

const COMMANDS: &[Command] = &[
    Command { name: "race", arguments: "", help: "run the race, and settle the bet" },
    Command { name: "pick", arguments: "RACER", help: "choose who you think will win" },
    Command { name: "bet", arguments: "POINTS|all", help: "choose how much to bet" },
    Command {
        name: "size",
        arguments: "N",
        help: "how many numbers to sort, or which F(n) to find",
    },
    Command { name: "mode", arguments: "sorting|fibonacci", help: "choose the kind of race" },
    Command {
        name: "judge",
        arguments: "time|operations",
        help: "choose what decides it; operations repeat exactly",
    },
    Command {
        name: "try",
        arguments: "RACER|bet|points …",
        help: "call one method: `try merge 3 1 2`, `try for 90`",
    },
];
pub const LARGEST: usize = 100_000;
const FRAMES: u32 = 30;

#[derive(Clone)]
pub struct RaceGame {
    pub pick: Racer,
    pub size: usize,
    pub bet: i64,
    pub judge: Judge,
    pub points: i64,
    /// The last race, until a choice changes.
    pub lanes: Vec<Lane>,
}

impl Default for RaceGame {
    fn default() -> Self {
        Self {
            pick: SORTS[0],
            size: usual_size(Mode::Sorting),
            bet: 50,
            judge: Judge::Time,
            points: START,
            lanes: vec![Lane::Waiting; 4],
        }
    }
}

impl Game for RaceGame {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn play(
        &mut self,
        command: &str,
        arguments: &[&str],
        context: &mut MoveContext,
    ) -> Result<(), MoveError> {
        self.lanes.fill(Lane::Waiting);
        let is = |word: &str, name: &str| name.starts_with(&word.to_lowercase());
        match (command, arguments) {
            ("race" | "bet", _) if self.points == 0 => {
                return Err(MoveError::Refused(
                    "you have no points left. Type `reset` to play again.".into(),
                ));
            }
            ("race", []) => self.race(context)?,
            ("pick", [name]) => self.choose(racer_named(name)?),
            ("bet", ["all"]) => self.bet = self.points,
            ("bet", [bet]) => {
                self.bet = number(bet, "a bet that you can make", 1..=self.points as usize)? as i64
            }
            ("size", [size]) => {
                self.size = number(&size.replace([',', '_'], ""), "a size", 1..=LARGEST)?
            }
            ("mode", [mode]) if is(mode, "sorting") => self.choose(SORTS[0]),
            ("mode", [mode]) if is(mode, "fibonacci") => self.choose(FIBONACCIS[0]),
            ("judge", [judge]) if is(judge, "time") => self.judge = Judge::Time,
            ("judge", [judge]) if is(judge, "operations") || *judge == "ops" => {
                self.judge = Judge::Operations
            }
            ("try", [what, rest @ ..]) => {
                self.points = try_out::call(what, rest, self.points, context)?
            }
            _ => return Err(MoveError::Misused),
        }
        if self.points > 0 {
            self.bet = self.bet.min(self.points);
        }
        Ok(())
    }

    fn arguments(&self, command: &str) -> Vec<&'static str> {
        let racers = [SORTS, FIBONACCIS].concat().into_iter().map(|racer| racer.name);
        racers.filter(|_| command == "pick" || command == "try").collect()
    }

    fn step(&self) -> String {
        "race".into()
    }

    fn next(&self) -> Vec<&'static str> {
        match self.points {
            0 => vec!["reset"],
            _ => vec!["race", "pick RACER", "bet N", "size N", "mode"],
        }
    }

    fn board(&self) -> Text {
        self.frame(&self.lanes, 1.0)
    }

    fn page(&self) -> Markup {
        page::draw(self)
    }

    fn copy(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl RaceGame {
    fn choose(&mut self, pick: Racer) {
        if pick.mode() != self.pick.mode() {
            self.size = usual_size(pick.mode());
        }
        self.pick = pick;
    }

    fn frame(&self, lanes: &[Lane], progress: f64) -> Text {
        let task = match self.pick.mode() {
            Mode::Sorting => format!("Sort {}", words::count(self.size, "number")),
            Mode::Fibonacci => format!("Find F({})", self.size),
        };
        let judge = if self.judge == Judge::Time { "least time" } else { "fewest operations" };
        let bet = format!(" · {judge} wins · bet {} on {} · ", self.bet, self.pick.name);
        let points = Tag::Strong.of(words::count(self.points as usize, "point"));
        Tag::Strong.of(task)
            + bet
            + points
            + "\n"
            + lanes::draw(self.pick.mode(), self.pick, lanes, progress)
    }

    fn race(&mut self, context: &mut MoveContext) -> Result<(), MoveError> {
        let heat = Heat::new(self.pick.mode(), self.size, self.judge, &mut context.choices);
        self.lanes = match self.judge {
            Judge::Time => context.once(|context| self.run(&heat, context))?,
            Judge::Operations => self.run(&heat, context)?,
        };
        let racers = self.pick.mode().racers();
        let leaders: Vec<Racer> =
            heat::leaders(&self.lanes, self.judge).into_iter().map(|lane| racers[lane]).collect();
        let names = words::list(leaders.iter().map(|racer| racer.name), "and");
        context.say(match leaders.len() {
            _ if context.is_outdated => "That race was timed on other code. Race again to time this.".to_owned(),
            0 => "Nobody finished.".to_owned(),
            1 => format!("The winner is {names}."),
            _ if self.judge == Judge::Operations => format!("A dead heat between {names}."),
            _ => format!(
                "A dead heat between {names}. Each ran several times, and their times varied too much \
                 to tell them apart. A larger size may part them."
            ),
        });
        let is_right = leaders.contains(&self.pick);
        if leaders.is_empty() || (is_right && leaders.len() > 1) {
            context.say("Your bet is returned.");
        } else {
            self.points =
                try_out::settle(self.points, Bet { amount: self.bet, is_right }, context)?;
        }
        if context.is_outdated {
            self.lanes.fill(Lane::Waiting);
        }
        Ok(())
    }

    fn run(&self, heat: &Heat, context: &mut MoveContext) -> Result<Vec<Lane>, MoveError> {
        let program = context.program.another();
        let result = heat.run(program, &mut |lanes| context.show(&self.frame(lanes, 0.0)));
        let Results { lanes, faults } = context.answer(("", "race"), result)?;
        for (racer, violation) in faults {
            context.breach((&racer.check(), racer.method), violation);
        }
        for frame in 1..FRAMES {
            context.show(&self.frame(&lanes, f64::from(frame) / f64::from(FRAMES)));
        }
        Ok(lanes)
    }
}

fn usual_size(mode: Mode) -> usize {
    match mode {
        Mode::Sorting => 1_000,
        Mode::Fibonacci => 25,
    }
}

pub fn racer_named(name: &str) -> Result<Racer, MoveError> {
    let racers = [SORTS, FIBONACCIS].concat();
    racers.iter().copied().find(|racer| racer.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<&str> = racers.iter().map(|racer| racer.name).collect();
        MoveError::Refused(format!(
            "there is no racer `{name}`. {}",
            words::suggestion(name, &names)
        ))
    })
}
