//! calculi
