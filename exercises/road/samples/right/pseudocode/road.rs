// 1(c) is answered in pseudocode.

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
    fn new(_name: &str) -> Self {
        todo!()
    }
}

impl UpdateValues for Character {
    fn update_values(&mut self, _prize_type: &str, _value: i32) {
        todo!()
    }
}
