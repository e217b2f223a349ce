//! `scentree boundary`
