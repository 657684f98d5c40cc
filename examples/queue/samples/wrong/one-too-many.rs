pub mod api;

use std::collections::VecDeque;

use api::{Full, Queue};

pub struct Ring {
    items: VecDeque<i32>,
    capacity: usize,
}

impl Queue for Ring {
    fn new(capacity: usize) -> Self {
        Self { items: VecDeque::new(), capacity }
    }

    fn push(&mut self, item: i32) -> Result<(), Full> {
        if self.items.len() > self.capacity {
            return Err(Full);
        }
        self.items.push_back(item);
        Ok(())
    }

    fn pop(&mut self) -> Option<i32> {
        self.items.pop_front()
    }

    fn peek(&self) -> Option<i32> {
        self.items.front().copied()
    }

    fn len(&self) -> usize {
        self.items.len()
    }
}
