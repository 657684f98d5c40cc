pub fn fare(age: u32) -> u32 {
    if age < 16 { 1 } else { 3 }
}
