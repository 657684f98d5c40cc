//! Printing the stack of a debug build when the grader stops it. It is part of the library that
//! students' code links with.

/// The grader sets the variable only for a build that has line numbers.
#[cfg(unix)]
pub fn print_when_stopped() {
    const SIGTERM: i32 = 15;
    unsafe extern "C" {
        safe fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
        fn write(file: i32, bytes: *const u8, length: usize) -> isize;
        safe fn _exit(code: i32) -> !;
    }
    extern "C" fn print(_: i32) {
        let stack = format!("\n{}", std::backtrace::Backtrace::force_capture());
        // SAFETY: the pointer and the length are those of one string.
        unsafe { write(2, stack.as_ptr(), stack.len()) };
        _exit(1)
    }
    if std::env::var_os("GRADER_STACK").is_some() {
        signal(SIGTERM, print);
    }
}

#[cfg(not(unix))]
pub fn print_when_stopped() {}
