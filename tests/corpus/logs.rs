//! logs

use crate::Test;

pub const TESTS: &[Test] = &[];
