//! `scentree export`
