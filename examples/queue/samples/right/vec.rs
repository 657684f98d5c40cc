pub mod api;

use api::{Full, Queue};

pub struct Ring {
    items: Vec<i32>,
    capacity: usize,
}

impl Queue for Ring {
    fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity }
    }

    fn push(&mut self, item: i32) -> Result<(), Full> {
        if self.items.len() == self.capacity {
            return Err(Full);
        }
        self.items.push(item);
        Ok(())
    }

    fn pop(&mut self) -> Option<i32> {
        (!self.items.is_empty()).then(|| self.items.remove(0))
    }

    fn peek(&self) -> Option<i32> {
        self.items.first().copied()
    }

    fn len(&self) -> usize {
        self.items.len()
    }
}
