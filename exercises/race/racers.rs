//! The eight racers.

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Sorting,
    Fibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Racer {
    pub name: &'static str,
    pub method: &'static str,
    pub avatar: &'static str,
}

const fn racer(name: &'static str, method: &'static str, avatar: &'static str) -> Racer {
    Racer { name, method, avatar }
}

pub const SORTS: [Racer; 4] = [
    racer("bubble", "Bubble::sort", "oO)"),
    racer("insertion", "Insertion::sort", "-+>"),
    racer("selection", "Selection::sort", "(*)"),
    racer("merge", "Merge::sort", ">=>"),
];

pub const FIBONACCIS: [Racer; 4] = [
    racer("for", "ForLoop::fibonacci", "(4)"),
    racer("while", "WhileLoop::fibonacci", "~w>"),
    racer("recursion", "Recursion::fibonacci", "((@"),
    racer("matrix", "MatrixPower::fibonacci", "[#]"),
];

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sorting => "sorting",
            Self::Fibonacci => "fibonacci",
        }
    }

    pub fn racers(self) -> [Racer; 4] {
        match self {
            Self::Sorting => SORTS,
            Self::Fibonacci => FIBONACCIS,
        }
    }
}

impl Racer {
    pub fn mode(self) -> Mode {
        if SORTS.contains(&self) { Mode::Sorting } else { Mode::Fibonacci }
    }

    /// The id of its main check.
    pub fn check(self) -> String {
        format!("{}.{}", self.mode().name(), self.name)
    }
}
