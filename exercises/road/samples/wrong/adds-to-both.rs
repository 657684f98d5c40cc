// Money counts as experience too.

use super::api::*;

impl Named for Prize {
    fn get_name(&self) -> &str {
        &self.name
    }
}

impl StorePrize for Student {
    fn store_prize(all_prizes: &mut [Option<Prize>; 10]) {
        all_prizes[3] = Some(Prize::new("Box", "money", 25));
    }
}

impl Constructor for Character {
    fn new(name: &str) -> Self {
        Character { name: name.to_string(), money: 5, experience: 0, road_position: 0 }
    }
}

impl UpdateValues for Character {
    fn update_values(&mut self, prize_type: &str, value: i32) {
        match prize_type {
            "money" => {
                self.money += value;
                self.experience += value;
            }
            "experience" => self.experience += value,
            _ => {}
        }
    }
}
