//! `scentree draw`
