//! The road: 50 spaces, ten of which hold a prize.

use super::prizes::Prize;
use super::storing::BOX_INDEX;
use crate::base::random::Choices;
use crate::base::text::{Tag, Text};

pub const SPACES: usize = 50;
const ROW: usize = 25;

#[derive(Clone)]
pub struct Road(Vec<Option<Prize>>);

impl Road {
    pub fn new(choices: &mut Choices) -> Self {
        let mut spaces = vec![None; SPACES];
        let mut free: Vec<usize> = (0..SPACES).collect();
        for prize in all_prizes() {
            spaces[choices.take_from(&mut free)] = Some(prize);
        }
        Self(spaces)
    }

    /// The prize at `position`, if any. There is none at or beyond the end of the road.
    pub fn prize_at(&self, position: usize) -> Option<&Prize> {
        self.0.get(position)?.as_ref()
    }

    /// Draws two rows of spaces, with the character's initial at `position`.
    pub fn draw(&self, position: usize, initial: char) -> Text {
        let mut text = Text::default();
        for row in [0..ROW, ROW..SPACES] {
            text.line(
                Tag::Faint.of(row.clone().map(|space| format!("{space:>3}")).collect::<String>()),
            );
            let cells = row.map(|space| {
                let face = match self.prize_at(space).map(|prize| prize.kind.as_str()) {
                    Some("money") => Tag::Caution.of('$'),
                    Some(_) => Tag::Blue.of('*'),
                    None => Tag::Faint.of('·'),
                };
                let walker = if space == position { initial } else { ' ' };
                Text::from(" ") + Tag::Green.of(walker) + face
            });
            text.line(Text::join(cells, ""));
        }
        text
    }
}

fn all_prizes() -> Vec<Prize> {
    let others = [
        ("Coin", "money", 5),
        ("Map", "experience", 10),
        ("Purse", "money", 15),
        ("Book", "experience", 20),
        ("Ring", "money", 30),
        ("Compass", "experience", 5),
        ("Gem", "money", 50),
        ("Lantern", "experience", 15),
        ("Medal", "experience", 25),
    ];
    let mut prizes: Vec<Prize> =
        others.map(|(name, kind, value)| Prize::new(name, kind, value)).into();
    prizes.insert(BOX_INDEX, Prize::the_box());
    prizes
}
