pub mod api;

use api::{Full, Queue};

pub struct Ring {
    // Your fields go here.
}

impl Queue for Ring {
    fn new(capacity: usize) -> Self {
        todo!("make a queue with room for {capacity} items")
    }

    fn push(&mut self, item: i32) -> Result<(), Full> {
        todo!("add {item} at the back")
    }

    fn pop(&mut self) -> Option<i32> {
        todo!("take the front item")
    }

    fn peek(&self) -> Option<i32> {
        todo!("show the front item")
    }

    fn len(&self) -> usize {
        todo!("count the items")
    }
}
