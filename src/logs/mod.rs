//! Reading event logs.
