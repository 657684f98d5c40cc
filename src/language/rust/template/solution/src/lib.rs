/// The middle value by size, or the mean of the middle two.
pub fn median(numbers: &[i32]) -> Result<f64, String> {
    if numbers.is_empty() {
        return Err("there are no numbers".into());
    }
    let mut sorted = numbers.to_vec();
    sorted.sort();
    let (lower, upper) = (sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]);
    Ok((f64::from(lower) + f64::from(upper)) / 2.0)
}
