//! How much a confidence rests on guesses.
