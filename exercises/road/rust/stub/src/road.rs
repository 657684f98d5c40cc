// Road Rage. README.md has the questions, and api.rs has `Prize` and `Character`.

use super::api::{Character, Constructor, Named, Prize, StorePrize, Student, UpdateValues};

// 1(b)(i)
impl Named for Prize {
    fn get_name(&self) -> &str {
        todo!("return the prize's name")
    }
}

// 1(b)(ii)
impl StorePrize for Student {
    fn store_prize(all_prizes: &mut [Option<Prize>; 10]) {
        todo!("store the prize that the question describes")
    }
}

// 1(c)(i)
impl Constructor for Character {
    fn new(name: &str) -> Self {
        todo!("make a character with this name and the starting values")
    }
}

// 1(c)(ii)
impl UpdateValues for Character {
    fn update_values(&mut self, prize_type: &str, value: i32) {
        todo!("add the value to whichever attribute the type names")
    }
}
