mod player;

use crate::api::{Game, Student, Wheel};
use player::Player;

impl Game for Student {
    fn play(wheel: &mut dyn Wheel) -> String {
        let one = Player::spin_up(1, wheel);
        let two = Player::spin_up(2, wheel);
        let (best, other) = if one.total > two.total { (&one, &two) } else { (&two, &one) };
        let result = match best.total - other.total {
            0 => "It's a tie!".to_string(),
            margin => format!("Player {} won by ${margin}!", best.number),
        };
        format!("{one}\n{two}\n{result}")
    }
}
