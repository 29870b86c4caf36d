//! `table` and `common`, which describe many devices at once.
