//! Supplied code. Read it, but leave it as it is: your own work goes in `road.rs`.

#![allow(dead_code)]

/// Question 1(b)(i).
pub trait Named {
    fn get_name(&self) -> &str;
}

/// Question 1(b)(ii).
pub trait StorePrize {
    fn store_prize(all_prizes: &mut [Option<Prize>; 10]);
}

/// Question 1(c)(i).
pub trait Constructor {
    fn new(name: &str) -> Self;
}

/// Question 1(c)(ii).
pub trait UpdateValues {
    fn update_values(&mut self, prize_type: &str, value: i32);
}

/// Stands for you, where a method belongs to no other type.
pub struct Student;

#[derive(Clone, Debug, PartialEq)]
pub struct Prize {
    pub name: String,
    pub prize_type: String,
    pub value: i32,
}

impl Prize {
    pub fn new(name: &str, prize_type: &str, value: i32) -> Self {
        Self { name: name.to_string(), prize_type: prize_type.to_string(), value }
    }

    pub fn get_type(&self) -> &str {
        &self.prize_type
    }

    pub fn get_value(&self) -> i32 {
        self.value
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Character {
    pub name: String,
    pub money: i32,
    pub experience: i32,
    pub road_position: usize,
}

impl Character {
    pub fn get_name(&self) -> &str {
        &self.name
    }

    pub fn get_money(&self) -> i32 {
        self.money
    }

    pub fn get_experience(&self) -> i32 {
        self.experience
    }

    pub fn get_road_position(&self) -> usize {
        self.road_position
    }

    pub fn change_position(&mut self, moves: usize) {
        self.road_position += moves;
    }
}
