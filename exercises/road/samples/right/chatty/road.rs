// Longhand code, with helpers and prints.

use super::api::*;

impl Named for Prize {
    fn get_name(&self) -> &str {
        println!("asked for {}", self.name);
        return self.name.as_str();
    }
}

impl StorePrize for Student {
    fn store_prize(all_prizes: &mut [Option<Prize>; 10]) {
        let prize = Prize { name: "Box".into(), prize_type: "money".into(), value: 25 };
        all_prizes[3].replace(prize);
    }
}

impl Constructor for Character {
    fn new(name: &str) -> Self {
        let mut character = Character { name: name.into(), ..Default::default() };
        character.update_values("money", 5);
        character
    }
}

impl UpdateValues for Character {
    fn update_values(&mut self, prize_type: &str, value: i32) {
        if prize_type == "money" {
            self.money = self.get_money() + value;
        } else if prize_type.eq_ignore_ascii_case("experience") {
            self.experience = self.get_experience() + value;
        } else {
            println!("unknown prize");
        }
    }
}
