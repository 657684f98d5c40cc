/// The middle value by size, or the mean of the middle two.
pub fn median(numbers: &[i32]) -> Result<f64, String> {
    todo!("find the median of {numbers:?}")
}
