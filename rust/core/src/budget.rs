//! Counts work, so that time and memory stay linear in the input.

/// Steps of work that any command may take, and that each byte of input adds.
const BASE_WORK: usize = 200_000;
const WORK_PER_BYTE: usize = 8;

#[derive(Default)]
pub struct Budget {
    spent: usize,
    input_size: usize,
    is_stopped: bool,
}

impl Budget {
    pub fn add_input(&mut self, bytes: usize) {
        self.input_size += bytes;
    }

    fn allowance(&self) -> usize {
        BASE_WORK + WORK_PER_BYTE * self.input_size
    }

    /// Returns whether any work is left.
    pub fn charge(&mut self, steps: usize) -> bool {
        self.spent += steps;
        self.spent <= self.allowance()
    }

    /// Ends all work. Returns false if it had ended before.
    pub fn stop(&mut self) -> bool {
        !std::mem::replace(&mut self.is_stopped, true)
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Whether to trade precision for time: loops run once, and long values become unknown.
    pub fn is_low(&self) -> bool {
        self.spent > self.allowance() / 4
    }

    /// Whether an expansion of this many bytes is to be taken as unknown.
    pub fn is_too_long(&self, length: usize) -> bool {
        length > 1024 && self.is_low() || length > self.longest_text()
    }

    pub fn longest_text(&self) -> usize {
        2 * self.input_size + (64 << 10)
    }
}
