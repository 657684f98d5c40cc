//! Supplied code. Your own work goes in `lib.rs`.

/// There is no room for another item.
#[derive(Debug, PartialEq)]
pub struct Full;

pub trait Queue {
    /// An empty queue with room for `capacity` items.
    fn new(capacity: usize) -> Self;

    /// Adds `item` at the back. A full queue is left as it is.
    fn push(&mut self, item: i32) -> Result<(), Full>;

    /// Takes the item at the front.
    fn pop(&mut self) -> Option<i32>;

    /// The item at the front, which stays there.
    fn peek(&self) -> Option<i32>;

    fn len(&self) -> usize;
}
