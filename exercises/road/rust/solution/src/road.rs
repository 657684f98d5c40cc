// Road Rage: the reference solution.

use super::api::{Character, Constructor, Named, Prize, StorePrize, Student, UpdateValues};

// 1(b)(i)
impl Named for Prize {
    fn get_name(&self) -> &str {
        &self.name
    }
}

// 1(b)(ii)
impl StorePrize for Student {
    fn store_prize(all_prizes: &mut [Option<Prize>; 10]) {
        all_prizes[3] = Some(Prize::new("Box", "money", 25));
    }
}

// 1(c)(i)
impl Constructor for Character {
    fn new(name: &str) -> Self {
        Character { name: name.to_string(), money: 5, experience: 0, road_position: 0 }
    }
}

// 1(c)(ii)
impl UpdateValues for Character {
    fn update_values(&mut self, prize_type: &str, value: i32) {
        match prize_type {
            "money" => self.money += value,
            "experience" => self.experience += value,
            _ => {}
        }
    }
}
