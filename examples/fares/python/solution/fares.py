def fare(age: int) -> int:
    return 1 if age < 16 else 3
