pub fn fare(age: u32) -> u32 {
    todo!("the fare at the age of {age}")
}
