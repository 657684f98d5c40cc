//! The checks of 1(c)(ii): `update_values`, judged by how each prize changes the character.

use serde_json::json;

use super::character::{Attributes, Character, Characters};
use crate::base::protocol::Halt;
use crate::base::random::Choices;
use crate::base::text::Text;
use crate::marking::module::Snapshot;
use crate::marking::runner::{Case, Conversation, Scenarios, Trials, Violation};

const SEQUENCES: usize = 250;
const MONEY: &str = "money";
const EXPERIENCE: &str = "experience";
const OTHER_TYPES: [&str; 6] = ["foo", "magic", "energy", "moneybag", "exp", "name"];

pub fn snapshots() -> Vec<Snapshot> {
    vec![Snapshot::new("examples", the_papers_examples)]
}

pub fn scenarios() -> Scenarios {
    let sequences = |id: &str,
                     kinds: &'static [&'static str],
                     example: i64,
                     judge: fn(&Step) -> Result<(), Violation>| {
        Trials::of("update_values")
            .scripted(kinds.iter().map(|kind| Updates::of(&[(kind, example)])))
            .generated(SEQUENCES, move |choices| Updates::random(kinds, choices))
            .check(id, move |updates, seen| updates.steps(seen).try_for_each(|step| judge(&step)))
            .boxed()
    };
    vec![
        sequences("1c-ii.money", &[MONEY], 10, adds_its_value),
        sequences("1c-ii.experience", &[EXPERIENCE], 5, adds_its_value),
        Trials::of("update_values")
            .scripted([Updates::of(&[(MONEY, 10), (EXPERIENCE, 10)])])
            .check("1c-ii.selects", |updates, seen| tells_the_types_apart(updates, seen))
            .boxed(),
        sequences("1c-ii.separate", &[MONEY, EXPERIENCE], 10, leaves_the_rest),
        sequences("1c-ii.other", &OTHER_TYPES, 9, leaves_the_rest),
    ]
}

/// Prizes, by type and value, that are applied one after another.
#[derive(Clone)]
pub struct Updates {
    pub start: Character,
    pub prizes: Vec<(String, i64)>,
}

/// What one prize did.
pub struct Step<'a> {
    kind: &'a str,
    value: i64,
    before: &'a Character,
    after: &'a Character,
}

impl Updates {
    fn of(prizes: &[(&str, i64)]) -> Self {
        let prizes = prizes.iter().map(|(kind, value)| (kind.to_string(), *value)).collect();
        Self { start: Character::new("Jamal"), prizes }
    }

    fn random(kinds: &[&str], choices: &mut Choices) -> Self {
        Self::of(&choices.list(1, 4, |choices| {
            (choices.pick(kinds), (choices.between(1..=1_000) % 1_000) as i64)
        }))
    }

    /// `seen` holds the character at the start, and after each prize.
    pub fn steps<'a>(&'a self, seen: &'a [Character]) -> impl Iterator<Item = Step<'a>> {
        let steps = self.prizes.iter().zip(seen.windows(2));
        steps.map(|((kind, value), pair)| Step {
            kind,
            value: *value,
            before: &pair[0],
            after: &pair[1],
        })
    }
}

impl Case for Updates {
    type Seen = Vec<Character>;

    fn run(&self, program: &mut Conversation) -> Result<Vec<Character>, Halt> {
        let (types, values): (Vec<&str>, Vec<i64>) =
            self.prizes.iter().map(|(kind, value)| (&**kind, *value)).unzip();
        let mut input = json!(self.start);
        (input["types"], input["values"]) = (json!(types), json!(values));
        let reply: Characters = program.call("update_values", input)?;
        let characters: Vec<_> = reply.characters.iter().map(Attributes::as_character).collect();
        Some(characters).filter(|seen| seen.len() == self.prizes.len() + 1).ok_or(Halt::Garbled)
    }

    fn input(&self) -> Text {
        let calls =
            self.prizes.iter().map(|(kind, value)| format!("\nupdate_values({kind:?}, {value})"));
        calls.fold(Text::from(amounts(&self.start)), |text, call| text + call)
    }

    fn moves(&self) -> Vec<String> {
        self.prizes.iter().map(|(kind, value)| format!("prize {kind} {value}")).collect()
    }
}

impl Step<'_> {
    fn expected(&self) -> Character {
        self.before.after(self.kind, self.value)
    }

    /// The amount that this type of prize should change.
    fn own(&self, character: &Character) -> Option<i64> {
        match self.kind {
            MONEY => Some(character.money),
            EXPERIENCE => Some(character.experience),
            _ => None,
        }
    }

    fn violation(&self, summary: String, mistake: Option<&'static str>) -> Violation {
        Violation::new(summary)
            .mistake(mistake)
            .showing((amounts(&self.expected()), amounts(self.after)))
    }
}

pub fn adds_its_value(step: &Step) -> Result<(), Violation> {
    let actual = step.own(step.after);
    if actual == step.own(&step.expected()) {
        return Ok(());
    }
    let summary = format!("A prize of {0} {1} should add {0} to the {1}.", step.value, step.kind);
    let mistake = match actual {
        _ if step.after == step.before => Some("not-recognised"),
        _ if actual == step.own(step.before) => Some("wrong-amount"),
        _ => (actual == Some(step.value)).then_some("assigns"),
    };
    Err(step.violation(summary, mistake))
}

pub fn leaves_the_rest(step: &Step) -> Result<(), Violation> {
    let mut allowed = step.before.clone();
    match step.kind {
        MONEY => allowed.money = step.after.money,
        EXPERIENCE => allowed.experience = step.after.experience,
        _ => {}
    }
    let (summary, mistake) = match step.own(step.before) {
        _ if *step.after == allowed => return Ok(()),
        Some(_) => (format!("A prize of {0} should change only the {0}.", step.kind), None),
        None => {
            (format!("A prize of type {:?} should change nothing.", step.kind), Some("catch-all"))
        }
    };
    Err(step.violation(summary, mistake))
}

/// The examiner's point for the selection itself: the two types do not have the same effect.
fn tells_the_types_apart(updates: &Updates, seen: &[Character]) -> Result<(), Violation> {
    let changed = |step: Step| {
        (step.before.money != step.after.money, step.before.experience != step.after.experience)
    };
    let effects: Vec<_> = updates.steps(seen).map(changed).collect();
    match effects[0] == effects[1] {
        true => Err(Violation::new("A money prize and an experience prize have the same effect.")),
        false => Ok(()),
    }
}

fn amounts(character: &Character) -> String {
    let Character { name, money, experience, position } = character;
    let [money, experience] = [money, experience].map(|amount| match *amount {
        i64::MIN => "that is not a number".to_owned(),
        amount => amount.to_string(),
    });
    format!("{name} at position {position}, with money {money} and experience {experience}")
}

fn the_papers_examples(program: &mut Conversation) -> Result<String, Halt> {
    let examples = Updates::of(&[(MONEY, 10), (EXPERIENCE, 5), ("foo", 9)]);
    let seen = examples.run(program)?;
    let lines = examples.steps(&seen).map(|step| {
        format!("update_values({:?}, {}) leaves {}\n", step.kind, step.value, amounts(step.after))
    });
    Ok(lines.collect())
}
