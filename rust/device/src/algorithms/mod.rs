//! The methods of a stream that describe calls. Each names libcohort's operands, and the lengths of its outputs.

mod ragged;
mod reduce;
mod scan;
mod select;
mod sort;
