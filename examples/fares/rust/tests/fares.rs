use fares::fare;

#[test]
fn test_child() {
    assert_eq!(fare(rand::random_range(0..15)), 1);
    assert_eq!(fare(15), 1);
}

#[test]
fn test_adult() {
    assert_eq!(fare(16), 3);
}
